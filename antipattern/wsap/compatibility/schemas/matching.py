"""Which new global declaration answers each old one, and which have come or gone."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import cached_property

from wsap.compatibility.calls.offers import ContractSurface
from wsap.compatibility.calls.payloads import UNSENT, RootMatch
from wsap.compatibility.defects import missing_namespaces
from wsap.compatibility.differences import REFUSED, UNDECIDED, Difference, Observation
from wsap.compatibility.messages.names import namespace_moves, paired_names
from wsap.compatibility.messages.shapes import label_of
from wsap.compatibility.schemas.roots import (
    GlobalName,
    Roots,
    as_element,
    declared_in,
    elements_sent,
    roots_of,
)
from wsap_metrics.contract.schema import Element
from wsap_metrics.contract.source import Place


class RootMatching:
    def __init__(
        self,
        old: Sequence[ContractSurface],
        new: Sequence[ContractSurface],
        successors: Mapping[ContractSurface, ContractSurface],
        bystanders: Set[ContractSurface],
        file_remains: Callable[[str], bool],
    ) -> None:
        """`file_remains` tells whether a file of the old side is on the new side too."""
        self._old, self._new, self._successors = old, new, successors
        self._bystanders, self._file_remains = bystanders, file_remains
        self._declarations: dict[ContractSurface, Roots] = {}
        # By the old contract, and the new one that has the declarations.
        self.matches: dict[tuple[ContractSurface, ContractSurface], list[RootMatch]] = {}
        self.removals: list[Observation] = []
        self._answers: set[GlobalName] = set()

    def follow_schemas(self) -> None:
        for offer in self._old:
            if offer.contract.is_schema and offer not in self._bystanders:
                self._follow(offer, roots_of(offer.contract))

    def follow_unsent_elements(self) -> None:
        """Those of the WSDLs that no contract sends. One in a schema that many import is followed once."""
        offers = [offer for offer in self._old if offer not in self._bystanders]
        covered = {_identity(element) for offer in offers for element in _elements_compared(offer)}
        # The elements of a service that is gone need no report of their own.
        for offer in (offer for offer in offers if offer in self._successors or not offer.calls):
            unsent = [
                found for found in offer.contract.schema.elements.values() if _identity(found) not in covered
            ]
            covered.update(map(_identity, unsent))
            self._follow(offer, {GlobalName("element", element.name): element.place for element in unsent})

    def additions(self) -> Iterator[Observation]:
        schemas = [offer for offer in self._new if offer.contract.is_schema and offer not in self._bystanders]
        known = self._answers.union(*map(self._declared, self._old)) if schemas else set()
        for offer in schemas:
            for root, place in roots_of(offer.contract).items():
                # What it imports may have been there all along.
                if root not in known and root.name.namespace == offer.contract.root.namespace:
                    yield _observation(offer, root, _difference(root, "added", "is new", place))

    def _declared(self, offer: ContractSurface) -> Roots:
        if offer not in self._declarations:
            self._declarations[offer] = declared_in(offer.contract)
        return self._declarations[offer]

    @cached_property
    def _new_homes(self) -> dict[GlobalName, ContractSurface]:
        """A contract that has each declaration now and did not have it before, so that it is no mere copy."""
        predecessors = {now: before for before, now in self._successors.items()}
        homes: dict[GlobalName, ContractSurface] = {}
        for offer in self._new:
            earlier = self._declared(predecessors[offer]) if offer in predecessors else {}
            for root in self._declared(offer).keys() - earlier.keys():
                homes.setdefault(root, offer)
        return homes

    def _follow(self, offer: ContractSurface, roots: Roots) -> None:
        successor = self._successors.get(offer)
        lost: Roots = {}
        for root, place in roots.items():
            home = successor if successor and root in self._declared(successor) else self._new_homes.get(root)
            if home:
                self._match(offer, root, place, home, root)
            else:
                lost[root] = place
        if lost and successor:
            for root, answer in self._in_other_namespaces(lost, offer, successor).items():
                self._match(offer, root, lost.pop(root), successor, answer)
        if lost:
            self.removals += self._removals(offer, lost)

    def _match(
        self,
        offer: ContractSurface,
        root: GlobalName,
        place: Place,
        home: ContractSurface,
        answer: GlobalName,
    ) -> None:
        self._answers.add(answer)
        match = RootMatch(as_element(root, place), as_element(answer, self._declared(home)[answer]))
        self.matches.setdefault((offer, home), []).append(match)

    def _in_other_namespaces(
        self, lost: Roots, offer: ContractSurface, successor: ContractSurface
    ) -> dict[GlobalName, GlobalName]:
        moves = namespace_moves(offer.contract, successor.contract)
        gained = [root for root in self._declared(successor) if root not in self._declared(offer)]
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

    def _removals(self, offer: ContractSurface, lost: Roots) -> Iterator[Observation]:
        successor = self._successors.get(offer)
        documents = successor.contract.schema.documents if successor else []
        namespaces = {offer.contract.root.namespace, *(document.namespace for document in documents)}
        missing = missing_namespaces(successor.contract) if successor else set()
        for root, place in lost.items():
            if root.name.namespace not in namespaces and self._file_remains(place.file):
                continue  # It is only no longer imported, and its file is judged by itself.
            if root.name.namespace in missing:
                continue  # The import is reported.
            shown = successor.contract.root.place if successor else place
            if offer.contract.is_schema:
                removed = _difference(root, "removed", "was removed", shown)._replace(narrowing=REFUSED)
            else:
                removed = _difference(root, "removed", f"was removed, {UNSENT}", shown)
                removed = removed._replace(narrowing=UNDECIDED)
            yield _observation(offer, root, removed)


def _elements_compared(offer: ContractSurface) -> Iterator[Element]:
    return iter(offer.contract.schema.elements.values()) if offer.contract.is_schema else elements_sent(offer)


def _identity(element: Element) -> tuple[object, ...]:
    return element.place.file, element.name


def _difference(root: GlobalName, outcome: str, predicate: str, place: Place) -> Difference:
    kind = f"{'element' if root.kind == 'element' else 'definition'}-{outcome}"
    return Difference(kind, f"{root.kind} {label_of(root.name)}", predicate, place, regenerates=True)


def _observation(offer: ContractSurface, root: GlobalName, difference: Difference) -> Observation:
    path = f"The {root.kind} {root.name.local}"
    return Observation(difference, None, path, (), contract=offer.contract.path)
