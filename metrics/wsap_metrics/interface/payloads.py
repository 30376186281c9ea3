"""What each operation really exchanges, without its envelopes and what nearly every call carries."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct

from wsap_metrics.interface.signatures import Parameter, Signature, Unwrapper
from wsap_metrics.names.verbs import is_credential
from wsap_metrics.names.words import split_words

Parameters = tuple[Parameter, ...]

# What this share of the operations have, such as credentials or a status code, is overhead.
_OVERHEAD_SHARE = 0.9
_FEWEST_FOR_OVERHEAD = 6
_MOST_FIELDS_OF_A_HANDLE = 2
# A longer name is not part of another by coincidence, as `add` is of `address`.
_LONGEST_COINCIDENCE = 3
_ENVELOPE_ENDINGS = ("request", "response", "result", "reply", "requesttype", "responsetype")
_BINARY_TYPES = ("base64Binary", "hexBinary")


class Payload(Struct, frozen=True):
    inputs: Parameters
    outputs: Parameters
    # The same, without the overhead.
    own_inputs: Parameters
    own_outputs: Parameters
    # Whether each of its own inputs is a plain value, or a handle: a record of one or two such values.
    is_keyed: bool
    # Those of its parameters that are lists of plain values.
    plain_lists: frozenset[Parameter]
    # Those of its inputs that may hold any XML.
    untyped: Parameters

    @property
    def business_inputs(self) -> list[Parameter]:
        return [key for key in self.inputs if not is_credential(key.name)]


def is_scalar(parameter: Parameter) -> bool:
    """Whether it is one plain value: no record, list or file."""
    return (
        parameter.shape == "primitive"
        and not parameter.repeated
        and type_name(parameter) not in _BINARY_TYPES
    )


def type_name(parameter: Parameter) -> str:
    return parameter.type.local if parameter.type else ""


def payloads(operations: Sequence[Signature], unwrapper: Unwrapper) -> list[Payload]:
    inputs = [_opened(operation.inputs, operation, unwrapper) for operation in operations]
    outputs = [_opened(operation.outputs, operation, unwrapper) for operation in operations]
    usual_inputs = overhead(inputs)
    # A record that every operation returns is the service's subject, and no overhead.
    usual_outputs = overhead([filter(is_scalar, side) for side in outputs])
    found = []
    for taken, given in zip(inputs, outputs, strict=True):
        own_inputs = without(usual_inputs, taken)
        is_keyed = all(is_scalar(key) or _is_handle(key, unwrapper) for key in own_inputs)
        plain_lists = frozenset(field for field in taken + given if _is_plain_list(field, unwrapper))
        untyped = tuple(field for field in taken if _is_untyped(field, unwrapper))
        own_outputs = without(usual_outputs, given)
        found.append(Payload(taken, given, own_inputs, own_outputs, is_keyed, plain_lists, untyped))
    return found


def _is_plain_list(parameter: Parameter, unwrapper: Unwrapper) -> bool:
    """A repeated plain value, or a record such as `ArrayOfString` that holds only that."""
    items = unwrapper.inside(parameter) or (parameter,)
    return len(items) == 1 and items[0].repeated and items[0].shape == "primitive"


def _is_untyped(parameter: Parameter, unwrapper: Unwrapper) -> bool:
    """Also a record that holds only a wildcard, as .NET writes an `XmlNode`."""
    content = unwrapper.inside(parameter) or (parameter,)
    return len(content) == 1 and content[0].shape == "any"


def _is_handle(parameter: Parameter, unwrapper: Unwrapper) -> bool:
    fields = () if parameter.repeated else unwrapper.inside(parameter)
    return 0 < len(fields) <= _MOST_FIELDS_OF_A_HANDLE and all(map(is_scalar, fields))


def _opened(side: Parameters, operation: Signature, unwrapper: Unwrapper) -> Parameters:
    """Some toolkits put a second envelope, such as `GetNameRequest`, inside the wrapper."""
    if len(side) != 1 or side[0].shape != "complex" or side[0].repeated:
        return side
    name = type_name(side[0]) or side[0].name
    if name.lower().endswith(_ENVELOPE_ENDINGS) or repeats(name, operation.name):
        return unwrapper.inside(side[0]) or side
    return side


@lru_cache(maxsize=1 << 14)
def repeats(name: str, operation: str) -> bool:
    """Whether a field or a type is only named after its operation, as `GetOrderResult` is."""
    words, own_words = split_words(name), split_words(operation)
    if len(own_words) == 1 and len(own_words[0]) > _LONGEST_COINCIDENCE:
        return own_words[0] in name.lower()
    return bool(own_words) and all(map(words.__contains__, own_words))


def overhead(sides: Sequence[Iterable[Parameter]]) -> set[object]:
    """The name and type of each parameter that nearly all of these have."""
    if len(sides) < _FEWEST_FOR_OVERHEAD:
        return set()
    known = (parameter for side in sides for parameter in side if parameter.shape != "unknown")
    uses = Counter((parameter.name, parameter.type) for parameter in known)
    enough = max(_FEWEST_FOR_OVERHEAD, _OVERHEAD_SHARE * len(sides))
    return {parameter for parameter, count in uses.items() if count >= enough}


def without(usual: set[object], parameters: Parameters) -> Parameters:
    if not usual:
        return parameters
    return tuple(parameter for parameter in parameters if (parameter.name, parameter.type) not in usual)
