"""Which files of accepted changes apply to a comparison, and what they call its contracts."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from wsap.compatibility.accepted.entries import FILE_NAME, AcceptedEntry, append_entries
from wsap.compatibility.changes import Change, ChangeScope
from wsap.support.escaping import printable
from wsap.support.repository import repository_root
from wsap_metrics.reading import is_url
from wsap_metrics.reading.locations import relative_path


def accept(changes: Sequence[Change], reason: str, named: Path | None) -> Path:
    """Add an entry for each change in each contract that it reaches. Returns the file's path."""
    at_root = (repository_root(Path.cwd()) or Path.cwd()) / FILE_NAME
    path = named or next(filter(Path.is_file, possible_files(changes)), at_root)
    names = ContractNames(path)
    entries = (
        AcceptedEntry(
            names.written(scope),
            change.message,
            reason,
            change.fingerprint,
            scope.ports,
            scope.operations,
            scope.fields,
        )
        for change in changes
        for scope in change.scopes
    )
    append_entries(dict.fromkeys(entries), path)
    return path


def possible_files(changes: Iterable[Change], contracts: Iterable[str] = ()) -> Iterator[Path]:
    """From the folder of each changed file and contract, and from the working folder, up to the repository's root."""
    files = [file for change in changes for file in (change.file, *change.contracts)]
    starts = dict.fromkeys(os.path.dirname(file) for file in (*files, *contracts) if not is_url(file))
    seen = set()
    for start in (Path(os.path.abspath(folder)) for folder in (*starts, ".")):
        for folder in (start, *start.parents):
            if folder in seen:
                break
            seen.add(folder)
            yield folder / FILE_NAME
            if os.path.exists(folder / ".git"):
                break


def is_within_any(file: str | Path, paths: Iterable[str | Path]) -> bool:
    return any(Path(os.path.realpath(file)).is_relative_to(os.path.realpath(path)) for path in paths)


class ContractNames:
    """A file names a contract by the path from its own folder, so that it holds in every checkout."""

    def __init__(self, file: Path) -> None:
        self.folder = Path(os.path.abspath(file)).parent
        outer = Path.cwd() if is_within_any(self.folder, [Path.cwd()]) else self.folder
        self._project = repository_root(self.folder) or outer
        self._names: dict[tuple[str, ...], list[str]] = {}

    def written(self, scope: ChangeScope) -> str:
        return next(iter(self._in_project(scope)), scope.path_in_side)

    def means(self, name: str, scope: ChangeScope) -> bool:
        if names := self._in_project(scope):
            return name in names
        # Copies that were exported for the comparison are known only by the ends of their paths.
        return f"/{name}".endswith(f"/{printable(scope.path_in_side)}")

    def _in_project(self, scope: ChangeScope) -> list[str]:
        if scope.paths not in self._names:
            self._names[scope.paths] = [
                printable(relative_path(_with_real_folder(path), os.path.realpath(self.folder)))
                for path in scope.paths
                if not is_url(path) and is_within_any(os.path.dirname(path), [self._project])
            ]
        return self._names[scope.paths]


def _with_real_folder(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)
