"""How many different things a port type's operations do, and how many are variants of one job."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from wsap_metrics.interface.calls import Call
from wsap_metrics.names.families import roots

_LARGE_ENTITY = 4


class Variety(Struct, frozen=True):
    verbs: int
    # Things that several verbs work on, as `Order` in `PlaceOrder` and `CancelOrderLine`.
    entities: int
    # The operations on those things that have enough of them to make a service.
    in_large_entities: int
    # Nouns that link some operations, but not most.
    shared_nouns: int
    # The different sets of inputs.
    input_sets: int
    # The most operations that have one verb and take the same inputs, as a search for each category would.
    variants: int


def variety_of(calls: Sequence[Call]) -> Variety:
    root_of = roots(noun for call in calls for noun in call.nouns)
    users = Counter(root for call in calls for root in {root_of[noun] for noun in call.nouns})
    habits = {root for root, count in users.items() if count > len(calls) / 2}
    verbs_by_entity: dict[str, list[str]] = {}
    for call in calls:
        if entity := next((root_of[noun] for noun in call.nouns if root_of[noun] not in habits), None):
            verbs_by_entity.setdefault(entity, []).append(call.verb)
    jobs = Counter(
        (call.verb, frozenset(key.name.lower() for key in call.payload.own_inputs)) for call in calls
    )
    return Variety(
        verbs=len({call.verb for call in calls}),
        entities=sum(len(set(verbs)) > 1 for verbs in verbs_by_entity.values()),
        in_large_entities=sum(
            len(verbs) for verbs in verbs_by_entity.values() if len(verbs) >= _LARGE_ENTITY
        ),
        shared_nouns=sum(count > 1 for root, count in users.items() if root not in habits),
        input_sets=len({inputs for _, inputs in jobs}),
        variants=max(jobs.values(), default=0),
    )
