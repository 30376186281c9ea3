"""The declarations that many lone schemas import, compared once for them all."""

from collections.abc import Hashable, Sequence, Set
from typing import NamedTuple

from wsap.compatibility.calls.payloads import PayloadComparison, RootMatch
from wsap.compatibility.changes import Direction
from wsap.compatibility.differences import Observation
from wsap.messages.names import Moves
from wsap.messages.shapes.resolver import ShapeResolver
from wsap_metrics.contract.schema import ComplexType, QName
from wsap_metrics.contract.source import Source


class ImportComparison(NamedTuple):
    observations: list[Observation]
    # The roots that are still to be compared with the importer, since they may hold what it declares.
    open_roots: list[RootMatch]
    named_types: set[QName | None]


class SharedImports:
    def __init__(self) -> None:
        self._compared: dict[Hashable, ImportComparison] = {}

    def compare(
        self,
        old: ShapeResolver,
        new: ShapeResolver,
        moves: Moves,
        roots: Sequence[RootMatch],
        directions: Sequence[Direction],
    ) -> ImportComparison:
        """Compare those of a lone schema's roots that mean the same in any schema that imports them."""
        files = _imported_files(old), _imported_files(new)
        imported: list[RootMatch] = []
        own: list[RootMatch] = []
        for root in roots:
            is_imported = root.old.place.source in files[0] and root.new.place.source in files[1]
            (imported if is_imported else own).append(root)
        if not imported:
            return ImportComparison([], own, set())
        extended = frozenset(_extended_types(old, files[0]) | _extended_types(new, files[1]))
        names = tuple(root.old.name for root in imported)
        key = (
            _as_read(old, files[0]),
            _as_read(new, files[1]),
            extended,
            names,
            frozenset(moves.items()),
            tuple(directions),
        )
        if key not in self._compared:
            self._compared[key] = _compare(old, new, moves, imported, directions, extended)
        found = self._compared[key]
        return found._replace(open_roots=own + found.open_roots)


def _compare(
    old: ShapeResolver,
    new: ShapeResolver,
    moves: Moves,
    roots: list[RootMatch],
    directions: Sequence[Direction],
    extended: Set[QName],
) -> ImportComparison:
    payloads = PayloadComparison(old, new, moves)
    payloads.add_declarations(roots, directions, are_sent=True)
    names = payloads.open_roots(directions[0], extended)
    if not names:
        return ImportComparison(list(payloads.observations()), [], payloads.named_types)
    closed = _compare(
        old, new, moves, [root for root in roots if root.old.name not in names], directions, extended
    )
    return closed._replace(open_roots=[root for root in roots if root.old.name in names])


def _imported_files(resolver: ShapeResolver) -> frozenset[Source]:
    """The files that take no meaning from the importer's own."""
    own = resolver.place.source
    return frozenset(source for source, needed in resolver.dependencies.items() if own not in needed)


def _as_read(resolver: ShapeResolver, files: Set[Source]) -> Hashable:
    """Their order decides between two definitions of a name, and a chameleon takes its includer's namespace."""
    documents = resolver.schema.documents
    return tuple(
        (document.place.source, document.namespace)
        for document in documents
        if document.place.source in files
    )


def _extended_types(resolver: ShapeResolver, files: frozenset[Source]) -> set[QName]:
    """The types in these files to which the importer adds subtypes, directly or not."""
    types = resolver.schema.types
    own = (document for document in resolver.schema.documents if document.place.source not in files)
    pending = [definition for document in own for definition in document.definitions["type"].values()]
    bases = set()
    for definition in pending:
        base = definition.base if isinstance(definition, ComplexType) else None
        if base and base in types and base not in bases:
            bases.add(base)
            pending.append(types[base])
    return {base for base in bases if types[base].place.source in files}
