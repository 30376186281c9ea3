"""What shows that a small service is only a piece of a larger one."""

import re
from collections.abc import Sequence

from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.payloads import is_scalar
from wsap_metrics.interface.signatures import Parameter, Unwrapper
from wsap_metrics.names.words import word_set

# More than this is a whole document, however much more.
MOST_FIELDS = 60
_DEEPEST = 3
# What a list and a piece of unknown XML count for.
_LIST_FACTOR = 3
_FIELDS_OF_ANY_XML = 10
_FOLLOW_UP_WORDS = word_set(
    "add cancel change check confirm delete remove renew reset status token update validate verify"
)
_HOST = re.compile(r"\w+://([^/:?#]*)")


def is_slight(calls: Sequence[Call], most_operations: float, most_inputs: float) -> bool:
    """Whether there are only a few, and each takes a few plain values and gives one thing at most."""
    return 0 < len(calls) <= most_operations and all(
        len(call.payload.business_inputs) <= most_inputs
        and all(map(is_scalar, call.payload.business_inputs))
        and len(call.payload.outputs) <= 1
        for call in calls
    )


def count_fields(parameters: Sequence[Parameter], unwrapper: Unwrapper, depth: int = _DEEPEST) -> int:
    """The plain values in some parameters and their records, up to `MOST_FIELDS`."""
    count = 0
    for parameter in parameters:
        fields = unwrapper.inside(parameter)
        if fields and depth:
            own = count_fields(fields, unwrapper, depth - 1)
        else:
            own = _FIELDS_OF_ANY_XML if fields or parameter.shape == "any" else 1
        count += own * _LIST_FACTOR if parameter.repeated else own
        if count >= MOST_FIELDS:
            return MOST_FIELDS
    return count


def is_follow_up(call: Call) -> bool:
    """Whether it is named for a step on something that another operation has made, as `CancelOrder` is."""
    return not _FOLLOW_UP_WORDS.isdisjoint(call.words)


def host_of(address: str) -> str:
    host = _HOST.match(address.strip())
    return host[1].lower() if host else ""


def owner_of(namespace: str) -> str:
    """The host in a namespace or, in `urn:acme:orders`, all but its last part."""
    return host_of(namespace) or namespace.strip().rpartition(":")[0].lower()
