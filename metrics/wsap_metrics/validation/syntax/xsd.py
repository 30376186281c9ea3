"""One schema document against the grammar: misspelt and misplaced elements and attributes, and bad values.

Schemas repeat a few shapes of element many times. So the elements are sorted by shape, and each shape and each
distinct value is judged once.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from operator import attrgetter

from lxml import etree

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.source import Node, Place, Source, local_name
from wsap_metrics.validation.problems import Problem, describe, is_in_wsdl, sentence, shortened
from wsap_metrics.validation.syntax import attribute_values as values
from wsap_metrics.validation.syntax.shapes import Mistake, child_roles, shape_mistakes, value_rules
from wsap_metrics.validation.syntax.xsd_grammar import FREE_CONTENT, TAGS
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
_tag = attrgetter("tag")

# An element's role, the names of its attributes, and the tags of its children.
Shape = tuple[str, tuple[str, ...], tuple[object, ...]]


def syntax_problems(schema: Place) -> Iterator[Problem]:
    source = schema.source
    dependent: list[tuple[Place, str, str]] = []
    for (role, attributes, tags), nodes in _in_batches(_by_shape(schema.node)):
        for mistake in shape_mistakes(role, attributes, tags):
            yield from (_located(mistake, source.place(node)) for node in nodes)
        rules = value_rules(role)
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
    yield from _stray_text(schema)


def _by_shape(root: Node) -> dict[Shape, list[Node]]:
    shapes: dict[Shape, list[Node]] = defaultdict(list)
    shapes["schema", tuple(root.keys()), tuple(map(_tag, root))].append(root)
    families = deque([(root[:], "schema")])
    while families:
        siblings, parent_role = families.popleft()
        roles = child_roles(parent_role)
        for node in siblings:
            role = roles.get(node.tag)
            if role is None:
                continue
            if len(node) and role not in FREE_CONTENT:
                children = node[:]
                families.append((children, role))
                shapes[role, tuple(node.keys()), tuple(map(_tag, children))].append(node)
            else:
                shapes[role, tuple(node.keys()), ()].append(node)
    return shapes


def _in_batches(shapes: dict[Shape, list[Node]]) -> Iterator[tuple[Shape, list[Node]]]:
    for shape, nodes in shapes.items():
        for start in range(0, len(nodes), _BATCH):
            yield shape, nodes[start : start + _BATCH]


def _having(
    wanted: set[str], source: Source, nodes: Sequence[Node], column: Sequence[str]
) -> Iterator[tuple[Place, str]]:
    return ((source.place(node), value) for node, value in zip(nodes, column, strict=True) if value in wanted)


def _located(mistake: Mistake, parent: Place) -> Problem:
    place = parent if mistake.child is None else parent.source.place(parent.node[mistake.child])
    if mistake.kind == "xsd11":
        return uses_xsd11(place, mistake.message, mistake.detail, mistake.attribute)
    message = sentence(mistake.message.replace("{}", describe(parent), 1))
    return Problem(place, mistake.kind, message, mistake.advice, mistake.detail, mistake.attribute)


def _bad_value(place: Place, name: str, value: str, rule: values.ValueRule) -> Problem:
    message = sentence(f'{describe(place)} has {name}="{shortened(value)}", which must be {rule.expected}')
    problem = Problem(place, "value", message, "Correct the value.", name, name)
    # Axis 1 writes an empty namespace in a WSDL's own schemas, and JAX-WS reads it.
    is_tolerated = rule is values.NAMESPACE and is_in_wsdl(place)
    return problem._replace(severity="warning") if is_tolerated else problem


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


def _stray_text(schema: Place) -> Iterator[Problem]:
    root = schema.node
    # Counting characters in C is much quicker than looking at each text.
    prose = root.iter(*(_XSD + tag for tag in FREE_CONTENT))
    if _letters_in(root) == sum(map(_letters_in, prose)):
        return
    for node in root.iter(f"{_XSD}*"):
        text = "".join(filter(None, [node.text, *(child.tail for child in node)])).strip()
        if text and local_name(node) in TAGS and not is_free_content(node):
            place = schema.source.place(node)
            message = sentence(f'{describe(place)} holds the text "{shortened(text)}"')
            yield Problem(
                place, "text", message, "Remove it, or move it into xs:annotation/xs:documentation."
            )


def _letters_in(node: Node) -> int:
    return len(
        etree.tostring(node, method="text", encoding="utf-8", with_tail=False).translate(None, b" \t\r\n")
    )


def is_free_content(node: Node) -> bool:
    return any(local_name(outer) in FREE_CONTENT for outer in (node, *node.iterancestors()))
