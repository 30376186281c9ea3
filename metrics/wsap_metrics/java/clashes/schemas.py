"""Clashes among the classes, factory methods and properties that JAXB gives a contract's schemas."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Node, Place, local_name
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.java import jdk
from wsap_metrics.java.binding_files import Remedy
from wsap_metrics.java.clashes.clash import Clash
from wsap_metrics.java.customisations import Customisations
from wsap_metrics.java.generator.names import UniqueNames, class_name, member_names, package_name
from wsap_metrics.java.stubs import Bean, ElementFactory, Property, Stubs

_NO = ("false", "0")


class _NamedClass(NamedTuple):
    package: str
    # Its own name, after those of the classes around it.
    names: tuple[str, ...]
    place: Place
    # None for an enum.
    bean: Bean | None


class SchemaNames:
    def __init__(self, contract: Contract, stubs: Stubs, customisations: Customisations) -> None:
        self._schema = contract.schema
        self._stubs = stubs
        self._custom = customisations
        self._keeps_underscores = customisations.global_bindings.get("underscoreBinding") == "asCharInWord"
        self._schema_bindings = {
            document.namespace: bindings
            for document in contract.schema.documents
            if (bindings := customisations.find("schemaBindings", document.place)) is not None
        }
        self._packages: dict[str, str] = {}
        self._classes: dict[Bean, _NamedClass] = {}
        self._taken: dict[str, UniqueNames] = {}

    def clashes(self) -> Iterator[Clash]:
        # A class that is to be renamed counts as renamed from then on, so that a clash is not told twice.
        yield from self._class_clashes()
        yield from self._element_factory_clashes()
        for bean, java_class in self._classes.items():
            if bean.clashing_properties or self._custom:
                yield from self._property_clashes(bean, ".".join(java_class.names))

    def _java_name(self, xml_name: str) -> str:
        if self._keeps_underscores:
            return "_".join(word and class_name(word) for word in xml_name.split("_"))
        return class_name(xml_name)

    def _schema_setting(self, namespace: str, path: str, attribute: str) -> str:
        bindings = self._schema_bindings.get(namespace)
        node = None if bindings is None else bindings.find(path)
        return "" if node is None else node.get(attribute, "")

    def _package(self, namespace: str) -> str:
        if namespace not in self._packages:
            chosen = self._schema_setting(namespace, "{*}package", "name")
            self._packages[namespace] = chosen or package_name(namespace)
        return self._packages[namespace]

    def _class_name(self, xml_name: QName, place: Place, bean: Bean | None) -> str | None:
        """None if a customisation says that no class is generated."""
        name = self._java_name(xml_name.local)
        if not self._custom:
            return name
        own = self._class_customisation(place, bean)
        if self._schema_setting(xml_name.namespace, ".", "map") in _NO:
            return None
        if own is not None and (own.get("ref") or own.get("map") in _NO):
            return None
        kind = "typeName"
        if bean and not bean.type_name:
            kind = "elementName" if bean.element else "anonymousTypeName"
        path = f"{{*}}nameXmlTransform/{{*}}{kind}"
        prefix, suffix = (self._schema_setting(xml_name.namespace, path, end) for end in ("prefix", "suffix"))
        chosen = "" if own is None else own.get("name", "")
        return self._java_name(chosen) if chosen else prefix + name + suffix

    def _class_customisation(self, place: Place, bean: Bean | None) -> Node | None:
        if bean is None:
            return self._custom.find("typesafeEnumClass", place)
        return self._custom.find("class", place, self._declaration(place, bean))

    def _declaration(self, place: Place, bean: Bean | None) -> Place:
        """A class that stands for a global element is customised there, and so stays a root element."""
        return self._schema.elements[bean.element].place if bean and bean.element else place

    def _top_level_classes(self) -> list[_NamedClass]:
        """Those of elements come first, and so keep their names: an operation's wrapper is one."""
        interfaces = {interface.name for interface in self._stubs.interfaces}
        classes = []
        for package in self._stubs.packages:
            declared: list[tuple[QName, Place, Bean | None]] = [
                (QName(bean.namespace, bean.xml_name), bean.place, bean)
                for bean in reversed(package.beans)
                if not bean.outer
            ]
            for enum in package.enumerations:
                declared.append((enum.type_name, self._schema.types[enum.type_name].place, None))
            for xml_name, place, bean in declared:
                if name := self._class_name(xml_name, place, bean):
                    java_package = self._package(xml_name.namespace)
                    # wsimport itself moves a class out of the way of an endpoint's interface.
                    suffix = "_Type" if f"{java_package}.{name}" in interfaces else ""
                    classes.append(_NamedClass(java_package, (name + suffix,), place, bean))
        return classes

    def _class_clashes(self) -> Iterator[Clash]:
        classes = self._top_level_classes()
        if self._custom:
            classes.sort(key=lambda found: self._class_customisation(found.place, found.bean) is None)
        is_flat = self._custom.global_bindings.get("localScoping") == "toplevel"
        by_name: dict[tuple[str, tuple[str, ...]], _NamedClass] = {}
        by_factory: dict[tuple[str, str], _NamedClass] = {}
        # The nested classes join the list as it is read.
        for java_class in classes:
            package, names, place, bean = java_class
            # Nested classes must differ in more than letter case.
            key = package, (*names[:-1], names[-1].upper()) if names[1:] else names
            kind, name, other = "class", ".".join(names), by_name.setdefault(key, java_class)
            if names[-1] in names[:-1]:
                other = next(outer for outer in self._around(bean) if outer.names[-1] == names[-1])
            elif other is java_class and bean:
                method = self._custom.value("factoryMethod", "name", place) or "".join(names)
                kind, name = "factory method", f"create{method}"
                other = by_factory.setdefault((package, method), java_class)
            # The stubs put an underscore before a digit, where wsimport stops.
            is_illegal = names[-1][0] == "_" and names[-1][1:2].isdigit() and not self._keeps_underscores
            is_illegal = is_illegal and self._class_customisation(place, bean) is None
            if other is not java_class or is_illegal:
                new_name = self._free_class_name(classes, names[-1])
                target, remedy = self._declaration(place, bean), None
                if self._class_customisation(place, bean) is None:
                    remedy = Remedy(
                        target, "jaxb:class" if bean else "jaxb:typesafeEnumClass", {"name": new_name}
                    )
                if is_illegal:
                    yield Clash("class", names[-1][1:], "", target, None, remedy)
                else:
                    yield Clash(kind, name, "", target, self._declaration(other.place, other.bean), remedy)
                java_class = java_class._replace(names=(*names[:-1], new_name))
            if bean:
                self._classes[bean] = java_class
                for nested in bean.nested:
                    if nested_name := self._class_name(
                        QName(nested.namespace, nested.xml_name), nested.place, nested
                    ):
                        outer_names = () if is_flat else java_class.names
                        classes.append(
                            _NamedClass(package, (*outer_names, nested_name), nested.place, nested)
                        )

    def _around(self, bean: Bean | None) -> Iterator[_NamedClass]:
        while bean and (bean := bean.outer):
            yield self._classes[bean]

    def _free_class_name(self, classes: Sequence[_NamedClass], name: str) -> str:
        if "class" not in self._taken:
            self._taken["class"] = UniqueNames(java_class.names[-1] for java_class in classes)
        return self._taken["class"].claim(f"Type{name[1:]}" if name[0] == "_" else f"{name}Type")

    def _element_factory_clashes(self) -> Iterator[Clash]:
        by_name: dict[tuple[str, str], list[ElementFactory]] = defaultdict(list)
        for package in self._stubs.packages:
            for factory in package.elements:
                if factory.scope is None:
                    java_package, scope = self._package(factory.name.namespace), ""
                elif owner := self._classes.get(factory.scope):
                    java_package, scope = owner.package, "".join(owner.names)
                else:
                    continue
                chosen = self._factory_name(factory, scope) if self._custom else ""
                by_name[java_package, chosen or scope + self._java_name(factory.name.local)].append(factory)
        for (_, name), factories in by_name.items():
            if len(factories) > 1:
                if "factory" not in self._taken:
                    self._taken["factory"] = UniqueNames(taken for _, taken in by_name)
                yield from self._namesake_factories(name, factories)

    def _factory_name(self, factory: ElementFactory, scope: str) -> str:
        """The name that a customisation gives it, if any."""
        element_class = self._custom.value("class", "name", factory.place)
        return self._custom.value("factoryMethod", "name", factory.place) or (
            element_class and scope + element_class
        )

    def _namesake_factories(self, name: str, factories: list[ElementFactory]) -> Iterator[Clash]:
        places = {
            (factory.scope, factory.name): factory.place
            for factory in factories
            if factory.place and self._is_generated(factory)
        }

        def is_customised(place: Place) -> bool:
            return self._custom.find("factoryMethod", place) is not None

        # The first keeps its name. An element of a group would have its new one in every type that uses it.
        ranked = sorted(
            places.values(), key=lambda place: (not is_customised(place), not _is_in_group(place))
        )
        for place in ranked[1:]:
            new_name = self._taken["factory"].claim(name, "Element")
            remedy = None if is_customised(place) else Remedy(place, "jaxb:factoryMethod", {"name": new_name})
            yield Clash("factory method", f"create{name}", "", place, ranked[0], remedy)

    def _is_generated(self, factory: ElementFactory) -> bool:
        """Customisations can turn a property of JAXBElements into a plain one, which needs no factory method."""
        if not self._custom:
            return True
        if factory.scope is None:
            return self._schema_setting(factory.name.namespace, ".", "map") not in _NO
        for member in factory.scope.properties:
            if any(tag.name == factory.name for tag in member.tags):
                if member.place is None:
                    # One list holds all the content only while two of its elements have one name.
                    renamed = self._custom.value("property", "name", *(tag.place for tag in member.tags))
                    return member.mixed or not renamed
                wraps = self._custom.value("property", "generateElementProperty", member.place)
                wraps = wraps or self._custom.global_bindings.get("generateElementProperty", "")
                return wraps not in _NO or member.type.startswith(jdk.LIST)
        return True

    def _property_name(self, bean: Bean, member: Property) -> tuple[str, str, bool]:
        """As in the getter and as the field, and whether a customisation chose it."""
        declaration = member.tags[0].place if len(member.tags) == 1 else None
        places = (member.place, declaration) if member.place else (bean.place, *_inside(bean.place))
        if chosen := self._custom.value("property", "name", *places):
            return *member_names(chosen), True
        if self._keeps_underscores and declaration:
            name = self._java_name(member.tags[0].name.local)
            return name, name, False
        return member.name, member.field, False

    def _property_clashes(self, bean: Bean, owner: str) -> Iterator[Clash]:
        getters: dict[str, Place] = {}
        for ancestor in bean.ancestors():
            for member in ancestor.clashing_properties or ancestor.properties:
                getters[self._property_name(ancestor, member)[0]] = member.place or ancestor.place
        members = [
            (*self._property_name(bean, member), member)
            for member in bean.clashing_properties or bean.properties
        ]
        taken = UniqueNames([*getters, *(name for name, *_ in members)])
        fields: dict[str, Place] = {}
        for name, field, is_chosen, member in sorted(members, key=lambda named: not named[2]):
            place = member.place or bean.place
            if other := getters.get(name) or fields.get(field):
                new_name = taken.claim(name, "Attribute" if member.kind == "attribute" else "")
                remedy = None if is_chosen else Remedy(place, "jaxb:property", {"name": new_name})
                yield Clash("property", name if name in getters else field, owner, place, other, remedy)
            else:
                getters[name] = fields[field] = place


def _is_in_group(place: Place) -> bool:
    return any(local_name(node) == "group" for node in place.node.iterancestors())


def _inside(complex_type: Place) -> list[Place]:
    """Where a type's text may be customised, beside the type itself."""
    nodes = complex_type.node.iterfind("{*}simpleContent/*")
    return [complex_type.source.place(node) for node in nodes]
