"""Finding the groups among sparse vectors, without comparing all pairs of them.

This is the Louvain method (Blondel and others, 2008) on the graph whose edges are the vectors' dot products.
That graph is never built: a vector's link to a group is its dot product with the group's sum.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from wsap_metrics.interface.cohesion import Vector, likeness_to_others, summed, unit

# A term that more groups hold suggests none of them. Skipping it keeps the work linear.
_MOST_HOLDERS = 48
_MOST_PASSES = 6
# Once no more than this share of the nodes move, going on changes too little for its cost.
_SETTLED_SHARE = 0.05
_REFINED_SHARE = 0.02
_NEGLIGIBLE = 1e-9

# A term's weight in one node, and in each group that has it. The nodes with a term share that table.
_Term = tuple[float, dict[int, float]]


def communities(vectors: Sequence[Vector], atoms: list[list[int]], resolution: float) -> list[list[int]]:
    """Groups of the vectors' indices, each made of whole atoms. A resolution above 1 gives smaller groups."""
    degrees = _degrees(vectors)
    groups = atoms
    sums = [summed(vectors[index] for index in group) for group in groups]
    while True:
        group_degrees = [sum(degrees[index] for index in group) for group in groups]
        homes = _settle(sums, group_degrees, list(range(len(groups))), resolution, _SETTLED_SHARE)
        joined = _by_home(homes)
        groups = [[index for node in nodes for index in groups[node]] for nodes in joined]
        if len(homes) - len(groups) <= _SETTLED_SHARE * len(homes):
            return groups
        sums = [summed(sums[node] for node in nodes) for nodes in joined]


def refined(
    vectors: Sequence[Vector], atoms: list[list[int]], groups: list[list[int]], resolution: float
) -> list[list[int]]:
    """The groups, once each atom has moved to the one that suits it best. It starts where its first index is."""
    degrees = _degrees(vectors)
    home_of = {index: home for home, group in enumerate(groups) for index in group}
    homes = _settle(
        [summed(vectors[index] for index in atom) for atom in atoms],
        [sum(degrees[index] for index in atom) for atom in atoms],
        [home_of[atom[0]] for atom in atoms],
        resolution,
        _REFINED_SHARE,
    )
    return [[index for node in nodes for index in atoms[node]] for nodes in _by_home(homes)]


class Nearest(NamedTuple):
    host: int
    # The cosine of the two groups' sums.
    likeness: float


def nearest_hosts(
    guests: list[list[int]], hosts: list[list[int]], vectors: Sequence[Vector]
) -> list[Nearest | None]:
    """For each guest, the host that it is most like, unless it shares no term with any."""

    def direction(group: list[int]) -> Vector:
        return unit(summed(vectors[index] for index in group))

    holders: dict[str, list[tuple[int, float]]] = {}
    for number, host in enumerate(hosts if guests else ()):
        for term, weight in direction(host).items():
            holders.setdefault(term, []).append((number, weight))
    found = []
    for guest in guests:
        likeness: dict[int, float] = {}
        for term, weight in direction(guest).items():
            for number, held in holders.get(term, ()):
                likeness[number] = likeness.get(number, 0.0) + weight * held
        found.append(Nearest(*max(likeness.items(), key=lambda pair: pair[1])) if likeness else None)
    return found


def _degrees(vectors: Sequence[Vector]) -> list[float]:
    return [max(0.0, likeness) for likeness in likeness_to_others(vectors)]


def _by_home(homes: list[int]) -> list[list[int]]:
    nodes: dict[int, list[int]] = {}
    for node, home in enumerate(homes):
        nodes.setdefault(home, []).append(node)
    return list(nodes.values())


def _settle(
    nodes: list[Vector], degrees: list[float], homes: list[int], resolution: float, settled_share: float
) -> list[int]:
    """Move each node to the group that it has most in common with, beyond chance, until few move."""
    home_degrees = [0.0] * (max(homes, default=0) + 1)
    for home, degree in zip(homes, degrees, strict=True):
        home_degrees[home] += degree
    chance = resolution / (sum(degrees) or 1.0)
    terms_of = _shared_terms(nodes, homes)
    # The moving node's link to each group. It is all zeros again before the next node.
    links = [0.0] * len(home_degrees)
    for _ in range(_MOST_PASSES):
        moves = 0
        for node, terms in enumerate(terms_of):
            home, degree = homes[node], degrees[node]
            home_degrees[home] -= degree
            linked = _leave(home, terms, links)
            pull, best_gain = chance * degree, -math.inf
            for other in linked:
                if (gain := links[other] - pull * home_degrees[other]) > best_gain:
                    home, best_gain = other, gain
                links[other] = 0.0
            moves += home != homes[node]
            homes[node] = home
            home_degrees[home] += degree
            for weight, holders in terms:
                holders[home] = holders.get(home, 0.0) + weight
        if moves <= settled_share * len(nodes):
            break
    return homes


def _shared_terms(nodes: list[Vector], homes: list[int]) -> list[list[_Term]]:
    """Each node's terms. A term that no other has links it to none."""
    users = Counter(chain.from_iterable(nodes))
    holders: dict[str, dict[int, float]] = {term: {} for term, count in users.items() if count > 1}
    terms_of = [
        [(weight, holders[term]) for term, weight in node.items() if term in holders] for node in nodes
    ]
    for home, terms in zip(homes, terms_of, strict=True):
        for weight, held in terms:
            held[home] = held.get(home, 0.0) + weight
    return terms_of


def _leave(home: int, terms: list[_Term], links: list[float]) -> Iterable[int]:
    """Take a node's terms out of its group. Add up its `links` to the groups that have them, and give those groups."""
    # Only the keys count. Their order breaks ties, in favour of staying.
    linked = {home: 0.0}
    for weight, holders in terms:
        holders[home] = left = holders.get(home, 0.0) - weight
        if left < _NEGLIGIBLE:
            del holders[home]
        if len(holders) <= _MOST_HOLDERS:
            linked |= holders
            for group, held in holders.items():
                links[group] += weight * held
    return linked
