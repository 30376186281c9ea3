"""Reading each operation's name as a verb and its nouns, by the contract's own habits.

Word lists are only hints. The nouns are the words that parameters and types have too, and the verb stands at
the end of the name where such words are rare.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from msgspec import Struct

from wsap_metrics.interface.payloads import Payload, payloads, repeats, type_name
from wsap_metrics.interface.signatures import Signature, Unwrapper
from wsap_metrics.names.families import is_syllabic, roots, words_of
from wsap_metrics.names.vagueness import POSSIBLE_SUBJECTS
from wsap_metrics.names.verbs import QUALIFYING_WORDS, VERBS, is_telling
from wsap_metrics.names.vocabulary import Vocabulary
from wsap_metrics.names.words import Words, split_words

_FIRST, _LAST = 0, -1
_FEWEST_FOR_A_BRAND = 4
_LONGEST_BRAND = 6
_DATA_SHARE_OF_A_NOUN = 0.25


class Call(Struct, frozen=True):
    """An operation, with its name and its messages taken apart."""

    signature: Signature
    payload: Payload
    # The words of its name, without a brand that starts every name. Rules read names through these.
    words: Words
    # Empty if the name has none, as `CountryFlag`.
    verb: str
    # What it works on: `GetOrderLineByNumber` works on order, line.
    nouns: Words

    @property
    def name(self) -> str:
        return self.signature.name

    @property
    def holder(self) -> Words:
        """What stands before a verb in the middle of its name: `Machine_getName` belongs to machine."""
        return self.words[: self.words.index(self.verb)] if self.verb in self.words[1:-1] else ()


def calls_of(operations: Sequence[Signature], unwrapper: Unwrapper, vocabulary: Vocabulary) -> list[Call]:
    known_verbs = _known_verbs(vocabulary)
    exchanged = payloads(operations, unwrapper)
    names = words_of([operation.name for operation in operations], known_verbs)
    # The data only has to tell nouns from verbs where the word lists cannot.
    is_plain = all(words and words[0] in known_verbs for words in names)
    nouns = set() if is_plain else _nouns(names, list(map(data_names, operations, exchanged)))
    names = _without_brand(names, exchanged, known_verbs, nouns)
    verbs = _verbs(names, exchanged, known_verbs, nouns)
    return [
        Call(operation, payload, words, verb, _object_of(words, verb, payload))
        for operation, payload, words, verb in zip(operations, exchanged, names, verbs, strict=True)
    ]


@lru_cache(maxsize=16)
def _known_verbs(vocabulary: Vocabulary) -> frozenset[str]:
    return VERBS.union(verb.lower() for verb in vocabulary.read + vocabulary.write)


def have_known_verbs(calls: Sequence[Call]) -> bool:
    """Whether the word lists serve for these operations. Otherwise only their shapes can tell what they do."""
    return sum(call.verb in VERBS for call in calls) > len(calls) / 3


def data_names(operation: Signature, payload: Payload) -> list[str]:
    """The names of an operation's parameters and their records, except those that repeat its own name."""
    parameters = (*payload.inputs, *payload.outputs)
    names = [parameter.name for parameter in parameters]
    names += [type_name(parameter) for parameter in parameters if parameter.shape == "complex"]
    return [name for name in names if not repeats(name, operation.name)]


def _nouns(names: list[Words], data: list[list[str]]) -> set[str]:
    """The words of the operations' names that their data has too, and not just by a rare chance."""
    in_names = Counter(word for words in names for word in words)
    data_words = [{word for name in own for word in split_words(name)} for own in data]
    root_of = roots(set(in_names).union(*data_words))
    in_data = Counter(root for words in data_words for root in {root_of[word] for word in words})
    # In a script that marks no word's end, a noun is a part of a longer name.
    unbroken = " ".join(word for words in data_words for word in words if is_syllabic(word))
    return {
        word
        for word, count in in_names.items()
        if in_data[root_of[word]] >= _DATA_SHARE_OF_A_NOUN * count or (count > 1 and word in unbroken)
    }


def _without_brand(
    names: list[Words], exchanged: list[Payload], known_verbs: frozenset[str], nouns: set[str]
) -> list[Words]:
    """Take off the words that start every name, if a verb and its object follow, as in `OpenTextGetInvoice`."""
    shared = sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, zip(*names, strict=False)))
    if not shared or len(names) < _FEWEST_FOR_A_BRAND:
        return names
    input_words = (split_words(" ".join(key.name for key in payload.inputs)) for payload in exchanged)
    takers = Counter(word for words in input_words for word in set(words))
    for length in range(min(shared, _LONGEST_BRAND), 0, -1):
        brand, phrases = names[0][:length], [words[length:] for words in names if len(words) > length + 1]
        is_subject = any(takers[word] > len(names) / 2 for word in brand)
        known_verbs_follow = sum(words[0] in known_verbs for words in phrases) > len(names) / 3
        # Without those, the shared words may be the operations' own verb or noun.
        is_strange = known_verbs.isdisjoint(brand) and nouns.isdisjoint(brand)
        have_verbs = sum(words[0] not in nouns or not known_verbs.isdisjoint(words) for words in phrases)
        if not is_subject and (known_verbs_follow or (is_strange and have_verbs > len(names) / 2)):
            return [words[length:] or words for words in names]
    return names


def _verbs(
    names: list[Words], exchanged: list[Payload], known_verbs: frozenset[str], nouns: set[str]
) -> list[str]:
    place = _verb_place(names, exchanged, known_verbs, nouns)
    phrases = [name for name in names if len(name) > 1]
    in_place = Counter(name[place] for name in phrases)
    anywhere = Counter(word for name in phrases for word in name)

    def verb_of(name: Words) -> str:
        from_its_place = name if place == _FIRST else name[::-1]
        if known := next((word for word in from_its_place if word in known_verbs), None):
            return known
        if len(name) < 2:
            return ""
        word = name[place]
        return word if word not in nouns and in_place[word] > anywhere[word] / 2 else ""

    return list(map(verb_of, names))


def _verb_place(
    names: list[Words], exchanged: list[Payload], known_verbs: frozenset[str], nouns: set[str]
) -> int:
    """Whether the contract's verbs come first, as in `CreateOrder`, or last, as in `AuftragAnlegen`."""
    phrases = [(name, payload) for name, payload in zip(names, exchanged, strict=True) if len(name) > 1]

    def evidence(place: int) -> tuple[int, int, bool]:
        words = Counter(name[place] for name, _ in phrases)
        # Several known verbs say more than one that recurs, as `List` does in `addList` and `getList`.
        verbs = sum(count + 1 for word, count in words.items() if word in known_verbs)
        not_verbs = sum(count for word, count in words.items() if word in nouns and word not in known_verbs)
        # Where that leaves a tie: operations with one verb tend to have one shape, and a service may have one verb.
        shapes = {(name[place], len(payload.inputs), len(payload.outputs)) for name, payload in phrases}
        return verbs - not_verbs, len(words) - len(shapes), len(words) == 1

    return max(_FIRST, _LAST, key=evidence)


def _object_of(name: Words, verb: str, payload: Payload) -> Words:
    """The telling words up to a lookup key. In any language, `ByName` is a link and then a plain input's name."""
    words = list(name)
    if verb:
        words.remove(verb)
    keys = {
        split_words(key.name) for key in payload.inputs if key.shape == "primitive" and payload.own_outputs
    }
    for position, word in enumerate(words):
        if word in QUALIFYING_WORDS or (position and tuple(words[position + 1 :]) in keys):
            del words[position:]
            break
    # A word as plain as `item` is the object if there is no other.
    return tuple(filter(is_telling, words)) or tuple(word for word in words if word in POSSIBLE_SUBJECTS)
