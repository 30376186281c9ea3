"""Each operation as a weighted bag of terms: its nouns, and the fields and types that it exchanges."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.cohesion import Vector, unit
from wsap_metrics.interface.payloads import repeats, type_name
from wsap_metrics.interface.signatures import Parameter, Unwrapper
from wsap_metrics.names.families import is_syllabic, roots
from wsap_metrics.names.vagueness import is_placeholder
from wsap_metrics.names.verbs import is_telling
from wsap_metrics.names.words import split_words, word_set

# What an operation exchanges says twice as much as its name.
_NAME_WEIGHT = 0.5
# One word of a field's or a type's name, beside the whole name.
_WORD_WEIGHT = 0.5
# What is left of a term's weight with each step down into a record.
_DEPTH_DECAY = 0.6
# These bound the work for one operation, however large its schema is. The nearest fields come first.
_MOST_FIELDS = 120
_MOST_DEPTH = 5
# A term that more of the operations have, such as a session key, tells no subject from another.
_UBIQUITOUS_SHARE = 0.7
_TOOLKIT_NAMES = word_set("return result out item parameters")


class Terms(Struct, frozen=True):
    # The roots of its nouns.
    named: Vector
    # The names of its fields and types, and the roots of their words.
    exchanged: Vector


def terms_of(calls: Sequence[Call], unwrapper: Unwrapper) -> list[Terms]:
    named = [{piece: 1.0 for noun in call.nouns for piece in pieces(noun)} for call in calls]
    exchanged = [_exchanged_terms(call, unwrapper) for call in calls]
    root_of = roots(term for term in set().union(*named, *exchanged) if ":" not in term)
    return [
        Terms(_by_root(name, root_of), _by_root(data, root_of))
        for name, data in zip(named, exchanged, strict=True)
    ]


def rarities(bags: Sequence[Vector]) -> Vector:
    """Rare terms weigh most. One that nearly all the bags have is left out."""
    users = Counter(chain.from_iterable(bags))
    most = max(2, _UBIQUITOUS_SHARE * len(bags))
    return {term: math.log((len(bags) + 1) / count) for term, count in users.items() if 1 < count <= most}


def weighted(bag: Vector, rarity: Vector) -> Vector:
    return unit({term: weight * rarity[term] for term, weight in bag.items() if term in rarity})


def term_vectors(operations: Sequence[Terms]) -> list[Vector]:
    """Unit vectors. An operation that shares no term has an empty one."""
    rarity = rarities([terms.named | terms.exchanged for terms in operations])
    vectors = []
    for terms in operations:
        vector = weighted(terms.exchanged, rarity)
        for term, weight in weighted(terms.named, rarity).items():
            vector[term] = vector.get(term, 0.0) + _NAME_WEIGHT * weight
        vectors.append(unit(vector))
    return vectors


def _by_root(terms: Vector, root_of: Mapping[str, str]) -> Vector:
    # The weightiest come first in `terms`, and are written last here.
    return {root_of.get(term, term): weight for term, weight in reversed(terms.items())}


def _exchanged_terms(call: Call, unwrapper: Unwrapper) -> Vector:
    terms: Vector = {}
    for kind, name, depth in _exchanged_names(call, unwrapper):
        if depth or not repeats(name, call.name):
            for term, weight in _name_terms(kind, name, depth):
                if term not in terms:
                    terms[term] = weight
    return terms


def _exchanged_names(call: Call, unwrapper: Unwrapper) -> list[tuple[str, str, int]]:
    """The kind, name and depth of each field and type, nearest first."""
    names = []
    opened: set[object] = set()
    pending: list[tuple[Parameter, int]] = [
        (field, 0) for field in call.payload.inputs + call.payload.outputs
    ]
    # The list grows while it is read.
    for field, depth in pending:
        names.append(("field", field.name, depth))
        if field.shape != "complex" or (identity := field.type or field.place) in opened:
            continue
        opened.add(identity)
        inside = unwrapper.inside(field)
        is_list = len(inside) == 1 and inside[0].repeated
        if is_list:
            pending.append((replace(inside[0], name="item"), depth))
            continue
        names.append(("type", type_name(field), depth))
        if depth + 1 < _MOST_DEPTH and len(pending) < _MOST_FIELDS:
            pending += [(inner, depth + 1) for inner in inside[: _MOST_FIELDS - len(pending)]]
    return names


@lru_cache(maxsize=1 << 16)
def _name_terms(kind: str, name: str, depth: int) -> tuple[tuple[str, float], ...]:
    """The whole name of a field or a type, and its words."""
    if not name or name.lower() in _TOOLKIT_NAMES or is_placeholder(name):
        return ()
    weight = _DEPTH_DECAY**depth
    words = filter(is_telling, split_words(name))
    found = [(piece, _WORD_WEIGHT * weight) for word in words for piece in pieces(word)]
    return ((f"{kind}:{name.lower()}", weight), *found)


def pieces(word: str) -> list[str]:
    """A word or, in a script that marks no word's end, each two characters in a row."""
    if is_syllabic(word) and len(word) > 2:
        return [word[start : start + 2] for start in range(len(word) - 1)]
    return [word]
