"""What XML Schema 1.0 and 1.1 say of their built-in simple types and facets."""

import math
import re
from functools import cache

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName

BOUND_FACETS = ("minInclusive", "minExclusive", "maxInclusive", "maxExclusive")
LENGTH_FACETS = ("length", "minLength", "maxLength")
DIGIT_FACETS = ("totalDigits", "fractionDigits")
COUNT_FACETS = (*LENGTH_FACETS, *DIGIT_FACETS)
# Those that a restriction can state only once.
SINGLE_FACETS = (*BOUND_FACETS, *COUNT_FACETS, "whiteSpace", "explicitTimezone")
# From the weakest to the strongest.
WHITE_SPACE_ORDER = ("preserve", "replace", "collapse")
TIMEZONE_RULES = ("optional", "required", "prohibited")

UNTYPED = ("anySimpleType", "anyAtomicType")
# The types that allow any text.
UNRESTRICTED = (*UNTYPED, "string", "normalizedString", "token")
DATES_AND_TIMES = ("dateTime", "date", "time", "gYear", "gYearMonth", "gMonth", "gMonthDay", "gDay")
NUMBERS = ("decimal", "float", "double")
QUALIFIED_NAMES = ("QName", "NOTATION")
_WITH_LENGTH = ("string", "anyURI", "base64Binary", "hexBinary", *QUALIFIED_NAMES)
_PRIMITIVES = (*_WITH_LENGTH, *NUMBERS, *DATES_AND_TIMES, "duration", "boolean")
XSD11_TYPES = ("anyAtomicType", "dateTimeStamp", "dayTimeDuration", "yearMonthDuration")
LIST_ITEMS = {"NMTOKENS": "NMTOKEN", "IDREFS": "IDREF", "ENTITIES": "ENTITY"}

# Each type in a line restricts the one before it.
_LINEAGES = (
    "string normalizedString token Name NCName ID", "token language", "token NMTOKEN", "NCName IDREF",
    "NCName ENTITY", "decimal integer long int short byte", "integer nonPositiveInteger negativeInteger",
    "integer nonNegativeInteger unsignedLong unsignedInt unsignedShort unsignedByte",
    "nonNegativeInteger positiveInteger", "dateTime dateTimeStamp", "duration dayTimeDuration",
    "duration yearMonthDuration",
)  # fmt: skip
BUILT_IN_BASES = {
    **dict.fromkeys(("anyAtomicType", *LIST_ITEMS), "anySimpleType"),
    **dict.fromkeys(_PRIMITIVES, "anyAtomicType"),
    **{name: base for line in _LINEAGES for base, name in zip(line.split(), line.split()[1:], strict=False)},
}
BUILT_IN_TYPES = frozenset({"anyType", "anySimpleType", *BUILT_IN_BASES})

INTEGER_RANGES: dict[str, tuple[float, float]] = {
    "integer": (-math.inf, math.inf),
    "nonNegativeInteger": (0, math.inf),
    "positiveInteger": (1, math.inf),
    "nonPositiveInteger": (-math.inf, 0),
    "negativeInteger": (-math.inf, -1),
    "long": (-(2**63), 2**63 - 1),
    "int": (-(2**31), 2**31 - 1),
    "short": (-(2**15), 2**15 - 1),
    "byte": (-(2**7), 2**7 - 1),
    "unsignedLong": (0, 2**64 - 1),
    "unsignedInt": (0, 2**32 - 1),
    "unsignedShort": (0, 2**16 - 1),
    "unsignedByte": (0, 2**8 - 1),
}
_OWN_FACETS = {
    **{name: {"whiteSpace": "preserve"} for name in (*UNTYPED, "string")},
    **{name: {"minLength": "1"} for name in LIST_ITEMS},
    "normalizedString": {"whiteSpace": "replace"},
    "token": {"whiteSpace": "collapse"},
    "integer": {"fractionDigits": "0"},
    "dateTimeStamp": {"explicitTimezone": "required"},
}


def built_in_name(name: QName) -> str | None:
    """The built-in simple type that a name stands for. SOAP encoding has a twin of each."""
    if name.namespace not in (ns.XSD, ns.SOAP_ENCODING, ns.SOAP12_ENCODING):
        return None
    local = "base64Binary" if name.local == "base64" else name.local
    return local if local in BUILT_IN_TYPES and local != "anyType" else None


@cache
def ancestry(name: str) -> tuple[str, ...]:
    """A type and those that it restricts, as far as its primitive."""
    base = BUILT_IN_BASES.get(name, "anySimpleType")
    return (name,) if base in UNTYPED else (name, *ancestry(base))


def primitive_of(name: str) -> str:
    """Untyped text counts as a string, and a list or a union as its own primitive."""
    return "string" if name in UNTYPED else ancestry(name)[-1]


@cache
def built_in_facets(name: str) -> dict[str, str]:
    facets = {"whiteSpace": "collapse"}
    for ancestor in reversed(ancestry(name)):
        facets |= _OWN_FACETS.get(ancestor, {})
    return facets


def applicable_facets(variety: str, primitive: str) -> tuple[str, ...]:
    if variety == "union":
        return ("pattern", "enumeration")
    if primitive == "boolean":
        return ("pattern", "whiteSpace")
    common = ("pattern", "enumeration", "whiteSpace")
    if variety == "list" or primitive in _WITH_LENGTH:
        return (*common, *LENGTH_FACETS)
    if primitive in DATES_AND_TIMES:
        return (*common, *BOUND_FACETS, "explicitTimezone")
    return (*common, *BOUND_FACETS, *(DIGIT_FACETS if primitive == "decimal" else ()))


def normalised(text: str, white_space: str) -> str:
    if white_space == "preserve":
        return text
    spaced = re.sub(r"[\t\n\r]", " ", text)
    return spaced if white_space == "replace" else re.sub(" +", " ", spaced).strip(" ")
