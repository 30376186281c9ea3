"""The mistakes of a WSDL document against the grammar, in words.

`invalid-wsdl` reports the mistakes. Other rules ask where they are, to stay silent on what follows from one.
"""

from collections.abc import Iterator

from lxml import etree
from msgspec import Struct

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.source import Node, Place, Source, local_name
from wsap_metrics.names.spelling import closest
from wsap_metrics.validation.syntax.grammar import (
    Deviation,
    GrammarTable,
    deviations,
    local_part,
    own_text,
)
from wsap_metrics.validation.syntax.wsdl_grammar import CLOSED_NAMESPACES, WSDL_GRAMMARS
from wsap_rules.editing import namespace_of, written_name
from wsap_rules.phrases import listed
from wsap_rules.rule import Location, Severity

_LONGEST_QUOTE = 30
# Most sections hold no text at all, which libxml2 tells quickly. The schemas in `types` are checked elsewhere.
_SECTIONS_WITH_TEXT = etree.XPath("*[local-name() != 'types'][normalize-space()]")
# In WSDL 1.1, toolkits pass over a child that does not belong in one of these.
_TOLERANT_ROLES = ("import", "types", "part", "soap:header")


class WsdlMistake(Struct, frozen=True):
    node: Node
    # "element", "namespace", "attribute", "spare attribute", "schema", "repeat", "order" or "text"
    kind: str
    severity: Severity
    message: str
    advice: str
    # The attribute, if the mistake is in one.
    attribute: str = ""
    # For an element that is out of order: the sibling that it belongs behind. None means at the front.
    belongs_after: Node | None = None


class _CheckedWsdl(Struct, frozen=True):
    mistakes: list[WsdlMistake]
    # The elements that the reader cannot have understood, and their parents.
    misread: set[Node | None]


def mistakes_in(source: Source) -> list[WsdlMistake]:
    return _result(source).mistakes


def is_misread(place: Place | Location) -> bool:
    """Whether an element of a WSDL, or a child of it, is misspelt or lacks an attribute."""
    if not isinstance(place, Place):
        return False
    misread = _result(place.source).misread
    return bool(misread) and place.node in misread


@remembered
def _result(source: Source) -> _CheckedWsdl:
    mistakes = sorted(_mistakes(source.root), key=lambda mistake: _reading_order(mistake, source))
    nodes = [mistake.node for mistake in mistakes if mistake.kind in ("element", "namespace", "attribute")]
    return _CheckedWsdl(mistakes, {*nodes, *(node.getparent() for node in nodes)})


def _reading_order(mistake: WsdlMistake, source: Source) -> tuple[int, bool, bool]:
    return source.place(mistake.node).element, mistake.kind not in ("repeat", "order"), mistake.kind == "text"


def _mistakes(root: Node) -> Iterator[WsdlMistake]:
    grammar = WSDL_GRAMMARS[local_name(root)]
    near_text = {root, *root.iterchildren("{*}types")}
    near_text.update(node for section in _SECTIONS_WITH_TEXT(root) for node in section.iter())
    for shape, nodes in grammar.by_shape(root, local_name(root)).items():
        role, _, children = shape
        for deviation in deviations(grammar, shape):
            for node in nodes:
                yield from _worded(deviation, node, grammar, role)
        if children:
            for node in filter(own_text, near_text.intersection(nodes)):
                yield _stray_text(node, _severity_of_strays(grammar, role))


def _worded(deviation: Deviation, node: Node, grammar: GrammarTable, role: str) -> Iterator[WsdlMistake]:
    name = grammar.written(deviation.name)
    children = node[deviation.children.start : deviation.children.stop]
    match deviation.kind:
        case "unknown attribute":
            yield _unknown_attribute(node, name, deviation.other, deviation.is_required)
        case "missing":
            message = f"{described(node)} has no {name}"
            yield WsdlMistake(node, "attribute", "error", message, f'Add {name}="...".', name)
        case "unknown child":
            yield from _stray_child(children[0], node, grammar, role)
        case "repeat":
            yield from (_repeated(child, node) for child in children)
        case "order":
            belongs_before = node[deviation.belongs_before[0]]
            yield from (_out_of_order(child, belongs_before) for child in children)


def described(node: Node) -> str:
    """An element as a message names it: `wsdl:message Order`, or `wsdl:input of PlaceOrder`."""
    if name := node.get("name"):
        return f"{written_name(node)} {name}"
    owner = next(filter(None, (ancestor.get("name") for ancestor in node.iterancestors())), None)
    return f"{written_name(node)} of {owner}" if owner else written_name(node)


def _unknown_attribute(node: Node, name: str, meant: str | None, is_required: bool) -> WsdlMistake:
    message = f"{described(node)} has the unknown attribute {name}"
    if meant is None:
        advice = "Remove it, or put it in a namespace of your own."
        return WsdlMistake(node, "spare attribute", "warning", message, advice, name)
    severity: Severity = "error" if is_required else "warning"
    return WsdlMistake(
        node, "attribute", severity, f"{message}; did you mean {meant}?", f"Write {meant}.", name
    )


def _repeated(child: Node, parent: Node) -> WsdlMistake:
    severity: Severity = "error" if namespace_of(child) in (ns.WSDL11, ns.WSDL20) else "warning"
    message = f"{described(parent)} has more than one {written_name(child)}"
    return WsdlMistake(child, "repeat", severity, message, "Keep only one.")


def _severity_of_strays(grammar: GrammarTable, role: str) -> Severity:
    return "warning" if grammar is WSDL_GRAMMARS["definitions"] and role in _TOLERANT_ROLES else "error"


def _stray_text(node: Node, severity: Severity) -> WsdlMistake:
    quoted = " ".join(own_text(node).split())[:_LONGEST_QUOTE]
    message = f'{described(node)} has text between its elements: "{quoted}"'
    return WsdlMistake(node, "text", severity, message, "Remove it, or make it documentation.")


def _stray_child(child: Node, parent: Node, grammar: GrammarTable, role: str) -> Iterator[WsdlMistake]:
    """The mistake in a child that the grammar does not list, unless it is an extension."""
    namespace = namespace_of(child)
    if namespace != ns.XSD and namespace not in CLOSED_NAMESPACES and not ns.meant_namespace(namespace):
        return
    name, where = written_name(child), described(parent)
    severity = _severity_of_strays(grammar, role)
    if namespace == ns.XSD:
        # `wsi-imports` reports an import that stands outside any schema.
        is_schema_in_types = local_name(child) == "schema" and local_name(parent) == "types"
        if not is_schema_in_types and local_name(child) not in ("import", "include", "annotation"):
            message = f"{name} stands directly in {where}, so toolkits pass over it"
            yield WsdlMistake(child, "schema", "warning", message, "Put it in a schema, and that in types.")
    elif not namespace:
        message = f"The element {name} in {where} has no namespace"
        yield WsdlMistake(child, "element", severity, message, "Give it its prefix, or remove it.")
    elif namespace in CLOSED_NAMESPACES:
        allowed = [local_part(tag) for tag in grammar.child_roles[role] if f"{{{namespace}}}" in str(tag)]
        message = f"{name} is not allowed in {where}"
        if meant := closest(local_name(child), allowed):
            message += f"; did you mean {written_name(child, meant)}?"
        advice = "Move it to where it belongs, or remove it."
        if allowed:
            advice += f" Its namespace has only these there: {listed(allowed, len(allowed))}."
        yield WsdlMistake(child, "element", severity, message, advice)
    elif meant := ns.meant_namespace(namespace):
        message = f"{name} is in the unknown namespace {namespace}; did you mean {meant}?"
        advice = "Correct the xmlns declaration. A namespace must match letter for letter."
        yield WsdlMistake(child, "namespace", "error", message, advice)


def _out_of_order(node: Node, belongs_before: Node) -> WsdlMistake:
    message = f"{described(node)} comes after {written_name(belongs_before)}"
    # Readers of WSDL 1.1 take any order.
    severity: Severity = "warning" if namespace_of(node) == ns.WSDL20 else "info"
    belongs_after = None
    if local_name(node) != "documentation":
        belongs_after = next(belongs_before.itersiblings(etree.Element, preceding=True), None)
    advice = f"Put it before {written_name(belongs_before)}."
    return WsdlMistake(node, "order", severity, message, advice, belongs_after=belongs_after)
