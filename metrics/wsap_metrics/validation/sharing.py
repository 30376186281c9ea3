"""When what was found in a schema for one contract holds for another."""

from functools import cached_property

from wsap_metrics.contract.schema import Schema, SchemaDocument
from wsap_metrics.contract.source import Source
from wsap_metrics.validation.problems import Problem, way_to

# A schema is seldom used with more versions of its imports than this, unless one of those is being edited.
_MOST_VERSIONS = 16
# A schema that needs more files is taken to need them all, or a chain of imports would be walked for each link.
_MOST_FILES_TRACED = 100


class Dependencies:
    """Which files each of a contract's schemas takes its meaning from."""

    def __init__(self, schema: Schema) -> None:
        tables = schema.by_kind()
        self._inline = {document.place.source for document in schema.documents if document.inline}
        self._direct: dict[Source, set[Source]] = {
            document.place.source: set() for document in schema.documents
        }
        # A redefinition may change what any name means, even in the file that defines it.
        redefiners = {document.place.source for document in schema.documents if document.may_redefine}
        # If a name is defined twice, a file's use of its own definition may lead to another file.
        defined = sum(len(table) for document in schema.documents for table in document.definitions.values())
        has_duplicates = defined != sum(map(len, tables.values()))
        for document in schema.documents:
            if not document.inline:
                references = document.references if has_duplicates else document.outside_references
                definitions = (tables[kind].get(name) for kind, name in references)
                used = {definition.place.source for definition in definitions if definition}
                self._direct[document.place.source] |= used | redefiners
            if any("##defined" in wildcard.not_names for wildcard in document.wildcards):
                # Such a wildcard admits only the names that no file declares.
                self._direct[document.place.source].update(self._direct)
        # A new member of a substitution group changes the content models that hold its head.
        for element in schema.elements.values():
            if element.substitution_group and (head := schema.elements.get(element.substitution_group)):
                self._direct[head.place.source].add(element.place.source)

    def of(self, document: SchemaDocument) -> frozenset[Source] | None:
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
        return frozenset(seen)

    @cached_property
    def _all_files(self) -> frozenset[Source]:
        return frozenset(self._direct.keys() - self._tied_to_wsdl)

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


class SharedProblems:
    """The problems in one schema's definitions, by the files that it took its meaning from."""

    def __init__(self) -> None:
        self._found: dict[frozenset[Source], tuple[list[Problem], list[tuple[Source, str]]]] = {}

    def found_with(self, files: frozenset[Source] | None) -> list[Problem] | None:
        if not files or not (found := self._found.get(files)):
            return None
        problems, names = found
        # A message may name another file, and its copies need not have that name.
        return problems if not problems or names == _names(files) else None

    def keep(self, files: frozenset[Source] | None, problems: list[Problem]) -> None:
        if files:
            if len(self._found) >= _MOST_VERSIONS:
                self._found.clear()
            self._found[files] = problems, _names(files) if problems else []


def _names(files: frozenset[Source]) -> list[tuple[Source, str]]:
    """In the order of their paths, which decides where a cycle is reported."""
    sources = sorted(files, key=lambda source: source.path)
    return [(source, way_to(source.path, sources[0].path)) for source in sources]
