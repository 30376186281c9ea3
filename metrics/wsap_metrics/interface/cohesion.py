"""How alike things are, by the terms that they share."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import mul

Vector = dict[str, float]


def mean_similarity(bags: Sequence[Collection[object]]) -> float:
    """The mean cosine over all pairs of sets, in linear time: for unit vectors that sum to s, it is
    (s.s - n) / (n (n - 1)). An empty set is like no other, and fewer than two sets give 1."""
    if len(bags) < 2:
        return 1.0
    total: dict[object, float] = {}
    for bag in filter(None, bags):
        weight = len(bag) ** -0.5
        for term in bag:
            total[term] = total.get(term, 0.0) + weight
    shared = math.fsum(weight * weight for weight in total.values()) - sum(map(bool, bags))
    # Rounding keeps the result the same in whatever order the sets come.
    return max(0.0, round(shared / (len(bags) * (len(bags) - 1)), 9))


def unit(vector: Mapping[str, float]) -> Vector:
    length = math.hypot(*vector.values())
    return {term: weight / length for term, weight in vector.items()} if length else {}


def summed(vectors: Iterable[Vector]) -> Vector:
    remaining = iter(vectors)
    total = dict(next(remaining, {}))
    for vector in remaining:
        for term, weight in vector.items():
            total[term] = total.get(term, 0.0) + weight
    return total


def squared_length(vector: Vector) -> float:
    return float(sum(map(mul, vector.values(), vector.values())))


def likeness_to_others(vectors: Sequence[Vector]) -> list[float]:
    """Each vector's dot product with the sum of all the others."""
    in_total = summed(vectors).__getitem__
    return [
        sum(map(mul, vector.values(), map(in_total, vector))) - squared_length(vector) for vector in vectors
    ]
