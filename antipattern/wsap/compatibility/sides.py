"""Reading the old and the new contracts of a comparison. Only those that matter to it are kept in memory."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from wsap.compatibility.calls.surfaces import surface_of
from wsap.compatibility.comparison import are_copies
from wsap.compatibility.defects import missing_imports, unseen_imports
from wsap.compatibility.old_settings import OldSettings
from wsap.compatibility.schemas.roots import declared_in, roots_of
from wsap.scanning.discovery import Filter, find_contracts
from wsap.scanning.folders import language_of, search_folder
from wsap.support.collector import collector_paused
from wsap.workspace import Workspace
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Reader, ReaderFor, is_url
from wsap_metrics.reading.files import DISK
from wsap_metrics.reading.locations import without_credentials


class Sides:
    def __init__(self, old_settings: OldSettings) -> None:
        self.old_settings = old_settings
        self.old: list[Contract] = []
        self.new: list[Contract] = []
        # Each contract's path within its side.
        self.places: dict[str, str] = {}
        self.paths: list[str] = []
        # The paths of the old contracts whose files are not on the new side.
        self._gone: set[str] = set()
        # For each of `paths` that was read, its old version's path, or None if it has none.
        self._old_paths: dict[str, str | None] = {}
        # Where a file of the old side would be on the new side.
        self.counterpart: Callable[[str], str] = lambda file: file
        # The paths of the contracts that were not asked for, and only show where something has moved.
        self.unselected: set[str] = set()
        # Whether a file of the old side is on the new side too.
        self.file_remains: Callable[[str], bool] = lambda file: False
        self.missing_imports: dict[str, None] = {}
        self.errors: list[InputError] = []
        # New contracts whose old version could not be read, each with the reason.
        self.mended: list[tuple[Contract, InputError]] = []

    def add_path(self, old_path: str | None, path: str) -> None:
        self.paths.append(path)
        self._old_paths[path] = old_path

    def add(self, old: Contract | None, new: Contract | None) -> None:
        """Take the versions of one file. They are not kept if they are the same."""
        versions = [contract for contract in (old, new) if contract]
        self.add_path(old.path if old else None, versions[-1].path)
        self.missing_imports |= {name: None for contract in versions for name in missing_imports(contract)}
        if old and new:
            self.errors += unseen_imports(old, new)
        if old and new and are_copies(old, new):
            return
        if old:
            self.old.append(old)
        if new:
            self.new.append(new)
        elif old:
            self._gone.add(old.path)

    def compared(self, successors: Mapping[str, str]) -> tuple[str, ...]:
        """Each new contract, and each old one that is gone. One that has moved counts once."""
        paths = (successors.get(path, path) if path in self._gone else path for path in self.paths)
        return tuple(dict.fromkeys(map(without_credentials, paths)))

    def counts(self, successors: Mapping[str, str]) -> tuple[int, int]:
        """How many old contracts were compared, and how many new ones."""
        new = {successors.get(path) if path in self._gone else path for path in self.paths} - {None}
        old = {self._old_paths.get(path, path) for path in self.paths} - {None}
        return len(old.union(before for before, now in successors.items() if now in new)), len(new)

    def add_unselected(self, old: list[Contract], new: list[Contract]) -> None:
        """Add both versions of the other contracts to which something may have moved."""
        self.unselected.update(contract.path for contract in (*old, *new))
        self.old += old
        self.new += new


def related(
    contracts: list[Contract], others: list[Contract], candidates: Sequence[str], reader_for: ReaderFor
) -> list[Contract]:
    """The candidates that may have the calls or declarations that `contracts` have and `others` lack.

    Such a contract mentions the call's address or else the namespace. The rest are not read.
    """
    if not (contracts and candidates):
        return []
    known = {call.wire_key for contract in others for call in surface_of(contract).calls}
    missing = (
        call for contract in contracts for call in surface_of(contract).calls if call.wire_key not in known
    )
    marks = {endpoint.address or offer.contract.root.namespace for offer, endpoint, _ in missing}
    marks.update(_namespaces_of_lost_roots(contracts, others))
    if not marks:
        return []
    # What follows an ampersand is spelt differently in XML.
    starts = b"|".join(re.escape(mark.partition("&")[0].encode()) for mark in marks)
    mention = re.compile(rb"""(?:%b)\s*["'&]""" % starts)
    found = []
    for path in candidates:
        reader = reader_for(path)
        # One that cannot be read was not asked for, or has been reported.
        with suppress(InputError):
            # Without its zero bytes, a mark can be found in UTF-16 too.
            if mention.search(reader.store.files.read(path).replace(b"\0", b"")):
                found.append(read_side(path, reader))
    return found


def _namespaces_of_lost_roots(contracts: list[Contract], others: list[Contract]) -> Iterator[str]:
    roots = {root for contract in contracts if contract.is_schema for root in roots_of(contract)}
    lost = roots.difference(*map(declared_in, others)) if roots else roots
    return (root.name.namespace for root in lost)


@collector_paused()
def read_side(path: str, reader: Reader) -> Contract:
    return reader.read(path, schemas=True)


def read_paths(old: str, new: str, workspace: Workspace, old_settings: OldSettings) -> Sides:
    """Two files, URLs or folders. Raises `InputError` if one that is named cannot be used."""
    sides = Sides(old_settings)
    sides.file_remains = lambda file: _remains(file, old, new)
    if not (os.path.isdir(old) or os.path.isdir(new)):
        sides.counterpart = lambda file: new
        sides.places = dict.fromkeys((old, new), new if is_url(new) else os.path.basename(new))
        sides.add(old_settings.read(old, new, workspace.reader(new)), read_side(new, workspace.reader(new)))
        return sides

    def successor(file: str | Path) -> str:
        if not os.path.isdir(new):
            return new
        return os.path.join(new, os.path.relpath(file, old) if os.path.isdir(old) else os.path.basename(file))

    sides.counterpart = successor

    def was_excluded(file: Path) -> bool:
        # To exclude a contract is not to remove it, and one that is no longer excluded is compared.
        now = Path(successor(file))
        return workspace.excludes(now) or (not now.exists() and old_settings.excludes(file))

    old_files = _contracts_in(old, was_excluded, old_settings.reader)
    new_files = _contracts_in(new, workspace.excludes, workspace.reader)
    if not (old_files or new_files):
        raise InputError(
            f"There is no WSDL file or schema in this folder or in {old}, apart from any that are ignored or excluded.",
            new,
        )
    if os.path.isdir(old) and os.path.isdir(new):
        old_files |= _passed_over(old, new_files.keys() - old_files.keys(), was_excluded)
        new_files |= _passed_over(new, old_files.keys() - new_files.keys(), workspace.excludes)
    for place in new_files | old_files:
        paths = old_path, new_path = old_files.get(place), new_files.get(place)
        sides.places |= {path: place for path in paths if path}
        try:
            today = workspace.reader(counterpart := new_path or successor(old_files[place]))
            if (
                old_path
                and new_path
                and _is_unchanged(old_path, old_settings.reader(old_path), new_path, today)
            ):
                sides.add_path(old_path, new_path)
                continue
            before = old_settings.read(old_path, counterpart, today) if old_path else None
            now = read_side(new_path, today) if new_path else None
        except InputError as error:
            if old in paths or new in paths:
                raise
            # Its other version is left out too, or all its operations would seem to have come or gone.
            sides.errors.append(error)
            continue
        sides.add(before, now)
    return sides


@collector_paused()
def _is_unchanged(old_path: str, earlier: Reader, new_path: str, today: Reader) -> bool:
    """Whether both versions are complete and have the same bytes. Borrowed in turn, they share one parsing."""
    if today.access.fetch or is_url(old_path) or is_url(new_path):
        return False
    if earlier.store.files.read(old_path) != today.store.files.read(new_path):
        return False
    contents = []
    for path, reader in ((old_path, earlier), (new_path, today)):
        with reader.borrow(path, schemas=True, keep_root=True) as contract:
            if not contract.complete:
                return False
            contents.append([source.data for source in contract.sources])
    return contents[0] == contents[1]


def _remains(file: str, old: str, new: str) -> bool:
    """One that is outside the old folder may be shared by both sides."""
    if is_url(file):
        return True
    old_folder, new_folder = (path if os.path.isdir(path) else os.path.dirname(path) for path in (old, new))
    place = os.path.relpath(file, old_folder or ".")
    return place.startswith(os.pardir + os.sep) or os.path.isfile(os.path.join(new_folder, place))


def _passed_over(folder: str, places: set[str], excluded: Filter) -> dict[str, str]:
    """The documents at these places that the search of a folder did not give, although they have not come or gone.

    A schema may be imported on one side only. In an exported folder, a tracked file may be hidden or ignored.
    """
    files = {place: Path(folder, place) for place in sorted(places)}
    languages = {
        place: language_of(file, DISK)
        for place, file in files.items()
        if file.is_file() and not excluded(file)
    }
    listed = set(
        search_folder(Path(folder), excluded, DISK).wsdl_files if "wsdl" in languages.values() else ()
    )
    paths = {place: files[place].as_posix() for place, language in languages.items() if language}
    return {place: path for place, path in paths.items() if path not in listed}


def _contracts_in(path: str, excluded: Filter, reader_for: ReaderFor) -> dict[str, str]:
    """By their paths within the folder. A folder may be empty, as when its only contract was deleted."""
    if not os.path.isdir(path):
        return {os.path.basename(path): path}
    os.scandir(path).close()
    found = find_contracts([path], excluded, reader_for, schemas=True)
    return {Path(file).relative_to(path).as_posix(): file for file in found if file != path}
