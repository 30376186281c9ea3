"""An operation is a numbered or extended version of another, as `Send2`, `SendEx` or `Send_V2` is of `Send`.

## Why it matters

The name does not say what differs, or which one a new client should call. Each version must be kept, tested
and fixed for as long as anyone calls it.

A number that picks a field or is part of a term, as in `GetAddressLine2` and `ISBN13`, makes no version. Twins
that `ambiguous` warns of are left to it. Add your own endings under `version` in `[vocabulary]`, and list names
that are no versions under `clear`.

## Bad

```xml
<portType name="Messaging"><operation name="Send"/> <operation name="SendEx"/></portType>
```

## Good

```xml
<portType name="Messaging"><operation name="Send"/> <operation name="SendLater"/></portType>
```
"""

from collections.abc import Iterator

from wsap_metrics.contract.memory import remembered
from wsap_metrics.interface.signatures import Signature
from wsap_metrics.interface.view import Interface
from wsap_metrics.names.meanings import versions
from wsap_metrics.schema.fields import fields_of
from wsap_rules.design._overlap import reported_as_ambiguous
from wsap_rules.phrases import listed
from wsap_rules.rule import Rule, RuleContext, Violation


def check(context: RuleContext) -> Iterator[Violation]:
    ambiguous = reported_as_ambiguous(context)
    for port_type in context.interface.port_types:
        operations = {signature.name: signature for signature in port_type.operations}
        covered = port_type.unclear.twins if port_type in ambiguous else {}
        for name, first in versions(operations, context.interface.vocabulary).items():
            later = operations[name]
            place = later.operation.place
            if name in covered or (name[-1].isdigit() and name.endswith(_numbered_fields(context.interface))):
                continue
            if context.is_own(place, later.port_type.name.namespace):
                evidence = (_difference(later, operations[first]),)
                yield Violation(place, f"{name} is another version of {first}", name, evidence)


@remembered
def _numbered_fields(interface: Interface) -> tuple[str, ...]:
    """`SetAccount2` is no version where a record has the field `Account2`."""
    documents = interface.contract.schema.documents
    groups = (group for document in documents for group in fields_of(document).by_type.values())
    names = {field.name.local for group in groups for component, field in group if component.kind == "type"}
    numbered = {name[0].upper() + name[1:] for name in names if len(name) > 3 and name[-1].isdigit()}
    return tuple(numbered - {signature.name for signature in interface.operations})


def _difference(later: Signature, first: Signature) -> str:
    old, new = ({key.name for key in signature.inputs} for signature in (first, later))
    changes = {"adds": new - old, "drops": old - new}
    told = [f"{verb} {listed(sorted(names), most=3)}" for verb, names in changes.items() if names]
    return f"of the inputs, it {', and '.join(told)}" if told else "their inputs have the same names"


RULE = Rule(
    "versioned-operation",
    "info",
    __doc__ or "",
    "Give the first operation optional inputs, or name the new one for what it does differently. If both are "
    "published, keep them, and mark the older as deprecated in its `documentation`.",
    check,
)
