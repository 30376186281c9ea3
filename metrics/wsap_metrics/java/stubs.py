"""The stubs of a contract: what the generator decides, for the printer and the metrics to read.

A type is its Java text with binary names, such as `java.util.List<shop.Order$Line>`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, cast
from weakref import ref

from msgspec import Struct

from wsap_metrics.contract.memory import Memory
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Place
from wsap_metrics.java import jdk

# Walks up the hierarchy stop here, so that a chain of any length takes linear time.
_MAX_ANCESTORS = 100


def erasure(java_type: str) -> str:
    return java_type.partition("<")[0]


class Value(Struct, frozen=True):
    """How Java holds the values of a schema type."""

    # Boxed. Of a list type, the item's.
    type: str
    # The built-in schema type that it derives from.
    builtin: str = ""
    is_list: bool = False
    adapter: str = ""
    # The bounds of an integer type.
    low: int | None = None
    high: int | None = None


def value_type(value: Value, *, primitive: bool = False) -> str:
    if value.is_list:
        return f"{jdk.LIST}<{value.type}>"
    return jdk.PRIMITIVES.get(value.type, value.type) if primitive else value.type


class Tag(Struct, frozen=True):
    """An XML element or attribute."""

    name: QName
    value: Value
    nillable: bool = False
    # "class": a global element that is its own bean. "head": one that others may substitute.
    scope: Literal["local", "global", "class", "head"] = "local"
    # Of an element's declaration.
    place: Place | None = None


class Property(Struct, frozen=True):
    # As in the getter's name.
    name: str
    field: str
    type: str
    # A "reference" holds JAXBElements, wildcard content or text, where types alone would not tell them apart.
    kind: Literal["element", "reference", "attribute", "value"]
    tags: tuple[Tag, ...]
    required: bool = False
    # An attribute's default: an enum constant's name, a number, "true" or "false", or text.
    default: str | None = None
    # How a wildcard processes its contents, if there is one.
    wildcard: str = ""
    mixed: bool = False
    # Of its particle or attribute. None if it holds a type's text or all of its content.
    place: Place | None = None


class Bean:
    __slots__ = (
        "__weakref__", "_outer", "_package", "abstract", "clashing_properties", "element", "inherits_attributes",
        "is_bound", "is_catch_all", "name", "namespace", "nested", "ordered", "other_attributes", "parent", "place",
        "properties", "type_name", "xml_name",
    )  # fmt: skip

    # Of its complex type, and what it is named after. A bean that is read back from Java has neither.
    place: Place
    namespace: str
    xml_name: str

    def __init__(self, name: str, package: Package, outer: Bean | None, abstract: bool) -> None:
        self.name = name
        # Weak, since a cycle would keep the contract's files in memory, through the places.
        self._package = ref(package)
        self._outer = ref(outer) if outer else None
        self.abstract = abstract
        self.type_name: QName | None = None
        self.element: QName | None = None
        self.parent: Bean | None = None
        self.properties: list[Property] = []
        # The properties before they were numbered apart, if they had to be.
        self.clashing_properties: tuple[Property, ...] = ()
        self.nested: list[Bean] = []
        self.ordered = True
        # Whether the generator has reached it, to give it its parent and properties.
        self.is_bound = False
        # Whether one list holds all its content, and also what its subclasses add.
        self.is_catch_all = False
        # Whether it declares the map for an attribute wildcard, and whether an ancestor does.
        self.other_attributes = False
        self.inherits_attributes = False

    @property
    def package(self) -> Package:
        return cast(Package, self._package())

    @property
    def outer(self) -> Bean | None:
        return self._outer() if self._outer else None

    def ancestors(self) -> Iterator[Bean]:
        ancestor = self.parent
        for _ in range(_MAX_ANCESTORS):
            if ancestor is None:
                return
            yield ancestor
            ancestor = ancestor.parent


class Enumeration(Struct, frozen=True):
    name: str
    type_name: QName
    # Each value and its constant.
    constants: dict[str, str]
    # What `value()` returns: String, or the enum that it restricts.
    base: str

    @property
    def has_value_field(self) -> bool:
        return self.base != jdk.STRING or any(value != name for value, name in self.constants.items())


class ElementFactory(Struct, frozen=True):
    """A method of an ObjectFactory that wraps a value in a JAXBElement."""

    name: QName
    value: Value
    scope: Bean | None = None
    substitutes: QName | None = None
    place: Place | None = None


class Package:
    """The JAXB classes of a package, which also has an ObjectFactory. Contracts may share it: never change it."""

    def __init__(self, name: str, namespace: str) -> None:
        self.name = name
        self.namespace = namespace
        self.factory = f"{name}.ObjectFactory"
        self.beans: list[Bean] = []
        self.enumerations: list[Enumeration] = []
        self.elements: list[ElementFactory] = []
        self.memory: Memory = {}

    @property
    def has_info(self) -> bool:
        return bool(self.namespace and self.beans)


class FactoryMembers(Struct, frozen=True):
    """What an ObjectFactory creates for other contracts that use its package."""

    beans: list[Bean]
    elements: list[ElementFactory]

    def redeclared_in(self, package: Package) -> QName | None:
        """A global element to which `package` gives another type."""
        types = {bean.element: bean.name for bean in package.beans if bean.element}
        types |= {new.name: value_type(new.value) for new in package.elements if not new.scope}
        for element in self.elements:
            if (
                not element.scope
                and element.name in types
                and types[element.name] != value_type(element.value)
            ):
                return element.name
        return None

    def without_those_of(self, package: Package) -> FactoryMembers:
        classes = {bean.name for bean in package.beans}
        global_elements = {bean.element for bean in package.beans}
        global_elements |= {element.name for element in package.elements if not element.scope}

        def is_declared(element: ElementFactory) -> bool:
            return element.scope.name in classes if element.scope else element.name in global_elements

        return FactoryMembers(
            [bean for bean in self.beans if bean.name not in classes],
            [element for element in self.elements if not is_declared(element)],
        )


class WebParameter(Struct, frozen=True):
    """A parameter or result. `type` is the value's, and has no Holder."""

    name: QName
    type: str
    value: Value
    part: str | None = None
    mode: Literal["IN", "OUT", "INOUT"] = "IN"
    header: bool = False


class Wrapper(Struct, frozen=True):
    element: QName
    bean: str


class WebMethod(Struct, frozen=True):
    name: str
    operation: str
    action: str
    style: Literal["wrapped", "bare", "rpc"]
    parameters: tuple[WebParameter, ...]
    result: WebParameter | None
    faults: tuple[str, ...]
    request: Wrapper | None
    response: Wrapper | None
    one_way: bool
    documentation: str

    @property
    def erased_parameters(self) -> tuple[str, ...]:
        return tuple(
            [
                erasure(parameter.type) if parameter.mode == "IN" else jdk.HOLDER
                for parameter in self.parameters
            ]
        )


class EndpointInterface(Struct, frozen=True):
    name: str
    port_type: QName
    methods: tuple[WebMethod, ...]
    documentation: str


class Fault(Struct, frozen=True):
    name: str
    element: QName
    info: str


class PortGetter(Struct, frozen=True):
    name: str
    port: str
    interface: str


class ServiceClass(Struct, frozen=True):
    name: str
    service: QName
    ports: tuple[PortGetter, ...]
    documentation: str


class Stubs(Struct, frozen=True):
    packages: list[Package]
    interfaces: list[EndpointInterface]
    faults: list[Fault]
    services: list[ServiceClass]
