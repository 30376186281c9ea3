"""Following a contract's imports, one document at a time, so that no chain of them deepens the stack."""

import os
from collections import Counter, deque
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.source import Source
from wsap_metrics.contract.wsdl import Allowance, AllowanceKind, Contract, Import
from wsap_metrics.errors import InputError, UnavailableError
from wsap_metrics.reading import limits
from wsap_metrics.reading.assembly import Assembly, Names
from wsap_metrics.reading.locating.access import Access
from wsap_metrics.reading.locating.locator import Locator
from wsap_metrics.reading.locating.neighbours import Neighbourhood, Sought
from wsap_metrics.reading.locations import file_name, is_remote, is_url, location_of, resource_name
from wsap_metrics.reading.parsing import refusals
from wsap_metrics.reading.parsing.contents import ParsedFile
from wsap_metrics.reading.store import Store

if TYPE_CHECKING:
    from wsap_metrics.reading.locating.downloads import Downloader

_CANDIDATES_NAMED = 4


def needs_no_document(sought: Sought) -> bool:
    """Whether an import is of a namespace that toolkits know, and names no local file for it."""
    is_standard = not sought.is_include and sought.namespace in ns.STANDARD
    return is_standard and (is_url(sought.location) or not sought.location)


class Loader:
    """Follows each location first. The imports that this leaves are then searched for by their namespaces."""

    def __init__(
        self,
        store: Store,
        access: Access,
        path: str,
        data: bytes | None = None,
        *,
        outline: bool = False,
        keep_root: bool = False,
    ) -> None:
        """With `outline` the schemas are not modelled, so it can `follow_imports` but not `load`."""
        self._store, self._access, self._path, self._outline = store, access, path, outline
        self._keep_root = keep_root
        self.locator = Locator(store, access, path)
        self._taken: list[ParsedFile] = []
        # By real path, or by address.
        self._opened: dict[str, ParsedFile | InputError] = {}
        self._added: set[tuple[Source, str]] = set()
        self._pending: deque[Import] = deque()
        self._missing: list[Import] = []
        self._settled: list[Import] = []
        self._allowances: list[Allowance] = []
        self.root = self._open(path, data)
        self._assembly = Assembly(self.root.document)

    def load(self, *, schemas: bool) -> Contract:
        source = self.root.document.source
        if self.root.document.language == "xsd" and not schemas:
            raise InputError(refusals.BARE_SCHEMA, source.path, source.place(source.root).line)
        imports = self.follow_imports()
        # A schema that is included in two namespaces is read twice, with the same allowances.
        return self._assembly.finish(imports, tuple(dict.fromkeys(self._allowances)))

    def follow_imports(self) -> tuple[Import, ...]:
        """Every import of the contract, with what it led to."""
        self._add(self.root, "")
        while True:
            while self._pending:
                self._follow(self._pending.popleft())
            if self._ask_catalogs_for_namespaces():
                continue
            undefined = self._assembly.undefined_names({xml_import.language for xml_import in self._missing})
            if not self._search(undefined):
                break
        self._settled += [self._given_up(xml_import, undefined) for xml_import in self._missing]
        return tuple(self._settled)

    def lacks_schema_names(self) -> bool:
        return bool(self._assembly.undefined_names({"xsd"}))

    def close(self) -> None:
        """Let the files serve their copies, whose paths they will then bear."""
        self._store.parsed.release(self._taken)
        self._taken = []

    @property
    def files(self) -> list[str]:
        """The real path of each file that was opened, whether it could be used or not."""
        return list(self._opened)

    @cached_property
    def _downloader(self) -> "Downloader":
        from wsap_metrics.reading.locating.downloads import Downloader  # requests is slow to load.

        return Downloader(self._path, self._access)

    def _open(self, location: str, data: bytes | None = None) -> ParsedFile:
        key = location if is_url(location) else self._store.real_path(location)
        if key not in self._opened:
            try:
                self._opened[key] = (
                    self._download(location) if is_url(location) else self._read(location, key, data)
                )
            except InputError as error:
                self._opened[key] = error
        file = self._opened[key]
        if isinstance(file, InputError):
            raise file
        return file

    def _read(self, path: str, real_path: str, data: bytes | None) -> ParsedFile:
        if data is None:
            data = self._store.files.read(path)
        # A root WSDL is seldom imported by another, so it would only crowd out the files that are shared.
        keep_wsdl = self._keep_root or path != self._path
        self._taken.append(self._store.parsed.take(data, path, real_path, keep_wsdl=keep_wsdl))
        return self._taken[-1]

    def _download(self, url: str) -> ParsedFile:
        download = self._downloader.download(url)
        # Several addresses may redirect to one.
        file = self._opened.get(download.url)
        if not isinstance(file, ParsedFile):
            file = ParsedFile(download.document())
            self._opened[download.url] = file
        return file

    def _add(self, file: ParsedFile, includer_namespace: str) -> bool:
        """Add a document to the contract. Tell whether it is new."""
        document = file.document
        # A schema with no namespace of its own counts once for each namespace that includes it.
        namespace = document.namespace or includer_namespace
        key = (document.source, namespace)
        if key in self._added:
            return False
        self._added.add(key)
        limits.check_documents(len(self._added), self._path)
        contents = file.contents(namespace, self._outline)
        self._assembly.add(document, contents)
        self._allowances += document.allowances
        self._pending += contents.imports
        return True

    def _take(self, xml_import: Import, location: str) -> bool:
        """Settle an import with the document at a location. Tell whether that is new to the contract."""
        file = self._open(location)
        document = file.document
        self._settled.append(
            replace(
                xml_import,
                found=document.language,
                found_namespace=document.namespace,
                problem=None,
                source=document.source,
            )
        )
        is_included = xml_import.kind != "import" and document.language == "xsd"
        return self._add(file, (xml_import.namespace or "") if is_included else "")

    def _follow(self, xml_import: Import) -> None:
        sought = Sought.by(xml_import)
        if needs_no_document(sought):
            self._settled.append(xml_import)
            return
        if not sought.location:
            self._missing.append(replace(xml_import, problem="It has no location, and nothing supplies it."))
            return
        try:
            location = self._locate(xml_import, sought)
            if sought.namespace == ns.XSD and not sought.is_include:
                # The schema for schemas is built in. Only other tools need its location to be right.
                self._settled.append(xml_import)
            else:
                self._take(xml_import, location)
        except (limits.LimitError, UnavailableError):
            raise
        except InputError as error:
            if needs_no_document(replace(sought, location="")):
                self._settled.append(xml_import)
                self._allow("unneeded-import", _failed(xml_import, error))
            elif error.line:
                # A document that is there but broken is not to be replaced by a neighbour.
                self._settled.append(_failed(xml_import, error))
            else:
                self._missing.append(_failed(xml_import, error))

    def _locate(self, xml_import: Import, sought: Sought) -> str:
        if found := self.locator.locate(sought):
            if found.allowance:
                self._allow(found.allowance, xml_import, found.correction)
            return found.path
        address = self.locator.address(sought)
        if not is_url(address):
            raise InputError(self.locator.why_not_found(sought))
        if not is_url(sought.importer):
            if not self._access.fetch:
                raise InputError("It is remote, and only --fetch downloads it.")
        elif not self._downloader.may_open(address):
            raise InputError("It is at another origin, and only --fetch downloads it.")
        elif "\\" in sought.location:
            self._allow("backslash", xml_import, sought.location.replace("\\", "/"))
        return address

    def _ask_catalogs_for_namespaces(self) -> bool:
        """Settle the imports that have no location and that a catalog supplies. Tell whether any was new."""
        waiting, self._missing = self._missing, []
        grew = False
        for xml_import in waiting:
            sought = Sought.by(xml_import)
            is_open = not sought.location and not self._assembly.has_namespace(xml_import)
            path = self.locator.by_namespace(sought) if is_open else None
            if path is None:
                self._missing.append(xml_import)
                continue
            try:
                grew |= self._take(xml_import, path)
            except (limits.LimitError, UnavailableError):
                raise
            except InputError as error:
                self._settled.append(_failed(xml_import, error))
        return grew

    def _search(self, undefined: Names) -> bool:
        """Look for each missing document under the import paths, and beside its importer and the root.

        Tell whether any was new.
        """
        waiting, self._missing = self._missing, []
        grew = False
        located = Counter((missing.language, missing.namespace) for missing in waiting if missing.location)
        for xml_import in waiting:
            wanted = _wanted(xml_import, undefined)
            # Several missing includes share their namespace's names between them.
            sharers = 1 if xml_import.kind == "import" else located[xml_import.language, xml_import.namespace]
            try:
                where, candidates = self._candidates(xml_import, wanted, len(wanted) / max(1, sharers) / 2)
                if where and len(candidates) == 1:
                    grew |= self._take(xml_import, candidates[0])
                    self._allow_stand_in(xml_import, candidates[0], where)
                    continue
                if where:
                    xml_import = replace(xml_import, problem=_ambiguity(where, candidates))
            except (limits.LimitError, UnavailableError):
                raise
            except InputError as error:
                xml_import = _failed(xml_import, error)
            self._missing.append(xml_import)
        return grew

    def _candidates(
        self, xml_import: Import, wanted: set[str], enough: float
    ) -> tuple[Neighbourhood | None, list[str]]:
        sought = Sought.by(xml_import)
        if not self._is_supplied(xml_import, wanted):
            for where in self.locator.neighbourhoods(sought):
                if candidates := where.by_file_name(sought) or where.by_content(sought, wanted, enough):
                    return where, candidates
        return None, []

    def _is_supplied(self, xml_import: Import, wanted: set[str]) -> bool:
        """Whether the contract has all that it wants from an import, without its document."""
        return xml_import.kind == "import" and not wanted and self._assembly.has_namespace(xml_import)

    def _given_up(self, xml_import: Import, undefined: Names) -> Import:
        """An import that nothing was found for. It is a problem only if the contract needs it."""
        sought, wanted = Sought.by(xml_import), _wanted(xml_import, undefined)
        if not sought.location and (not wanted or self._assembly.has_namespace(xml_import)):
            return replace(xml_import, problem=None)
        if not self._is_supplied(xml_import, wanted):
            return self._with_catalog_note(xml_import)
        supplier = self._assembly.file_of_namespace(xml_import)
        if supplier and supplier != sought.importer and not is_url(supplier):
            self._allow_stand_in(xml_import, supplier)
        else:
            self._allow("unneeded-import", xml_import)
        return replace(xml_import, problem=None)

    def _with_catalog_note(self, xml_import: Import) -> Import:
        note = self.locator.catalog_note(Sought.by(xml_import))
        return replace(xml_import, problem=f"{xml_import.problem} {note}") if note else xml_import

    def _allow_stand_in(self, xml_import: Import, path: str, where: Neighbourhood | None = None) -> None:
        sought = Sought.by(xml_import)
        names_no_file = not sought.location or is_remote(sought.location)
        # An import path is the user's own word on where such a document is.
        if not (names_no_file and where in self.locator.import_paths):
            correction = location_of(path, os.path.dirname(sought.importer))
            self._allow("stand-in", self._with_catalog_note(xml_import), correction)

    def _allow(self, kind: AllowanceKind, xml_import: Import, correction: str | None = None) -> None:
        sought = Sought.by(xml_import)
        address = self.locator.address(sought)
        # What is at an address or in a library may well be there, so the location need not be at fault.
        is_elsewhere = is_remote(address) or resource_name(address)
        may_be_copy = kind == "stand-in" and not self.locator.is_mapped_to_absent_file(sought)
        if is_elsewhere and (may_be_copy or kind == "unneeded-import"):
            kind = "local-copy"
        reason = xml_import.problem or ""
        self._allowances.append(Allowance(kind, xml_import.place, sought.location, correction, reason))


def _wanted(xml_import: Import, undefined: Names) -> set[str]:
    return undefined.get((xml_import.language, xml_import.namespace or ""), set())


def _failed(xml_import: Import, error: InputError) -> Import:
    where = f"{file_name(error.path)}, line {error.line}: " if error.path and error.line else ""
    return replace(xml_import, problem=where + error.message, tried=error.path)


def _ambiguity(where: Neighbourhood, candidates: list[str]) -> str:
    names = ", ".join(location_of(path, where.folder) for path in candidates[:_CANDIDATES_NAMED])
    place = f"under {where.folder}" if where.with_subfolders else "beside the contract"
    return f"Several files {place} could be it: {names}."
