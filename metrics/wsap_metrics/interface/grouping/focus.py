"""Signs that a service is about one thing, or about any thing, however its operations fall into groups."""

from collections import Counter
from collections.abc import Iterator, Sequence

from wsap_metrics.contract.schema import ComplexType, QName, Schema, Wildcard
from wsap_metrics.interface.accessors import DataCall
from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.signatures import Parameter, Unwrapper
from wsap_metrics.names.crud import CRUD_ACTIONS
from wsap_metrics.names.families import is_syllabic, roots
from wsap_metrics.names.verbs import READING_VERBS, is_business_name
from wsap_metrics.names.words import split_words, stem
from wsap_metrics.schema.content import leaves

_NOUNS_TRIED = 3
_SHORTEST_NOUN = 3
_HABIT_SHARE = 0.9
_FEWEST_ACCESSORS_OF_A_RECORD = 8
_FEWEST_SUBTYPES = 8
_FEWEST_GENERIC_OPERATIONS = 3
_GENERIC_SHARE = 0.2


def focus_of(calls: Sequence[Call], data_calls: Sequence[DataCall]) -> float:
    """The largest share of the operations that have one noun, one record, one key or one task in common."""
    counts = (
        *_noun_counts(calls),
        *_record_counts(calls),
        *_accessor_counts(calls, data_calls),
        *_task_counts(calls, data_calls),
    )
    return max(counts, default=0) / max(1, len(calls))


def key_focus_of(calls: Sequence[Call]) -> float:
    """The largest share of the operations that take one plain key, credentials apart."""
    keys = (key for call in calls for key in call.payload.own_inputs if key.shape == "primitive")
    takers = Counter(key.name.lower() for key in keys if is_business_name(key.name))
    return max(takers.values(), default=0) / max(1, len(calls))


def _noun_counts(calls: Sequence[Call]) -> Iterator[int]:
    root_of = roots(noun for call in calls for noun in call.nouns)
    nouns = [{root_of[noun] for noun in call.nouns} for call in calls]
    for noun, _ in Counter(noun for own in nouns for noun in sorted(own)).most_common(_NOUNS_TRIED):
        count = sum(
            noun in own or _is_in_compound(noun, call) for call, own in zip(calls, nouns, strict=True)
        )
        bare = sum(own == {noun} for own in nouns)
        takes_key = (any(_is_key_of(noun, key) for key in call.payload.inputs) for call in calls)
        # A word in nearly every name, or before the verb of most, is mere habit, unless some names have no other
        # noun or most operations take its key.
        prefixed = sum(call.words[:2] == (noun, call.verb) for call in calls)
        is_habit = count >= _HABIT_SHARE * len(calls) or prefixed > len(calls) / 2
        if not is_habit or bare > len(calls) / 6 or sum(takes_key) > len(calls) / 2:
            yield count


def _is_in_compound(noun: str, call: Call) -> bool:
    """As `term` is in `GetTermcode`, and `fax` in `Sendfax`."""
    return len(noun) >= _SHORTEST_NOUN and any(
        word.startswith(noun) or word.endswith(noun) for word in call.nouns
    )


def _is_key_of(noun: str, parameter: Parameter) -> bool:
    """Whether it is named like `orderId`, or the same in a script that marks no word's end."""
    words = split_words(parameter.name)
    if is_syllabic(noun):
        return noun in parameter.name and noun != parameter.name
    return len(words) == 2 and any(stem(word).startswith(noun) for word in words)


def _accessor_counts(calls: Sequence[Call], data_calls: Sequence[DataCall]) -> Iterator[int]:
    """The accessors of a record have a noun each, but are about one thing, as is all that takes just its key."""
    records = Counter((data.key_names, data.call.holder) for data in data_calls if data.value)
    for (key, holder), accessors in records.most_common(1):
        setters = sum(
            data.writes for data in data_calls if (data.key_names, data.call.holder) == (key, holder)
        )
        inputs = (
            {field.name.lower() for field in call.payload.inputs} for call in calls if call.holder == holder
        )
        takers = sum(names == key for names in inputs)
        yield setters + takers if accessors >= _FEWEST_ACCESSORS_OF_A_RECORD else accessors


def _record_counts(calls: Sequence[Call]) -> Iterator[int]:
    """How many operations exchange each record that some of them are named after."""
    named = {tuple(map(stem, call.nouns)) for call in calls}
    users = Counter(
        record
        for call in calls
        for record in {
            field.type for field in call.payload.inputs + call.payload.outputs if field.shape == "complex"
        }
    )
    for record, count in users.items():
        if record and tuple(map(stem, split_words(record.local))) in named:
            yield count


def _task_counts(calls: Sequence[Call], data_calls: Sequence[DataCall]) -> Iterator[int]:
    """To convert, or to validate, thirty kinds of thing is one job. To fetch them is not."""
    verbs = Counter(call.verb for call in calls if call.verb)
    moving_data = READING_VERBS.union(CRUD_ACTIONS, (data.call.verb for data in data_calls))
    for verb, count in verbs.most_common(1):
        if count > len(calls) * 2 / 3 and verb not in moving_data:
            yield count


def is_generic(calls: Sequence[Call], schema: Schema, unwrapper: Unwrapper) -> bool:
    """Whether it offers `add`, `get` and `search` for records of any kind, so that the data picks the subject."""
    leading = Counter(word for call in calls for word in call.words[:1])
    bare = sum(
        not call.nouns if call.verb else len(call.nouns) == 1 and leading[call.nouns[0]] > 1 for call in calls
    )
    if bare > len(calls) * 2 / 3 and len(leading) > _FEWEST_GENERIC_OPERATIONS:
        return True
    takers = Counter(record for call in calls for record in _records_near(call.payload.own_inputs, unwrapper))
    users = Counter(
        record
        for call in calls
        for record in _records_near((*call.payload.own_inputs, *call.payload.own_outputs), unwrapper)
    )
    central = [
        record
        for record, count in users.items()
        if count >= _GENERIC_SHARE * len(calls) and takers[record] >= _FEWEST_GENERIC_OPERATIONS
    ]
    return any(_stands_for_any_record(record, schema, unwrapper) for record in central)


def _records_near(parameters: Sequence[Parameter], unwrapper: Unwrapper) -> set[QName]:
    near = [*parameters, *(field for parameter in parameters for field in unwrapper.inside(parameter))]
    return {parameter.type for parameter in near if parameter.type and parameter.shape == "complex"}


def _stands_for_any_record(name: QName, schema: Schema, unwrapper: Unwrapper) -> bool:
    subtypes = sum(getattr(definition, "base", None) == name for definition in schema.types.values())
    if subtypes >= _FEWEST_SUBTYPES:
        return True
    definition = schema.types.get(name)
    return isinstance(definition, ComplexType) and any(
        isinstance(leaf, Wildcard)
        and leaf.max_occurs > 1
        and leaf.namespace.strip() not in ("##other", "##any")
        for leaf in leaves(schema, definition.content)
    )
