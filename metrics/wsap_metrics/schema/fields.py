"""The fields of a schema document, from one walk that all its contracts and all the rules share."""

from collections import defaultdict

from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.schema import (
    Attribute,
    Attributes,
    ComplexType,
    Component,
    Element,
    Group,
    QName,
    SchemaDocument,
    SimpleType,
)

# A declaration at any depth, after the global component that it is in. A global one is in itself.
Field = tuple[Component, Element | Attribute]


class Fields:
    def __init__(self, document: SchemaDocument) -> None:
        self.by_type: defaultdict[QName, list[Field]] = defaultdict(list)
        # Those with an anonymous simple type.
        self.restricted: list[Field] = []
        # For each component, the local names of the types that it uses or is built from.
        self.types_named = list(map(self._add, document.components))

    def _add(self, component: Component) -> list[str]:
        named = []
        by_type = self.by_type
        pending: list[object] = [component.definition]
        # Every field of a contract passes through here, and `type(...) is` takes half the time of `isinstance`.
        for item in pending:
            if type(item) is Element or type(item) is Attribute:
                declared = item.type
                if type(declared) is QName:
                    by_type[declared].append((component, item))
                    named.append(declared.local)
                elif declared:
                    pending.append(declared)
                    if type(declared) is SimpleType:
                        self.restricted.append((component, item))
            elif type(item) is ComplexType:
                pending += item.content.particles if type(item.content) is Group else ()
                if item.base or item.attributes.members:
                    pending += (item.base, item.array_item, item.text, item.attributes)
            elif type(item) is Group:
                pending += item.particles
            elif type(item) is QName:
                named.append(item.local)
            elif type(item) is SimpleType:
                pending += item.bases
            elif type(item) is Attributes:
                pending += (member for member in item.members if isinstance(member, Attribute))
        return named


@remembered
def fields_of(document: SchemaDocument) -> Fields:
    return Fields(document)
