"""The names in a port type that hide what its operations do."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from wsap_metrics.interface.calls import Call, data_names
from wsap_metrics.interface.payloads import type_name
from wsap_metrics.interface.signatures import Parameter, without_protocol
from wsap_metrics.names import vagueness
from wsap_metrics.names.crud import CRUD_ACTIONS
from wsap_metrics.names.vocabulary import Vocabulary, is_listed
from wsap_metrics.names.words import STOP_WORDS, split_words

_SHORTEST_SERIES = 3
_SLIGHT_FLAW = 0.5


class UnclearNames(Struct, frozen=True):
    # Operations named with generic words alone, such as `doIt`, and with bare codes, such as `TX0042`.
    generic: list[Call]
    codes: list[Call]
    # Plain inputs named like `arg0`.
    placeholders: list[tuple[Call, Parameter]]
    # Operations whose inputs could hold anything, and those of them, such as `process(xml)`, whose names could too.
    opaque: list[Call]
    tunnels: list[Call]
    # Operations whose names, or most of whose inputs, are abbreviations such as `pTB`.
    clipped_names: list[Call]
    clipped_inputs: list[Call]
    # The name that each of these is hard to tell from: by a number as in `Send2`, or by a minor word.
    twins: dict[str, str]
    lookalikes: dict[str, str]

    @property
    def meaningless(self) -> set[str]:
        """The operations whose own names say nothing."""
        return _names(self.generic + self.codes + self.tunnels)

    @property
    def hidden(self) -> set[str]:
        """Those, and the operations with an input whose name says nothing."""
        return self.meaningless | {call.name for call, _ in self.placeholders}

    @property
    def affected(self) -> set[str]:
        slight = _names(self.opaque + self.clipped_names + self.clipped_inputs)
        return self.hidden.union(slight, *self.twins.items(), *self.lookalikes.items())

    @property
    def obscurity(self) -> float:
        """The number of unclear operations, where one with a single slight flaw counts for a half."""
        flaws = Counter(call.name for call, _ in self.placeholders)
        for flawed in (self.opaque, self.clipped_names, self.clipped_inputs):
            flaws.update(_names(flawed))
        flaws.update(self.twins.keys())
        meaningless = self.meaningless
        return len(meaningless) + sum(
            min(1, _SLIGHT_FLAW * count) for name, count in flaws.items() if name not in meaningless
        )


def _names(calls: Sequence[Call]) -> set[str]:
    return {call.name for call in calls}


def find_unclear(calls: Sequence[Call], port_type: str, vocabulary: Vocabulary) -> UnclearNames:
    judged = [call for call in calls if not is_listed(call.name, vocabulary.clear)]
    # `invoke` in a port type called `TicketRefund` hides nothing, and nor does `get` in `Campaigns`.
    if vagueness.says_something(without_protocol(port_type)):
        named = [call for call in judged if len(calls) > 1 and not _is_bare_crud(call)]
    else:
        named = judged
    series = Counter(filter(None, (vagueness.series_of(call.name) for call in named)))
    generic, codes = [], []
    for call in named:
        if vagueness.is_generic(call.words):
            generic.append(call)
        elif vagueness.is_code(call.name) or series[vagueness.series_of(call.name)] >= _SHORTEST_SERIES:
            codes.append(call)
    opaque = [call for call in judged if _is_opaque(call, vocabulary)]
    return UnclearNames(
        _without_real_subjects(generic, calls),
        codes,
        [(call, key) for call, key in _placeholders(calls) if not is_listed(key.name, vocabulary.clear)],
        opaque,
        [call for call in opaque if _has_a_carriers_name(call)],
        _clipped_names(judged, port_type),
        [call for call in judged if _has_clipped_inputs(call, vocabulary)],
        vagueness.numbered_twins(call.name for call in judged),
        vagueness.lookalikes(call.name for call in judged),
    )


def _is_opaque(call: Call, vocabulary: Vocabulary) -> bool:
    """Whether half of its inputs could hold anything, or one of them names what it is to do."""
    inputs = call.payload.business_inputs
    texts = [
        key.name for key in inputs if type_name(key) == "string" and not is_listed(key.name, vocabulary.clear)
    ]
    if _dispatches(call) and any(map(vagueness.names_a_command, texts)):
        return True
    # Beside typed inputs, a repeated wildcard is only room for extensions.
    untyped = sum(not key.repeated or _dispatches(call) for key in call.payload.untyped)
    documents = sum(
        vagueness.names_a_document(name) or (name == call.name and not call.nouns) for name in texts
    )
    return untyped + documents >= max(1, len(inputs) / 2)


def _dispatches(call: Call) -> bool:
    return not vagueness.DISPATCHING_VERBS.isdisjoint(call.words[:1])


def _has_a_carriers_name(call: Call) -> bool:
    return _dispatches(call) or vagueness.is_carrier(call.words) or call.words == (call.verb,)


def _clipped_names(calls: Sequence[Call], port_type: str) -> list[Call]:
    """An abbreviation that names the service, or many of its operations, is a term of its domain."""
    users = Counter(word for call in calls for word in set(call.words))
    terms = {word for word, count in users.items() if count > max(1, len(calls) / 3)}
    terms.update(split_words(port_type))
    return [
        call
        for call in calls
        if vagueness.is_clipped(tuple(word for word in call.words if word not in terms))
    ]


def _has_clipped_inputs(call: Call, vocabulary: Vocabulary) -> bool:
    names = [key.name for key in call.payload.business_inputs if key.shape == "primitive"]
    clipped = [
        name
        for name in names
        if vagueness.is_clipped(split_words(name))
        # Single letters, as in `MixColour(r, g, b)`, follow a convention.
        and len(name.rstrip("0123456789")) > 1
        and not vagueness.is_placeholder(name)
        and not is_listed(name, vocabulary.clear)
    ]
    return len(clipped) > max(1, len(names) / 2)


def _is_bare_crud(call: Call) -> bool:
    return call.verb in CRUD_ACTIONS and STOP_WORDS.issuperset(set(call.words) - {call.verb})


def _without_real_subjects(generic: list[Call], calls: Sequence[Call]) -> list[Call]:
    """`GetItem` is clear in a service that is about items, as `ReserveItem` or an `itemId` would show."""
    if not generic:
        return []
    generic_names = {call.name for call in generic}
    words = {word for call in calls if call.name not in generic_names for word in call.words}
    for call in calls:
        words.update(*map(split_words, data_names(call.signature, call.payload)))
    subjects = words & vagueness.POSSIBLE_SUBJECTS
    return [call for call in generic if subjects.isdisjoint(call.words)]


def _placeholders(calls: Sequence[Call]) -> list[tuple[Call, Parameter]]:
    """A record's type names it, so only other inputs count."""
    stand_ins = _stand_ins(calls)
    return [
        (call, key)
        for call in calls
        for key in call.payload.inputs
        if (key.shape in ("primitive", "any") or key in call.payload.plain_lists)
        and (vagueness.is_placeholder(key.name) or vagueness.series_of(key.name) in stand_ins)
    ]


def _stand_ins(calls: Sequence[Call]) -> set[str]:
    """In any language, a word with a counter says nothing if it names all the inputs of most operations.

    They must differ, though: a calculator's `number1` and `number2` are the same things each time.
    """
    signatures: dict[str, list[object]] = {}
    for call in calls:
        words = {vagueness.series_of(key.name) for key in call.payload.inputs}
        if len(words) == 1 and "" not in words:
            signatures.setdefault(words.pop(), []).append(tuple(key.type for key in call.payload.inputs))
    most = max(_SHORTEST_SERIES, len(calls) / 2)
    return {word for word, types in signatures.items() if len(types) >= most and len(set(types)) > 1}
