"""Match each old global declaration with its new counterpart, and report those that were added or removed."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import cached_property

from wsap.compatibility.calls.payloads import UNSENT_NOTE, RootMatch
from wsap.compatibility.calls.surfaces import ContractSurface
from wsap.compatibility.differences import REFUSED, UNDECIDED, Difference, Observation
from wsap.compatibility.messages.names import namespace_moves, paired_names
from wsap.compatibility.schemas.roots import (
    Declarations,
    GlobalName,
    as_element,
    declared_in,
    elements_sent,
    roots_of,
)
from wsap.messages.shapes.model import label_of
from wsap_metrics.contract.schema import Element
from wsap_metrics.contract.source import Place
from wsap_metrics.reading.missing_imports import missing_namespaces


class RootMatching:
    def __init__(
        self,
        old: Sequence[ContractSurface],
        new: Sequence[ContractSurface],
        successors: Mapping[ContractSurface, ContractSurface],
        unselected: Set[ContractSurface],
        file_remains: Callable[[str], bool],
    ) -> None:
        """`file_remains` tells whether a file of the old side is on the new side too."""
        self._old, self._new, self._successors = old, new, successors
        self._unselected, self._file_remains = unselected, file_remains
        self._declarations: dict[ContractSurface, Declarations] = {}
        # By the old contract, and the new one that has the declarations.
        self.matches: dict[tuple[ContractSurface, ContractSurface], list[RootMatch]] = {}
        self.removals: list[Observation] = []
        self._counterparts: set[GlobalName] = set()

    def match_lone_schemas(self) -> None:
        for surface in self._old:
            if surface.contract.is_schema and surface not in self._unselected:
                self._match_all(surface, roots_of(surface.contract))

    def match_unsent_elements(self) -> None:
        """Match the WSDLs' global elements that no message uses. One in a shared schema is matched once."""
        surfaces = [surface for surface in self._old if surface not in self._unselected]
        covered = {_identity(element) for surface in surfaces for element in _elements_compared(surface)}
        # The elements of a service that is gone need no report of their own.
        for surface in (surface for surface in surfaces if surface in self._successors or not surface.calls):
            unsent = [
                found
                for found in surface.contract.schema.elements.values()
                if _identity(found) not in covered
            ]
            covered.update(map(_identity, unsent))
            self._match_all(
                surface, {GlobalName("element", element.name): element.place for element in unsent}
            )

    def additions(self) -> Iterator[Observation]:
        schemas = [
            surface for surface in self._new if surface.contract.is_schema and surface not in self._unselected
        ]
        known = self._counterparts.union(*map(self._declared, self._old)) if schemas else set()
        for surface in schemas:
            for root, place in roots_of(surface.contract).items():
                # A declaration in an imported namespace may have existed before the import did.
                if root not in known and root.name.namespace == surface.contract.root.namespace:
                    yield _observation(surface, root, _difference(root, "added", "is new", place))

    def _declared(self, surface: ContractSurface) -> Declarations:
        if surface not in self._declarations:
            self._declarations[surface] = declared_in(surface.contract)
        return self._declarations[surface]

    @cached_property
    def _moved_to(self) -> dict[GlobalName, ContractSurface]:
        """For each declaration, a contract that has it now and did not have it before."""
        predecessors = {now: before for before, now in self._successors.items()}
        destinations: dict[GlobalName, ContractSurface] = {}
        for surface in self._new:
            earlier = self._declared(predecessors[surface]) if surface in predecessors else {}
            for root in self._declared(surface).keys() - earlier.keys():
                destinations.setdefault(root, surface)
        return destinations

    def _match_all(self, surface: ContractSurface, roots: Declarations) -> None:
        successor = self._successors.get(surface)
        lost: Declarations = {}
        for root, place in roots.items():
            destination = (
                successor if successor and root in self._declared(successor) else self._moved_to.get(root)
            )
            if destination:
                self._match(surface, root, place, destination, root)
            else:
                lost[root] = place
        if lost and successor:
            for root, counterpart in self._in_other_namespaces(lost, surface, successor).items():
                self._match(surface, root, lost.pop(root), successor, counterpart)
        if lost:
            self.removals += self._removals(surface, lost)

    def _match(
        self,
        surface: ContractSurface,
        root: GlobalName,
        place: Place,
        destination: ContractSurface,
        counterpart: GlobalName,
    ) -> None:
        self._counterparts.add(counterpart)
        match = RootMatch(
            as_element(root, place), as_element(counterpart, self._declared(destination)[counterpart])
        )
        self.matches.setdefault((surface, destination), []).append(match)

    def _in_other_namespaces(
        self, lost: Declarations, surface: ContractSurface, successor: ContractSurface
    ) -> dict[GlobalName, GlobalName]:
        moves = namespace_moves(surface.contract, successor.contract)
        gained = [root for root in self._declared(successor) if root not in self._declared(surface)]
        pairs: dict[GlobalName, GlobalName] = {}
        for kind in dict.fromkeys(root.kind for root in lost):
            before, now = (
                {root.name: None for root in roots if root.kind == kind} for roots in (lost, gained)
            )
            pairs |= {
                GlobalName(kind, old): GlobalName(kind, new)
                for old, new in paired_names(before, now, moves).items()
            }
        return pairs

    def _removals(self, surface: ContractSurface, lost: Declarations) -> Iterator[Observation]:
        successor = self._successors.get(surface)
        documents = successor.contract.schema.documents if successor else []
        namespaces = {surface.contract.root.namespace, *(document.namespace for document in documents)}
        missing = missing_namespaces(successor.contract) if successor else set()
        for root, place in lost.items():
            if root.name.namespace not in namespaces and self._file_remains(place.file):
                continue  # Only the import was removed. The file is compared by itself.
            if root.name.namespace in missing:
                continue  # The import is reported.
            shown = successor.contract.root.place if successor else place
            if surface.contract.is_schema:
                removed = _difference(root, "removed", "was removed", shown)._replace(narrowing=REFUSED)
            else:
                removed = _difference(root, "removed", f"was removed, {UNSENT_NOTE}", shown)
                removed = removed._replace(narrowing=UNDECIDED)
            yield _observation(surface, root, removed)


def _elements_compared(surface: ContractSurface) -> Iterator[Element]:
    return (
        iter(surface.contract.schema.elements.values())
        if surface.contract.is_schema
        else elements_sent(surface)
    )


def _identity(element: Element) -> tuple[object, ...]:
    return element.place.file, element.name


def _difference(root: GlobalName, outcome: str, predicate: str, place: Place) -> Difference:
    kind = f"{'element' if root.kind == 'element' else 'definition'}-{outcome}"
    return Difference(kind, f"{root.kind} {label_of(root.name)}", predicate, place, regenerates=True)


def _observation(surface: ContractSurface, root: GlobalName, difference: Difference) -> Observation:
    path = f"The {root.kind} {root.name.local}"
    return Observation(difference, None, path, (), contract=surface.contract.path)
