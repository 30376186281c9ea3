"""A WSDL document breaks the rules of WSDL itself.

## Why it matters

A generator refuses the document, or passes over the element at fault and builds a client that lacks it.
These are errors:

- An element of WSDL or of its SOAP binding is misspelt, misplaced or repeated, or has text in it.
- The namespace of WSDL, of a binding or of XML Schema is slightly wrong, as with `https` or a lost last slash.
- A required attribute is missing, or `style` or `use` has a value that does not exist.
- Two messages, parts, port types, faults, bindings, services or ports share a name.
- An operation has neither input nor output, or has faults but no reply.

What toolkits put up with is a warning: an unknown attribute, a name with a space in it, a part with no type,
or a `parameterOrder` that names no part. In WSDL 1.1, elements that are out of order are advice.

The WS-I Basic Profile 1.1 asks for the same in R2028 (WSDL) and R2029 (the SOAP binding).

## Bad

```xml
<message name="CancelOrder">
  <prat name="orderNumber" type="xsd:string"/>
</message>
```

## Good

```xml
<message name="CancelOrder">
  <part name="orderNumber" type="xsd:string"/>
</message>
```
"""

import re
from collections.abc import Iterator, Sequence

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.exchanges import exchanges, message_of, soap_bindings, soap_uses
from wsap_metrics.contract.source import Node, Place, Source, local_name
from wsap_metrics.contract.wsdl import Contract, MessageUse, Operation, Part, Port
from wsap_metrics.validation.problems import way_to
from wsap_metrics.validation.syntax.wsdl_grammar import SOAP_BINDINGS, STYLES, USES
from wsap_rules.correctness._inheritance import are_equivalent
from wsap_rules.correctness._profile import in_wsdl20
from wsap_rules.correctness._syntax import WsdlMistake, described, is_misread, mistakes_in
from wsap_rules.editing import moving, namespace_of
from wsap_rules.phrases import listed
from wsap_rules.rule import Rule, RuleContext, Severity, Violation

_REQUIREMENTS = {ns.WSDL11: "R2028", ns.SOAP11_BINDING: "R2029"}
_RENAME = "Remove one, or give each a name of its own."
_NAMED_SECTIONS = ("message", "portType", "interface", "binding", "service")
# What no XML name holds. Letters of every script are allowed.
_NOT_A_NAME = r"^[\d.-]|[\x00-,/:-@\[-^`{-\xb6]"


def check(context: RuleContext) -> Iterator[Violation]:
    contract = context.contract
    for definitions in contract.definitions:
        source = definitions.place.source
        for mistake in _once_for_each_namespace(mistakes_in(source)):
            yield _from_mistake(mistake, source)
    yield from _section_names(contract)
    for service in contract.services:
        yield from _names(service.ports)
    if contract.version == "1.1":
        yield from _parts(contract)
        yield from _operations(contract)
        yield from _soap_values(contract)


def _once_for_each_namespace(mistakes: list[WsdlMistake]) -> Iterator[WsdlMistake]:
    """A wrong namespace is one mistake, however many elements are in it."""
    reported = set()
    for mistake in mistakes:
        if mistake.kind == "namespace":
            if namespace_of(mistake.node) in reported:
                continue
            reported.add(namespace_of(mistake.node))
        yield mistake


def _path(node: Node) -> str:
    """Such as `portType Orders/operation Cancel/input`."""
    steps = [node, *node.iterancestors()][:-1]
    return "/".join(f"{local_name(step)} {step.get('name', '')}".strip() for step in reversed(steps))


def _violation(
    place: Place, topic: str, message: str, advice: str, severity: Severity = "error"
) -> Violation:
    number = _REQUIREMENTS.get(namespace_of(place.node))
    return Violation(
        place,
        f"{message} (WS-I {number})" if number else message,
        f"{topic} {_path(place.node)}".strip(),
        advice=advice,
        severity=severity,
        topic=f"{topic} {local_name(place.node)}",
        requirements=(number,) if number else (),
    )


def _from_mistake(mistake: WsdlMistake, source: Source) -> Violation:
    topic = f"{mistake.kind} {mistake.attribute}".strip()
    place = source.place(mistake.node)
    edits = moving(place, mistake.belongs_after) if mistake.kind == "order" else ()
    return _violation(place, topic, mistake.message, mistake.advice, mistake.severity)._replace(edits=edits)


def _invalid_name(name: str, place: Place) -> list[Violation]:
    if name.isidentifier() or (name and not re.search(_NOT_A_NAME, name)) or is_misread(place):
        return []
    advice = "Start with a letter or _, and use only letters, digits, _, - and full stops."
    message = f'"{name}" is not a valid name for this {local_name(place.node)}'
    return [_violation(place, "name", message, advice, "warning" if name else "error")]


def _names(siblings: Sequence[Part | MessageUse | Port]) -> list[Violation]:
    """Siblings need names that are valid, and that differ."""
    violations = []
    seen = set()
    for sibling in siblings:
        name, place = sibling.name, sibling.place
        if name and name in seen:
            owner = described(next(place.node.iterancestors()))
            message = f"{owner} has more than one {local_name(place.node)} named {name}"
            violations.append(_violation(place, "duplicate", message, _RENAME))
        else:
            violations += _invalid_name(name, place)
        seen.add(name)
    return violations


def _section_names(contract: Contract) -> Iterator[Violation]:
    first_places: dict[tuple[str, str, str], Place] = {}
    for definitions in contract.definitions:
        root = definitions.place.node
        nodes = root.iterchildren(f"{{{namespace_of(root)}}}*")
        for node, (kind, place) in zip(nodes, definitions.sections, strict=True):
            if kind not in _NAMED_SECTIONS:
                continue
            name = node.get("name", "").strip()
            first = first_places.setdefault((kind, definitions.namespace, name), place)
            if first is place or not name:
                yield from _invalid_name(name, place)
                continue
            # WSDL 2.0 lets several documents declare one component, if they agree on it.
            if in_wsdl20(place) and first.source is not place.source and are_equivalent(first.node, node):
                continue
            violation = _violation(place, "duplicate", f"There is more than one {kind} named {name}", _RENAME)
            file = way_to(first.file, place.file)
            yield violation._replace(evidence=(f"The first is on line {first.line} of {file}.",))


def _parts(contract: Contract) -> Iterator[Violation]:
    untyped = []
    for message in contract.messages.values():
        yield from _names(message.parts)
        for part in message.parts:
            if not (part.element or part.type or is_misread(part.place)):
                untyped.append((message.name, part))
    # ASMX writes such a part for a reply over plain HTTP that may be any XML.
    sent_by_soap = (
        {exchange.message.name for exchange in exchanges(contract) if exchange.message} if untyped else ()
    )
    for owner, part in untyped:
        text = f"The part {owner.local}/{part.name} has neither an element nor a type"
        severity: Severity = "warning" if owner in sent_by_soap else "info"
        yield _violation(part.place, "untyped", text, "Give it one, or remove it.", severity)


def _operations(contract: Contract) -> Iterator[Violation]:
    for port_type in contract.port_types.values():
        if in_wsdl20(port_type.place):
            continue
        for operation in port_type.operations:
            name, place = operation.name, operation.place
            yield from _invalid_name(name, place)
            if operation.faults:
                yield from _names(operation.faults)
            if operation.parameter_order:
                yield from _parameter_order(contract, operation)
            if (operation.input and operation.output) or is_misread(place):
                continue
            if not (operation.input or operation.output):
                message = f"The operation {name} has neither an input nor an output"
                yield _violation(place, "empty", message, "Give it an input, or remove it.")
            elif operation.faults:
                message = f"The operation {name} has faults, but no reply for them to replace"
                yield _violation(place, "one-way", message, "Add an output, or remove the faults.")


def _parameter_order(contract: Contract, operation: Operation) -> Iterator[Violation]:
    unknown = set(operation.parameter_order or ())
    for use in filter(None, (operation.input, operation.output)):
        message = message_of(contract, use)
        if message is None or is_misread(message.place):
            return
        unknown.difference_update(part.name for part in message.parts)
    if unknown:
        text = f"The parameterOrder of {operation.name} names {listed(sorted(unknown))}, which it has no part for"
        advice = "List only parts of the input and the output, or remove parameterOrder."
        yield _violation(operation.place, "parameterOrder", text, advice, "warning")


def _soap_values(contract: Contract) -> Iterator[Violation]:
    for binding in soap_bindings(contract):
        source = binding.place.source
        if any(operation.style not in STYLES for operation in binding.operations):
            for node in binding.place.node.iterfind(".//*[@style]"):
                if node.get("style") not in STYLES and namespace_of(node) in SOAP_BINDINGS:
                    yield _bad_value(source.place(node), "style", STYLES)
        for operation in binding.operations:
            for use in soap_uses(operation):
                if use.use not in USES:
                    yield _bad_value(use.place, "use", USES)


def _bad_value(place: Place, attribute: str, allowed: tuple[str, str]) -> Violation:
    message = f'{described(place.node)} has {attribute}="{place.node.get(attribute)}"'
    return _violation(place, attribute, message, f"Write {' or '.join(allowed)}.")


RULE = Rule(
    "invalid-wsdl",
    "error",
    __doc__ or "",
    "Correct the element or attribute that the finding names.",
    check,
    requirements=tuple(_REQUIREMENTS.values()),
)
