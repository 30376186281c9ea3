"""A binding is not wholly document/literal or wholly rpc/literal.

## Why it matters

An encoded message does not follow its schema, so it cannot be validated, and JAX-WS will not generate a
client for it. A binding that mixes styles, or leaves an rpc body's namespace open, is read differently by
each toolkit. From the WS-I Basic Profile 1.1:

- R2706: every body, header and fault has `use="literal"`.
- R2705: all operations of a binding have one style.
- R2717: an rpc/literal body has a `namespace`, which is an absolute URI.
- R2716, R2726: nothing else has a `namespace`. Most toolkits ignore a spare one, so this is only advice, and
  `--fix` removes it where none could use it.

## Bad

```xml
<binding name="OrdersSoap" type="tns:Orders">
  <soap:binding style="rpc" transport="http://schemas.xmlsoap.org/soap/http"/>
  <operation name="CancelOrder">
    <input><soap:body use="encoded" namespace="urn:example"/></input>
  </operation>
</binding>
```

## Good

```xml
<binding name="OrdersSoap" type="tns:Orders">
  <soap:binding style="rpc" transport="http://schemas.xmlsoap.org/soap/http"/>
  <operation name="CancelOrder">
    <input><soap:body use="literal" namespace="urn:example"/></input>
  </operation>
</binding>
```
"""

from collections import Counter
from collections.abc import Iterator

from wsap_metrics.contract.exchanges import bound_operations, soap_bindings, soap_uses
from wsap_metrics.contract.wsdl import BoundOperation, Contract, Operation, SoapUse
from wsap_metrics.validation.syntax.wsdl_grammar import STYLES
from wsap_rules.correctness._profile import breach, is_absolute, profile_rule
from wsap_rules.editing import removing_attribute
from wsap_rules.edits import Edit
from wsap_rules.rule import Violation

_SPARE_NAMESPACE = ("R2716", "R2726")


def _mixed_styles(contract: Contract) -> Iterator[Violation]:
    for binding in soap_bindings(contract):
        styles = Counter(operation.style for operation in binding.operations)
        # `invalid-wsdl` reports a style that does not exist.
        if not all(styles[style] for style in STYLES):
            continue
        owner, usual = binding.name.local, max(STYLES, key=styles.__getitem__)
        for operation in binding.operations:
            if operation.style != usual and operation.style in STYLES:
                message = (
                    f"{operation.name} has the style {operation.style}, but the rest of {owner} has {usual}"
                )
                advice = "Give all operations of the binding one style: document or rpc."
                yield breach("R2705", operation.place, message, f"{owner}/{operation.name}", advice)


def _uses(contract: Contract) -> Iterator[Violation]:
    for binding, operation, declared in bound_operations(contract):
        # An operation's input and output nearly always share their fault, so it is reported once.
        breaking: dict[str, list[SoapUse]] = {}
        for use in soap_uses(operation):
            if number := _broken_requirement(use, operation.style):
                breaking.setdefault(number, []).append(use)
        for number, uses in breaking.items():
            violation = _violation(number, uses[0], operation, f"{binding.name.local}/{operation.name}")
            if number in _SPARE_NAMESPACE and declared:
                violation = violation._replace(edits=_removing_namespaces(contract, uses, declared))
            yield violation


def _removing_namespaces(contract: Contract, uses: list[SoapUse], declared: Operation) -> tuple[Edit, ...]:
    """Some toolkits do send a header, a fault or a part with a type in that namespace. Then it must stay."""
    for use in uses:
        if use.kind == "body":
            parts = contract.parts_of(declared.input) + contract.parts_of(declared.output)
        elif use.kind == "fault":
            parts = tuple(part for fault in declared.faults for part in contract.parts_of(fault))
        else:
            message = use.message and contract.messages.get(use.message)
            parts = message.parts if message else ()
        changes_nothing = not use.namespace or all(
            part.element and (use.kind == "body" or part.element.namespace == use.namespace) for part in parts
        )
        if not changes_nothing:
            return ()
    return tuple(edit for use in uses for edit in removing_attribute(use.place, "namespace"))


def _broken_requirement(use: SoapUse, style: str) -> str | None:
    if use.use != "literal":
        return "R2706" if use.use == "encoded" else None
    if style == "rpc" and use.kind == "body":
        return None if use.namespace and is_absolute(use.namespace) else "R2717"
    if use.namespace is None or style not in STYLES:
        return None
    return "R2726" if style == "rpc" else "R2716"


def _violation(number: str, first: SoapUse, operation: BoundOperation, subject: str) -> Violation:
    name = operation.name
    if number == "R2706":
        return breach(number, first.place, f'{name} has use="encoded"', subject)
    if number == "R2717":
        has = f"the relative namespace {first.namespace}" if first.namespace else "no namespace"
        advice = "Give soap:body an absolute namespace, such as the target namespace."
        return breach(number, first.place, f"The rpc/literal body of {name} has {has}", subject, advice)
    message = f"{name} has a namespace attribute that {operation.style}/literal does not use"
    return breach(number, first.place, message, subject, "Remove the attribute.", "info")


RULE = profile_rule(
    "wsi-style",
    "warning",
    __doc__,
    "Move to document/literal. That changes the messages, so offer it as a new binding while clients of "
    "the old one remain.",
    _mixed_styles,
    _uses,
    requirements="R2705 R2706 R2716 R2717 R2726",
)
