"""The files that a contract is made of. It is parsed only if a glance at its imports cannot tell."""

from collections.abc import Collection, Container
from contextlib import suppress

from msgspec.structs import replace

from wsap_metrics.errors import InputError
from wsap_metrics.reading.dependencies.changes import possible_stand_ins
from wsap_metrics.reading.dependencies.glance import glance_at_imports
from wsap_metrics.reading.loader import needs_no_document
from wsap_metrics.reading.locating.locator import Locator
from wsap_metrics.reading.locating.neighbours import Sought, root_of
from wsap_metrics.reading.reader import Reader
from wsap_metrics.reading.store import Store


class Reach:
    """What one root imports and includes, directly or not. All paths are real paths."""

    def __init__(self, reader: Reader, root: str) -> None:
        self._reader, self._store, self._root = reader, reader.store, root
        self._locator = Locator(reader.store, reader.access, root)
        self.imported: set[str] = set()
        self.included: set[str] = set()
        # The imports whose locations lead nowhere, for which the reader may find stand-ins.
        self._unlocated: list[Sought] = []
        self._needs_parser = False
        self._follow_locations()
        self._store.memory[Reach, root] = self.files

    @property
    def files(self) -> set[str]:
        return self.imported | self.included

    def settle(self, sought: Container[str]) -> None:
        """Outline the contract, if only that can tell whether it reaches more of the `sought` files."""
        stand_ins = (file for unlocated in self._unlocated for file in self._stand_ins(unlocated))
        if not self._needs_parser and not any(self._may_lead_to(sought, file) for file in stand_ins):
            return
        self._unlocated, self._needs_parser = [], False
        # One that cannot be read is reported by itself.
        with suppress(InputError), self._reader.outline(self._root) as loader:
            for xml_import in loader.follow_imports():
                if file := xml_import.source.path if xml_import.source else xml_import.tried:
                    self._add(file, is_include=xml_import.kind != "import")

    def _may_lead_to(self, sought: Container[str], file: str) -> bool:
        real = self._store.real_path(file)
        is_followed = real in self.imported or real in self.included
        return real in sought or (not is_followed and glance_at_imports(self._store, file) != [])

    def _follow_locations(self) -> None:
        pending, seen = [self._root], {self._store.real_path(self._root)}
        for path in pending:
            imports = glance_at_imports(self._store, path)
            self._needs_parser |= imports is None
            for sought in imports or ():
                if needs_no_document(sought):
                    continue
                if not (found := sought.location and self._locator.locate(sought)):
                    self._unlocated.append(sought)
                elif (real := self._add(found.path, sought.is_include)) not in seen:
                    seen.add(real)
                    pending.append(found.path)

    def _add(self, file: str, is_include: bool) -> str:
        real = self._store.real_path(file)
        (self.included if is_include else self.imported).add(real)
        return real

    def _stand_ins(self, sought: Sought) -> list[str]:
        files = possible_stand_ins(sought, self._locator)
        if sought.is_include and (root := root_of(self._store, sought.importer)):
            # A glance does not give an include's namespace.
            files += possible_stand_ins(replace(sought, namespace=root.namespace), self._locator)
        return files


def known_files(store: Store, root: str) -> Collection[str]:
    """The files that a root was last seen to reach. There are none if nothing has asked."""
    files: Collection[str] = store.memory.get((Reach, root), ())
    return files
