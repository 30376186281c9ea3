"""When what was found in a schema for one contract holds for another."""

from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter

from msgspec import Struct

from wsap_metrics.contract.schema import QName, Schema, SchemaDocument
from wsap_metrics.contract.source import Source
from wsap_metrics.validation.problems import Problem, way_to

# A schema is seldom used with more versions of its imports than this, unless one of those is being edited.
_MOST_VERSIONS = 16
# A schema that needs more files is taken to need them all, or a chain of imports would be walked for each link.
_MOST_FILES_TRACED = 100


class Basis(Struct, frozen=True):
    """The files that a schema takes its meaning from, and all about them that two contracts may see differently."""

    # In the order of their paths, which decides where a cycle is reported.
    files: tuple[Source, ...]
    # Each file with its namespace, which a chameleon takes from its includer. If a name has two definitions,
    # they are in the contract's order, which decides between those.
    readings: tuple[tuple[Source, str], ...]


class Dependencies:
    """Which files each of a contract's schemas takes its meaning from."""

    def __init__(self, schema: Schema) -> None:
        tables = schema.by_kind()
        self._inline = {document.place.source for document in schema.documents if document.inline}
        # Each file's namespaces, with their positions among the contract's schemas.
        self._readings: dict[Source, list[tuple[int, Source, str]]] = {}
        for position, document in enumerate(schema.documents):
            source = document.place.source
            self._readings.setdefault(source, []).append((position, source, document.namespace))
        self._direct: dict[Source, set[Source]] = {source: set() for source in self._readings}
        # A redefinition may change what any name means, even in the file that defines it.
        redefining = _files_in_redefinitions(schema)
        # If a name is defined twice, even a name that a file defines may lead to another file.
        defined = sum(len(table) for document in schema.documents for table in document.definitions.values())
        self._has_duplicates = bool(redefining) or defined != sum(map(len, tables.values()))
        for document in schema.documents:
            if not document.inline:
                references = _all_names(document) if self._has_duplicates else document.outside_references
                definitions = (tables[kind].get(name) for kind, name in references)
                used = {definition.place.source for definition in definitions if definition}
                self._direct[document.place.source] |= used | redefining
            if any("##defined" in wildcard.not_names for wildcard in document.wildcards):
                # Such a wildcard admits only the names that no file declares.
                self._direct[document.place.source].update(self._direct)
        # A new member of a substitution group changes the content models that hold its head.
        for element in schema.elements.values():
            if element.substitution_group and (head := schema.elements.get(element.substitution_group)):
                self._direct[head.place.source].add(element.place.source)

    def of(self, document: SchemaDocument) -> Basis | None:
        """None if it depends on a WSDL's own schemas, which no other contract has."""
        if document.place.source in self._tied_to_wsdl:
            return None
        reached = [document.place.source]
        seen = set(reached)
        for source in reached:
            reached += self._direct[source] - seen
            seen |= self._direct[source]
            if len(seen) > _MOST_FILES_TRACED:
                return self._all_files
        return self._basis(seen)

    def _basis(self, sources: Iterable[Source]) -> Basis:
        files = tuple(sorted(sources, key=attrgetter("path")))
        readings = [reading for file in files for reading in self._readings[file]]
        if self._has_duplicates:
            readings.sort()
        return Basis(files, tuple(reading[1:] for reading in readings))

    @cached_property
    def _all_files(self) -> Basis:
        return self._basis(self._direct.keys() - self._tied_to_wsdl)

    @cached_property
    def _tied_to_wsdl(self) -> set[Source]:
        users: dict[Source, list[Source]] = {}
        for source, used in self._direct.items():
            for other in used:
                users.setdefault(other, []).append(source)
        tied = list(self._inline)
        for source in tied:
            tied += users.pop(source, ())
        return set(tied)


def _files_in_redefinitions(schema: Schema) -> set[Source]:
    """Those that redefine something, and those with the originals, to which no name leads any more."""
    redefiners = [document for document in schema.documents if document.may_redefine]
    redefined = [
        component for document in redefiners for component in document.components if component.redefines
    ]
    originals = (
        document
        for component in redefined
        for document in schema.documents
        if component.name in document.definitions[component.kind]
    )
    return {document.place.source for document in (*redefiners, *originals)}


def _all_names(document: SchemaDocument) -> list[tuple[str, QName]]:
    return [*document.references, *((component.kind, component.name) for component in document.components)]


class SharedProblems:
    """The problems in one schema's definitions, by what it took its meaning from."""

    def __init__(self) -> None:
        self._found: dict[Basis, tuple[list[Problem], list[str]]] = {}

    def found_with(self, basis: Basis | None) -> list[Problem] | None:
        if not basis or not (found := self._found.get(basis)):
            return None
        problems, names = found
        # A message may name another file, and its copies need not have that name.
        return problems if not problems or names == _names(basis) else None

    def keep(self, basis: Basis | None, problems: list[Problem]) -> None:
        if basis:
            if len(self._found) >= _MOST_VERSIONS:
                self._found.clear()
            self._found[basis] = problems, _names(basis) if problems else []


def _names(basis: Basis) -> list[str]:
    return [way_to(file.path, basis.files[0].path) for file in basis.files]
