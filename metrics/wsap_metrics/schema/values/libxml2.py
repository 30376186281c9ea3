"""What libxml2 says of a text. `verdicts` corrects that where it is wrong.

libxml2 is asked so that wsap need not know the spelling of every built-in type. It knows only XSD 1.0, so what
XSD 1.1 adds is given to it as patterns.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from lxml import etree

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.schema.values.built_ins import QUALIFIED_NAMES, UNRESTRICTED, normalised
from wsap_metrics.schema.values.datatypes import Datatype

TIMEZONE_PATTERNS = {
    "required": r".*(Z|[+\-]\d\d:\d\d)",
    "prohibited": r"([^T]*T)?[\d:.]*|[\-\d]*",
    "optional": ".*",
}
# Each type that XSD 1.1 adds, as a type of XSD 1.0 and a pattern.
XSD10_EQUIVALENTS = {
    "anyAtomicType": ("string", r"[\s\S]*"),
    "dateTimeStamp": ("dateTime", TIMEZONE_PATTERNS["required"]),
    "dayTimeDuration": ("duration", "[^YMDT]*[DT].*"),
    "yearMonthDuration": ("duration", "[^DT]*"),
}
_JUDGED_AS = {
    **XSD10_EQUIVALENTS,
    "anySimpleType": ("string", ""),
    # Whether a value of these is right depends on the document around it, so only its form is judged.
    **dict.fromkeys(("ID", "IDREF", "ENTITY"), ("NCName", "")),
    **dict.fromkeys(QUALIFIED_NAMES, ("Name", r"[^:]+(:[\i-[:]][^:]*)?")),
}
# A union may name one type many times over, and each time it is written out.
LARGEST_SIZE = 500
# Before 2.14, libxml2 refuses numbers of more digits than this.
_OLD_LIBXML2_DIGITS = 24
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
SPACES = " \t\n\r"


def libxml2_acceptor(datatype: Datatype) -> Callable[[str], bool | None]:
    listed, primitive = datatype.enumeration, datatype.primitive
    if datatype.built_in in UNRESTRICTED and not datatype.is_restricted:
        return lambda text: True
    if listed and primitive in QUALIFIED_NAMES:
        return listed.__contains__
    if listed and primitive in ("string", "boolean"):
        # libxml2 spells out the whole enumeration each time that it refuses a text, and takes none of booleans.
        otherwise_accepts = libxml2_acceptor(datatype.limited_to())
        return lambda text: _is_listed(datatype, text) and otherwise_accepts(text)
    if datatype.size > LARGEST_SIZE:
        return lambda text: None
    validator, spaces = _compiled(_as_xsd10(datatype)), _ignored_spaces(datatype)
    return lambda text: _verdict(validator, text.strip(spaces))


def is_pattern(text: str) -> bool:
    if _pattern_validator(text) is None:
        return False
    # libxml2 takes an empty class, reversed bounds and an unknown block, which Java and .NET refuse.
    unescaped = re.sub(r"\\.", "_", text)
    bounds = re.findall(r"\{(\d{1,9}),(\d{1,9})}", re.sub(r"\[[^]]*]", "_", unescaped))
    if "[]" in unescaped or any(int(least) > int(most) for least, most in bounds):
        return False
    blocks = re.findall(r"\\[pP]\{(Is[\w-]*)}", text.replace("\\\\", "_"))
    # It finds out that it knows no such Unicode block only when it matches a text.
    return all(matches(f"\\p{{{block}}}", "a") is not None for block in blocks)


def matches(pattern: str, text: str) -> bool | None:
    return _verdict(_pattern_validator(pattern), text)


def _pattern_validator(pattern: str) -> etree.XMLSchema | None:
    return _compiled(_restricted(_named("string"), [("pattern", pattern)]))


def _is_listed(datatype: Datatype, text: str) -> bool:
    text = normalised(text, datatype.white_space)
    if datatype.primitive == "boolean":
        return _BOOLEANS.get(text) in map(_BOOLEANS.get, datatype.listed_strings)
    return text in datatype.listed_strings


def _ignored_spaces(datatype: Datatype) -> str:
    """The characters to trim from a text, which libxml2 forgets to do for dates and times."""
    if datatype.variety == "union":
        return min(map(_ignored_spaces, datatype.members))
    return SPACES if datatype.white_space == "collapse" else ""


def _verdict(validator: etree.XMLSchema | None, text: str) -> bool | None:
    is_too_long = etree.LIBXML_VERSION < (2, 14) and sum(map(str.isdigit, text)) > _OLD_LIBXML2_DIGITS
    if validator is None or is_too_long:
        return None
    value = etree.Element("value")
    value.text = text
    try:
        return validator.validate(value)
    except etree.XMLSchemaValidateError:
        # libxml2 gives up on a pattern that backtracks too much.
        return None


@lru_cache(maxsize=1024)
def _compiled(simple_type: str) -> etree.XMLSchema | None:
    """The text names only built-in types, so libxml2 has no file or address to open."""
    try:
        return etree.XMLSchema(
            etree.XML(f'<schema xmlns="{ns.XSD}"><element name="value">{simple_type}</element></schema>')
        )
    except (etree.XMLSchemaParseError, etree.XMLSyntaxError):
        return None


def _as_xsd10(datatype: Datatype) -> str:
    facets = dict(datatype.facets)
    patterns = [sorted(step) for step in datatype.patterns]
    if datatype.members:
        members = "".join(map(_as_xsd10, datatype.members))
        written = f"<simpleType><{datatype.variety}>{members}</{datatype.variety}></simpleType>"
        if "minLength" in datatype.all_facets:
            facets["minLength"] = datatype.all_facets["minLength"]
    else:
        name, form = _JUDGED_AS.get(datatype.built_in, (datatype.built_in, ""))
        written = _named(name)
        patterns += [[form]] if form else []
    if zone := TIMEZONE_PATTERNS.get(facets.get("explicitTimezone", "")):
        del facets["explicitTimezone"]
        patterns.append([zone])
    if "length" in facets:
        # One step may not have both, and the exact length says all.
        facets = {name: value for name, value in facets.items() if name not in ("minLength", "maxLength")}
    spaces = _ignored_spaces(datatype)
    # The enumeration comes first, since a later step may rule out some of its values.
    written = _restricted(written, [("enumeration", value.strip(spaces)) for value in datatype.enumeration])
    written = _restricted(written, sorted(facets.items()))
    for step in sorted(patterns):
        written = _restricted(written, [("pattern", pattern) for pattern in step])
    return written


def _named(built_in: str) -> str:
    return f'<simpleType><restriction base="{built_in}"/></simpleType>'


def _restricted(simple_type: str, facets: Iterable[tuple[str, str]]) -> str:
    step = "".join(
        etree.tostring(etree.Element(name, value=value), encoding="unicode") for name, value in facets
    )
    return f"<simpleType><restriction>{simple_type}{step}</restriction></simpleType>" if step else simple_type
