"""The pairs of old and new types that messages reach, each compared once however many paths lead to it."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from wsap.compatibility.differences import Difference
from wsap.compatibility.messages import declarations, wildcards
from wsap.compatibility.messages.attributes import attribute_differences
from wsap.compatibility.messages.children import ChildrenComparison
from wsap.compatibility.messages.constants import value_differences
from wsap.compatibility.messages.extensions import same_additions, with_added_attributes_only
from wsap.compatibility.messages.names import paired_names, type_move
from wsap.compatibility.messages.renames import with_renames
from wsap.compatibility.messages.subtypes import SubtypeComparison, subtype_removal
from wsap.compatibility.messages.text import text_differences
from wsap.messages.names import Moves, moved
from wsap.messages.shapes.model import Field, LabelledWildcard, Owner, Shape
from wsap.messages.shapes.resolver import ShapeResolver
from wsap_metrics.contract.namespaces import XSD
from wsap_metrics.contract.schema import ANY_TYPE, Attribute, ComplexType, QName
from wsap_metrics.contract.source import Place
from wsap_metrics.reading.missing_imports import missing_namespaces
from wsap_metrics.schema.values.datatypes import ANY_TEXT
from wsap_metrics.schema.wildcards import (
    NameSet,
)


class Step(NamedTuple):
    """One step of a path, on each side: into a field, or to the type that xsi:type names."""

    old: Field | Shape
    new: Field | Shape


@dataclass(eq=False, slots=True)
class GraphNode:
    differences: list[Difference] = field(default_factory=list)
    # An edge with no step stays at the same element.
    edges: list[tuple[Step | None, "GraphNode"]] = field(default_factory=list)
    # Whether only anyType or an open wildcard leads here, so that it may never be sent at all.
    is_speculative: bool = False
    # Whether anyType or a wildcard lets it hold whatever else the contract declares.
    is_open: bool = False
    # The names of its old and its new type, if it is an element.
    type_names: tuple[QName | None, ...] = ()


_Fill = Callable[[GraphNode], None]
_FillPart = Callable[[Shape, Shape, Place, GraphNode], None]
_DECLARED = attrgetter("name", "type", "default", "fixed", "nillable", "abstract", "constraints")


class TypeGraph:
    """Nodes are filled from queues, so that no chain of types can overflow the stack."""

    def __init__(self, old: ShapeResolver, new: ShapeResolver, moves: Moves, encoded: bool) -> None:
        self._old, self._new, self._moves = old, new, moves
        self._encoded = encoded
        self._nodes: dict[Hashable, GraphNode] = {}
        self._unfilled: deque[tuple[GraphNode, _Fill]] = deque()
        # The nodes for anyType and open wildcards wait until all that messages name is known.
        self._open_ends: deque[tuple[GraphNode, _Fill]] = deque()
        self._speculating = False
        # The old types that messages use by name.
        self.named_types: set[QName | None] = set()

    @cached_property
    def _unread(self) -> set[str]:
        """The namespaces that both sides import, and cannot read."""
        return missing_namespaces(self._old.contracts[0]) & missing_namespaces(self._new.contracts[0])

    @cached_property
    def _added_attributes(self) -> list[Attribute]:
        """The global attributes that only the new side declares."""
        known = {moved(name, self._moves) for name in self._old.schema.attributes}
        return [attribute for name, attribute in self._new.schema.attributes.items() if name not in known]

    def add_root(self, old: Field, new: Field) -> GraphNode:
        """A node whose edge, if it has one, leads into the root element of a message."""
        root = GraphNode()
        self._link_fields(root, old, new)
        return root

    def add_speculative_root(self, old: Field, new: Field) -> GraphNode:
        """The same for an element that may never be sent. Add the roots of all messages first."""
        self.expand()
        self._speculating = True
        return self.add_root(old, new)

    def expand(self) -> None:
        """Compare all that the roots lead to."""
        while self._unfilled or self._open_ends:
            self._speculating = self._speculating or not self._unfilled
            node, fill = (self._unfilled or self._open_ends).popleft()
            fill(node)

    def _link(self, parent: GraphNode, key: Hashable, fill: _Fill, is_open_end: bool = False) -> None:
        node = self._nodes.get(key)
        if node is None:
            node = self._nodes[key] = GraphNode(is_speculative=self._speculating or is_open_end)
            (self._open_ends if is_open_end else self._unfilled).append((node, fill))
        # A type that messages name is judged by those messages, and not by where else it might turn up.
        if node.is_speculative or not self._speculating:
            parent.edges.append((None, node))

    def _link_fields(self, parent: GraphNode, old: Field, new: Field) -> None:
        if _is_same_plain_value(old, new):
            return  # Most fields are, and this spares them the comparison.
        before, now = self._old.shape(old), self._new.shape(new)
        node = GraphNode(is_speculative=self._speculating)
        if (old.type is None) == (new.type is None):
            node.differences += declarations.declaration_differences(old, new, self._moves)
        if before.undefined != now.undefined:
            node.differences += declarations.unresolved_field(before, now, new.declaration, self._unread)
        else:
            node.differences += declarations.type_name_differences(before, now, new, self._encoded)
            if (before.text and now.text) or (before.mixed and now.mixed):
                node.differences += value_differences(old, new, before.text or ANY_TEXT, now.text or ANY_TEXT)
            self._link_types(node, before, now, new.declaration)
            if self._may_have_subtypes(before, now):
                self._link(node, (before, now, old.block, new.block), partial(self._fill_subtypes, old, new))
        if node.differences or node.edges:
            parent.edges.append((Step(old, new), node))

    def _link_types(self, node: GraphNode, old: Shape, new: Shape, owner: Owner) -> None:
        node.type_names, node.is_open = (old.name, new.name), old.name == new.name == ANY_TYPE
        if not self._speculating:
            self.named_types.add(old.name)
        if declarations.content_kind(old) != declarations.content_kind(new):
            node.differences.append(declarations.content_kind_change(old, new, owner))
        if old.name == new.name == ANY_TYPE:
            self._link(node, ANY_TYPE, self._fill_any_type, is_open_end=True)
        elif ANY_TYPE not in (old.name, new.name) and (
            old.is_complex or new.is_complex or old.constraints != new.constraints
        ):
            self._link(node, (old, new), partial(self._fill_types, old, new, new.place or owner.place))

    def _fill_types(self, old: Shape, new: Shape, place: Place, node: GraphNode) -> None:
        owner = Owner(new.label, place)
        node.differences += declarations.abstract_differences(old.abstract, new.abstract, owner)
        if old.abstract and new.abstract and self._old.hierarchy.subtypes(old.name, frozenset()):
            # It is only ever sent as one of its subtypes, which inherit its content.
            return
        node.differences += declarations.constraint_differences(
            old.constraints, new.constraints, self._moves, owner
        )
        node.differences += declarations.array_differences(old, new, owner)
        self._fill_attributes(old, new, place, node)
        if old.text is None and new.text is None:
            node.differences += declarations.mixed_differences(old, new, place)
            self._fill_children(old, new, place, node)
        node.differences = with_renames(node.differences, old, new, (self._old, self._new))

    def _fill_attributes(self, old: Shape, new: Shape, place: Place, node: GraphNode) -> None:
        if old.base and new.base and (own := with_added_attributes_only(old, new, self._moves)):
            self._link_inherited(node, self._fill_attributes, old.base, new.base, place)
            old, new = own
        attributes = paired_names(old.attributes, new.attributes, self._moves)
        node.differences += attribute_differences(old, new, attributes, self._moves, place)
        for old_name, new_name in attributes.items():
            self._link_fields(node, old.attributes[old_name], new.attributes[new_name])
        if old.any_attribute and new.any_attribute and self._added_attributes:
            self._link_attribute_wildcards(node, old.any_attribute.moved(self._moves), new.any_attribute)

    def _fill_children(self, old: Shape, new: Shape, place: Place, node: GraphNode) -> None:
        if old.base and new.base and (added := same_additions(old, new, self._moves)) is not None:
            self._link_inherited(node, self._fill_children, old.base, new.base, place)
            for before, now in added:
                self._link_fields(node, before, now)
            return
        children = ChildrenComparison(old, new, self._moves, place)
        node.differences += children.differences()
        for old_name, new_name in children.pairs.items():
            for before, now in _rivals(old.declarations(old_name), new.declarations(new_name)):
                self._link_fields(node, before, now)
        if old.any_elements or new.any_elements:
            node.is_open = True
            self._link_absorbed(node, old, new, children)
            self._link_wildcards(node, old, new)

    def _link_inherited(self, heir: GraphNode, part: _FillPart, old: Shape, new: Shape, place: Place) -> None:
        """To the attributes or the children of two bases."""

        def fill(node: GraphNode) -> None:
            part(old, new, new.place or place, node)
            node.differences = with_renames(node.differences, old, new, (self._old, self._new))

        self._link(heir, (part, old, new), fill)

    def _may_have_subtypes(self, old: Shape, new: Shape) -> bool:
        has_subtypes = (
            old.name in self._old.hierarchy.direct_subtypes or new.name in self._new.hierarchy.direct_subtypes
        )
        return has_subtypes and (old.is_complex or new.is_complex) and ANY_TYPE not in (old.name, new.name)

    def _fill_subtypes(self, old: Field, new: Field, node: GraphNode) -> None:
        subtypes = SubtypeComparison(self._old, self._new, old, new, self._moves)
        node.differences += subtypes.differences()
        for old_name, new_name in subtypes.pairs.items():
            self._link_xsi_type(node, old_name, new_name)

    def _fill_any_type(self, node: GraphNode) -> None:
        for name, definition in self._old.schema.types.items():
            if not isinstance(definition, ComplexType):
                continue
            if moved(name, self._moves) in self._new.schema.types:
                self._link_xsi_type(node, name, moved(name, self._moves))
            elif not (definition.abstract or definition.superseded or name in self.named_types):
                node.differences.append(subtype_removal(name, self._new.place))

    def _link_xsi_type(self, parent: GraphNode, old_name: QName, new_name: QName) -> None:
        old, new = self._old.shape_of(old_name), self._new.shape_of(new_name)
        owner = Owner(new.label, self._new.schema.types[new_name].place)
        node = GraphNode(is_speculative=self._speculating)
        if old_name != new_name:
            node.differences.append(type_move(old_name, new_name, owner.place))
        if old.undefined != new.undefined:
            node.differences += declarations.unresolved(old, new, owner.place)
        else:
            if old.text and new.text:
                node.differences += text_differences(old.text, new.text, owner)
            self._link_types(node, old, new, owner)
        parent.edges.append((Step(old, new), node))

    def _link_absorbed(self, node: GraphNode, old: Shape, new: Shape, children: ChildrenComparison) -> None:
        """A field that only one side has may meet the other's wildcard, which checks it against a global element."""
        for name in (name for name in old.elements if name not in children.pairs):
            target = moved(name, self._moves)
            declared = self._new.global_element(target)
            if declared and wildcards.processing(new.any_elements, target) - {"skip"}:
                self._link_fields(node, old.elements[name], declared)
        kept = set(children.pairs.values())
        for name in (name for name in new.elements if name not in kept and children.meets_wildcard(name)):
            declared = self._old.global_element(name)
            if declared and wildcards.processing(old.any_elements, name) - {"skip"}:
                self._link_fields(node, declared, new.elements[name])

    def _link_wildcards(self, node: GraphNode, old: Shape, new: Shape) -> None:
        for before, now in wildcards.overlapping(old.any_elements, new.any_elements, self._moves):
            node.differences += wildcards.processing_differences(before, now, for_attributes=False)
            modes = frozenset({before.process_contents, now.process_contents})
            if "skip" not in modes:
                names = before.names.intersection(now.names)
                fill = partial(self._fill_payloads, names, modes, now)
                # One that lists its namespaces is meant for the elements that they declare.
                self._link(node, (names, modes), fill, is_open_end=names.negated)

    def _link_attribute_wildcards(
        self, node: GraphNode, old: LabelledWildcard, new: LabelledWildcard
    ) -> None:
        if old.process_contents == new.process_contents == "lax":
            names = old.names.intersection(new.names)
            fill = partial(self._fill_lax_attributes, names, new)
            self._link(node, ("attributes", names), fill, is_open_end=names.negated)

    def _fill_lax_attributes(self, names: NameSet, wildcard: LabelledWildcard, node: GraphNode) -> None:
        added = (attribute for attribute in self._added_attributes if names.admits(attribute.name))
        node.differences += wildcards.lax_payload_differences(added, wildcard)

    def _fill_payloads(
        self, names: NameSet, modes: frozenset[str], wildcard: LabelledWildcard, node: GraphNode
    ) -> None:
        targets = {name: moved(name, self._moves) for name in self._old.payloads(not names.negated)}
        targets = {name: target for name, target in targets.items() if names.admits(target)}
        removed = []
        for name, target in targets.items():
            old, new = self._old.global_element(name), self._new.global_element(target)
            if old and new:
                self._link_fields(node, old, new)
            else:
                removed.append(name)
        known = {moved(name, self._moves) for name in self._old.schema.elements}
        added = set(filter(names.admits, self._new.payloads(not names.negated))) - known
        if modes == {"strict"}:
            node.differences += wildcards.payload_differences(removed, added, wildcard.place)
        elif modes == {"lax"}:
            declared = [self._new.schema.elements[name] for name in sorted(added)]
            node.differences += wildcards.lax_payload_differences(declared, wildcard)


def _is_same_plain_value(old: Field, new: Field) -> bool:
    """Whether two fields have one simple built-in type, and are declared alike."""
    is_plain = isinstance(old.type, QName) and old.type.namespace == XSD and old.type != ANY_TYPE
    return is_plain and _DECLARED(old) == _DECLARED(new)


def _rivals(old: list[Field], new: list[Field]) -> Iterable[tuple[Field, Field]]:
    """The pairs of declarations of one name that may judge the same element."""
    return zip(old, new, strict=True) if len(old) == len(new) else product(old, new)
