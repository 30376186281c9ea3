"""Beans and enums."""

from collections.abc import Mapping

from msgspec.structs import replace

from wsap_metrics.java import jdk
from wsap_metrics.java.printer.unit import Code, Unit, quoted
from wsap_metrics.java.stubs import Bean, Enumeration, Property, Tag, Value

JAXB = "javax.xml.bind.annotation"
_SUFFIXES = {"long": "L", "float": "F", "double": "D"}


def print_bean(unit: Unit, bean: Bean, subclasses: Mapping[Bean, list[Bean]]) -> Unit:
    _annotate_bean(unit, bean, subclasses.get(bean, []))
    modifiers = "public" + " static" * bool(bean.outer) + " abstract" * bean.abstract
    name = bean.name.rpartition(".")[2].rpartition("$")[2]
    extends = f" extends {unit.type(bean.parent.name)}" if bean.parent else ""
    with unit.block(f"{modifiers} class {name}{extends}"):
        for member in bean.properties:
            _annotate_field(unit, member)
            unit.add(f"protected {unit.type(member.type)} {member.field};")
        if bean.other_attributes:
            attributes = unit.type(f"java.util.Map<{jdk.QNAME}, {jdk.STRING}>")
            unit.annotate(f"{JAXB}.XmlAnyAttribute")
            unit.add(
                f"private final {attributes} otherAttributes = new {unit.type('java.util.HashMap')}<>();"
            )
            unit.method(f"public {attributes} getOtherAttributes()", "return otherAttributes;")
        for member in bean.properties:
            _print_accessors(unit, member)
        for nested in bean.nested:
            unit.add("")
            print_bean(unit, nested, subclasses)
    return unit


def print_enumeration(unit: Unit, enumeration: Enumeration) -> Unit:
    name, base = unit.simple_name, unit.type(enumeration.base)
    has_value, holds_text = enumeration.has_value_field, enumeration.base == jdk.STRING
    # In an expression, a constant hides a class of the same name.
    owner = enumeration.base if base in enumeration.constants.values() else base
    namespace, local = enumeration.type_name
    unit.annotate(f"{JAXB}.XmlType", name=local, namespace=namespace)
    unit.annotate(f"{JAXB}.XmlEnum", value=None if holds_text else unit.class_literal(enumeration.base))
    with unit.block(f"public enum {name}"):
        for number, (value, constant) in enumerate(enumeration.constants.items(), 1):
            if value != constant:
                unit.annotate(f"{JAXB}.XmlEnumValue", value=value)
            held = quoted(value) if holds_text else f"{owner}.{constant}"
            end = "," if number < len(enumeration.constants) else ";"
            unit.add(f"{constant}({held}){end}" if has_value else f"{constant}{end}")
        if has_value:
            unit.add("", f"private final {base} value;")
            unit.method(f"{name}({base} value)", "this.value = value;")
        unit.method(f"public {base} value()", "return value;" if has_value else "return name();")
        refusal = unit.type("java.lang.IllegalArgumentException")
        search = (
            f"for ({name} constant : values()) {{",
            "    if (constant.value.equals(value)) {",
            "        return constant;",
            "    }",
            "}",
            f"throw new {refusal}({'value' if holds_text else 'value.toString()'});",
        )
        body = search if has_value else ("return valueOf(value);",)
        unit.method(f"public static {name} fromValue({base} value)", *body)
    return unit


def value_annotations(unit: Unit, value: Value) -> list[Code]:
    """What tells JAXB how to write a value, where its Java type does not."""
    annotations = []
    if value.is_list:
        annotations.append(unit.annotation(f"{JAXB}.XmlList"))
    if value.adapter:
        annotations.append(adapter_annotation(unit, value))
    return annotations


def adapter_annotation(unit: Unit, value: Value) -> Code:
    return unit.annotation(f"{JAXB}.adapters.XmlJavaTypeAdapter", value=unit.class_literal(value.adapter))


def _annotate_bean(unit: Unit, bean: Bean, subclasses: list[Bean]) -> None:
    def unless_default(namespace: str) -> str | None:
        return None if namespace == bean.package.namespace else namespace

    order = [member.field for member in bean.properties if member.kind != "attribute"] if bean.ordered else []
    unit.annotate(f"{JAXB}.XmlAccessorType", value=Code(f"{unit.type(f'{JAXB}.XmlAccessType')}.FIELD"))
    unit.annotate(
        f"{JAXB}.XmlType",
        name=bean.type_name.local if bean.type_name else "",
        namespace=unless_default(bean.type_name.namespace) if bean.type_name else None,
        propOrder=order if order or not bean.ordered else None,
    )
    if bean.element:
        namespace, local = bean.element
        unit.annotate(f"{JAXB}.XmlRootElement", name=local, namespace=unless_default(namespace))
    if subclasses:
        unit.annotate(
            f"{JAXB}.XmlSeeAlso", value=[unit.class_literal(subclass.name) for subclass in subclasses]
        )


def _annotate_field(unit: Unit, field: Property) -> None:
    if field.kind == "reference":
        _annotate_reference(unit, field)
    elif len(field.tags) > 1:
        choices = [_element(unit, tag, type=unit.class_literal(tag.value.type)) for tag in field.tags]
        unit.annotate(f"{JAXB}.XmlElements", value=list(choices))
    else:
        _annotate_single(unit, field, field.tags[0])


def _annotate_single(unit: Unit, field: Property, tag: Tag) -> None:
    if field.kind == "element":
        unit.add(_element(unit, tag, required=field.required))
    elif field.kind == "attribute":
        namespace, local = tag.name
        unit.annotate(
            f"{JAXB}.XmlAttribute", name=local, namespace=namespace or None, required=field.required
        )
    else:
        unit.annotate(f"{JAXB}.XmlValue")
    # Attributes and text are always written as lists of words.
    unit.add(
        *value_annotations(unit, replace(tag.value, is_list=tag.value.is_list and field.kind == "element"))
    )
    if tag.value.builtin in ("ID", "IDREF") and tag.value.type in (jdk.STRING, jdk.OBJECT):
        unit.annotate(f"{JAXB}.Xml{tag.value.builtin}")
    elif tag.value.builtin == "swaRef":
        unit.annotate(f"{JAXB}.XmlAttachmentRef")
    elif tag.value.type == jdk.CALENDAR:
        unit.annotate(f"{JAXB}.XmlSchemaType", name=tag.value.builtin)


def _element(unit: Unit, tag: Tag, **more: str | bool) -> Code:
    namespace, local = tag.name
    return unit.annotation(
        f"{JAXB}.XmlElement", name=local, namespace=namespace or None, **more, nillable=tag.nillable
    )


def _annotate_reference(unit: Unit, field: Property) -> None:
    references: list[str] = [
        unit.annotation(
            f"{JAXB}.XmlElementRef",
            name=tag.name.local,
            namespace=tag.name.namespace or None,
            type=unit.class_literal(tag.value.type if tag.scope == "class" else jdk.JAXB_ELEMENT),
            required=None if field.required else Code("false"),
        )
        for tag in field.tags
    ]
    if len(references) > 1:
        unit.annotate(f"{JAXB}.XmlElementRefs", value=references)
    else:
        unit.add(*references)
    if field.mixed:
        unit.annotate(f"{JAXB}.XmlMixed")
    if field.wildcard:
        unit.annotate(f"{JAXB}.XmlAnyElement", lax=field.wildcard != "skip")


def _print_accessors(unit: Unit, member: Property) -> None:
    java_type, field = unit.type(member.type), member.field
    if member.type.startswith(f"{jdk.LIST}<"):
        created = f"    {field} = new {unit.type('java.util.ArrayList')}<>();"
        unit.method(
            f"public {java_type} get{member.name}()",
            f"if ({field} == null) {{",
            created,
            "}",
            f"return {field};",
        )
        return
    unboxed = jdk.PRIMITIVES.get(member.type, member.type)
    getter = f"{'is' if unboxed == 'boolean' else 'get'}{member.name}()"
    if member.default is None:
        unit.method(f"public {java_type} {getter}", f"return {field};")
    else:
        fallback = f"    return {_constant(unit, unboxed, member.default)};"
        unit.method(
            f"public {unit.type(unboxed)} {getter}",
            f"if ({field} == null) {{",
            fallback,
            "}",
            f"return {field};",
        )
    unit.method(f"public void set{member.name}({java_type} value)", f"this.{field} = value;")


def _constant(unit: Unit, java_type: str, text: str) -> str:
    if java_type == jdk.STRING:
        return quoted(text)
    if java_type in (jdk.BIG_INTEGER, jdk.BIG_DECIMAL):
        return f"new {unit.type(java_type)}({quoted(text)})"
    if java_type in jdk.BOXES:
        return text + _SUFFIXES.get(java_type, "")
    # In an expression, a field hides a class of the same name. Only a capital rules that out.
    enum = unit.type(java_type)
    return f"{enum if enum[0].isupper() else java_type}.{text}"
