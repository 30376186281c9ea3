"""What follows from `extends` on the interfaces of WSDL 2.0."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Node, local_name
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.reading.parsing.scope import resolve_name

_REFERENCES = ("binding", "element", "extends", "interface", "ref")


def circles(contract: Contract) -> Iterator[list[QName]]:
    """The interfaces of each circle, sorted. The search has its own stack, so a chain may be of any length."""
    interfaces = contract.port_types
    visited: set[QName] = set()
    for start in sorted(interfaces):
        # From the start to the present interface, each with the parents that are still to be followed.
        path = {} if start in visited else {start: set(interfaces[start].extends)}
        visited.add(start)
        while path:
            parents = path[next(reversed(path))]
            if not parents:
                path.popitem()
                continue
            parents.remove(parent := min(parents))
            if parent in path:
                names = list(path)
                yield sorted(names[names.index(parent) :])
            elif parent in interfaces and parent not in visited:
                visited.add(parent)
                path[parent] = set(interfaces[parent].extends)


def are_equivalent(first: Node, second: Node) -> bool:
    """Whether two declarations say the same, whatever their prefixes, order and documentation."""
    return _essence(first) == _essence(second)


def _essence(node: Node) -> str:
    attributes = [
        (key, [resolve_name(node, word) for word in value.split()] if key in _REFERENCES else value.strip())
        for key, value in sorted(node.items())
    ]
    children = (child for child in node.iterchildren("{*}*") if local_name(child) != "documentation")
    return f"<{node.tag!r} {attributes} {' '.join(sorted(map(_essence, children)))}>"


class Inheritance:
    def __init__(self, contract: Contract) -> None:
        self._children: dict[QName, list[QName]] = defaultdict(list)
        # By kind and name, the declaration in each interface that has one.
        self._declarations: dict[tuple[str, QName], dict[QName, Node]] = defaultdict(dict)
        for name, interface in contract.port_types.items():
            for parent in interface.extends:
                self._children[parent].append(name)
            for node in interface.place.node.iterchildren(
                f"{{{ns.WSDL20}}}fault", f"{{{ns.WSDL20}}}operation"
            ):
                declared = QName(name.namespace, node.get("name", "").strip())
                self._declarations[local_name(node), declared].setdefault(name, node)
        self._with_unknown_ancestor = self._with_heirs(self._children.keys() - contract.port_types.keys())
        self._owners: dict[QName, set[QName]] = {}

    def has_fault(self, interface: QName, fault: QName) -> bool:
        """Whether an interface declares or inherits a fault, or may do so through one that is not at hand."""
        if fault not in self._owners:
            self._owners[fault] = self._with_heirs(self._declarations.get(("fault", fault), ()))
        return interface in self._owners[fault] or interface in self._with_unknown_ancestor

    def conflicts(self) -> Iterator[tuple[QName, str, QName]]:
        """An interface that gets two different operations or faults of one name, with their kind and name."""
        for (kind, name), declarations in self._declarations.items() if self._children else ():
            by_essence: dict[str, list[QName]] = defaultdict(list)
            for interface, node in declarations.items() if len(declarations) > 1 else ():
                by_essence[_essence(node)].append(interface)
            reached: set[QName] = set()
            for heirs in map(self._with_heirs, by_essence.values()):
                if torn := heirs & reached:
                    below = {child for interface in torn for child in self._children[interface]}
                    yield min(torn - below or torn), kind, name
                    break
                reached |= heirs

    def _with_heirs(self, interfaces: Iterable[QName]) -> set[QName]:
        family = set(interfaces)
        waiting = list(family)
        while waiting:
            heirs = set(self._children[waiting.pop()]) - family
            family |= heirs
            waiting += heirs
        return family
