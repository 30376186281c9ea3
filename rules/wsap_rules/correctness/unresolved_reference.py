"""A name is used that nothing defines.

## Why it matters

A code generator stops at the first name that it cannot find, or quietly drops the operation that needs it.
The usual causes are a typing mistake, a prefix that is wrong or left off, and `element` written for `type`.
wsap says which it looks like.

`--fix` corrects a prefix when only one namespace has the name.

A name that a missing import could supply is not reported: see `missing-import`. For a part's `element`, the
WS-I Basic Profile 1.1 makes this requirement R2206.

## Bad

```xml
<message name="CancelOrderRequest">
  <part name="orderNumber" type="xsd:string"/>
</message>
<portType name="Orders">
  <operation name="CancelOrder">
    <input message="tns:CancelOrderReqest"/>
  </operation>
</portType>
```

## Good

```xml
<message name="CancelOrderRequest">
  <part name="orderNumber" type="xsd:string"/>
</message>
<portType name="Orders">
  <operation name="CancelOrder">
    <input message="tns:CancelOrderRequest"/>
  </operation>
</portType>
```
"""

from collections.abc import Iterator

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.exchanges import bound_operations, message_of
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract, Message
from wsap_metrics.reading.missing_imports import MissingImports, lacks_wsdl
from wsap_metrics.reading.parsing.scope import resolve_name
from wsap_metrics.schema.references import Use
from wsap_rules.correctness._names import is_known_to_toolkits, undefined_uses
from wsap_rules.correctness._syntax import is_misread
from wsap_rules.rule import Rule, RuleContext, Violation


def check(context: RuleContext) -> Iterator[Violation]:
    contract = context.contract
    uses = undefined_uses(contract)
    if contract.version == "2.0":
        uses += _wsdl20_uses(contract)
    missing_imports = MissingImports(contract)
    undefined = [use for use in uses if not use.defined and not missing_imports.could_define(use)]
    if undefined:
        from wsap_rules.correctness._diagnosis import Diagnosis  # A sound contract needs none.

        diagnosis = Diagnosis(contract)
        for use in sorted(undefined, key=lambda use: (use.kind, use.name)):
            if not diagnosis.follows_from_another_fault(use):
                yield diagnosis.violation(use)
    yield from _undefined_parts(contract)
    if contract.version == "2.0" and not lacks_wsdl(contract):
        yield from _undefined_operations(contract)


def _wsdl20_uses(contract: Contract) -> Iterator[Use]:
    """The names that a `Contract` does not keep, since it has the shape of WSDL 1.1."""
    # Of the faults that share a name, in different interfaces, only the first has become a message.
    read_as_messages = {message.place for message in contract.messages.values()}
    for definitions in contract.definitions:
        source = definitions.place.source
        for node in source.root.iterfind(f"{{{ns.WSDL20}}}service[@interface]"):
            name = resolve_name(node, node.get("interface", ""))
            yield Use("port type", name, source.place(node), name in contract.port_types)
        for node in source.root.iter(f"{{{ns.WSDL20}}}fault", f"{{{ns.WSDL20_SOAP}}}header"):
            written = node.get("element", "").strip()
            if written and not written.startswith("#") and source.place(node) not in read_as_messages:
                name = resolve_name(node, written)
                defined = name in contract.schema.elements or is_known_to_toolkits("element", name)
                yield Use("element", name, source.place(node), defined)


def _undefined_parts(contract: Contract) -> Iterator[Violation]:
    """The parts that a binding names and their message does not have."""
    for _, bound, declared in bound_operations(contract):
        for bound_message in filter(None, (bound.input, bound.output)):
            for use in bound_message.soap:
                if use.part and use.message:
                    yield from _absent(contract.messages.get(use.message), (use.part.strip(),), use.place)
                elif use.parts and use.kind == "body" and declared:
                    sent = declared.input if bound_message is bound.input else declared.output
                    yield from _absent(message_of(contract, sent), use.parts, use.place)


def _absent(message: Message | None, names: tuple[str, ...], place: Place) -> Iterator[Violation]:
    if message is None:
        return
    owner = message.name.local
    for name in sorted(set(names) - {part.name for part in message.parts}):
        if not is_misread(message.place):
            text = f"The message {owner} has no part named {name}"
            yield Violation(place, text, f"part {owner}/{name}", topic="part")


def _undefined_operations(contract: Contract) -> Iterator[Violation]:
    """In WSDL 2.0 a binding refers to operations. In WSDL 1.1 it repeats them, which R2718 checks."""
    for binding in contract.bindings.values():
        interface = binding.port_type and contract.port_types.get(binding.port_type)
        if not interface or is_misread(interface.place):
            continue
        declared = {operation.name for operation in contract.operations_of(interface)}
        for bound in binding.operations:
            if bound.name and bound.name not in declared:
                message = f"The interface {interface.name.local} has no operation named {bound.name}"
                yield Violation(bound.place, message, f"operation {bound.name}", topic="operation")


RULE = Rule(
    "unresolved-reference",
    "error",
    __doc__ or "",
    "Correct the name or its prefix, or add the definition.",
    check,
    requirements=("R2206",),
    needs_wsdl=False,
)
