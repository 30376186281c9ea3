"""One schema document against the grammar: misspelt and misplaced elements and attributes, and bad values."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import cast

from lxml import etree
from msgspec.structs import replace

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.source import Node, Place, Source, local_name
from wsap_metrics.names.spelling import closest
from wsap_metrics.validation.problems import Problem, describe, is_in_wsdl, sentence, shortened
from wsap_metrics.validation.syntax import attribute_values as values
from wsap_metrics.validation.syntax.grammar import (
    Deviation,
    ElementShape,
    GrammarTable,
    deviations,
    local_part,
    own_text,
)
from wsap_metrics.validation.syntax.xsd_grammar import XSD10_GRAMMAR, XSD11_GRAMMAR
from wsap_metrics.validation.versions import uses_xsd11

_XSD = f"{{{ns.XSD}}}"
# The attributes that other attributes can make wrong, each with the values that never are.
_DEPENDENT = {
    "minOccurs": {"0", "1"},
    "maxOccurs": {"1", "unbounded"},
    "id": set(),
    "xpath": set(),
    "default": set(),
}
# The values of so many elements are in memory at once.
_BATCH = 2000
_FREE_CONTENT = XSD10_GRAMMAR.free_roles
_WITH_TEXT = etree.XPath(
    "descendant-or-self::xs:*[not(self::xs:documentation)][text()[normalize-space()]]",
    namespaces={"xs": ns.XSD},
)
_identity = attrgetter("place", "kind", "attribute")


def syntax_problems(schema: Place) -> list[Problem]:
    """Those against XSD 1.0, marked if XSD 1.1 allows them, and the mistakes in what only XSD 1.1 has."""
    problems = list(_problems(schema, XSD10_GRAMMAR))
    if not any(map(_may_be_xsd11, problems)):
        return problems
    problems_in_xsd11 = list(_problems(schema, XSD11_GRAMMAR))
    in_xsd10, in_xsd11 = set(map(_identity, problems)), set(map(_identity, problems_in_xsd11))
    # A key with a `ref` is reported once, and not for each part that it does without.
    problems = [
        problem for problem in problems if problem.kind != "missing" or _identity(problem) in in_xsd11
    ]
    for index, problem in enumerate(problems):
        if problem.kind != "xsd11" and _identity(problem) not in in_xsd11:
            problems[index] = replace(problem, allowed_in_xsd11=True)
    return problems + [problem for problem in problems_in_xsd11 if _identity(problem) not in in_xsd10]


def _may_be_xsd11(problem: Problem) -> bool:
    """Besides its new names, XSD 1.1 allows one more value of `final`, and more children in two elements."""
    parent = problem.place.node.getparent()
    has_new_children = parent is not None and local_name(parent) in ("all", "restriction")
    return problem.kind == "xsd11" or problem.attribute == "final" or has_new_children


def _problems(schema: Place, grammar: GrammarTable) -> Iterator[Problem]:
    source = schema.source
    dependent: list[tuple[Place, str, str]] = []
    for shape, nodes in _in_batches(grammar.by_shape(schema.node, "schema")):
        role, attributes, _ = shape
        for deviation in _worth_reporting(grammar, shape):
            yield from (_problem(deviation, source.place(node), grammar, role) for node in nodes)
        rules = grammar.constructs[role].attributes
        for name, column in zip(attributes, zip(*map(Node.values, nodes), strict=True), strict=True):
            rule = rules.get(name)
            if rule is None:
                continue
            distinct = set(column)
            wrong = rule.refused(distinct)
            if wrong:
                for place, value in _having(wrong, source, nodes, column):
                    yield _bad_value(place, name, value, rule)
            if name in _DEPENDENT and (unsure := distinct - _DEPENDENT[name] - wrong):
                dependent += ((place, name, value) for place, value in _having(unsure, source, nodes, column))
    ids: set[str] = set()
    for place, name, value in sorted(dependent, key=lambda entry: entry[0].element):
        yield from _conflicting_value(place, name, value.strip(), ids)
    yield from _stray_text(schema, grammar)


def _in_batches(shapes: dict[ElementShape, list[Node]]) -> Iterator[tuple[ElementShape, list[Node]]]:
    for shape, nodes in shapes.items():
        for start in range(0, len(nodes), _BATCH):
            yield shape, nodes[start : start + _BATCH]


def _having(
    wanted: set[str], source: Source, nodes: Sequence[Node], column: Sequence[str]
) -> Iterator[tuple[Place, str]]:
    return ((source.place(node), value) for node, value in zip(nodes, column, strict=True) if value in wanted)


def _worth_reporting(grammar: GrammarTable, shape: ElementShape) -> Iterator[Deviation]:
    found = deviations(grammar, shape)
    repeats = {(repeat.name, repeat.children.start) for repeat in found if repeat.kind == "repeat"}
    # XSD 1.1 lets a processor have facets of its own, in another namespace.
    takes_foreign_facets = _XSD + "assertion" in grammar.child_roles[shape[0]]
    for deviation in found:
        if deviation.kind in ("rival", "order") and (deviation.name, deviation.children.stop) in repeats:
            continue
        is_foreign = deviation.name.startswith("{") and not deviation.name.startswith(_XSD)
        if not (is_foreign and takes_foreign_facets):
            yield deviation


def _problem(deviation: Deviation, parent: Place, grammar: GrammarTable, role: str) -> Problem:
    """Of neighbours with one tag and the same mistake, only the first is named."""
    place = parent.source.place(parent.node[deviation.children[0]]) if deviation.children else parent
    name, other = local_part(deviation.name), local_part(deviation.other)
    attribute = deviation.name if deviation.kind == "unknown attribute" else None
    kind, advice, detail = "misplaced", "Remove one of the two.", name
    match deviation.kind:
        case "unknown attribute":
            if grammar is XSD10_GRAMMAR and deviation.name in _attributes_new_in_xsd11(role):
                return uses_xsd11(place, f"The attribute {name}", name, name)
            kind, (mistake, advice) = "attribute", _unknown_attribute(deviation.name, grammar, role)
        case "unknown child":
            if deviation.name.startswith(_XSD) and name in XSD11_GRAMMAR.names - grammar.names:
                return uses_xsd11(place, f"xs:{name}", name)
            kind, mistake, advice = _unknown_child(deviation.name, grammar, role)
        case "repeat":
            mistake = f"has a second xs:{name}"
        case "rival":
            mistake = f"has both xs:{other} and xs:{name}"
        case "order":
            earlier = local_name(parent.node[deviation.belongs_before[-1]])
            mistake, advice = f"has xs:{name} after xs:{earlier}", f"Move it before xs:{earlier}."
        case "missing":
            kind, advice = "missing", "Add what is missing."
            mistake = f"has no {' or '.join(map(_written, name.split()))}"
        case "conflict":
            kind, detail = "conflict", f"{name} {other}"
            mistake = f"has both {_written(name)} and {_written(other)}"
            if name.endswith("Content"):
                advice = "Declare the attributes inside xs:extension or xs:restriction."
                if other in ("assert", "openContent"):
                    advice = f"Move xs:{other} into xs:extension or xs:restriction."
    return Problem(place, kind, sentence(f"{describe(parent)} {mistake}"), advice, detail, attribute)


def _written(name: str) -> str:
    return f"xs:{name}" if name in XSD11_GRAMMAR.names else name


def _attributes_in_any_role(grammar: GrammarTable, role: str) -> set[str]:
    tag = role.split()[-1]
    constructs = (construct for other, construct in grammar.constructs.items() if other.split()[-1] == tag)
    return {name for construct in constructs for name in construct.attributes}


def _attributes_new_in_xsd11(role: str) -> set[str]:
    return _attributes_in_any_role(XSD11_GRAMMAR, role) - _attributes_in_any_role(XSD10_GRAMMAR, role)


def _unknown_attribute(name: str, grammar: GrammarTable, role: str) -> tuple[str, str]:
    """The mistake and the advice."""
    if name in _attributes_in_any_role(grammar, role):
        where = "at the top of a schema" if role.startswith("global") else "here"
        return f"cannot have {name} {where}", "Remove it."
    if name.startswith(_XSD):
        return f"has {local_part(name)} with a prefix", "Remove the prefix."
    guess = closest(name, grammar.constructs[role].attributes)
    hint = f"; did you mean {guess}?" if guess else ""
    advice = "Correct it or remove it. An attribute of your own needs a namespace of your own."
    return f"has the unknown attribute {name}{hint}", advice


def _unknown_child(tag: str, grammar: GrammarTable, role: str) -> tuple[str, str, str]:
    """The kind of problem, the mistake and the advice."""
    name, allowed = local_part(tag), list(map(local_part, grammar.child_roles[role]))
    if not tag.startswith(_XSD):
        is_in_wrong_namespace = name in (grammar.names if tag == name else allowed)
        advice = (
            "Give it the schema's prefix."
            if is_in_wrong_namespace
            else "Move it into xs:annotation/xs:appinfo."
        )
        return "element", f"holds {name}, which is not in the namespace of XML Schema", advice
    if name in grammar.names:
        parents = {parent.split()[-1] for parent, children in grammar.child_roles.items() if tag in children}
        advice = f"It belongs in xs:{', xs:'.join(sorted(parents))}." if parents else "Move it out."
        return "misplaced", f"cannot hold xs:{name} directly", advice
    guess = closest(name, allowed)
    hint = f"; did you mean xs:{guess}?" if guess else ""
    return "element", f"holds xs:{name}, which XML Schema does not have{hint}", "Correct the name."


def _bad_value(place: Place, name: str, value: str, rule: values.ValueRule) -> Problem:
    message = sentence(f'{describe(place)} has {name}="{shortened(value)}", which must be {rule.expected}')
    problem = Problem(place, "value", message, "Correct the value.", name, name)
    # Axis 1 writes an empty namespace in a WSDL's own schemas, and JAX-WS reads it.
    is_tolerated = rule is values.NAMESPACE and is_in_wsdl(place)
    return replace(problem, severity="warning") if is_tolerated else problem


def _conflicting_value(place: Place, name: str, value: str, ids: set[str]) -> Iterator[Problem]:
    """What is wrong with a well-formed value, given the other attributes."""
    node = place.node
    mistake = advice = ""
    if name == "id":
        if value in ids:
            mistake, advice = (
                f'has id="{value}", as another element of this schema does',
                "Change one of them.",
            )
        ids.add(value)
    elif name == "default":
        if (use := node.get("use", "").strip()) in ("required", "prohibited"):
            mistake, advice = f"has a default, but is {use}", "Remove the default, or make it optional."
    elif name == "xpath":
        if unknown := sorted(values.prefixes_in_path(value) - {"xml", *node.nsmap}):
            mistake, advice = f"uses the prefix {unknown[0]}, which is not declared", "Declare or correct it."
    else:
        low, high = values.count(node.get("minOccurs", "1")), values.count(node.get("maxOccurs", "1"))
        if low is not None and high is not None and low > high:
            name = "minOccurs" if "minOccurs" in node.attrib else "maxOccurs"
            mistake = f"has minOccurs {low}, which is more than its maxOccurs {high}"
            advice = "Correct the bounds. One that is left out is 1."
    if mistake:
        yield Problem(place, "value", sentence(f"{describe(place)} {mistake}"), advice, name, name)


def _stray_text(schema: Place, grammar: GrammarTable) -> Iterator[Problem]:
    root = schema.node
    # Counting characters in C is much quicker than looking at each text.
    letters = _letters_in(root)
    if not letters or letters == sum(map(_letters_in, root.iter(*(_XSD + tag for tag in _FREE_CONTENT)))):
        return
    for node in cast(list[Node], _WITH_TEXT(root)):
        text = own_text(node)
        if text and local_name(node) in grammar.names and not is_free_content(node):
            place = schema.source.place(node)
            message = sentence(f'{describe(place)} holds the text "{shortened(text)}"')
            yield Problem(
                place, "text", message, "Remove it, or move it into xs:annotation/xs:documentation."
            )


def _letters_in(node: Node) -> int:
    if len(node):
        text = etree.tostring(node, method="text", encoding="utf-8", with_tail=False)
    else:
        text = (node.text or "").encode()
    return len(text.translate(None, b" \t\r\n"))


def is_free_content(node: Node) -> bool:
    return any(local_name(outer) in _FREE_CONTENT for outer in (node, *node.iterancestors()))
