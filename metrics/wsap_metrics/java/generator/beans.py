"""The classes that JAXB gives a schema's complex types and global elements."""

from __future__ import annotations

from collections import deque
from typing import Any

from wsap_metrics.contract.namespaces import ADDRESSING, XSD
from wsap_metrics.contract.schema import ComplexType, Element, QName, Schema, SimpleType
from wsap_metrics.java.generator.copy_limit import CopyCount, with_copy_limit
from wsap_metrics.java.generator.names import Packages, UniqueNames, class_name, in_name_order
from wsap_metrics.java.generator.simple_types import ANYTHING, PLATFORM_TYPES, SimpleTypes, built_in
from wsap_metrics.java.stubs import Bean, ElementFactory, Tag, Value
from wsap_metrics.schema.derivations import TypeHierarchy

# Deeper types become top-level classes, as each level lengthens the names of all below it.
_MAX_NESTING = 24
# Its platform class is a root element already.
_ENDPOINT_REFERENCE = QName(ADDRESSING, "EndpointReference")


class Beans:
    def __init__(self, schema: Schema, packages: Packages) -> None:
        self.schema = schema
        self.simple_types = SimpleTypes(schema, packages)
        self.by_name: dict[str, Bean] = {}
        self.definitions: dict[Bean, ComplexType] = {}
        # The beans that have no properties yet. Binding one can declare nested ones.
        self.unbound: deque[Bean] = deque()
        self._packages = packages
        self._named: dict[QName, Value] = dict(PLATFORM_TYPES)
        # By identity, since hashing a definition would visit all of it.
        self._anonymous: dict[int, Value] = {}
        self._nested_names: dict[Bean, UniqueNames] = {}
        self._global_tags: dict[QName, Tag] = {}
        self._hierarchy = TypeHierarchy(schema)
        self.copies = CopyCount()
        self.counted_schema = with_copy_limit(schema, self.copies)
        # All that a layer leaves for later ones, and for the endpoints. Entries are only ever added.
        self.tables: list[dict[Any, Any]] = [
            self.by_name, self.definitions, self._named, self._anonymous, self._global_tags,
            *self.simple_types.tables,
        ]  # fmt: skip

    def declare(self, types: list[QName], elements: list[QName]) -> None:
        """Give classes to the global components of one layer."""
        self._declare_types(types)
        self._declare_elements(elements)

    def named_value(self, name: QName) -> Value:
        value = self._named.get(name)
        if value is None:
            value = self._named[name] = built_in(name)
        return value

    def global_tag(self, name: QName) -> Tag:
        return self._global_tags.get(name) or Tag(name, ANYTHING)

    def tag(self, element: Element, owner: Bean) -> Tag:
        declared = element.type
        if declared is None:
            return self.global_tag(element.name)
        if isinstance(declared, QName):
            value = self._named.get(declared) or self.named_value(declared)
        elif isinstance(declared, SimpleType):
            value = self.simple_types.value_of(declared)
        else:
            value = self._anonymous.get(id(declared)) or self._nest(element.name.local, declared, owner)
        return Tag(element.name, value, element.nillable, "local", element.place)

    def _declare_types(self, names: list[QName]) -> None:
        types = self.schema.types
        for name in in_name_order(names):
            definition = types[name]
            if name in PLATFORM_TYPES or name.namespace == XSD:
                continue
            if isinstance(definition, SimpleType):
                self._named[name] = self.simple_types.value_of(definition)
                continue
            xml_name = name.local
            if xml_name.startswith("_"):
                successor = types.get(QName(name.namespace, xml_name[1:]))
                if isinstance(successor, ComplexType) and successor.base == name:
                    xml_name = f"Original{xml_name}"
            bean = self._top_level(name.namespace, xml_name, definition)
            bean.type_name = name
            self._named[name] = Value(bean.name)

    def _declare_elements(self, names: list[QName]) -> None:
        elements = self.schema.elements
        heads = self._hierarchy.direct_members
        for name in in_name_order(names):
            element = elements[name]
            declared = element.type
            if isinstance(declared, ComplexType):
                value = self._anonymous.get(id(declared))
                if value is None:
                    bean = self._top_level(name.namespace, name.local, declared)
                    value = self._anonymous[id(declared)] = Value(bean.name)
                    if not (element.nillable or element.substitution_group or name in heads):
                        bean.element = name
                        self._global_tags[name] = Tag(name, value, False, "class", element.place)
                        continue
            elif isinstance(declared, SimpleType):
                value = self.simple_types.value_of(declared)
            else:
                value = self.named_value(declared) if declared else ANYTHING
            self._global_tags[name] = Tag(
                name, value, element.nillable, "head" if name in heads else "global", element.place
            )
            if name != _ENDPOINT_REFERENCE:
                factory = ElementFactory(name, value, None, element.substitution_group, element.place)
                self._packages.of(name.namespace).elements.append(factory)

    def _top_level(self, namespace: str, xml_name: str, definition: ComplexType) -> Bean:
        package = self._packages.of(namespace)
        name = self._packages.claim(package, xml_name, "_Type")
        return self._add(Bean(name, package, None, definition.abstract), namespace, xml_name, definition)

    def _nest(self, xml_name: str, definition: ComplexType, outer: Bean) -> Value:
        if outer.name.count("$") >= _MAX_NESTING:
            bean = self._top_level(outer.package.namespace, xml_name, definition)
        else:
            if outer not in self._nested_names:
                # Java forbids a class the name of any class around it.
                self._nested_names[outer] = UniqueNames(outer.name.rpartition(".")[2].split("$"))
            name = self._nested_names[outer].claim(class_name(xml_name), "_Type")
            bean = self._add(
                Bean(f"{outer.name}${name}", outer.package, outer, False),
                outer.namespace,
                xml_name,
                definition,
            )
            outer.nested.append(bean)
        value = self._anonymous[id(definition)] = Value(bean.name)
        return value

    def _add(self, bean: Bean, namespace: str, xml_name: str, definition: ComplexType) -> Bean:
        bean.namespace, bean.xml_name, bean.place = namespace, xml_name, definition.place
        bean.package.beans.append(bean)
        self.by_name[bean.name] = bean
        self.definitions[bean] = definition
        self.unbound.append(bean)
        return bean
