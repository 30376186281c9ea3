"""Which operations only move data in and out.

A key in and one value out, beside the same key and value in and nothing out, is a pair of accessors in any
language. Such pairs show which of a contract's verbs read and which write. Word lists are only hints.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.payloads import Parameters, is_scalar, type_name
from wsap_metrics.interface.signatures import Parameter
from wsap_metrics.names.verbs import READING_VERBS, VERBS, WRITING_VERBS
from wsap_metrics.names.vocabulary import Vocabulary
from wsap_metrics.names.words import word_set

Role = Literal["read", "write"]

# A key or two and, for a setter, the value.
_MOST_INPUTS = 3
# The value and a status.
_MOST_OUTPUTS = 2
_FEWEST_PAIRS = 2
# An unknown verb is learned from its shapes alone when it leads this many operations, this share of them, and
# this many times as many as the usual verb.
_FEWEST_FOR_A_HABIT = 5
_HABIT_SHARE = 0.25
_HABIT_LEAD = 2
_NEARLY_ALL = 0.8
_FEWEST_WITHOUT_A_VERB = 5
# A measure or a switch is something to compute with, and never a key.
_NOT_KEYS = ("boolean", "double", "float")
# A string in one of these holds a whole document.
_DOCUMENT_FORMATS = word_set("csv html json rss xhtml xml")


class DataCall(Struct, frozen=True):
    """An operation that reads or writes by plain keys."""

    call: Call
    writes: bool
    # Its inputs, but for the value that it writes.
    keys: Parameters
    # The one plain value that an accessor moves. None if the operation moves a record or a list.
    value: Parameter | None

    @property
    def key_names(self) -> frozenset[str]:
        return frozenset(key.name.lower() for key in self.keys)


def data_calls(calls: Sequence[Call], vocabulary: Vocabulary) -> list[DataCall]:
    known_roles = _known_roles(vocabulary)
    # A verb that is known to do something else, such as `cancel`, is never taken for an accessor's.
    candidates = [call for call in calls if call.verb in known_roles or call.verb not in VERBS]
    paired = dict(_paired(candidates))
    verb_roles = _habitual_roles(candidates, len(calls)) | _roles_in_pairs(candidates, paired) | known_roles
    attributes = _named_for_their_values([call for call in candidates if call.verb not in verb_roles])
    found = []
    for call in candidates:
        role = verb_roles.get(call.verb) or paired.get(call.name)
        if role == "write" and (value := _value_written(call)):
            found.append(DataCall(call, True, call.payload.inputs[:-1], value))
        elif (role == "read" or call.name in attributes) and _is_lookup(call):
            found.append(DataCall(call, False, call.payload.inputs, _value_read(call)))
    return _without_entity_values(found, calls)


def _without_entity_values(found: list[DataCall], calls: Sequence[Call]) -> list[DataCall]:
    """`GetOrder` moves a whole order, even in one string, if `CancelOrder` and `ShipOrder` stand beside it."""
    moving_data = {data.call.name for data in found}
    tasks = Counter(call.nouns for call in calls if call.nouns and call.name not in moving_data)
    return [replace(data, value=None) if tasks[data.call.nouns] > 1 else data for data in found]


def _known_roles(vocabulary: Vocabulary) -> dict[str, Role]:
    roles: dict[str, Role] = dict.fromkeys(READING_VERBS, "read")
    roles.update(dict.fromkeys(WRITING_VERBS, "write"))
    roles.update((verb.lower(), "read") for verb in vocabulary.read)
    roles.update((verb.lower(), "write") for verb in vocabulary.write)
    return roles


def _is_lookup(call: Call) -> bool:
    plain = call.payload.is_keyed or all(key.shape == "primitive" for key in call.payload.own_inputs)
    return (plain or _takes_lists(call)) and bool(call.payload.outputs)


def _takes_lists(call: Call) -> bool:
    """Whether it works on many records at once, as `get_status(names) -> states` does."""
    return bool(call.payload.inputs) and call.payload.plain_lists.issuperset(
        call.payload.own_inputs or call.payload.inputs
    )


def _takes_few_values(call: Call) -> bool:
    return len(call.payload.own_inputs) <= _MOST_INPUTS and (call.payload.is_keyed or _takes_lists(call))


def _is_one_value(parameter: Parameter, call: Call) -> bool:
    """One plain value, or one for each key in a list."""
    return is_scalar(parameter) or (parameter in call.payload.plain_lists and _takes_lists(call))


def _value_read(call: Call) -> Parameter | None:
    if len(call.payload.outputs) > _MOST_OUTPUTS:
        return None
    # Where every operation returns `value`, that looks like overhead.
    values = call.payload.own_outputs or call.payload.outputs[-1:]
    computes = any(type_name(key) in _NOT_KEYS for key in call.payload.own_inputs)
    if len(values) != 1 or not _is_one_value(values[0], call) or not _DOCUMENT_FORMATS.isdisjoint(call.words):
        return None
    return values[0] if _takes_few_values(call) and not computes else None


def _value_written(call: Call) -> Parameter | None:
    # Whatever a setter gives back is only an acknowledgement.
    inputs = call.payload.inputs
    if not inputs or len(call.payload.own_outputs) > 1:
        return None
    return inputs[-1] if _is_one_value(inputs[-1], call) and _takes_few_values(call) else None


def _paired(calls: Sequence[Call]) -> Iterator[tuple[str, Role]]:
    """The getters and setters that have the same keys and type of value, and one noun or one name for it."""

    def traits(call: Call, keys: Parameters, value: Parameter) -> list[object]:
        shape = (tuple(key.name.lower() for key in keys), value.type)
        return [(shape, call.nouns or None), (shape, value.name.lower())]

    getters: dict[object, list[Call]] = {}
    for call in calls:
        if value := _value_read(call):
            for trait in traits(call, call.payload.inputs, value):
                getters.setdefault(trait, []).append(call)
    for call in calls:
        if value := _value_written(call):
            matches = (
                getters[trait]
                for trait in traits(call, call.payload.inputs[:-1], value)
                if getters.get(trait)
            )
            if waiting := next(matches, None):
                yield waiting.pop().name, "read"
                yield call.name, "write"


def _roles_in_pairs(calls: Sequence[Call], paired: dict[str, Role]) -> dict[str, Role]:
    votes = Counter((call.verb, paired[call.name]) for call in calls if call.verb and call.name in paired)
    return {verb: role for (verb, role), count in reversed(votes.most_common()) if count >= _FEWEST_PAIRS}


def _habitual_roles(calls: Sequence[Call], operations: int) -> dict[str, Role]:
    """A verb that leads much of a service reads if it always answers with data, and writes if it never does."""
    by_verb: dict[str, list[Call]] = {}
    for call in calls:
        if call.verb:
            by_verb.setdefault(call.verb, []).append(call)
    # Where every subject has the same few verbs, none of them stands out.
    usual = sorted(map(len, by_verb.values()))[len(by_verb) // 2] if len(by_verb) > 2 else 0
    roles: dict[str, Role] = {}
    for verb, led in by_verb.items():
        if len(led) >= max(_FEWEST_FOR_A_HABIT, _HABIT_SHARE * operations, _HABIT_LEAD * usual):
            answering = sum(map(_answers_with_data, led))
            if answering >= _NEARLY_ALL * len(led):
                roles[verb] = "read"
            elif not answering and _take_one_key_and_more(led):
                roles[verb] = "write"
    return roles


def _take_one_key_and_more(calls: Sequence[Call]) -> bool:
    inputs = [call.payload.inputs for call in calls]
    return all(len(own) > 1 and own[0].name == inputs[0][0].name for own in inputs)


def _answers_with_data(call: Call) -> bool:
    return any(type_name(output) != "boolean" for output in call.payload.outputs)


def _named_for_their_values(calls: Sequence[Call]) -> set[str]:
    """Getters need no verb, as `CountryFlag(code)` shows: many take one key, and each gives another value."""
    by_keys: dict[object, list[Call]] = {}
    for call in calls:
        if call.payload.inputs and _value_read(call) and _answers_with_data(call):
            by_keys.setdefault(tuple(key.name for key in call.payload.inputs), []).append(call)
    return {call.name for getters in by_keys.values() if _give_different_values(getters) for call in getters}


def _give_different_values(getters: Sequence[Call]) -> bool:
    """Each names its value, or has no verb. `ApproveOrder` and `ShipOrder` may both give a `result`."""
    values = {call.payload.outputs[-1].name if call.verb else call.nouns for call in getters}
    return len(values) == len(getters) >= _FEWEST_WITHOUT_A_VERB
