"""The Java types of built-in and simple schema types, and the enums among them."""

from __future__ import annotations

from math import isfinite
from typing import Any

from msgspec.structs import replace

from wsap_metrics.contract import namespaces
from wsap_metrics.contract.schema import QName, Schema, SimpleType
from wsap_metrics.java import jdk
from wsap_metrics.java.generator.names import Packages, constant_name
from wsap_metrics.java.stubs import Enumeration, Value
from wsap_metrics.schema.values.built_ins import (
    BUILT_IN_BASES,
    DATES_AND_TIMES,
    INTEGER_RANGES,
    primitive_of,
)

_MAX_CONSTANTS = 256
_ADAPTERS = "javax.xml.bind.annotation.adapters"

# A type that is not named here has the Java type of its base.
_MAPPED = {
    name: Value(java_type, name, adapter=adapter and f"{_ADAPTERS}.{adapter}")
    for names, java_type, adapter in (
        ("string anyURI", jdk.STRING, ""),
        ("normalizedString", jdk.STRING, "NormalizedStringAdapter"),
        ("token", jdk.STRING, "CollapsedStringAdapter"),
        ("anyType anySimpleType IDREF", jdk.OBJECT, ""),
        ("boolean", jdk.BOXES["boolean"], ""),
        ("byte", jdk.BOXES["byte"], ""),
        ("short unsignedByte", jdk.BOXES["short"], ""),
        ("int unsignedShort", jdk.BOXES["int"], ""),
        ("long unsignedInt", jdk.BOXES["long"], ""),
        ("float", jdk.BOXES["float"], ""),
        ("double", jdk.BOXES["double"], ""),
        ("decimal", jdk.BIG_DECIMAL, ""),
        ("integer", jdk.BIG_INTEGER, ""),
        (" ".join(DATES_AND_TIMES), jdk.CALENDAR, ""),
        ("duration", "javax.xml.datatype.Duration", ""),
        ("QName NOTATION", jdk.QNAME, ""),
        ("base64Binary", jdk.BYTES, ""),
        ("hexBinary", jdk.BYTES, "HexBinaryAdapter"),
    )
    for name in names.split()
}


def _inherited(name: str) -> Value:
    return _MAPPED.get(name) or replace(_inherited(BUILT_IN_BASES[name]), builtin=name)


_BUILT_IN = _MAPPED | {name: _inherited(name) for name in BUILT_IN_BASES}
_BUILT_IN |= {
    "anyAtomicType": _BUILT_IN["anySimpleType"],
    "NMTOKENS": Value(jdk.STRING, "NMTOKENS", is_list=True),
    "ENTITIES": Value(jdk.STRING, "ENTITIES", is_list=True),
    "IDREFS": Value(jdk.OBJECT, "IDREF", is_list=True),
    # Names from the schema drafts and SOAP encoding.
    "base64": _BUILT_IN["base64Binary"],
    "binary": _BUILT_IN["base64Binary"],
    "timeInstant": _BUILT_IN["dateTime"],
    "timeDuration": _BUILT_IN["duration"],
    "uriReference": _BUILT_IN["anyURI"],
}
ANYTHING = _BUILT_IN["anyType"]
TEXT = _BUILT_IN["string"]
# The Java integers of fixed size, each with the range of the built-in type that has its name.
_RANGES = {jdk.BOXES[name]: INTEGER_RANGES[name] for name in ("byte", "short", "int", "long")}
_LIKE_XSD = (namespaces.XSD, namespaces.SOAP_ENCODING, namespaces.SOAP12_ENCODING, namespaces.XMLMIME)

# These have a platform class, even where the contract defines them.
PLATFORM_TYPES = {
    QName(namespaces.ADDRESSING, "EndpointReferenceType"): Value(
        "javax.xml.ws.wsaddressing.W3CEndpointReference"
    ),
    QName("http://ws-i.org/profiles/basic/1.1/xsd", "swaRef"): Value(
        "javax.activation.DataHandler", "swaRef"
    ),
}


def built_in(name: QName) -> Value:
    """The value of a type that the contract does not define. An unknown one may be anything."""
    if name.namespace in _LIKE_XSD:
        return _BUILT_IN.get(name.local, ANYTHING)
    return PLATFORM_TYPES.get(name, ANYTHING)


class SimpleTypes:
    def __init__(self, schema: Schema, packages: Packages) -> None:
        self._schema = schema
        self._packages = packages
        # By identity, since hashing a definition would visit all of it.
        self._values: dict[int, Value] = {}
        self._enumerations: dict[str, Enumeration] = {}
        self.tables: list[dict[Any, Any]] = [self._values, self._enumerations]

    def value_of(self, simple_type: SimpleType) -> Value:
        unresolved = []
        base: object = simple_type
        while isinstance(base, SimpleType) and id(base) not in self._values:
            # This stands for the base if the derivation is circular.
            self._values[id(base)] = TEXT
            unresolved.append(base)
            base = self._definition(base.bases[0]) if base.bases and base.variety != "union" else None
        value = built_in(base) if isinstance(base, QName) else self._values.get(id(base), TEXT)
        for derived in reversed(unresolved):
            value = self._values[id(derived)] = self._derive(derived, value)
        return value

    def default(self, value: Value, text: str | None) -> str | None:
        """An attribute's default as `Property.default` holds it, or None if Java has no constant for it."""
        if text is None or value.is_list:
            return None
        if value.type == jdk.STRING:
            return text
        if value.type in self._enumerations:
            return self._enumerations[value.type].constants.get(text)
        if value.type == jdk.BOXES["boolean"]:
            return "true" if text.strip() in ("true", "1") else "false"
        if value.type in _RANGES or value.type == jdk.BIG_INTEGER:
            number = _integer(text)
            fits = number is not None and (value.type not in _RANGES or _fits(number, value.type))
            return str(number) if fits else None
        if value.builtin in ("float", "double", "decimal"):
            return _real(text, value.builtin)
        return None

    def _definition(self, declared: QName | SimpleType) -> object:
        return self._schema.types.get(declared, declared) if isinstance(declared, QName) else declared

    def _derive(self, simple_type: SimpleType, base: Value) -> Value:
        if simple_type.variety == "list":
            return replace(base, is_list=True)
        if simple_type.variety == "union":
            members = map(self._definition, simple_type.bases)
            has_list = any(isinstance(member, SimpleType) and member.variety == "list" for member in members)
            return Value(jdk.STRING, is_list=has_list)
        if base.is_list:
            return base
        if base.builtin == "long" or _BUILT_IN.get(base.builtin, TEXT).type == jdk.BIG_INTEGER:
            return _narrowed(base, simple_type)
        if base.builtin == "anySimpleType":
            return Value(jdk.STRING)
        is_string = base.type != jdk.OBJECT and primitive_of(base.builtin) == "string"
        if simple_type.name and is_string and (constants := _constants(simple_type)):
            package = self._packages.of(simple_type.name.namespace)
            name = self._packages.claim(package, simple_type.name.local, "_Type")
            wider = self._enumerations.get(base.type)
            held = base.type if wider and constants.keys() <= wider.constants.keys() else jdk.STRING
            self._enumerations[name] = Enumeration(name, simple_type.name, constants, held)
            package.enumerations.append(self._enumerations[name])
            return Value(name, "string")
        return base


def _constants(simple_type: SimpleType) -> dict[str, str] | None:
    if len(simple_type.enumeration) > _MAX_CONSTANTS:
        return None
    constants = {}
    for value in simple_type.enumeration:
        if not (name := constant_name(value)):
            return None
        constants[value] = name
    names = set(constants.values())
    return constants if len(names) == len(constants) and "$VALUES" not in names else None


def _narrowed(base: Value, simple_type: SimpleType) -> Value:
    """An integer type that is bounded on both sides is held in an int or a long, if it fits."""
    low, high = base.low, base.high
    for facet, step in (("Inclusive", 0), ("Exclusive", 1)):
        if (bound := _integer(simple_type.facets.get(f"min{facet}", ""))) is not None:
            low = bound + step
        if (bound := _integer(simple_type.facets.get(f"max{facet}", ""))) is not None:
            high = bound - step
    if low is not None and high is not None:
        for java_type in (jdk.BOXES["int"], jdk.BOXES["long"]):
            if _fits(low, java_type) and _fits(high, java_type):
                return replace(base, type=java_type, low=low, high=high)
    return replace(base, low=low, high=high)


def _fits(number: int, java_type: str) -> bool:
    least, most = _RANGES[java_type]
    return least <= number <= most


def _integer(text: str) -> int | None:
    try:
        return int(text)
    except ValueError:
        return None


def _real(text: str, builtin: str) -> str | None:
    try:
        number = float(text)
    except ValueError:
        return None
    if not isfinite(number) or (builtin == "float" and number and not 1e-44 < abs(number) < 3.4e38):
        return None
    return text.strip() if builtin == "decimal" else repr(number)
