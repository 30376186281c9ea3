"""Services as points whose cosine says how alike they are."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wsap.clustering.sparse import Sparse, side_by_side
from wsap.clustering.terms import tf_idf
from wsap.clustering.word_pairs import pair_counts
from wsap.fuzzy.cmeans import TINY, Matrix, unit_rows
from wsap_metrics.names.words import stem
from wsap_metrics.text.phrases import prose_words
from wsap_metrics.text.service_words import ServiceWords

_WORDS_BESIDE_EMBEDDINGS = 0.7
_MOST_DIMENSIONS = 60
_SPARE_DIMENSIONS = 10
_POWER_ITERATIONS = 3
_MOST_NEIGHBOURS = 60
# Neighbours are sought among this many services at most, so the time grows in step with their number.
_MOST_CANDIDATES = 10_000
_BATCH = 250


class _Smoothing(NamedTuple):
    rounds: int
    # A neighbour weighs its cosine to this power.
    power: int


# A description has few words, and needs its neighbours to fill the gaps. Among contracts, that much smoothing
# merges an estate's many small subjects into one lump.
_OF_DESCRIPTIONS = _Smoothing(rounds=4, power=1)
_OF_CONTRACTS = _Smoothing(rounds=2, power=2)


def service_points(services: Sequence[ServiceWords], words: Sparse, pair_share: float, seed: int) -> Matrix:
    """Words and word pairs, reduced to their main directions, with each service drawn to its neighbours."""
    random = np.random.RandomState(seed)
    dimensions = min(_MOST_DIMENSIONS, round(3 * math.sqrt(len(services))))
    rows = gram_vectors(services, words, pair_share)
    points = _centred(main_directions(rows @ _row_space(rows, dimensions, random), dimensions))
    if services[0].embedding:
        meanings = _centred(np.array([service.embedding for service in services], dtype=np.float64))
        both = np.hstack([meanings, _WORDS_BESIDE_EMBEDDINGS * points])
        points = _centred(main_directions(both, dimensions))
    are_contracts = any(service.is_contract for service in services)
    return _smooth(points, _OF_CONTRACTS if are_contracts else _OF_DESCRIPTIONS, random)


def gram_vectors(services: Sequence[ServiceWords], words: Sparse, pair_share: float) -> Sparse:
    """Rows whose product blends the cosine of their words with the cosine of their word pairs."""
    if not pair_share:
        return words
    pairs = pair_counts([list(map(stem, prose_words(service.summary))) for service in services])
    if not pairs.shape.columns:
        return words
    damped = Sparse(pairs.rows, pairs.columns, 1 + np.log(pairs.values), pairs.shape)
    shared_pairs = tf_idf(damped).shared_columns()
    return side_by_side([words.scaled(math.sqrt(1 - pair_share)), shared_pairs.scaled(math.sqrt(pair_share))])


def _row_space(rows: Sparse, dimensions: int, random: np.random.RandomState) -> Matrix:
    """Orthonormal columns that span the rows' strongest directions: the randomised SVD of Halko et al."""
    sample = random.normal(size=(rows.shape.rows, dimensions + _SPARE_DIMENSIONS))
    for _ in range(_POWER_ITERATIONS):
        sample = _orthonormal(rows @ (rows.transposed @ sample))
    return _orthonormal(rows.transposed @ sample)


def _orthonormal(columns: Matrix) -> Matrix:
    strengths, directions = np.linalg.eigh(columns.T @ columns)
    kept = strengths > TINY * strengths.max()
    basis: Matrix = columns @ (directions[:, kept] / np.sqrt(strengths[kept]))
    return basis


def main_directions(points: Matrix, dimensions: int) -> Matrix:
    _, directions = np.linalg.eigh(points.T @ points)
    projected: Matrix = points @ directions[:, -dimensions:]
    return projected


def _centred(points: Matrix) -> Matrix:
    """Directions from a centre to which each subject adds about as much, however many services it has.

    The plain mean lies inside a subject that dominates. From there it scatters, and the rest look alike.
    """
    units = unit_rows(points)
    # The sum of a service's squared cosines with all services: about how many are like it.
    crowds = ((units @ (units.T @ units)) * units).sum(axis=1)
    centre = np.average(points, axis=0, weights=1 / np.maximum(crowds, 1))
    # Rounding keeps services with the same words at one point, and leaves nothing if all are the same.
    return unit_rows((points - centre).round(9))


def _smooth(points: Matrix, smoothing: _Smoothing, random: np.random.RandomState) -> Matrix:
    links = _neighbour_links(points, smoothing.power, random)
    smoothed = points
    for _ in range(smoothing.rounds):
        smoothed = links @ smoothed
    # Ties among neighbours must not part services that are the same.
    _, first, twins = np.unique(points.round(6), axis=0, return_index=True, return_inverse=True)
    return _centred(smoothed[first[twins.ravel()]])


def _neighbour_links(points: Matrix, power: int, random: np.random.RandomState) -> Sparse:
    """Each service's weights for its nearest neighbours, and for those that it is nearest to. They sum to 1."""
    size = len(points)
    count = min(_MOST_NEIGHBOURS, size, round(2 * math.sqrt(size)))
    candidates = random.permutation(size)[:_MOST_CANDIDATES]
    columns = points[candidates].T
    neighbours, weights = np.empty((size, count), dtype=np.intp), np.empty((size, count))
    for start in range(0, size, _BATCH):
        batch = slice(start, start + _BATCH)
        cosines = points[batch] @ columns
        nearest = np.argpartition(cosines, -count, axis=1)[:, -count:]
        neighbours[batch] = candidates[nearest]
        weights[batch] = np.take_along_axis(cosines, nearest, axis=1).clip(0) ** power
    ends = np.repeat(np.arange(size), count), neighbours.ravel()
    links = Sparse(
        np.concatenate(ends), np.concatenate(ends[::-1]), np.tile(weights.ravel(), 2), (size, size)
    )
    return links.scaled(1 / np.maximum(np.bincount(links.rows, links.values), TINY)[links.rows])
