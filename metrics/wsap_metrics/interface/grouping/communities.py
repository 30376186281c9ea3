"""Finding the groups among sparse vectors, without comparing all pairs of them.

This is the Louvain method (Blondel and others, 2008) on the graph whose edges are the vectors' dot products.
That graph is never built: a vector's link to a group is its dot product with the group's sum.
"""

import math
from collections.abc import Sequence

from wsap_metrics.interface.cohesion import Vector, dot, summed

# A term that more groups hold suggests none of them. Skipping it keeps the work linear.
_MOST_HOLDERS = 48
_MOST_PASSES = 6
# Once no more than this share of the nodes move, going on changes too little for its cost.
_SETTLED_SHARE = 0.05
_NEGLIGIBLE = 1e-9

# A term's weight in one node, and in each group that has it. The nodes with a term share that table.
_Term = tuple[float, dict[int, float]]


def communities(vectors: Sequence[Vector], atoms: list[list[int]], resolution: float) -> list[list[int]]:
    """Groups of the vectors' indices, each made of whole atoms. A resolution above 1 gives smaller groups."""
    total = summed(vectors)
    degrees = [max(0.0, dot(vector, total) - dot(vector, vector)) for vector in vectors]
    groups = atoms
    sums = [summed(vectors[index] for index in group) for group in groups]
    while True:
        homes = _settle(sums, [sum(degrees[index] for index in group) for group in groups], resolution)
        joined: dict[int, list[int]] = {}
        for node, home in enumerate(homes):
            joined.setdefault(home, []).append(node)
        groups = [[index for node in nodes for index in groups[node]] for nodes in joined.values()]
        if len(homes) - len(groups) <= _SETTLED_SHARE * len(homes):
            return groups
        sums = [summed(sums[node] for node in nodes) for nodes in joined.values()]


def _settle(nodes: list[Vector], degrees: list[float], resolution: float) -> list[int]:
    """Move each node to the group that it has most in common with, beyond chance, until few move."""
    homes = list(range(len(nodes)))
    home_degrees = list(degrees)
    chance = resolution / (sum(degrees) or 1.0)
    terms_of = _shared_terms(nodes)
    for _ in range(_MOST_PASSES):
        moves = 0
        for node, terms in enumerate(terms_of):
            home, degree = homes[node], degrees[node]
            home_degrees[home] -= degree
            links = _leave(home, terms)
            pull, best_gain = chance * degree, -math.inf
            for other, link in links.items():
                if (gain := link - pull * home_degrees[other]) > best_gain:
                    home, best_gain = other, gain
            moves += home != homes[node]
            homes[node] = home
            home_degrees[home] += degree
            for weight, holders in terms:
                holders[home] = holders.get(home, 0.0) + weight
        if moves <= _SETTLED_SHARE * len(nodes):
            break
    return homes


def _shared_terms(nodes: list[Vector]) -> list[list[_Term]]:
    """Each node's terms, while it is a group by itself. A term that no other has links it to none."""
    holders: dict[str, dict[int, float]] = {}
    for node, vector in enumerate(nodes):
        for term, weight in vector.items():
            holders.setdefault(term, {})[node] = weight
    return [
        [(weight, holders[term]) for term, weight in vector.items() if len(holders[term]) > 1]
        for vector in nodes
    ]


def _leave(home: int, terms: list[_Term]) -> dict[int, float]:
    """Take a node's terms out of its group, and give its link to each group that has some of them."""
    links = {home: 0.0}
    for weight, holders in terms:
        holders[home] = left = holders.get(home, 0.0) - weight
        if left < _NEGLIGIBLE:
            del holders[home]
        if len(holders) <= _MOST_HOLDERS:
            for group, held in holders.items():
                if group in links:
                    links[group] += weight * held
                else:
                    links[group] = weight * held
    return links
