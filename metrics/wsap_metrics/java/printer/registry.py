"""The ObjectFactory and package-info of a package."""

from wsap_metrics.contract.schema import QName
from wsap_metrics.java import jdk
from wsap_metrics.java.generator.names import UniqueNames, class_name
from wsap_metrics.java.printer.beans import JAXB, adapter_annotation
from wsap_metrics.java.printer.unit import Unit, quoted
from wsap_metrics.java.stubs import Bean, ElementFactory, FactoryMembers, Package, erasure, value_type


def new_qname(unit: Unit, name: QName) -> str:
    return f"new {unit.type(jdk.QNAME)}({quoted(name.namespace)}, {quoted(name.local)})"


def print_package_info(unit: Unit, package: Package) -> Unit:
    unit.annotate_package(f"{JAXB}.XmlSchema", f"namespace = {quoted(package.namespace)}")
    return unit


def print_object_factory(unit: Unit, package: Package, others: FactoryMembers) -> Unit:
    beans, elements = package.beans, package.elements
    if others.beans or others.elements:
        # Sorted, so that the text does not depend on which contract was written last.
        beans = sorted(beans + others.beans, key=lambda bean: bean.name)
        elements = sorted(
            elements + others.elements, key=lambda element: (_squeezed(element.scope), element.name)
        )
    constant_names, bean_methods, element_methods = UniqueNames(), UniqueNames(), UniqueNames()
    names = dict.fromkeys(element.name for element in elements)
    constants = {name: constant_names.claim(f"_{class_name(name.local)}_QNAME") for name in names}
    unit.annotate(f"{JAXB}.XmlRegistry")
    with unit.block("public class ObjectFactory"):
        for name, constant in constants.items():
            unit.add(f"private static final {unit.type(jdk.QNAME)} {constant} = {new_qname(unit, name)};")
        for bean in beans:
            if not bean.abstract:
                java_type, method = unit.type(bean.name), bean_methods.claim(_squeezed(bean))
                unit.method(f"public {java_type} create{method}()", f"return new {java_type}();")
        for element in elements:
            method = element_methods.claim(_squeezed(element.scope) + class_name(element.name.local))
            _print_element_factory(unit, element, f"create{method}", constants[element.name])
    return unit


def _squeezed(bean: Bean | None) -> str:
    return bean.name.rpartition(".")[2].replace("$", "") if bean else ""


def _print_element_factory(unit: Unit, element: ElementFactory, method: str, constant: str) -> None:
    name, value, owner, head = element.name, element.value, element.scope, element.substitutes
    scope = unit.class_literal(owner.name) if owner else None
    java_type = value_type(value)
    declared: str = unit.class_literal(erasure(java_type))
    if value.is_list:
        declared = f"({unit.type('java.lang.Class')}) {declared}"
    # `wsimport` writes this needless cast, which is an instruction that the metrics count.
    argument = "(byte[]) value" if java_type == jdk.BYTES else "value"
    wrapped = unit.type(f"{jdk.JAXB_ELEMENT}<{java_type}>")
    unit.add("")
    unit.annotate(
        f"{JAXB}.XmlElementDecl",
        namespace=name.namespace,
        name=name.local,
        scope=scope,
        substitutionHeadNamespace=head.namespace if head else None,
        substitutionHeadName=head.local if head else None,
    )
    if value.adapter:
        unit.add(adapter_annotation(unit, value))
    with unit.block(f"public {wrapped} {method}({unit.type(java_type)} value)"):
        unit.add(f"return new {wrapped}({constant}, {declared}, {scope or 'null'}, {argument});")
