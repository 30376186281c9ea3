"""Sorting services into named clusters."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wsap.clustering.layout import lay_out
from wsap.clustering.naming import cluster_names
from wsap.clustering.terms import estate_terms
from wsap.clustering.vectors import service_points
from wsap.fuzzy.swarm import SwarmSettings, find_partition
from wsap_metrics.errors import InputError
from wsap_metrics.text.service_words import ServiceWords

MOST_CLUSTERS = 200
# The particles start with different numbers of clusters, and further moves seldom change which is best.
_MOVES_TO_FIND_K = 2
_SHORTEST_VECTOR = 1e-12


class Cluster(NamedTuple):
    """Clusters are numbered from 1, largest first. `words` set a cluster apart, the most telling first."""

    number: int
    size: int
    words: tuple[str, ...]


class Placement(NamedTuple):
    """A service's cluster, how far it belongs there, and its place on a map whose sides run from 0 to 1."""

    cluster: int
    membership: float
    x: float
    y: float


class Clustering(NamedTuple):
    """`placements` follows the order of the services, with None for one that has no words."""

    clusters: list[Cluster]
    placements: list[Placement | None]

    def cluster(self, number: int) -> Cluster:
        return next(cluster for cluster in self.clusters if cluster.number == number)


def cluster_services(
    services: Sequence[ServiceWords], k: int | None = None, *, pair_share: float = 0, seed: int = 0
) -> Clustering:
    """Clusters of services that use the same words: `k` of them, or as many as there seem to be.

    The same services give the same result in any order, and any number of them will do, even none. There
    are fewer than `k` clusters if too few services differ. `pair_share` is the part of the cosine that
    comes from word pairs. The services' embeddings count too, if they have them.
    """
    if k is not None and not 1 <= k <= MOST_CLUSTERS:
        raise InputError(f"The number of clusters must be from 1 to {MOST_CLUSTERS}, not {k}.")
    if not 0 <= pair_share < 1:
        raise InputError(f"The share of word pairs must be from 0 to below 1, not {pair_share}.")
    placements: list[Placement | None] = [None] * len(services)
    rows = usable_rows(services)
    if not rows:
        return Clustering([], placements)
    usable = [services[row] for row in rows]
    estate = estate_terms(usable)
    points = service_points(usable, estate.weights, pair_share, seed)
    settings = SwarmSettings(k, metric="cosine")
    if k is None:
        settings = settings._replace(max_iter=_MOVES_TO_FIND_K)
    partition = find_partition(points, settings, np.random.RandomState(seed))
    labels = partition.memberships.argmax(axis=1)
    places = lay_out(points, partition.centres, partition.memberships).round(4).tolist()
    strongest = partition.memberships.max(axis=1).round(4).tolist()
    for row, label, membership, (x, y) in zip(rows, labels.tolist(), strongest, places, strict=True):
        placements[row] = Placement(label + 1, membership, x, y)
    names = cluster_names(estate, labels)
    clusters = [Cluster(label + 1, int((labels == label).sum()), name) for label, name in enumerate(names)]
    return Clustering(clusters, placements)


def place_beside(
    services: Sequence[ServiceWords], placements: Sequence[Placement | None]
) -> list[Placement | None]:
    """Each service that has no place joins the most similar one that has, and no other moves."""
    result, rows = list(placements), usable_rows(services)
    placed = {position: placement for position, row in enumerate(rows) if (placement := placements[row])}
    if not placed or len(placed) == len(rows):
        return result
    usable = [services[row] for row in rows]
    points = service_points(usable, estate_terms(usable).weights, pair_share=0, seed=0)
    points = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), _SHORTEST_VECTOR)
    neighbours, their_points = list(placed.values()), points[list(placed)]
    for position, row in enumerate(rows):
        if position not in placed:
            cosines = (their_points @ points[position]).round(4)
            nearest = neighbours[int(cosines.argmax())]
            membership = min(nearest.membership, max(0.0, float(cosines.max())))
            result[row] = nearest._replace(membership=membership)
    return result


def usable_rows(services: Sequence[ServiceWords]) -> list[int]:
    """The services that have words, in an order that depends only on those."""
    rows = [row for row, service in enumerate(services) if any(service.parts)]
    return sorted(rows, key=lambda row: (services[row].summary, _checksum(services[row])))


def _checksum(service: ServiceWords) -> int:
    return zlib.crc32(ascii(service.parts).encode())
