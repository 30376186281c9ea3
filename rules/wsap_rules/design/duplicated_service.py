"""Two contracts of one run offer the same interface, or nearly so.

## Why it matters

Copies drift apart: a fix reaches one and not the other, and clients cannot tell which to call.

Services are compared by the names of their operations and the names and types of their parameters.
`similarity` is the share of those that two services have in common, estimated from a sample when they are
large. Namespaces, addresses and service names play no part. Versions that are kept side by side on purpose
look the same, so this is only advice.

## Bad

```xml billing.wsdl
<portType name="Billing">
  <operation name="IssueInvoice"/>
  <operation name="RefundInvoice"/>
</portType>
```

```xml invoicing.wsdl
<portType name="Invoicing">
  <operation name="IssueInvoice"/>
  <operation name="RefundInvoice"/>
</portType>
```

## Good

One contract, with a port for each place where it runs.

```xml billing.wsdl
<portType name="Billing">
  <operation name="IssueInvoice"/>
  <operation name="RefundInvoice"/>
</portType>
<binding name="BillingSoap" type="tns:Billing"/>
<service name="Billing">
  <port name="Europe" binding="tns:BillingSoap"/>
  <port name="Asia" binding="tns:BillingSoap"/>
</service>
```
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple
from zlib import crc32

from msgspec import Struct

from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.interface.signatures import Signature
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading.missing_imports import lacks_wsdl
from wsap_rules import options
from wsap_rules.phrases import counted
from wsap_rules.rule import Location, Rule, RuleContext, RunCheck, Summarised, Violation

_SAMPLE = 256
# These bound the work for each service, however many others resemble it.
_GROUPS_PER_TRAIT = 32
_COMPARISONS = 8


class Profile(Struct, frozen=True):
    name: str
    operations: int
    # The lowest hashes of its traits, in order: a sample that like services draw alike.
    sample: tuple[int, ...]
    # Of all the hashes, to tell a copy from a service that only has the same sample.
    checksum: int


class Twins(NamedTuple):
    """Two or more indices, rising, with the similarity of each to the first. Only a copy has 1.0."""

    members: tuple[int, ...]
    similarities: tuple[float, ...]


def _summarise(context: RuleContext) -> tuple[Profile, Location] | None:
    interface = context.interface
    return (profile(interface), Location.of(interface.main_port_type.place)) if interface.operations else None


def _check(contracts: Sequence[Summarised[tuple[Profile, Location]]]) -> Iterator[tuple[int, Violation]]:
    profiles = [contract.summary[0] for contract in contracts]
    for twins in find_twins(profiles, [contract.options["similarity"] for contract in contracts]):
        original = contracts[twins.members[0]]
        for member, similarity in zip(twins.members[1:], twins.similarities[1:], strict=True):
            copy, location = contracts[member].summary
            # A document that is scanned both alone and as part of its importer is not its own twin.
            if location.file not in original.files:
                message, evidence = describe(copy, original.summary[0], similarity, original.path)
                yield member, Violation(location, message, "", evidence)


def profile(interface: Interface) -> Profile:
    contract = interface.contract
    operations = () if lacks_wsdl(contract) else interface.operations
    traits = chain.from_iterable(_traits(operation, contract) for operation in operations)
    # The odd multiplier scatters the checksums of similar names.
    hashes = sorted({crc32(trait.encode()) * 0x9E3779B1 & 0xFFFFFFFF for trait in traits})
    return Profile(contract.name, len(operations), tuple(hashes[:_SAMPLE]), sum(hashes))


def _traits(signature: Signature, contract: Contract) -> Iterator[str]:
    name = signature.name.replace("_", "").casefold()
    yield name
    operation = signature.operation
    for side, use, parameters in (
        ("in", operation.input, signature.inputs),
        ("out", operation.output, signature.outputs),
    ):
        # What cannot be seen is the same only if it has the same qualified name.
        if use and use.message not in contract.messages:
            yield f"{name} {side} {use.message}"
        for field in parameters:
            if field.shape == "unknown":
                yield f"{name} {side} {field.type or [part.element for part in contract.parts_of(use)]}"
            else:
                yield f"{name} {side} {field.name.casefold()} {field.type.local if field.type else ''}"


def find_twins(profiles: Sequence[Profile], least_similarities: Sequence[float]) -> list[Twins]:
    """The groups of like services.

    Each service joins the earlier group whose first it resembles most, if that reaches its least similarity.
    """
    copies: dict[object, list[int]] = {}
    for index, service in enumerate(profiles):
        if service.sample:
            copies.setdefault((service.sample, service.checksum), []).append(index)
    frequency = Counter(chain.from_iterable(profiles[indices[0]].sample for indices in copies.values()))
    most_difference = 1 - min(least_similarities, default=1)
    groups: dict[int, dict[int, float]] = {}
    firsts_with: dict[int, list[int]] = {}
    for indices in copies.values():
        sample = profiles[indices[0]].sample
        # Two sets this alike must share one of their rarest members, so only those are looked up.
        rarest = sorted(sample, key=frequency.__getitem__)[: int(len(sample) * most_difference) + 2]
        shared = [trait for trait in rarest if frequency[trait] > 1]
        votes = Counter(chain.from_iterable(firsts_with.get(trait, ()) for trait in shared))
        scores = {
            first: _similarity(sample, profiles[first].sample) for first, _ in votes.most_common(_COMPARISONS)
        }
        nearest = max(sorted(scores), key=scores.__getitem__, default=None)
        apart = []
        for index in indices:
            if nearest is not None and scores[nearest] >= least_similarities[index]:
                groups[nearest][index] = scores[nearest]
            else:
                apart.append(index)
        if not apart:
            continue
        groups[apart[0]] = dict.fromkeys(apart, 1.0)
        for trait in shared:
            if len(firsts := firsts_with.setdefault(trait, [])) < _GROUPS_PER_TRAIT:
                firsts.append(apart[0])
    return [Twins(*zip(*sorted(group.items()), strict=True)) for group in groups.values() if len(group) > 1]


def _similarity(one: tuple[int, ...], other: tuple[int, ...]) -> float:
    """The Jaccard index of two services that are not copies, over the range that both samples cover."""
    ends = [sample[-1] for sample in (one, other) if len(sample) == _SAMPLE]
    both = len(set(one).intersection(other))
    covered = sum(bisect_right(sample, min(ends)) if ends else len(sample) for sample in (one, other))
    return min(both / (covered - both), 0.99)


def describe(
    member: Profile, other: Profile, similarity: float, other_path: str
) -> tuple[str, tuple[str, ...]]:
    """The message and the evidence for a member of a group, where `other` is the group's first."""
    relation = "the same operations as" if similarity == 1 else "nearly the same operations as"
    evidence = (
        f"{similarity:.0%} of their operations and parameters are the same; "
        f"{counted(member.operations, 'operation')} here and {other.operations:,} there"
    )
    return f"{member.name} has {relation} {other.name} in {other_path}", (evidence,)


RULE = Rule(
    "duplicated-service",
    "info",
    __doc__ or "",
    "Compare them with `wsap diff`. If they are copies, keep one contract, with a port for each deployment. "
    "Versions that differ on the wire may stay.",
    RunCheck(_summarise, _check, compares=True),
    {"similarity": options.share(0.8)},
)
