"""The names that a contract defines, and each place that uses one."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Node, Place, Source, local_name
from wsap_metrics.contract.wsdl import Contract, Operation
from wsap_metrics.reading.parsing.scope import resolve_name

_TYPED = {"type": "type"}
_DERIVED = {"base": "type"}
# For each element, the attributes that refer to something, and the kind of thing that each refers to.
_IN_SCHEMA = {
    "schema": {"defaultAttributes": "attributeGroup"},
    "element": {**_TYPED, "ref": "element", "substitutionGroup": "element"},
    "attribute": {**_TYPED, "ref": "attribute", "arrayType": "type"},
    "alternative": _TYPED,
    "group": {"ref": "group"},
    "attributeGroup": {"ref": "attributeGroup"},
    "extension": _DERIVED,
    "restriction": _DERIVED,
    "list": {"itemType": "type"},
    "union": {"memberTypes": "type"},
    "keyref": {"refer": "key"},
}
_IN_WSDL = {
    "part": {**_TYPED, "element": "element"},
    **{
        name: {"message": "message", "element": "element", "ref": "fault"}
        for name in ("input", "output", "fault", "infault", "outfault", "header", "headerfault")
    },
    "operation": {"ref": "operation"},
    "interface": {"extends": "portType"},
    "binding": {"type": "portType", "interface": "portType"},
    "service": {"interface": "portType"},
    "port": {"binding": "binding"},
    "endpoint": {"binding": "binding"},
}
_REFERRING = {
    **dict.fromkeys((ns.XSD, *ns.XSD_DRAFTS), _IN_SCHEMA),
    **dict.fromkeys((ns.WSDL11, ns.WSDL20, ns.SOAP11_BINDING, ns.SOAP12_BINDING, ns.WSDL20_SOAP), _IN_WSDL),
}
# What refers by one of these can also be sent in place of what it refers to.
_SUBSTITUTING = ("base", "substitutionGroup")


class Name(NamedTuple):
    kind: str
    qualified: QName


class NameUse(NamedTuple):
    """One word in the value of an attribute."""

    name: Name
    element: int
    # Without its prefix.
    attribute: str
    word: int


def kind_referred_to(node: Node, attribute: str) -> str | None:
    namespace, _, element = str(node.tag)[1:].partition("}")
    return _REFERRING.get(namespace, {}).get(element, {}).get(attribute)


@remembered
def _uses_in(source: Source, includers_namespace: str) -> list[NameUse]:
    return [
        use for number, node in enumerate(source.nodes) for use in _uses_at(node, number, includers_namespace)
    ]


def _uses_at(node: Node, number: int, includers_namespace: str) -> Iterator[NameUse]:
    for key, value in node.items():
        attribute = key.rpartition("}")[2]
        if kind := kind_referred_to(node, attribute):
            for index, word in enumerate(value.split()):
                # An array's type is written as in `tns:Order[]`.
                name = resolve_name(node, word.partition("[")[0], includers_namespace)
                yield NameUse(Name(kind, name), number, attribute, index)


class Names:
    """It holds places, so it must not outlive the borrowing of its contract."""

    def __init__(self, contract: Contract) -> None:
        self.contract = contract

    @cached_property
    def definitions(self) -> dict[Name, list[Place]]:
        """A name that is redefined has several."""
        definitions: dict[Name, list[Place]] = {}
        for kind, name, place in self._definitions():
            definitions.setdefault(Name(kind, name), []).append(place)
        return definitions

    def _definitions(self) -> Iterator[tuple[str, QName, Place]]:
        contract = self.contract
        for document in contract.schema.documents:
            yield from (
                (component.kind, component.name, component.place) for component in document.components
            )
            for key in document.place.node.iter("{*}key", "{*}unique"):
                yield "key", QName(document.namespace, key.get("name", "")), document.place.source.place(key)
        yield from (("message", name, message.place) for name, message in contract.messages.items())
        yield from (("binding", name, binding.place) for name, binding in contract.bindings.items())
        for name, port_type in contract.port_types.items():
            yield "portType", name, port_type.place
            # WSDL 2.0 refers to an interface's operations and faults by qualified names.
            for member in port_type.place.node.iterchildren(f"{{{ns.WSDL20}}}*"):
                qualified = QName(name.namespace, member.get("name", ""))
                yield local_name(member), qualified, port_type.place.source.place(member)

    def includers_namespaces(self, source: Source) -> list[str]:
        """A schema that has no namespace takes that of each schema which includes it."""
        documents = () if source.root.get("targetNamespace") else self.contract.schema.documents
        own = (document for document in documents if document.place.node is source.root)
        return list(dict.fromkeys(document.namespace for document in own)) or [""]

    def uses_in(self, source: Source) -> list[NameUse]:
        return [use for namespace in self.includers_namespaces(source) for use in _uses_in(source, namespace)]

    def uses_at(self, place: Place) -> Iterator[NameUse]:
        for namespace in self.includers_namespaces(place.source):
            yield from _uses_at(place.node, place.element, namespace)

    def operations_at(self, place: Place) -> list[Operation]:
        """The operation that an element declares, or binds."""
        contract = self.contract
        for binding in contract.bindings.values():
            for bound in binding.operations:
                if bound.place == place and binding.port_type and binding.port_type in contract.port_types:
                    declared = contract.operations_of(contract.port_types[binding.port_type])
                    return [operation for operation in declared if operation.name == bound.name]
        operations = (
            operation for port_type in contract.port_types.values() for operation in port_type.operations
        )
        return [operation for operation in operations if operation.place == place]

    def operations_reaching(self, target: Name) -> list[Operation]:
        """Those whose messages can hold a type or an element, also in place of its base or its group's head."""
        users, stands_for, operations = self._graph()
        # Each name, and whether it is only reached because something else can stand in its place.
        pending = [(target, False)]
        seen = set(pending)
        for name, is_replaced in pending:
            onward = [(base, True) for base in stands_for.get(name, ())]
            onward += [
                (user, False) for user, is_derived in users.get(name, ()) if not (is_replaced and is_derived)
            ]
            pending += [step for step in dict.fromkeys(onward) if step not in seen]
            seen.update(onward)
        places = dict.fromkeys(place for name, _ in pending for place in operations.get(name, ()))
        return [operation for place in places for operation in self.operations_at(place)]

    def _graph(
        self,
    ) -> tuple[dict[Name, list[tuple[Name, bool]]], dict[Name, list[Name]], dict[Name, list[Place]]]:
        """For each name: the definitions that use it, what it can stand in for, and the operations that use it."""
        owners = {place.node: name for name, places in self.definitions.items() for place in places}
        users: dict[Name, list[tuple[Name, bool]]] = {}
        stands_for: dict[Name, list[Name]] = {}
        operations: dict[Name, list[Place]] = {}
        for source in self.contract.sources:
            for use in self.uses_in(source):
                node = source.nodes[use.element]
                for outer in (node, *node.iterancestors()):
                    if local_name(outer) == "operation":
                        operations.setdefault(use.name, []).append(source.place(outer))
                        break
                    if owner := owners.get(outer):
                        is_derived = use.attribute in _SUBSTITUTING and _states_own_base(outer, node)
                        users.setdefault(use.name, []).append((owner, is_derived))
                        if is_derived:
                            stands_for.setdefault(owner, []).append(use.name)
                        break
        return users, stands_for, operations


def _states_own_base(definition: Node, node: Node) -> bool:
    """Whether a node gives the base or the head of a global element or complex type, and not of one inside it."""
    content = node.getparent()
    if node is definition or content is None:
        return True
    return local_name(content) == "complexContent" and content.getparent() is definition
