"""Naming each group of operations after the thing that is most its own."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain

from msgspec import Struct

from wsap_metrics.interface.calls import Call, data_names
from wsap_metrics.names.families import is_syllabic, roots
from wsap_metrics.names.verbs import is_business_name, is_telling
from wsap_metrics.names.words import BOILERPLATE, STOP_WORDS, Words, split_words, stem

_MOST_WORDS = 3
_MOST_WORDS_OF_TWO_PHRASES = 4
_LONGEST_SCRAP = 2
_LONGEST_HALF = 5
_NO_HALVES = (STOP_WORDS | BOILERPLATE | {"id", "info"}) - {"up"}
_SHORTEST_WORD = 4
_HABIT_SHARE = 0.8
# A phrase in the names of an operation's data counts for this much of one in its own name.
_DATA_WEIGHT = 0.2
# How a phrase's merit changes if it is only ever part of a name, if it is very short, and if it has more words.
_FRAGMENT_FACTOR = 0.4
_SHORT_FACTOR = 0.6
_COMPOUND_FACTOR = 1.2
# And if it has a scrap, such as the `re` of `ReAuthorize` or a product's initials.
_SCRAP_FACTOR = 0.2
# A second phrase joins the name when the first covers at most half of the group, and it covers this share.
_SECOND_PHRASE_SHARE = 0.2


class _OperationPhrases(Struct, frozen=True):
    """The phrases, as roots, in an operation's name and in the names of its data."""

    named: set[Words]
    carried: set[Words]


def group_names(groups: Sequence[Sequence[Call]]) -> list[str]:
    """A group whose operations have no word of their own gets an empty name."""
    data = {call.name: _data_phrases(call) for group in groups for call in group}
    phrases = chain((call.nouns for group in groups for call in group), *data.values())
    root_of = roots(chain.from_iterable(phrases))

    def rooted(phrase: Words) -> Words:
        return tuple(map(root_of.__getitem__, phrase))

    def member_of(call: Call) -> _OperationPhrases:
        carried = chain.from_iterable(map(_runs, map(rooted, data[call.name])))
        return _OperationPhrases(set(_runs(rooted(call.nouns))), set(carried))

    members = [list(map(member_of, group)) for group in groups]
    everywhere = _weights([member for group in members for member in group])
    # A word that most of all the operations have tells no group from another.
    operations = sum(map(len, groups))
    habits = {phrase[0] for phrase, weight in everywhere.items() if weight > _HABIT_SHARE * operations}
    names: list[str] = []
    taken: set[Words] = set()
    spread = Counter(word for group in groups for word in {word for call in group for word in call.words})
    widespread = {word for word, count in spread.items() if count > max(1, len(groups) / 2)}
    for group, own_members in zip(groups, members, strict=True):
        wholes = [phrase for call in group for phrase in (call.nouns, *data[call.name])]
        uses = Counter(chain.from_iterable(map(_runs, wholes)))
        # Of two spellings, such as `order` and `orders`, the commoner comes last and is kept.
        runs = sorted(uses, key=lambda run: (uses[run], -sum(map(len, run))))
        spellings = {rooted(run): run for run in runs}
        things = set(map(rooted, wholes))
        fitness = {
            phrase: _fitness(spelling, phrase in things)
            for phrase, spelling in spellings.items()
            if phrase not in taken and habits.isdisjoint(phrase) and len(set(phrase)) == len(phrase)
        }
        chosen = _best_phrases(own_members, fitness, everywhere)
        names.append(
            " and ".join(" ".join(_whole(spellings[phrase], group, widespread)) for phrase in chosen)
        )
        if len(chosen) == 1:
            taken.update(chosen)
    return names


def _best_phrases(
    members: list[_OperationPhrases], fitness: Mapping[Words, float], everywhere: Mapping[Words, float]
) -> list[Words]:
    """The best phrase and, if it leaves half of the group uncovered, the best for the rest."""

    def best(among: list[_OperationPhrases]) -> Words:
        weights = _weights(among)
        # A phrase is better the more of the group has it, and the less of the other groups.
        merits = {
            phrase: weight * weight / everywhere[phrase] * fitness.get(phrase, 0.0)
            for phrase, weight in weights.items()
        }
        return max(sorted(filter(merits.get, merits)), key=merits.__getitem__, default=())

    first = best(members)
    rest = [member for member in members if first not in member.named]
    second = best(rest) if len(rest) >= len(members) / 2 else ()
    covered = sum(second in member.named for member in rest)
    fits = len(first + second) <= _MOST_WORDS_OF_TWO_PHRASES and set(first).isdisjoint(second)
    if fits and covered >= max(2, _SECOND_PHRASE_SHARE * len(members)):
        return [first, second]
    return [first] if first else []


def _whole(phrase: Words, group: Sequence[Call], widespread: set[str]) -> Words:
    """A short word that always has the same neighbour is half of a term, as in `KeyPair` and `WakeUp`."""
    word = phrase[0]
    users = [call for call in group if word in call.words]
    if len(phrase) > 1 or len(word) > _LONGEST_HALF or is_syllabic(word) or len(users) < 2:
        return phrase
    for step in (-1, 1):
        other, *others = (_beside(word, step, call) for call in users)
        is_fixed = other and {stem(other)} == set(map(stem, others))
        if is_fixed and other not in widespread and other not in _NO_HALVES:
            return (other, word) if step < 0 else (word, other)
    return phrase


def _beside(word: str, step: int, call: Call) -> str:
    position = call.words.index(word) + step
    is_there = 0 <= position < len(call.words) and call.words[position] != call.verb
    return call.words[position] if is_there else ""


def _weights(members: Sequence[_OperationPhrases]) -> dict[Words, float]:
    named = Counter(chain.from_iterable(member.named for member in members))
    carried = Counter(chain.from_iterable(member.carried for member in members))
    return {
        phrase: named[phrase] + _DATA_WEIGHT * carried[phrase] for phrase in named.keys() | carried.keys()
    }


def _fitness(phrase: Words, is_thing: bool) -> float:
    """A thing is what some operation works on or exchanges as a whole. `sub` in `GetSubAccount` is none."""
    fitness = 1.0 if is_thing else _FRAGMENT_FACTOR
    if any(len(word) <= _LONGEST_SCRAP and word.isascii() for word in phrase):
        return fitness * _SCRAP_FACTOR
    if len(phrase) > 1:
        return fitness * _COMPOUND_FACTOR
    if len(phrase[0]) < _SHORTEST_WORD and not is_syllabic(phrase[0]):
        return fitness * _SHORT_FACTOR
    return fitness


def _data_phrases(call: Call) -> list[Words]:
    names = (name for name in data_names(call.signature, call.payload) if is_business_name(name))
    return [tuple(filter(is_telling, split_words(name))) for name in names]


@lru_cache(maxsize=1 << 14)
def _runs(words: Words) -> list[Words]:
    lengths = range(1, _MOST_WORDS + 1)
    return [words[start : start + length] for length in lengths for start in range(len(words) - length + 1)]
