"""The interface's measures, which docs/model.md describes. Stored models name them, so a name keeps its meaning."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sized

from wsap_metrics.contract.schema import ComplexType
from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.cohesion import mean_similarity
from wsap_metrics.interface.payloads import is_scalar
from wsap_metrics.interface.port_types import PortTypeView
from wsap_metrics.interface.symptom_metrics import SYMPTOM_METRICS, Metric
from wsap_metrics.interface.view import Interface
from wsap_metrics.names.verbs import GENERIC_WORDS, VERBS
from wsap_metrics.names.words import split_words, stem, word_set

# The literature defines its metrics by these verbs alone.
_ACCESSOR_VERBS = word_set("get set is has")
_RECORD_KEEPING_VERBS = word_set("create add insert read get fetch retrieve update modify delete remove")


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed) if listed else 0.0


def _per_operation(count: int, interface: Interface) -> float:
    return count / max(1, len(interface.operations))


def _twin_share(items: Iterable[Hashable]) -> float:
    counts = Counter(items)
    return sum(count for count in counts.values() if count > 1) / max(1, counts.total())


def _names(interface: Interface) -> list[str]:
    contract = interface.contract
    declared = [name.local for name in (*contract.port_types, *contract.messages)]
    return declared + [operation.name for operation in interface.operations]


def _operation_names(interface: Interface) -> list[tuple[str, ...]]:
    port_types = interface.contract.port_types.values()
    return [tuple(sorted(operation.name for operation in port_type.operations)) for port_type in port_types]


def _count_verbs(interface: Interface, verbs: frozenset[str]) -> int:
    return sum(call.verb in verbs for call in interface.calls)


def _cohesion(interface: Interface) -> float:
    """The mean of the cohesion of the operations' words, and that of their parameters' names."""
    words = [set(call.words) for call in interface.calls]
    fields = [{field.name.lower() for field in op.inputs + op.outputs} for op in interface.operations]
    return (mean_similarity(words) + mean_similarity(fields)) / 2


def _type_cohesion(interface: Interface) -> float:
    types = [
        dict.fromkeys(
            field.type for field in op.inputs + op.outputs if field.shape == "complex" and field.type
        )
        for op in interface.operations
    ]
    return mean_similarity(types)


def _message_twin_share(interface: Interface) -> float:
    messages = interface.contract.messages.values()
    return _twin_share(
        tuple((part.name, part.element, part.type) for part in message.parts) for message in messages
    )


def _count_in_port_types(interface: Interface, found: Callable[[PortTypeView], Sized]) -> int:
    return sum(len(found(port_type)) for port_type in interface.port_types)


def _share_of_operations(found: Callable[[PortTypeView], Sized]) -> Metric:
    return lambda interface: _per_operation(_count_in_port_types(interface, found), interface)


def _placeholder_share(interface: Interface) -> float:
    inputs = sum(len(call.payload.inputs) for call in interface.calls)
    return _count_in_port_types(interface, lambda port_type: port_type.unclear.placeholders) / max(1, inputs)


def _is_scalar(call: Call) -> bool:
    inputs, outputs = call.signature.inputs, call.signature.outputs
    return len(outputs) <= 1 and all(map(is_scalar, inputs + outputs))


_FROM_THE_LITERATURE: dict[str, Metric] = {
    "nod": lambda it: len(it.operations),
    "npt": lambda it: len(it.contract.port_types),
    "nopt": lambda it: _mean(map(len, _operation_names(it))),
    "nom": lambda it: len(it.contract.messages),
    "nct": lambda it: sum(isinstance(named, ComplexType) for named in it.contract.schema.types.values()),
    "nctp": lambda it: sum(parameter.shape == "complex" for parameter in it.parameters),
    "anipo": lambda it: _mean(len(operation.inputs) for operation in it.operations),
    "anopo": lambda it: _mean(len(operation.outputs) for operation in it.operations),
    "anp": lambda it: _per_operation(len(it.parameters), it),
    "anpt": lambda it: _mean(parameter.shape == "primitive" for parameter in it.parameters),
    "nao": lambda it: _count_verbs(it, _ACCESSOR_VERBS),
    "anao": lambda it: _per_operation(_count_verbs(it, _ACCESSOR_VERBS), it),
    "nco": lambda it: _count_verbs(it, _RECORD_KEEPING_VERBS),
    "coh": _cohesion,
    "als": lambda it: _mean(map(len, _names(it))),
    "rgts": lambda it: _mean(word in GENERIC_WORDS for name in _names(it) for word in split_words(name)),
    "nvms": lambda it: sum(not VERBS.isdisjoint(split_words(name.local)) for name in it.contract.messages),
    "nvos": lambda it: max((sum(word in VERBS for word in call.words) for call in it.calls), default=0),
    "arip": lambda it: _twin_share(_operation_names(it)),
    "ario": lambda it: _twin_share(name for names in _operation_names(it) for name in names),
    "arim": _message_twin_share,
}
_OF_ALL_OPERATIONS: dict[str, Metric] = {
    "vocabulary_cohesion": lambda it: mean_similarity([set(map(stem, call.nouns)) for call in it.calls]),
    "type_cohesion": _type_cohesion,
    "subjects": lambda it: _count_in_port_types(it, lambda port_type: port_type.subjects.groups),
    "lookups": lambda it: _count_in_port_types(it, lambda port_type: port_type.data_calls),
    "lookup_share": _share_of_operations(lambda port_type: port_type.data_calls),
    "scalar_share": lambda it: _mean(map(_is_scalar, it.calls)),
    "attribute_share": _share_of_operations(lambda port_type: port_type.accessors),
    "vague_share": _share_of_operations(lambda port_type: port_type.unclear.meaningless),
    "lookalike_share": _share_of_operations(
        lambda port_type: port_type.unclear.twins | port_type.unclear.lookalikes
    ),
    "placeholder_share": _placeholder_share,
    "name_length": lambda it: _mean(len("".join(call.words)) for call in it.calls),
    "name_words": lambda it: _mean(len(call.words) for call in it.calls),
}
INTERFACE_METRICS = _FROM_THE_LITERATURE | _OF_ALL_OPERATIONS | SYMPTOM_METRICS
