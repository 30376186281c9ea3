"""The operations that treat the service as a set of tables, and those that read one record in sections."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from wsap_metrics.contract.schema import QName
from wsap_metrics.interface.accessors import DataCall
from wsap_metrics.interface.calls import Call, have_known_verbs
from wsap_metrics.interface.payloads import Parameters
from wsap_metrics.names.crud import CRUD_ACTIONS, Action
from wsap_metrics.names.words import stem


class StorageCall(Struct, frozen=True):
    """An operation that creates, reads, updates or deletes, and does no more by its name."""

    call: Call
    action: Action
    # Whether another operation does another of the four to the same thing.
    has_counterpart: bool


def storage_calls(calls: Sequence[Call], data_calls: Sequence[DataCall]) -> list[StorageCall]:
    """Known by their verbs or, in any language, by their shapes."""
    by_shape = {} if have_known_verbs(calls) else _actions_on_records(calls)
    by_shape |= {data.call.name: "update" if data.writes else "read" for data in data_calls if data.value}
    acting = [
        (call, action) for call in calls if (action := CRUD_ACTIONS.get(call.verb, by_shape.get(call.name)))
    ]
    actions: dict[str, set[Action]] = {}
    for call, action in acting:
        actions.setdefault(_table_of(call), set()).add(action)
    return [StorageCall(call, action, len(actions[_table_of(call)]) > 1) for call, action in acting]


def _actions_on_records(calls: Sequence[Call]) -> dict[str, Action]:
    """A record that one operation gives for a key, and another takes whole, is a table's row."""
    lookups = [call for call in calls if call.payload.is_keyed and not _records(call.payload.own_inputs)]
    rows = {(_table_of(call), record) for call in lookups for record in _records(call.payload.outputs)}
    writers = [
        call
        for call in calls
        if any((_table_of(call), record) in rows for record in _records(call.payload.own_inputs))
    ]
    tables = set(map(_table_of, writers))
    actions: dict[str, Action] = {call.name: "update" for call in writers}
    for call in lookups:
        if _table_of(call) in tables:
            actions[call.name] = "read" if _records(call.payload.own_outputs) else "delete"
    return actions


def _records(parameters: Parameters) -> set[QName]:
    return {field.type for field in parameters if field.shape == "complex" and field.type}


def _table_of(call: Call) -> str:
    return stem(call.nouns[0]) if call.nouns else ""


def sections(data_calls: Sequence[DataCall]) -> list[DataCall]:
    """The largest set of lookups that take the same keys and are named for different things."""
    lookups = [data for data in data_calls if not data.writes and data.keys]
    if not lookups:
        return []
    [(keys, _)] = Counter(data.key_names for data in lookups).most_common(1)
    return list({data.call.nouns: data for data in lookups if data.key_names == keys}.values())
