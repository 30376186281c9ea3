"""The checker of a grammar table, for both WSDL and XML Schema. It finds deviations, and each language words them.

Documents repeat a few shapes of element many times. So the elements are sorted by shape, and each is judged once.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from wsap_metrics.contract.source import Node
from wsap_metrics.names.spelling import closest
from wsap_metrics.validation.syntax.attribute_values import ValueRule

# An element's role, the names of its attributes, and the tags of its children.
ElementShape = tuple[str, tuple[str, ...], tuple[object, ...]]

_tag = attrgetter("tag")


class Construct(Struct, frozen=True):
    """An element in one of its roles, such as "global element" or "local element"."""

    attributes: Mapping[str, ValueRule]
    # The children's roles, in their order. A slot is "role|role", and holds at most one child unless it ends
    # in "*". A role's last word names its tag. None means that the content is not checked.
    slots: tuple[str, ...] | None = ()
    # At least one attribute or child of each entry must be there.
    required: tuple[str, ...] = ()
    # The attributes and children that cannot stand beside an attribute or a child.
    excludes: Mapping[str, str] = {}
    # Whether a parent may have only one, even in a slot that holds several children.
    single: bool = False


class Deviation(Struct, frozen=True):
    kind: Literal["unknown attribute", "unknown child", "repeat", "rival", "order", "missing", "conflict"]
    # An attribute, a child's tag, or an entry of `required` or `excludes`.
    name: str
    # What an unknown name was probably meant to be, or what `name` cannot stand beside.
    other: str | None = None
    # The indexes of the neighbouring children that it is about. It is empty if it is about the element itself.
    children: range = range(0)
    # For children that come too late: the index of the first child in each slot that they belong before.
    belongs_before: tuple[int, ...] = ()
    # Whether an unknown attribute stands in for one that is required.
    is_required: bool = False


def local_part(tag: object) -> str:
    return str(tag).rpartition("}")[2]


class GrammarTable:
    """The constructs of one language, by their roles. `tags_named` gives the tags for the last word of a role."""

    def __init__(
        self,
        constructs: Mapping[str, Construct],
        tags_named: Callable[[str], Iterable[str]],
        attribute_prefix: tuple[str, str],
    ) -> None:
        """Qualified attributes are checked in one namespace. `attribute_prefix` is its `{uri}` and its `prefix:`."""
        self.constructs = constructs
        self._tags_named, self._attribute_prefix = tags_named, attribute_prefix
        self.free_roles = {role for role, construct in constructs.items() if construct.slots is None}
        self.names = {role.rpartition(" ")[2] for role in constructs}

    @cached_property
    def child_roles(self) -> dict[str, dict[object, str]]:
        """For each role, the roles of its children by their tags."""
        return {
            role: {
                tag: child
                for slot in construct.slots or ()
                for child in _roles_in(slot)
                for tag in self._tags_named(child.rpartition(" ")[2])
            }
            for role, construct in self.constructs.items()
        }

    def requires_child(self, role: str) -> bool:
        construct = self.constructs[role]
        return any(name not in construct.attributes for entry in construct.required for name in entry.split())

    def written(self, attribute: str) -> str:
        return attribute.replace(*self._attribute_prefix)

    def by_shape(self, root: Node, root_role: str) -> dict[ElementShape, list[Node]]:
        """The root, and each element below it that has a role."""
        shapes: dict[ElementShape, list[Node]] = defaultdict(list)
        families: deque[tuple[list[Node], dict[object, str]]] = deque([([root], {root.tag: root_role})])
        child_roles, free_roles = self.child_roles, self.free_roles
        while families:
            siblings, roles = families.popleft()
            for node in siblings:
                role = roles.get(node.tag)
                if role is None:
                    continue
                if len(node) and role not in free_roles:
                    children = node[:]
                    families.append((children, child_roles[role]))
                    shapes[role, tuple(node.keys()), tuple(map(_tag, children))].append(node)
                else:
                    shapes[role, tuple(node.keys()), ()].append(node)
        return shapes


@lru_cache(maxsize=2048)
def deviations(grammar: GrammarTable, shape: ElementShape) -> list[Deviation]:
    role, attributes, tags = shape
    construct, child_roles = grammar.constructs[role], grammar.child_roles[role]
    found = []
    # A misspelt name counts as the one that was meant, which is then not missing as well.
    meant: set[str | None] = set()
    for name in attributes:
        if name not in construct.attributes and not grammar.written(name).startswith("{"):
            absent = [grammar.written(other) for other in construct.attributes if other not in attributes]
            guess = closest(grammar.written(name), absent)
            is_required = guess in construct.required and guess not in meant
            found.append(Deviation("unknown attribute", name, guess, is_required=is_required))
            meant.add(guess)
    for index, tag in enumerate(tags):
        # A comment's tag is no string.
        if tag not in child_roles and isinstance(tag, str):
            found.append(Deviation("unknown child", tag, children=range(index, index + 1)))
            # Guessing is slow, and WSDL has many extensions but requires no child.
            if grammar.requires_child(role):
                meant.update(_children_meant(grammar, role, tag))
    found += _order_deviations(grammar, role, tags)
    present = {*(construct.attributes.keys() & attributes), *map(local_part, child_roles.keys() & tags)}
    for entry in construct.required:
        if (present | meant).isdisjoint(entry.split()):
            found.append(Deviation("missing", entry))
    for name in filter(present.__contains__, construct.excludes):
        for other in filter(present.__contains__, construct.excludes[name].split()):
            found.append(Deviation("conflict", name, other))
    return found


def _children_meant(grammar: GrammarTable, role: str, tag: str) -> list[str]:
    """The child that an unknown one is a misspelling of or, failing that, all that it could stand for."""
    names, local = list(map(local_part, grammar.child_roles[role])), local_part(tag)
    is_misplaced = local in grammar.names and local not in names
    guess = None if is_misplaced else closest(local, names)
    return [guess] if guess else names


def _order_deviations(grammar: GrammarTable, role: str, tags: tuple[object, ...]) -> Iterator[Deviation]:
    """The children that are allowed, but come too often or too late."""
    current_slot = -1
    run = range(0)
    first_in_slot: dict[int, str] = {}
    # The slots that were begun in their order, each with the index of its first child.
    slot_starts: dict[int, int] = {}
    seen: set[str] = set()
    for tag, neighbours in groupby(tags):
        run = range(run.stop, run.stop + len(list(neighbours)))
        child = grammar.child_roles[role].get(tag)
        if child is None or not isinstance(tag, str):
            continue
        slot, holds_several = _slot_for(grammar.constructs[role].slots, child, current_slot)
        allowed = len(run)
        if grammar.constructs[child].single or not holds_several:
            allowed = 0 if tag in seen else 1
        if allowed and slot in first_in_slot and not holds_several:
            yield Deviation("rival", tag, first_in_slot[slot], run[:allowed])
        elif allowed and slot < current_slot:
            starts = tuple(start for later, start in slot_starts.items() if later > slot)
            yield Deviation("order", tag, None, run[:allowed], starts)
        if allowed < len(run):
            yield Deviation("repeat", tag, None, run[allowed:])
        if slot > current_slot:
            current_slot, slot_starts[slot] = slot, run.start
        first_in_slot.setdefault(slot, tag)
        seen.add(tag)


@lru_cache(maxsize=1024)
def _slot_for(slots: tuple[str, ...], child: str, current_slot: int) -> tuple[int, bool]:
    """The number of the slot that a child goes into, and whether that holds several."""
    fitting = [number for number, slot in enumerate(slots) if child in _roles_in(slot)]
    number = next((number for number in fitting if number >= current_slot), fitting[0])
    return number, slots[number].endswith("*")


def _roles_in(slot: str) -> list[str]:
    return slot.removesuffix("*").split("|")


def own_text(node: Node) -> str:
    return "".join(filter(None, [node.text, *(child.tail for child in node)])).strip()
