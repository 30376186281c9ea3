"""Simple types: what they are built on, and their facets."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.namespaces import XSD
from wsap_metrics.contract.schema import ANY_TYPE, ComplexType, QName, SimpleType
from wsap_metrics.contract.source import Node, Place, Source, local_name
from wsap_metrics.schema.components import Components
from wsap_metrics.schema.values.built_ins import (
    BOUND_FACETS,
    COUNT_FACETS,
    TIMEZONE_RULES,
    UNTYPED,
    WHITE_SPACE_ORDER,
    applicable_facets,
)
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.values.libxml2 import is_pattern
from wsap_metrics.schema.values.verdicts import is_greater, is_spelling_of_xsd11, refuser
from wsap_metrics.validation.problems import Problem, describe, sentence, shortened
from wsap_metrics.validation.syntax.attribute_values import count

_STRING = (QName(XSD, "string"),)
_UNTYPED = [QName(XSD, name) for name in UNTYPED]
# A \uXXXX or a range of two, unless its backslash is itself escaped.
_DOTNET_ESCAPES = r"(\\\\)|\\u[0-9a-fA-F]{4}(?:-\\u[0-9a-fA-F]{4})?"
_ESCAPABLE = frozenset("nrt\\|.?*+(){}-[]^sSiIcCdDwWpP")
_ESCAPE_OR_CLASS = r"\\.|\[(?:\\.|[^\]\\])*+\]"
# At the start or the end of the pattern. A $ after a letter or by itself, as in US$, is taken for the sign.
_ANCHOR = r"^\(*\^[^?*+{|)]|[^A-Za-z(|]\$\)*$"
# In each pair, the first may not be above the second.
_ORDERED_COUNTS = (
    ("minLength", "maxLength"), ("minLength", "length"), ("length", "maxLength"), ("fractionDigits", "totalDigits"),
)  # fmt: skip
_EXCLUSIVE_PAIRS = (
    ("minInclusive", "minExclusive"),
    ("maxInclusive", "maxExclusive"),
    ("length", "minLength"),
    ("length", "maxLength"),
)
_METHODS = {"restriction": "restricts", "list": "is a list of", "union": "is a union of"}


def simple_type_problems(definition: SimpleType, components: Components) -> Iterator[Problem]:
    if definition.bases == _STRING and definition.variety == "restriction" and not definition.facets:
        # The commonest kind. Any text is a string, so its enumeration cannot be wrong.
        yield from _pattern_problems(definition)
        return
    datatype = components.datatypes(definition)
    if definition.place in components.datatypes.cycles:
        yield _problem(definition, "circular", "is defined in terms of itself", "Base it on another type.")
    problems = list(_base_problems(definition, datatype, components))
    yield from problems
    if not problems and datatype and datatype.base:
        yield from facet_problems(datatype.base, datatype, definition)
    else:
        yield from _pattern_problems(definition)


def _problem(definition: SimpleType, kind: str, mistake: str, advice: str, detail: str = "") -> Problem:
    return Problem(
        definition.place, kind, sentence(f"{describe(definition.place)} {mistake}"), advice, detail
    )


def _base_problems(
    definition: SimpleType, datatype: Datatype | None, components: Components
) -> Iterator[Problem]:
    method = _METHODS[definition.variety]
    for base in map(components.hierarchy.definition, definition.bases):
        if isinstance(base, ComplexType) or base == ANY_TYPE:
            name = describe(base.place) if isinstance(base, ComplexType) else "xs:anyType"
            mistake = f"is simple, but {method} {name}, which is complex"
            yield _problem(
                definition, "base", mistake, "Build it on a simple type, or make it an xs:complexType."
            )
        elif isinstance(base, SimpleType) and definition.variety in base.final:
            mistake = f"{method} {describe(base.place)}, which is final"
            yield _problem(definition, "final", mistake, "Build it on another type, or remove `final` there.")
        elif (
            isinstance(base, QName)
            and base in _UNTYPED
            and definition.variety == "restriction"
            and _names_a_base(definition)
        ):
            yield _problem(
                definition, "base", f"restricts xs:{base.local}", "Restrict xs:string or another type."
            )
    if definition.variety == "list" and datatype and _holds_lists(datatype.members[0]):
        yield _problem(
            definition, "base", "is a list of lists", "Give the list an item type that is no list."
        )


def _names_a_base(definition: SimpleType) -> bool:
    """The model gives xs:anySimpleType to a type whose base is missing, which is a problem of syntax."""
    return any(child.get("base") for child in definition.place.node.iterchildren("{*}restriction"))


def _holds_lists(datatype: Datatype) -> bool:
    return datatype.variety == "list" or any(member.variety == "list" for member in datatype.members)


def facet_problems(base: Datatype, datatype: Datatype, definition: SimpleType) -> Iterator[Problem]:
    """`datatype` is `base` restricted by the facets of `definition`."""
    if base.built_in in UNTYPED:
        return
    applicable = applicable_facets(base.variety, base.primitive)
    own: dict[str, str] = {}
    for name, value in definition.facets.items():
        if name not in applicable:
            yield _inapplicable(definition, name, base)
        elif mistake := _facet_mistake(name, value, base):
            problem = _facet_problem(definition, name, value, mistake, "Keep within the base type.")
            yield replace(problem, allowed_in_xsd11=is_spelling_of_xsd11(base, value))
        else:
            own[name] = value
    if own:
        yield from _contradictions(definition, datatype, base.all_facets | own, set(own))
    yield from _pattern_problems(definition)
    if definition.enumeration and "enumeration" not in applicable:
        yield _inapplicable(definition, "enumeration", base)
    elif definition.enumeration:
        inherited = set(base.definition.enumeration) if base.definition else ()
        refuses = refuser(base)
        for value in definition.enumeration:
            if value not in inherited and refuses(value):
                mistake = f"is no value of {_name(base)}"
                problem = _facet_problem(
                    definition, "enumeration", value, mistake, "Correct the value or the base type."
                )
                yield replace(problem, allowed_in_xsd11=is_spelling_of_xsd11(base, value))


def _inapplicable(definition: SimpleType, name: str, base: Datatype) -> Problem:
    kind = f"xs:{base.built_in}" if base.variety == "atomic" else f"a {base.variety}"
    message = sentence(f"{describe(definition.place)} has xs:{name}, which does not apply to {kind}")
    in_xsd10 = (
        facet for facet in applicable_facets(base.variety, base.primitive) if facet != "explicitTimezone"
    )
    advice = f"Remove it. The facets of {kind} are {', '.join(in_xsd10)}."
    return Problem(_facet_place(definition, name), "facet", message, advice, name)


def _facet_mistake(name: str, value: str, base: Datatype) -> str | None:
    """What is wrong with one facet, given the base type. A malformed count is a problem of syntax."""
    inherited = base.all_facets.get(name)
    if inherited == value:
        return None
    if name in BOUND_FACETS and refuser(base)(value):
        return f"is no value of {_name(base)}"
    if inherited is None:
        return None
    if name in COUNT_FACETS:
        new, old = count(value), count(inherited)
        if new is None or old is None or new == old:
            return None
        looser = name == "length" or (new < old if name == "minLength" else new > old)
    elif name == "whiteSpace":
        if not {value, inherited} <= set(WHITE_SPACE_ORDER):
            return None
        looser = WHITE_SPACE_ORDER.index(value) < WHITE_SPACE_ORDER.index(inherited)
    elif name == "explicitTimezone":
        looser = inherited != "optional" and value in TIMEZONE_RULES
    elif is_greater(base, value, inherited) or is_greater(base, inherited, value):
        looser = False
    else:
        return None
    if looser:
        return f"allows what {_name(base)} does not: its {name} is {inherited}"
    owner = next((step for step in base.definitions() if name in step.facets), None)
    if owner and _facet_place(owner, name).node.get("fixed", "").strip() in ("true", "1"):
        return f"changes what {_name(base)} has fixed at {inherited}"
    return None


def _contradictions(
    definition: SimpleType, datatype: Datatype, facets: dict[str, str], own: set[str]
) -> Iterator[Problem]:
    """`facets` are all those that apply, and `own` names the ones that the definition states."""
    if len(facets) - ("whiteSpace" in facets) < 2:
        return
    conflicts = [pair for pair in _EXCLUSIVE_PAIRS if own.issuperset(pair)]
    for first, second in conflicts:
        mistake = f"cannot stand beside xs:{first}"
        yield _facet_problem(definition, second, facets[second], mistake, "Remove one of the two.")
    if conflicts:
        return
    bounds = [
        (low, high) for low in own for high in own if low in BOUND_FACETS[:2] and high in BOUND_FACETS[2:]
    ]
    for low, high in (*_ORDERED_COUNTS, *bounds):
        if (
            low in facets
            and high in facets
            and own & {low, high}
            and _leaves_nothing(datatype, low, high, facets)
        ):
            name, other = (low, high) if low in own else (high, low)
            mistake = f"contradicts the {other} of {facets[other]}"
            yield _facet_problem(definition, name, facets[name], mistake, "Correct one of the two.")


def _leaves_nothing(datatype: Datatype, low: str, high: str, facets: dict[str, str]) -> bool:
    lowest, highest = facets[low], facets[high]
    if low in COUNT_FACETS:
        first, second = count(lowest), count(highest)
        return first is not None and second is not None and first > second
    one_is_exclusive = low.endswith("Exclusive") != high.endswith("Exclusive")
    return (one_is_exclusive and lowest == highest) or is_greater(datatype, lowest, highest)


def _pattern_problems(definition: SimpleType) -> Iterator[Problem]:
    for pattern in definition.patterns:
        portable = re.sub(_DOTNET_ESCAPES, lambda escape: escape[1] or "a", pattern)
        if not is_pattern(portable):
            advice = "Check its brackets and escapes. XML Schema has no (?...), lazy quantifiers or \\b."
            yield _facet_problem(
                definition, "pattern", pattern, "is no regular expression of XML Schema", advice
            )
        elif portable != pattern:
            advice = "Write the character itself, or a reference such as &#x4E00;."
            problem = _facet_problem(
                definition, "pattern", pattern, "has \\uXXXX, which only .NET reads", advice
            )
            yield replace(problem, severity="warning")
        else:
            yield from _habits_of_other_dialects(definition, pattern)


def _habits_of_other_dialects(definition: SimpleType, pattern: str) -> Iterator[Problem]:
    if forbidden := sorted(set(re.findall(r"\\(.)", pattern)) - _ESCAPABLE):
        mistake = f"has the escape \\{forbidden[0]}, which XML Schema forbids"
        advice = "Remove the backslash. Strict validators refuse the whole schema for it."
        problem = _facet_problem(definition, "pattern", pattern, mistake, advice)
        yield replace(problem, kind="escape", severity="warning")
    if re.search(_ANCHOR, re.sub(_ESCAPE_OR_CLASS, "_", pattern)):
        mistake = "has ^ or $ as an anchor, but in XML Schema they are plain characters"
        advice = (
            "Remove them, since a pattern always matches the whole value. For the signs, write \\^ and [$]."
        )
        problem = _facet_problem(definition, "pattern", pattern, mistake, advice)
        yield replace(problem, kind="anchor", severity="warning")


def _facet_problem(definition: SimpleType, name: str, value: str, mistake: str, advice: str) -> Problem:
    message = f'The {name} "{shortened(value)}" of {describe(definition.place)} {mistake}'
    repeatable = name in ("enumeration", "pattern")
    place = _facet_place(definition, name, value if repeatable else None)
    return Problem(place, "facet", message, advice, f"{name} {value}" if repeatable else name, "value")


def _facet_place(definition: SimpleType, name: str, value: str | None = None) -> Place:
    """The model has no places for facets, since only a problem needs one."""
    return _facet_places(definition.place.source, definition.place.node).get((name, value), definition.place)


@remembered
def _facet_places(source: Source, owner: Node) -> dict[tuple[str, str | None], Place]:
    # For simple content, the owner is the restriction itself.
    restriction = next(owner.iterchildren("{*}restriction"), owner)
    places: dict[tuple[str, str | None], Place] = {}
    for node in restriction.iterchildren("{*}*"):
        for value in (None, node.get("value")):
            places.setdefault((local_name(node), value), source.place(node))
    return places


def _name(datatype: Datatype) -> str:
    if datatype.definition is None:
        return f"xs:{datatype.built_in}"
    return datatype.definition.name.local if datatype.definition.name else "its base type"
