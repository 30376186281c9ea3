"""Clear cases of each anti-pattern, made out of real services. A labelled set holds too few to learn them from."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from wsap.learning.outlines import Fields, Outline, OutlinedCall, OutlineField, merged
from wsap_metrics.names.words import split_words

# How many to make of each kind, for each real service, and at most.
_PER_SERVICE = 0.3
_MOST_OF_A_KIND = 40
_SERVICES_IN_A_MERGE = (3, 3, 3, 4, 4, 5, 8)
_OPERATIONS_OF_A_DONOR = range(3, 26)
_FEWEST_MERGED_OPERATIONS = 14
_SERVICES_IN_A_GRAB_BAG = range(20, 41)
_SUBJECTS_IN_A_GRID = range(4, 7)
_FEWEST_TASKS_OF_A_SUBJECT = 4
_TASK_VERBS = ("accept", "check", "close", "export", "find", "open", "publish", "reject", "send", "validate")
_MERGES_FOR_EACH_CASE = 4
_FLAT_SHARE = 0.2
_ATTRIBUTES_OF_A_RECORD = range(5, 31)
_MOST_INPUTS_OF_A_SHARD = 3
_EMPTY_NAMES = ("doIt", "process", "execute", "handle", "run", "getData", "doStuff", "invoke", "callService")
_OPAQUE_REQUESTS = (
    (OutlineField("xml", "xs:string"),),
    (OutlineField("request", "xs:anyType"),),
    (OutlineField("command", "xs:string"), OutlineField("data", "xs:string")),
)


class PlantedCase(NamedTuple):
    outline: Outline
    # The anti-patterns that it is a case of.
    labels: tuple[str, ...]
    # The services that it was made from, by position.
    sources: tuple[int, ...]


def plant(outlines: Sequence[Outline], are_god_objects: Sequence[bool], seed: int) -> list[PlantedCase]:
    chance = random.Random(seed)
    count = min(_MOST_OF_A_KIND, round(_PER_SERVICE * len(outlines)))
    cases = list(_god_objects(outlines, are_god_objects, count, chance))
    cases += _grids(outlines, count, chance)
    cases += _grab_bags(outlines, count // 4, chance)
    for spoil, labels in _SPOILERS:
        spoilt = [
            PlantedCase(outline, labels, (position,))
            for position, original in enumerate(outlines)
            if (outline := spoil(original, chance))
        ]
        cases += chance.sample(spoilt, min(count, len(spoilt)))
    return cases


def _god_objects(
    outlines: Sequence[Outline], are_god_objects: Sequence[bool], count: int, chance: random.Random
) -> Iterator[PlantedCase]:
    """Several services as one. A merge has several sources, so a fold can use fewer, and more are made."""
    donors = [
        position
        for position, outline in enumerate(outlines)
        if len(outline.calls) in _OPERATIONS_OF_A_DONOR and not are_god_objects[position]
    ]
    if len(donors) < min(_SERVICES_IN_A_MERGE):
        return
    for _ in range(_MERGES_FOR_EACH_CASE * count):
        size, owner = (
            min(len(donors), chance.choice(_SERVICES_IN_A_MERGE)),
            outlines[chance.choice(donors)].owner,
        )
        # One owner's services share a style and some types, as the parts of a real god object do.
        related = [donor for donor in donors if outlines[donor].owner == owner]
        sources = tuple(chance.sample(related if len(related) >= size else donors, size))
        outline = merged([outlines[source] for source in sources])
        # Services with the same operations merge into one that is no larger.
        largest = max(len(outlines[source].calls) for source in sources)
        if len(outline.calls) >= max(_FEWEST_MERGED_OPERATIONS, 1.5 * largest):
            yield PlantedCase(
                _flattened(outline) if chance.random() < _FLAT_SHARE else outline, ("GOWS",), sources
            )


def _grids(outlines: Sequence[Outline], count: int, chance: random.Random) -> Iterator[PlantedCase]:
    """The same few tasks on the records of unrelated services. Merges are never so regular, but generators are."""
    nouns = [[name for name in outline.records if len(split_words(name)) == 1] for outline in outlines]
    donors = [position for position, own in enumerate(nouns) if own]
    for _ in range(count if len(donors) >= _SUBJECTS_IN_A_GRID.stop else 0):
        sources = tuple(chance.sample(donors, chance.choice(_SUBJECTS_IN_A_GRID)))
        records: dict[str, Fields] = {chance.choice(nouns[source]): () for source in sources}
        verbs = chance.sample(_TASK_VERBS, len(_TASK_VERBS))
        key_name, by_key = chance.choice(("id", "{}Id", "{}Id")), chance.random() < 2 / 3
        calls = [
            OutlinedCall(
                f"{verb}_{name}",
                (OutlineField(key_name.format(name), "xs:string") if by_key else OutlineField(name, name),),
                (OutlineField("result", name),),
            )
            for name in records
            for verb in verbs[: chance.randint(_FEWEST_TASKS_OF_A_SUBJECT, len(verbs))]
        ]
        yield PlantedCase(Outline("Grid", tuple(calls), records), ("GOWS",), sources)


def _grab_bags(outlines: Sequence[Outline], count: int, chance: random.Random) -> Iterator[PlantedCase]:
    """One operation from each of many services."""
    donors = [position for position, outline in enumerate(outlines) if outline.calls]
    for _ in range(count if len(donors) >= _SERVICES_IN_A_GRAB_BAG.stop else 0):
        sources = tuple(chance.sample(donors, chance.choice(_SERVICES_IN_A_GRAB_BAG)))
        pieces = [
            outlines[source]._replace(calls=(chance.choice(outlines[source].calls),)) for source in sources
        ]
        yield PlantedCase(merged([_flattened(piece) for piece in pieces]), ("GOWS",), sources)


def _flattened(outline: Outline) -> Outline:
    """The same operations with a string for each record, as many services have no types of their own."""

    def flat(fields: Fields) -> Fields:
        return tuple(
            field._replace(type="xs:string") if field.type in outline.records else field for field in fields
        )

    calls = (OutlinedCall(call.name, flat(call.inputs), flat(call.outputs)) for call in outline.calls)
    return Outline(outline.name, tuple(calls), {})


def _spread_into_accessors(outline: Outline, chance: random.Random, *, with_setters: bool) -> Outline | None:
    """A getter for each plain field of one record."""
    plain = {
        name: [field for field in fields if _is_plain(field)] for name, fields in outline.records.items()
    }
    records = [name for name, fields in plain.items() if len(fields) in _ATTRIBUTES_OF_A_RECORD]
    if not records:
        return None
    record = chance.choice(records)
    key, attributes = OutlineField(f"{record}Id", "xs:string"), plain[record]
    calls = [OutlinedCall(f"get_{field.name}", (key,), (field,)) for field in attributes]
    if with_setters:
        calls += [OutlinedCall(f"set_{field.name}", (key, field), ()) for field in attributes]
    # In a real service, accessors often stand beside other operations.
    if len(outline.calls) <= 2 * len(calls) and chance.random() < 1 / 2:
        return outline._replace(calls=(*calls, *outline.calls))
    return Outline(record, tuple(calls), {})


def _set_then_run(outline: Outline, chance: random.Random) -> Outline | None:
    """An operation's inputs become state that a client sets piece by piece."""
    calls = [call for call in outline.calls if sum(map(_is_plain, call.inputs)) in _ATTRIBUTES_OF_A_RECORD]
    if not calls:
        return None
    call = chance.choice(calls)
    setters = (OutlinedCall(f"set_{field.name}", (field,), ()) for field in call.inputs if _is_plain(field))
    return outline._replace(calls=(*setters, call._replace(inputs=())))


def _as_tables(outline: Outline, chance: random.Random) -> Outline | None:
    """Bare create, read, update and delete over some of its records."""
    if not outline.records:
        return None
    calls = []
    for name in chance.sample(list(outline.records), min(len(outline.records), chance.randint(1, 4))):
        key, record = OutlineField(f"{name}Id", "xs:string"), OutlineField(name, name)
        calls += [
            OutlinedCall(f"create_{name}", (record,), (key,)),
            OutlinedCall(f"get_{name}", (key,), (record,)),
            OutlinedCall(f"list_{name}", (), (record._replace(repeated=True),)),
            OutlinedCall(f"update_{name}", (record,), ()),
            OutlinedCall(f"delete_{name}", (key,), ()),
        ]
    return outline._replace(calls=tuple(calls))


def _shard(outline: Outline, chance: random.Random) -> Outline | None:
    """One or two small operations of a larger service, as a service of their own."""
    small = [
        call
        for call in outline.calls
        if 0 < len(call.inputs) <= _MOST_INPUTS_OF_A_SHARD
        and len(call.outputs) == 1
        and all(map(_is_plain, call.inputs + call.outputs))
    ]
    if not small or len(outline.calls) < 3:
        return None
    return Outline(outline.name, tuple(chance.sample(small, min(len(small), chance.randint(1, 2)))), {})


def _with_blank_names(outline: Outline, chance: random.Random) -> Outline | None:
    """The operations' names, their inputs' names, or both, say nothing."""
    if len(outline.calls) < 2:
        return None
    blank_operations, blank_inputs = chance.choice([(True, False), (False, True), (True, True)])
    if not blank_operations and sum(_is_plain(field) for call in outline.calls for field in call.inputs) < 2:
        return None
    names = chance.sample(_EMPTY_NAMES, chance.choice([0, len(_EMPTY_NAMES)]))
    names += [f"op{number}" for number in range(len(outline.calls))]
    calls = []
    for call, name in zip(outline.calls, names, strict=False):
        inputs = tuple(field._replace(name=f"arg{number}") for number, field in enumerate(call.inputs))
        calls.append(
            OutlinedCall(
                name if blank_operations else call.name, inputs if blank_inputs else call.inputs, call.outputs
            )
        )
    return outline._replace(calls=tuple(calls))


def _as_tunnel(outline: Outline, chance: random.Random) -> Outline | None:
    """One generic operation that carries every request as a string or as any XML."""
    request = chance.choice(_OPAQUE_REQUESTS)
    return Outline(outline.name, (OutlinedCall(chance.choice(_EMPTY_NAMES), request, request[-1:]),), {})


def _is_plain(field: OutlineField) -> bool:
    return field.type.startswith("xs:") and field.type != "xs:anyType" and not field.repeated


_SPOILERS: list[tuple[Callable[[Outline, random.Random], Outline | None], tuple[str, ...]]] = [
    (partial(_spread_into_accessors, with_setters=True), ("CWS", "DWS")),
    (partial(_spread_into_accessors, with_setters=False), ("CWS",)),
    (_set_then_run, ("CWS",)),
    (_as_tables, ("DWS",)),
    (_shard, ("FGWS",)),
    (_with_blank_names, ("AWS",)),
    (_as_tunnel, ("AWS",)),
]
