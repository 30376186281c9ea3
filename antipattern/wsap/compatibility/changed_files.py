"""The files of two versions of a repository, and what git tells of the difference between them."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from wsap.compatibility.versions import Versions
from wsap.scanning.changed import RELEVANT_NAME, XML_OR_SETTINGS, start_of
from wsap.scanning.folders import language_of
from wsap.support import history
from wsap.support.git_files import GitFiles, RevisionFiles, TrackedFiles, WorkingFiles
from wsap_metrics.errors import InputError, UnavailableError
from wsap_metrics.reading.locating.project import CATALOG_NAME


class ChangedFiles:
    def __init__(self, versions: Versions, tracked_only: bool, online: bool) -> None:
        root = versions.root
        self.past = RevisionFiles(root, versions.old, online)
        self.present: GitFiles
        if versions.new:
            self.present = RevisionFiles(root, versions.new, online)
            changes = history.changes_between(root, versions.old, versions.new, online)
        else:
            self.present = (TrackedFiles if tracked_only else WorkingFiles)(root, online)
            changes = history.changes_on_disk(root, versions.old, tracked_only=tracked_only, online=online)
        self._sides = (self.present, self.past)
        # All are absolute.
        self.paths = {os.fspath(root / name): None for name in changes}
        self._links_and_submodules = [
            os.fspath(root / name) for name, change in changes.items() if change.leads_to_others
        ]

    def may_matter(self) -> bool:
        """A schema or a standard can have any name, so other files count if they look, or looked, like one."""
        names = map(os.path.basename, self.paths)
        starts = (start_of(file, files) for file in self.paths for files in self._sides)
        return (
            bool(self._links_and_submodules)
            or any(map(RELEVANT_NAME.search, names))
            or any(map(XML_OR_SETTINGS.search, starts))
        )

    def tell_everything(self) -> bool:
        """False if a link or a submodule may make a contract differ although none of its paths has changed."""
        targets = self.present.targets_of_unseen_links()
        return not self._links_and_submodules and not any(
            is_within(file, target) for target in targets for file in self.paths
        )

    def languages_of(self, file: str) -> set[str]:
        return {language for files in self._sides if (language := language_of(Path(file), files))}

    def contents_of(self, file: str) -> set[bytes | None]:
        """None is for a side that cannot give it."""
        return {_content(file, files) for files in self._sides}

    def unavailable(self, paths: Sequence[str]) -> Iterator[tuple[str, UnavailableError]]:
        """The searches pass over a file whose content is not here. These could hide a change to the paths."""
        unavailable = self.present.unavailable | self.past.unavailable
        # A WSDL file that changed is compared itself, but a schema may be needed by any contract.
        may_be_needed = bool(unavailable) and any(
            _is_catalog(file) or "xsd" in self.languages_of(file) for file in self.paths
        )
        for file, error in unavailable.items():
            is_asked_for = _is_catalog(file) or any(
                is_within(file, path) or is_within(path, file) for path in paths
            )
            may_import = _is_catalog(file) or file.lower().endswith((".wsdl", ".xsd"))
            if (may_be_needed and may_import) or (is_asked_for and self._may_be_changed_document(file)):
                yield file, error

    def _may_be_changed_document(self, file: str) -> bool:
        if any(is_within(file, path) for path in self._links_and_submodules):
            return True
        if file not in self.paths:
            return False
        # Its name, or its version on the other side, may show that it is no document.
        is_unknown = file.lower().endswith(".xml") and self.contents_of(file) == {None}
        return is_unknown or _is_catalog(file) or bool(self.languages_of(file))


def _content(file: str, files: GitFiles) -> bytes | None:
    try:
        return files.read(file)
    except InputError:
        return None


def _is_catalog(file: str) -> bool:
    return bool(CATALOG_NAME.fullmatch(os.path.basename(file)))


def is_within(file: str, path: str) -> bool:
    return Path(os.path.abspath(file)).is_relative_to(os.path.abspath(path))
