"""Declarations and types as the wire sees them, with groups, bases and references resolved."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from wsap.messages.content.models import EMPTY, ContentModel
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Place
from wsap_metrics.schema.derivations import Type
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.wildcards import (
    NameSet,
)

# A type with fewer bases is compared whole, so that a change is shown on the shortest path to it.
FEWEST_BASES = 16


class Owner(NamedTuple):
    """The declaration or type that a difference belongs to."""

    label: str
    place: Place


@dataclass(eq=False, slots=True)
class Field:
    """An element or an attribute."""

    name: QName
    # None for a reference to a name that nothing declares.
    type: Type | None
    # Names that tell it from every other declaration, such as "{urn:shop}Order/customer".
    label: str
    place: Place
    # For a reference, the global declaration. The field itself otherwise.
    declaration: Owner
    default: str | None = None
    fixed: str | None = None
    nillable: bool = False
    abstract: bool = False
    block: frozenset[str] = frozenset()
    # Keys, uniqueness and the assertions of XML Schema 1.1, in words.
    constraints: frozenset[str] = frozenset()
    is_attribute: bool = False
    # Only for an attribute. The content model says how often an element occurs.
    required: bool = False

    @property
    def step(self) -> str:
        """Its part of a path."""
        return f"@{self.name.local}" if self.is_attribute else self.name.local


class DeclaredFields(Mapping[QName, Field]):
    """A type's fields by name. Its first heir goes on in the same table, so a chain of heirs needs only one."""

    def __init__(self, inherited: Mapping[QName, Field] = {}) -> None:
        # Each field with its position. Those from `_size` on belong to an heir.
        self._table: dict[QName, tuple[int, Field]] = (
            inherited._table
            if isinstance(inherited, DeclaredFields)
            else {name: (position, inherited[name]) for position, name in enumerate(inherited)}
        )
        self._size = len(inherited)

    def __getitem__(self, name: QName) -> Field:
        position, element = self._table[name]
        if position >= self._size:
            raise KeyError(name)
        return element

    def __iter__(self) -> Iterator[QName]:
        return iter(list(islice(self._table, self._size)))

    def __len__(self) -> int:
        return self._size

    def setdefault(self, name: QName, element: Field) -> Field:
        if len(self._table) > self._size:
            self._table = dict(islice(self._table.items(), self._size))
        _, first = self._table.setdefault(name, (self._size, element))
        self._size = len(self._table)
        return first


class LabelledWildcard(NamedTuple):
    """A wildcard for elements or for attributes, with the label of the type or group that holds it."""

    names: NameSet
    process_contents: str
    label: str
    place: Place

    def moved(self, moves: Mapping[str, str]) -> "LabelledWildcard":
        return self._replace(names=self.names.moved(moves))


@dataclass(eq=False, slots=True)
class Shape:
    """What a type allows in an element. Named groups have one too, which types then take in."""

    label: str
    name: QName | None = None
    place: Place | None = None
    base: "Shape | None" = None
    content: ContentModel = EMPTY
    # The same, but with no open content and with `##definedSibling` unresolved, as an extension inherits it.
    particles: ContentModel = EMPTY
    # What an extension adds after its base's content, if no element could belong to either.
    appended: ContentModel | None = None
    # How many bases it has.
    depth: int = 0
    elements: DeclaredFields = field(default_factory=DeclaredFields)
    # Later declarations of a name in `elements`. They may be nillable where the first is not, or worse.
    namesakes: tuple[Field, ...] = ()
    # The wildcards of `content`, and those of `particles`.
    any_elements: tuple[LabelledWildcard, ...] = ()
    particle_wildcards: tuple[LabelledWildcard, ...] = ()
    attributes: Mapping[QName, Field] = field(default_factory=dict)
    # Those that an extension adds, if it is far down a chain and states none of its base's again.
    added_attributes: dict[QName, Field] | None = None
    any_attribute: LabelledWildcard | None = None
    # None unless the content is simple.
    text: Datatype | None = None
    # The brackets of a SOAP-encoded array, such as "[]" or "[,]".
    array_rank: str = ""
    mixed: bool = False
    abstract: bool = False
    is_complex: bool = False
    block: frozenset[str] = frozenset()
    constraints: frozenset[str] = frozenset()
    # The names that it needs and the contract does not define.
    undefined: frozenset[QName] = frozenset()

    def declare(self, element: Field) -> None:
        if self.elements.setdefault(element.name, element) is not element and element not in self.namesakes:
            self.namesakes += (element,)

    def declarations(self, name: QName) -> list[Field]:
        return [self.elements[name], *(element for element in self.namesakes if element.name == name)]


def label_of(name: QName) -> str:
    return f"{{{name.namespace}}}{name.local}"


def place_of_removal(removed: Field, old: Shape, new: Shape) -> Place | None:
    """The new form of the type that declared a field. That may be a base of the type that lost it."""
    while (
        old.base
        and new.base
        and removed in (old.base.elements.get(removed.name), old.base.attributes.get(removed.name))
    ):
        old, new = old.base, new.base
    return new.place
