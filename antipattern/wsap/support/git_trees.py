"""Which files a commit or the index holds, with those of its submodules."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wsap.support.git_objects import ObjectStore, Snapshot
from wsap.support.repository import LINK_MODE, SUBMODULE_MODE, UNWATCHED_TAGS, GitError
from wsap_metrics.errors import UnavailableError

_MOST_LINKS_FOLLOWED = 40


class _TreeEntry(NamedTuple):
    mode: str
    object_id: str
    name: str


class Tree:
    """Files that are read from git, by their paths from the root."""

    def __init__(self, root: Path) -> None:
        self._root = root
        # Each file's snapshot, and its name there.
        self.files: dict[str, tuple[Snapshot, str]] = {}
        self.links: dict[str, str] = {}
        # Each submodule that is read from git. If its commit is not here, this says how to fetch it.
        self.submodules: dict[str, str | None] = {}

    def add_commit(self, store: ObjectStore, commit: str, prefix: str = "") -> None:
        entries = []
        for record in store.run("ls-tree", "-r", "-z", "--full-tree", commit).records:
            fields, _, name = record.partition("\t")
            mode, _, object_id = fields.split()
            entries.append(_TreeEntry(mode, object_id, name))
        self._add(store, commit, entries, entries, prefix)

    def add_index(self, store: ObjectStore, as_staged: bool, prefix: str = "") -> list[str]:
        """Add what the index has and the disk does not show. Gives the paths of all the entries.

        With `as_staged`, that includes the submodules, and the edits that a commit would leave behind.
        """
        entries, hidden = [], []
        unstaged = _unstaged_in_own_hook(store) if as_staged else set()
        for record in store.run("ls-files", "-z", "-v", "--stage").records:
            fields, _, name = record.partition("\t")
            tag, mode, object_id, _ = fields.split()
            entries.append(entry := _TreeEntry(mode, object_id, name))
            if mode == SUBMODULE_MODE:
                if as_staged or not os.path.exists(store.folder / name / ".git"):
                    hidden.append(entry)
                else:
                    self.add_index(ObjectStore(store.folder / name, store.online), False, f"{prefix}{name}/")
            elif tag in UNWATCHED_TAGS:
                if as_staged or (tag != "h" and not os.path.lexists(store.folder / name)):
                    hidden.append(entry)
            elif name in unstaged or (mode == LINK_MODE and store.is_link_as_text(name)):
                hidden.append(entry)
        if hidden:
            self._add(store, None, entries, hidden, prefix)
        return [entry.name for entry in entries]

    def _add(
        self,
        store: ObjectStore,
        commit: str | None,
        entries: list[_TreeEntry],
        wanted: list[_TreeEntry],
        prefix: str,
    ) -> None:
        object_ids = {entry.name: entry.object_id for entry in entries}
        snapshot = Snapshot(store, commit, object_ids)
        for mode, object_id, name in wanted:
            if mode == SUBMODULE_MODE:
                stores = self._stores_of(store, name, prefix, object_ids.get(".gitmodules"))
                self._add_submodule(list(stores), object_id, prefix + name)
                continue
            if mode == LINK_MODE:
                # A link whose target is not here stays a file, which says what to fetch when it is read.
                with suppress(UnavailableError):
                    self.links[prefix + name] = os.fsdecode(snapshot.stored(name, name))
                    continue
            self.files[prefix + name] = snapshot, name

    def _stores_of(
        self, parent: ObjectStore, name: str, prefix: str, gitmodules: str | None
    ) -> Iterator[ObjectStore]:
        """git keeps a submodule's objects after it is removed, moved or no longer checked out."""
        if os.path.exists(self._root / prefix / name / ".git"):
            yield ObjectStore(self._root / prefix / name, parent.online)
            return
        settings: list[str] = []
        with suppress(GitError):
            settings = (
                parent.run("config", "-z", "--blob", gitmodules, "--list").records if gitmodules else []
            )
        for key, _, value in (setting.partition("\n") for setting in settings):
            module = key.removeprefix("submodule.").removesuffix(".path")
            if key == f"submodule.{module}.path" and value == name and ".." not in module.split("/"):
                for option in ("--absolute-git-dir", "--git-common-dir"):
                    if (folder := parent.git_path(option) / f"modules/{module}").is_dir():
                        yield ObjectStore(folder, parent.online)

    def _add_submodule(self, stores: list[ObjectStore], commit: str, name: str) -> None:
        for store in stores:
            if store.online and not _has_commit(store, commit):
                with suppress(GitError):
                    store.run("fetch", "--no-write-fetch-head", store.remote, commit)
            if _has_commit(store, commit):
                self.submodules[name] = None
                self.add_commit(store, commit, f"{name}/")
                return
        if stores:
            remedy = f"Run: {stores[0].command('fetch', stores[0].remote, commit)}"
        else:
            remedy = "Run `git submodule update --init --recursive` in a checkout that has it."
        self.submodules[name] = f"The submodule {name} lacks commit {commit[:12]}. {remedy}"

    def submodule_of(self, name: str) -> str | None:
        """The innermost of the `submodules` that is, or holds, a path."""
        while name and name not in self.submodules:
            name = name.rpartition("/")[0]
        return name or None

    @cached_property
    def folders(self) -> dict[str, set[str]]:
        return names_by_folder([*self.files, *self.links, *self.submodules])

    def name_of(self, path: str) -> str | None:
        """The path from the root, through the tree's links. None if it leads out of the root."""
        absolute = Path(os.path.abspath(path))
        if not absolute.is_relative_to(self._root):
            absolute = Path(os.path.realpath(path))
        for _ in range(_MOST_LINKS_FOLLOWED):
            if not absolute.is_relative_to(self._root):
                return None
            parts = absolute.relative_to(self._root).parts
            if not (followed := self.links and self._past_first_link(parts)):
                break
            absolute = followed
        return "/".join(parts)

    def _past_first_link(self, parts: tuple[str, ...]) -> Path | None:
        for length in range(1, len(parts) + 1):
            if target := self.links.get("/".join(parts[:length])):
                followed = self._root.joinpath(*parts[: length - 1], target, *parts[length:])
                return Path(os.path.normpath(followed))
        return None


def _unstaged_in_own_hook(store: ObjectStore) -> set[str]:
    """pre-commit puts unstaged edits aside, but a hook that git runs directly still sees them."""
    is_own_hook = "GIT_INDEX_FILE" in os.environ and "PRE_COMMIT" not in os.environ
    return set(store.run("diff", "-z", "--name-only", "--no-renames").records) if is_own_hook else set()


def _has_commit(store: ObjectStore, commit: str) -> bool:
    try:
        store.run("cat-file", "-e", f"{commit}^{{tree}}")
    except GitError:
        return False
    return True


def names_by_folder(paths: Iterable[str]) -> dict[str, set[str]]:
    folders: dict[str, set[str]] = {}
    for path in paths:
        while path:
            path, _, name = path.rpartition("/")
            if path in folders:
                folders[path].add(name)
                break
            folders[path] = {name}
    return folders
