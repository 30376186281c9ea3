"""The measures behind the five verdicts. Of several port types, the worst one counts."""

from collections.abc import Callable, Sequence

from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.fragments import MOST_FIELDS, count_fields, is_follow_up
from wsap_metrics.interface.grouping import SMALLEST_SUBJECT
from wsap_metrics.interface.port_types import PortTypeView
from wsap_metrics.interface.signatures import Parameter
from wsap_metrics.interface.view import Interface

Metric = Callable[[Interface], float]
_Measure = Callable[[PortTypeView], float]

_FEWEST_TO_DIVERGE = 10
# Among fewer operations, a share shows no habit.
_FEWEST_FOR_A_HABIT = 5


def _highest(measure: _Measure) -> Metric:
    return lambda interface: max(map(measure, interface.port_types), default=0.0)


def _per_task(count: _Measure, fewest_tasks: int = 1) -> Metric:
    return _highest(
        lambda port_type: (
            count(port_type) / len(port_type.tasks) if len(port_type.tasks) >= fewest_tasks else 0.0
        )
    )


def _habit(count: _Measure) -> Metric:
    return _per_task(count, _FEWEST_FOR_A_HABIT)


def _of_least_focused(measure: _Measure, if_small: float) -> Metric:
    """The measure of the port type whose operations have least in common. A small one is focused anyway."""

    def metric(interface: Interface) -> float:
        large = [
            port_type for port_type in interface.port_types if len(port_type.tasks) >= _FEWEST_TO_DIVERGE
        ]
        return measure(min(large, key=lambda port_type: port_type.focus)) if large else if_small

    return metric


def _mean_of_tasks(measure: Callable[[Call], float]) -> Metric:
    return lambda interface: sum(map(measure, interface.tasks)) / max(1, len(interface.tasks))


def _most_fields(side: Callable[[Call], Sequence[Parameter]]) -> Metric:
    """Only a small service can be a fragment, so the messages of a larger one are not counted."""

    def metric(interface: Interface) -> float:
        if len(interface.tasks) > _FEWEST_FOR_A_HABIT:
            return MOST_FIELDS
        return max((count_fields(side(call), interface.unwrapper) for call in interface.tasks), default=0)

    return metric


def _record_types(interface: Interface) -> float:
    """The complex types, anonymous ones too, beyond those that only wrap a message."""
    contract = interface.contract
    parts = (part for message in contract.messages.values() for part in message.parts)
    wrappers = {part.element for part in parts if part.element}
    return max(0, sum(document.complex_type_count for document in contract.schema.documents) - len(wrappers))


def _large_subjects(port_type: PortTypeView) -> int:
    return sum(len(group) >= SMALLEST_SUBJECT for group in port_type.subjects.groups)


def _unclear_share(interface: Interface) -> float:
    unclear = sum(len(port_type.unclear.affected) for port_type in interface.port_types)
    return unclear / max(1, len(interface.operations))


def _accessor_pairs(port_type: PortTypeView) -> int:
    read = {(data.call.holder, data.call.nouns) for data in port_type.accessors if not data.writes}
    return sum(data.writes and (data.call.holder, data.call.nouns) in read for data in port_type.accessors)


SYMPTOM_METRICS: dict[str, Metric] = {
    "tasks": _highest(lambda port_type: len(port_type.tasks)),
    "task_inputs": _mean_of_tasks(lambda call: len(call.payload.inputs)),
    "task_name_words": _mean_of_tasks(lambda call: len(call.words)),
    "record_types": _record_types,
    # God objects.
    "focus": _of_least_focused(lambda port_type: port_type.focus, 1),
    "key_focus": _of_least_focused(lambda port_type: port_type.key_focus, 1),
    "separation": _of_least_focused(lambda port_type: port_type.subjects.separation, 0),
    "outside_share": _of_least_focused(
        lambda port_type: port_type.subjects.outside_largest / len(port_type.tasks), 0
    ),
    "large_subjects": _of_least_focused(_large_subjects, 0),
    "verbs": _of_least_focused(lambda port_type: port_type.variety.verbs, 0),
    "entities": _of_least_focused(lambda port_type: port_type.variety.entities, 0),
    "entity_share": _of_least_focused(
        lambda port_type: port_type.variety.in_large_entities / len(port_type.tasks), 0
    ),
    "shared_nouns": _of_least_focused(lambda port_type: port_type.variety.shared_nouns, 0),
    "input_sets": _of_least_focused(lambda port_type: port_type.variety.input_sets, 0),
    "variant_share": _of_least_focused(
        lambda port_type: port_type.variety.variants / len(port_type.tasks), 0
    ),
    # Fragments.
    "request_fields": _most_fields(lambda call: call.payload.business_inputs),
    "reply_fields": _most_fields(lambda call: call.payload.outputs),
    "follow_up_share": _mean_of_tasks(is_follow_up),
    # Data services and chatty ones.
    "data_call_share": _per_task(lambda port_type: len(port_type.data_calls)),
    "record_lookups": _highest(lambda port_type: len(port_type.data_calls) - len(port_type.accessors)),
    "storage_share": _habit(lambda port_type: len(port_type.storage_calls)),
    "table_share": _habit(
        lambda port_type: sum(stored.has_counterpart for stored in port_type.storage_calls)
    ),
    "write_share": _habit(
        lambda port_type: sum(stored.action != "read" for stored in port_type.storage_calls)
    ),
    "accessors": _highest(lambda port_type: len(port_type.accessors)),
    "accessor_share": _habit(lambda port_type: len(port_type.accessors)),
    "accessor_pairs": _highest(_accessor_pairs),
    "setters": _highest(lambda port_type: sum(data.writes for data in port_type.accessors)),
    "mergeable": _highest(lambda port_type: port_type.mergeable),
    "longest_merge": _highest(lambda port_type: port_type.longest_merge),
    "sections": _highest(lambda port_type: len(port_type.sections)),
    # Ambiguous ones.
    "unclear_share": _unclear_share,
    "obscure_tasks": _highest(lambda port_type: port_type.unclear.obscurity),
    "obscure_share": _per_task(lambda port_type: port_type.unclear.obscurity),
    "meaningless_share": _per_task(lambda port_type: len(port_type.unclear.meaningless)),
    "task_placeholders": _per_task(lambda port_type: len(port_type.unclear.placeholders)),
}
