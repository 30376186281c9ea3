"""Differences in the elements that one old and one new contract send."""

from collections.abc import Callable, Iterator, Sequence, Set
from functools import partial
from typing import NamedTuple

from wsap.compatibility.calls.faults import fault_marks, fault_renaming, renamed_faults
from wsap.compatibility.calls.matching import CallMatch
from wsap.compatibility.calls.parts import (
    Role,
    SentPart,
    order_differences,
    paired_parts,
    part_differences,
    parts_of,
)
from wsap.compatibility.calls.surfaces import EndpointCall
from wsap.compatibility.changes import Direction
from wsap.compatibility.differences import UNDECIDED, Difference, Observation
from wsap.compatibility.folding import REPORTED_ONCE
from wsap.compatibility.messages.graph import GraphNode, Step, TypeGraph
from wsap.compatibility.messages.names import move_label
from wsap.compatibility.messages.reach import Reachability
from wsap.compatibility.witnesses import Side, Witnesses
from wsap.messages.calls.binding import HTTP_HEADER
from wsap.messages.calls.wire import WireMessage
from wsap.messages.names import Moves
from wsap.messages.shapes.fields import element_field
from wsap.messages.shapes.model import Field
from wsap.messages.shapes.resolver import ShapeResolver
from wsap_metrics.contract.schema import Element, QName

_DIRECTIONS: tuple[Direction, ...] = ("request", "response", "fault")
_STEPS_SHOWN_FIRST, _STEPS_SHOWN_LAST = 2, 9
UNSENT_NOTE = "though no message reaches it"


class RootMatch(NamedTuple):
    """The two versions of a global declaration that is compared by itself."""

    old: Element
    new: Element


class _PayloadRoot(NamedTuple):
    """The two versions of an element at the top of a message."""

    # None for a global declaration that is compared by itself.
    caller: EndpointCall | None
    old: SentPart
    new: SentPart
    # Whether it is sent as XML, so that a witness can show it.
    is_xml: bool


class _Section(NamedTuple):
    role: Role
    old: Sequence[Element]
    new: Sequence[Element]
    # Whether it is the XML of a body, whose elements have an order.
    is_body: bool = False


class PayloadComparison:
    def __init__(self, old: ShapeResolver, new: ShapeResolver, moves: Moves) -> None:
        self._old, self._new, self._moves = old, new, moves
        self._graphs = {encoded: TypeGraph(old, new, moves, encoded) for encoded in (False, True)}
        self._roots: dict[Direction, dict[GraphNode, _PayloadRoot]] = {
            direction: {} for direction in _DIRECTIONS
        }
        # The global elements that no message reaches, and the directions in which they may be sent all the same.
        self._unsent: dict[GraphNode, _PayloadRoot] = {}
        self._unsent_directions: Sequence[Direction] = ()
        self._observations: list[Observation] = []
        self._move_labels = {move_label(*move) for move in moves.items()}
        self._moves_back = {now: before for before, now in moves.items()}
        self._witnesses = Witnesses()

    @property
    def named_types(self) -> set[QName | None]:
        return self._graphs[False].named_types

    def add(self, match: CallMatch) -> None:
        old, new = match.old.call, match.new.call
        if old.style != new.style and old.signature != new.signature:
            # The change of style is reported as breaking, and the two bodies have nothing in common.
            return
        pairs = ((old.request, new.request), (old.response, new.response), (old.faults, new.faults))
        for direction, (before, now) in zip(_DIRECTIONS, pairs, strict=True):
            if before and now:
                is_xml = direction != "request" or match.old.endpoint.protocol != "http"
                differences = self._add_messages(match, direction, before, now, is_xml)
                self._observations += (
                    match.old.observation(found, direction=direction) for found in differences
                )

    def add_declarations(
        self, matches: Sequence[RootMatch], directions: Sequence[Direction], are_sent: bool
    ) -> None:
        """Call this after every `add`. Unless they `are_sent`, a change to these declarations is at most risky."""
        graph = self._graphs[False]
        add_root = graph.add_root if are_sent else graph.add_speculative_root
        for old, new in matches:
            before = SentPart(old, element_field(self._old.schema, old, f"{{{old.name.namespace}}}"), True)
            now = SentPart(new, element_field(self._new.schema, new, f"{{{new.name.namespace}}}"), True)
            node = add_root(before.field, now.field)
            # No document has a type or a group as its root.
            root = _PayloadRoot(None, before, now, is_xml=old.type is None)
            for roots in [self._roots[direction] for direction in directions] if are_sent else [self._unsent]:
                roots[node] = root
        if not are_sent:
            self._unsent_directions = directions

    def open_roots(self, direction: Direction, extended: Set[QName]) -> set[QName]:
        """The declarations that may hold any content, or a value of one of the `extended` types."""
        graph, roots = self._graphs[False], self._roots[direction]
        graph.expand()
        reach = Reachability(list(roots))
        ends = (node for node in reach.nodes if node.is_open or not extended.isdisjoint(node.type_names))
        return {roots[root].old.element.name for node in ends for root in reach.roots_of(node)}

    def observations(self) -> Iterator[Observation]:
        yield from self._observations
        for graph in self._graphs.values():
            graph.expand()
        for direction, roots in self._roots.items():
            reach = Reachability(list(roots))
            for node in reach.nodes:
                if node.differences:
                    yield from self._observed(node, direction, reach, roots)
            if direction in self._unsent_directions:
                yield from self._observed_in_unsent(direction, set(reach.nodes))

    def _observed_in_unsent(self, direction: Direction, observed: set[GraphNode]) -> Iterator[Observation]:
        reach = Reachability(list(self._unsent))
        for node in reach.nodes:
            if node.differences and node not in observed:
                start, steps = reach.path(node)
                for difference in node.differences:
                    path = _path(self._unsent[start], steps, difference.step)
                    if difference.mismatch(direction):
                        undecided = _as_undecided(self._with_field(difference, steps), UNSENT_NOTE)
                        yield Observation(undecided, direction, path, ())
                    elif len(self._unsent_directions) == 1:
                        # No other direction will show it.
                        yield Observation(difference, direction, path, ())

    def _add_messages(
        self, match: CallMatch, direction: Direction, old: WireMessage, new: WireMessage, is_xml: bool
    ) -> list[Difference]:
        """Add the elements that both messages have to the graph, and tell how else the two differ."""
        if old.undefined != new.undefined:
            name = min(old.undefined ^ new.undefined)
            predicate = f"cannot be compared: one side does not define the message {name.local}"
            return [Difference("unresolved", name.namespace, predicate, new.place, UNDECIDED, UNDECIDED)]
        caller, operation = match.old, match.old.call.name
        graph = self._graphs[old.encoded and new.encoded]
        body_role: Role = "fault" if direction == "fault" else "part"
        sections = (
            _Section(body_role, old.body, new.body, is_body=is_xml and body_role == "part"),
            _Section("header", old.headers, new.headers),
            _Section("part", old.attachments, new.attachments),
        )
        differences: list[Difference] = []
        for role, old_elements, new_elements, is_body in sections:
            if not (old_elements or new_elements):
                continue
            before = parts_of(self._old, old_elements, operation)
            now = parts_of(self._new, new_elements, operation)
            pairs = paired_parts(before, now, self._moves, is_body)
            if role == "fault" and len(pairs) < min(len(before), len(now)):
                gone = fault_marks(match.old.call, before, pairs.keys(), self._old)
                come = fault_marks(match.new.call, now, set(pairs.values()), self._new)
                for old_name, new_name in renamed_faults(gone, come).items():
                    differences.append(fault_renaming(before.pop(old_name), now.pop(new_name)))
            differences += part_differences(role, before, now, pairs, new.place)
            if is_body:
                differences += order_differences(before, now, pairs, operation, new.place)
            for old_name, new_name in pairs.items():
                node = graph.add_root(before[old_name].field, now[new_name].field)
                is_http_header = role == "header" and before[old_name].element.place.node.tag == HTTP_HEADER
                self._roots[direction][node] = _PayloadRoot(
                    caller, before[old_name], now[new_name], is_xml and not is_http_header
                )
        return differences

    def _observed(
        self, node: GraphNode, direction: Direction, reach: Reachability, roots: dict[GraphNode, _PayloadRoot]
    ) -> Iterator[Observation]:
        start, steps = reach.path(node)
        callers = [caller for root in reach.roots_of(node) if (caller := roots[root].caller)]
        operations = tuple({caller.call.name: None for caller in callers})
        ports = tuple({caller.endpoint.name: None for caller in callers})
        for found in node.differences:
            difference = self._with_field(found, steps)
            observation = Observation(
                difference, direction, _path(roots[start], steps, difference.step), operations, ports=ports
            )
            if not node.is_speculative:
                yield observation._replace(
                    build_witness=self._witness_builder(difference, direction, roots[start], steps)
                )
            elif difference.mismatch(direction):
                condition = "should it be sent where any content is allowed"
                yield observation._replace(difference=_as_undecided(difference, condition))

    def _with_field(self, difference: Difference, steps: list[Step]) -> Difference:
        """A change that is reported once for many fields must still tell which they are."""
        if difference.kind not in REPORTED_ONCE:
            return difference
        is_whole_namespace = difference.subject in self._move_labels
        return difference._replace(fields=("*" if is_whole_namespace else steps[-1].old.label,))

    def _witness_builder(
        self, difference: Difference, direction: Direction, root: _PayloadRoot, steps: list[Step]
    ) -> Callable[[], str | None] | None:
        mismatch = difference.mismatch(direction)
        if not (mismatch and mismatch.example and root.is_xml):
            return None
        moves = {} if difference.kind == "namespace-changed" else self._moves
        back = self._moves_back if moves else {}
        old = Side(self._old, root.old.element, [step.old for step in steps], moves)
        new = Side(self._new, root.new.element, [step.new for step in steps], back)
        sender, receiver = (old, new) if direction == "request" else (new, old)
        return partial(self._witnesses.build, sender, receiver, mismatch.example)


def _as_undecided(difference: Difference, condition: str) -> Difference:
    return difference._replace(
        predicate=f"{difference.predicate}, {condition}",
        details=difference.details or (difference.predicate,),
        narrowing=UNDECIDED,
        widening=UNDECIDED,
    )


def _path(root: _PayloadRoot, steps: list[Step], last: str) -> str:
    """Such as "Draw/shape(Circle)/radius", where xsi:type names Circle."""
    # A part that has a type has a name such as "return", so the path starts with the operation.
    operation = root.caller.call.name if root.caller else ""
    is_bare = root.old.element.type is not None and not root.old.field.step.startswith(operation)
    names = [operation] if is_bare else []
    for step in steps:
        if isinstance(step.old, Field):
            names.append(step.old.step)
        elif step.old.name:
            names[-1] += f"({step.old.name.local})"
    names += filter(None, [last])
    if len(names) > _STEPS_SHOWN_FIRST + 1 + _STEPS_SHOWN_LAST:
        names[_STEPS_SHOWN_FIRST:-_STEPS_SHOWN_LAST] = ["..."]
    return "/".join(names)
