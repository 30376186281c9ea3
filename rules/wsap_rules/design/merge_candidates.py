"""Several small services are pieces of one.

## Why it matters

A client needs them all: several endpoints, several sets of stubs and several releases for one job.

The candidates are contracts of one run that have the same owner and host, share a noun or a key, and each have at
most `max-operations` operations on a few plain values. Copies and other versions of a service do not count.

## Bad

```xml phone.wsdl
<message name="Key"><part name="customerId" type="xsd:string"/></message>
<portType name="Phone"><operation name="GetPhone"><input message="tns:Key"/></operation></portType>
```

```xml email.wsdl
<message name="Key"><part name="customerId" type="xsd:string"/></message>
<portType name="Email"><operation name="GetEmail"><input message="tns:Key"/></operation></portType>
```

## Good

```xml
<message name="Key"><part name="customerId" type="xsd:string"/></message>
<portType name="Customers">
  <operation name="GetContactDetails"><input message="tns:Key"/></operation>
</portType>
```
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from wsap_metrics.interface.fragments import host_of, is_slight, owner_of
from wsap_metrics.names.verbs import is_business_name
from wsap_metrics.names.words import stem
from wsap_rules import options
from wsap_rules.phrases import listed
from wsap_rules.rule import Location, OperationGroup, Rule, RuleContext, RunCheck, Summarised, Violation

_MOST_INPUTS = 3
# More than this would make a god object.
_MOST_IN_A_MERGE = 12


class SmallService(Struct, frozen=True):
    name: str
    operations: tuple[str, ...]
    location: Location
    # Its owner and host, with each of its nouns and keys.
    traits: frozenset[tuple[str, str, str]]


def _summarise(context: RuleContext) -> SmallService | None:
    contract, tasks = context.contract, context.interface.tasks
    if not contract.complete or not is_slight(tasks, context.options["max-operations"], _MOST_INPUTS):
        return None
    owner = owner_of(contract.definitions[0].namespace)
    hosts = {host_of(port.address) for service in contract.services for port in service.ports} or {""}
    subjects = {stem(noun) for call in tasks for noun in call.nouns}
    subjects.update(
        key.name.lower() for call in tasks for key in call.payload.inputs if is_business_name(key.name)
    )
    return SmallService(
        contract.name,
        tuple(call.name for call in tasks),
        Location.of(tasks[0].signature.port_type.place),
        frozenset((owner, host, subject) for host in hosts for subject in subjects),
    )


def _check(contracts: Sequence[Summarised[SmallService]]) -> Iterator[tuple[int, Violation]]:
    sharing: dict[tuple[str, str, str], list[int]] = {}
    for position, contract in enumerate(contracts):
        for trait in contract.summary.traits:
            sharing.setdefault(trait, []).append(position)
    placed: set[int] = set()
    for trait in sorted(sharing, key=lambda trait: (-len(sharing[trait]), trait)):
        group = _distinct([position for position in sharing[trait] if position not in placed], contracts)
        if len(group) > 1:
            placed.update(sharing[trait])
            for position in group:
                others = [contracts[other] for other in group if other != position]
                yield position, _describe(contracts[position].summary, others)


def _distinct(positions: list[int], contracts: Sequence[Summarised[SmallService]]) -> list[int]:
    """A service with an earlier one's name or operations is a copy or another version of it."""
    names: set[str] = set()
    operations: set[str] = set()
    kept = []
    for position in positions:
        service = contracts[position].summary
        if service.name not in names and operations.isdisjoint(service.operations):
            names.add(service.name)
            operations.update(service.operations)
            kept.append(position)
    return kept[:_MOST_IN_A_MERGE]


def _describe(service: SmallService, others: list[Summarised[SmallService]]) -> Violation:
    return Violation(
        service.location,
        f"{service.name} could be one service with {listed((other.summary.name for other in others), 3)}",
        subject="",
        advice=f"Merge it with {listed(other.path for other in others)}, so that one contract covers the concept.",
        groups=tuple(OperationGroup(other.summary.name, other.summary.operations) for other in others),
    )


RULE = Rule(
    "merge-candidates",
    "info",
    __doc__ or "",
    "Merge them, so that one contract covers the concept. Keep the old endpoints until their clients have moved.",
    RunCheck(_summarise, _check, compares=True),
    {"max-operations": options.number(3)},
)
