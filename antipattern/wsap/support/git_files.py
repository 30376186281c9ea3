"""A repository's files as a whole checkout of a commit or of the index has them, for the reader to see.

Paths stay those of the working tree. A file outside the repository is read from the disk.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from wsap.support.git_objects import LFS_POINTER, ObjectStore
from wsap.support.git_trees import Tree, names_by_folder
from wsap.support.history import existing_commit
from wsap.support.repository import Listing, is_ignored, list_files, repository_root
from wsap_metrics.errors import InputError, UnavailableError
from wsap_metrics.reading.files import Files
from wsap_metrics.reading.locations import relative_path

# Enough of a file to tell whether it is a pointer to Git LFS.
_POINTER_BYTES = 64


class GitFiles(Files, ABC):
    """Each file comes from git's tree if that answers for it, and else from the disk."""

    def __init__(self, root: Path, online: bool = False) -> None:
        """Only if it is `online` does it download what the repository lacks."""
        self.root, self.online = root, online
        # Folders that a build fills. They are read from the disk, although git does not have them.
        self.built: tuple[Path, ...] = ()
        # The files and submodules that were looked for, and whose content is not here. By absolute path.
        self.unavailable: dict[str, UnavailableError] = {}

    def __getstate__(self) -> dict[str, Any]:
        """A worker lists the files for itself, which is cheaper than being sent them."""
        listings = ("_tree", "_stores", "_index", "_tracked")
        return {key: value for key, value in vars(self).items() if key not in listings} | {"unavailable": {}}

    @property
    @abstractmethod
    def _tree(self) -> Tree: ...

    @abstractmethod
    def _name_in_tree(self, path: str) -> str | None:
        """The path from the root, if the tree answers for it."""

    @abstractmethod
    def list_files(self, folder: Path, wanted: Callable[[str], bool]) -> Listing:
        """The files of a wanted name below a folder."""

    def is_file(self, path: str) -> bool:
        name = self._name_in_tree(path)
        if name is None:
            return self._is_on_disk(path)
        # Any file may be in a submodule that is not here. Reading it says what to fetch.
        return name in self._tree.files or (name not in self._tree.submodules and bool(self._absence(name)))

    def _is_on_disk(self, path: str) -> bool:
        return super().is_file(path)

    def _through_links(self, path: str) -> str:
        return path

    def is_built(self, path: str) -> bool:
        return bool(self.built) and any(map(Path(os.path.realpath(path)).is_relative_to, self.built))

    def read(self, path: str) -> bytes:
        name = self._name_in_tree(path := self._through_links(path))
        with self._noting_unavailable(path):
            if name is None:
                return self._without_pointer(super().read(path), path)
            if name in self._tree.files:
                snapshot, own_name = self._tree.files[name]
                return snapshot.read(own_name, path)
        self.check_submodule(path)
        raise InputError(self.why_missing(path), path)

    def open(self, path: str) -> BinaryIO:
        if self._name_in_tree(path := self._through_links(path)) is None:
            with open(path, "rb") as stream:
                is_pointer = LFS_POINTER.match(stream.read(_POINTER_BYTES))
            if not is_pointer:
                return super().open(path)
        return BytesIO(self.read(path))

    def check_submodule(self, path: str) -> None:
        """Raise `UnavailableError` for a path in a submodule whose commit is not here."""
        if (name := self._name_in_tree(path)) and (absence := self._absence(name)):
            raise UnavailableError(absence, path)

    def targets_of_unseen_links(self) -> list[str]:
        """Where the links lead that the disk lacks, and that no real path shows."""
        links = (self.root / name for name in self._tree.links)
        targets = (self._tree.name_of(os.fspath(link)) for link in links if not os.path.islink(link))
        return [os.fspath(self.root / target) for target in targets if target is not None]

    def _absence(self, name: str) -> str | None:
        submodule = self._tree.submodule_of(name)
        return submodule and self._tree.submodules[submodule]

    @contextmanager
    def _noting_unavailable(self, path: str) -> Iterator[None]:
        try:
            yield
        except UnavailableError as error:
            self.unavailable[os.path.abspath(path)] = UnavailableError(error.message, relative_path(path))
            raise

    def _without_pointer(self, data: bytes, path: str) -> bytes:
        """A checkout without git-lfs leaves a pointer in the place of a file."""
        if LFS_POINTER.match(data) and (root := repository_root(Path(path))):
            return self._store(root).lfs_content(data, path)
        return data

    def _store(self, root: Path) -> ObjectStore:
        if root not in self._stores:
            self._stores[root] = ObjectStore(root, self.online)
        return self._stores[root]

    @cached_property
    def _stores(self) -> dict[Path, ObjectStore]:
        return {}

    def _files_in_tree(self, folder: Path, top: str, wanted: Callable[[str], bool]) -> list[Path]:
        """`top` is the folder's path from the root."""
        tree, prefix = self._tree, f"{top}/" if top else ""
        for name, absence in tree.submodules.items():
            if absence and (f"{name}/".startswith(prefix) or prefix.startswith(f"{name}/")):
                path = os.fspath(self.root / name)
                self.unavailable[path] = UnavailableError(absence, relative_path(path))
        return [
            folder / name.removeprefix(prefix)
            for name in (*tree.files, *tree.links)
            if name.startswith(prefix) and wanted(name.rpartition("/")[2])
        ]


class RevisionFiles(GitFiles):
    """The files of a commit."""

    def __init__(self, root: Path, commit: str, online: bool = False) -> None:
        super().__init__(root, online)
        self.commit = commit

    @classmethod
    def at(cls, root: Path, revision: str) -> "RevisionFiles":
        """Raises InputError if the repository has no such revision."""
        return cls(root, existing_commit(root, revision))

    @cached_property
    def _tree(self) -> Tree:
        tree = Tree(self.root)
        tree.add_commit(self._store(self.root), self.commit)
        return tree

    def _name_in_tree(self, path: str) -> str | None:
        name = self._tree.name_of(path)
        return None if name not in self._tree.files and self.is_built(path) else name

    def names(self, folder: str) -> list[str]:
        name = self._name_in_tree(folder)
        return super().names(folder) if name is None else list(self._tree.folders.get(name, ()))

    def why_missing(self, path: str) -> str:
        return f"There is no such file in commit {self.commit[:10]}."

    def list_files(self, folder: Path, wanted: Callable[[str], bool]) -> Listing:
        top = self._name_in_tree(os.fspath(folder))
        if top is None:
            return list_files(folder, wanted)
        return Listing.in_order(self._files_in_tree(folder, top, wanted), [])


class WorkingFiles(GitFiles):
    """The working tree, with what a sparse checkout or a submodule that is not checked out leaves off the disk."""

    _is_only_tracked = False

    @cached_property
    def _index(self) -> tuple[Tree, list[str]]:
        tree = Tree(self.root)
        return tree, tree.add_index(self._store(self.root), as_staged=self._is_only_tracked)

    @property
    def _tree(self) -> Tree:
        return self._index[0]

    def _name_in_tree(self, path: str) -> str | None:
        tree = self._tree
        if not tree.folders:
            return None
        name = tree.name_of(path)
        if name is not None and name not in tree.files:
            # A link on the disk may lead to a file that is not.
            name = tree.name_of(os.path.realpath(self.root / name))
        return name if name and (name in tree.files or tree.submodule_of(name)) else None

    def _is_on_disk(self, path: str) -> bool:
        return super()._is_on_disk(self._through_links(path))

    def _through_links(self, path: str) -> str:
        """A link that is not on the disk may lead to a file that is."""
        name = self._tree.name_of(path) if self._tree.links else None
        if name is None or os.path.abspath(path) == os.fspath(self.root / name):
            return path
        return relative_path(self.root / name)

    def names(self, folder: str) -> list[str]:
        tree = self._tree
        name = tree.name_of(os.path.realpath(folder)) if tree.folders else None
        if name is None:
            return self._names_on_disk(folder)
        on_disk = () if tree.submodule_of(name) else self._names_on_disk(self._through_links(folder))
        return list({*on_disk, *tree.folders.get(name, ())})

    def _names_on_disk(self, folder: str) -> list[str]:
        return super().names(folder)

    def list_files(self, folder: Path, wanted: Callable[[str], bool]) -> Listing:
        on_disk = Listing([], [])
        if os.path.isdir(folder):
            on_disk = list_files(folder, wanted, tracked_only=self._is_only_tracked)
        if not self._tree.folders or (top := self._tree.name_of(os.path.realpath(folder))) is None:
            return on_disk
        files = [
            file for file in on_disk.files if file.is_symlink() or not self._name_in_tree(os.fspath(file))
        ]
        files = list({*files, *self._files_in_tree(folder, top, wanted)})
        return Listing.in_order(files, on_disk.unreadable)


class TrackedFiles(WorkingFiles):
    """The same without the files that the index lacks, and so the next commit. A submodule is as it is staged."""

    _is_only_tracked = True

    def why_missing(self, path: str) -> str:
        if os.path.isfile(path):
            return "The file is not in this commit. Add it with git add."
        return super().why_missing(path)

    def _is_on_disk(self, path: str) -> bool:
        path = self._through_links(path)
        if os.path.islink(path):
            path = os.path.realpath(path)
        return os.path.isfile(path) and bool(self._tracked_among(*os.path.split(path)))

    def _names_on_disk(self, folder: str) -> list[str]:
        return self._tracked_among(folder, *super()._names_on_disk(folder))

    @cached_property
    def _tracked(self) -> dict[str, set[str]]:
        folders = names_by_folder(self._index[1])
        return {os.path.normpath(f"{self.root}/{folder}"): names for folder, names in folders.items()}

    def _tracked_among(self, folder: str, *names: str) -> list[str]:
        # git tracks no path through a link, so a folder that it has needs no resolving.
        if names and (folder := os.path.abspath(folder)) not in self._tracked:
            folder = os.path.realpath(folder)
        tracked = self._tracked.get(folder, ())
        return [name for name in names if name in tracked or self._needs_no_tracking(Path(folder, name))]

    def _needs_no_tracking(self, path: Path) -> bool:
        # A file of another repository is not this index's to have.
        is_foreign = repository_root(path.parent) != self.root
        return is_foreign or os.path.isdir(path) or self.is_built(os.fspath(path))


class SettingsFiles(Files):
    """Where a commit's configuration is read: in the commit, but for what is not meant to be there.

    That is a file that the user names, and a standard that a build fetches into a folder that git ignores.
    """

    def __init__(self, files: GitFiles, named: Path | None) -> None:
        self._files, self._named = files, named and os.path.abspath(named)

    def is_file(self, path: str) -> bool:
        return self._files.is_file(path) or self._is_exempt(path)

    def read(self, path: str) -> bytes:
        return (
            super().read(path)
            if not self._files.is_file(path) and self._is_exempt(path)
            else self._files.read(path)
        )

    def _is_exempt(self, path: str) -> bool:
        if not os.path.isfile(path):
            return False
        folder, root = Path(os.path.realpath(path)).parent, self._files.root
        return os.path.abspath(path) == self._named or (
            folder.is_relative_to(root) and is_ignored(folder, root)
        )
