"""Scoring clusters against true labels, beside the methods that the paper compares."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.stats import entropy
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from wsap.clustering.grouping import Clustering, usable_rows
from wsap.clustering.terms import estate_terms
from wsap.clustering.vectors import service_points
from wsap.estimators import SwarmFuzzyCMeans
from wsap.fuzzy.cmeans import Matrix
from wsap_metrics.errors import InputError
from wsap_metrics.text.service_words import ServiceWords

_STARTS = 10
_MOST_ROUNDS = 30


class ClusteringScores(NamedTuple):
    """Precision and recall match each cluster to its commonest label. Entropy is in bits: low is good."""

    clusters: int
    purity: float
    nmi: float
    ari: float
    precision: float
    recall: float
    f1: float
    entropy: float


def score(labels: Sequence[str], clusters: ArrayLike) -> ClusteringScores:
    table = metrics.cluster.contingency_matrix(labels, clusters)
    right, sizes = table.max(axis=0), table.sum(axis=0)
    precision = float(np.mean(right / sizes))
    recall = float(np.mean(right / table.sum(axis=1)[table.argmax(axis=0)]))
    return ClusteringScores(
        clusters=len(sizes),
        purity=float(right.sum() / sizes.sum()),
        nmi=float(metrics.normalized_mutual_info_score(labels, clusters)),
        ari=float(metrics.adjusted_rand_score(labels, clusters)),
        precision=precision,
        recall=recall,
        f1=2 * precision * recall / (precision + recall),
        entropy=float(np.average(entropy(table, base=2), weights=sizes)),
    )


def compare(
    services: Sequence[ServiceWords],
    labels: Sequence[str],
    clustering: Clustering,
    k: int | None,
    *,
    pair_share: float = 0,
    seed: int = 0,
) -> dict[str, ClusteringScores]:
    """The scores of each method. Without `k`, the other methods are told the true number of labels."""
    rows = usable_rows(services)
    if len(rows) < 2:
        raise InputError("Scoring needs at least two services that have words.")
    usable, truth = [services[row] for row in rows], [labels[row] for row in rows]
    k = min(k or len(set(truth)), len(rows))
    weights = estate_terms(usable).weights
    points = service_points(usable, weights, pair_share, seed)
    # KMeans takes no wider indices.
    places = weights.rows.astype(np.int32), weights.columns.astype(np.int32)
    words = sparse.csr_array((weights.values, places), weights.shape)
    k_means = KMeans(k, n_init=_STARTS, random_state=seed)
    with warnings.catch_warnings():
        # With repeated services there may be fewer clusters than k, which the scores show.
        warnings.simplefilter("ignore", ConvergenceWarning)
        found = {
            "swarm fuzzy c-means": [placed.cluster for row in rows if (placed := clustering.placements[row])],
            "k-means": k_means.fit_predict(points),
            # As the fuzzifier nears 1, c-means becomes k-means.
            "swarm k-means": SwarmFuzzyCMeans(
                k, fuzzifier=1.001, hesitation=0, random_state=seed
            ).fit_predict(points),
            "k-modes": k_prototypes(points[:, :0], words.sign(), k, seed),
            "k-prototypes": k_prototypes(points, words.sign(), k, seed),
            "k-means on TF-IDF": k_means.fit_predict(words),
        }
        if usable[0].embedding:
            found["k-means on embeddings"] = k_means.fit_predict([service.embedding for service in usable])
    return {method: score(truth, clusters) for method, clusters in found.items()}


def k_prototypes(numbers: Matrix, flags: Any, k: int, seed: int) -> NDArray[np.intp]:
    """Huang's clustering of numbers and sparse 0/1 flags together. With no numbers, it is k-modes."""
    random = np.random.default_rng(seed)
    starts = (random.choice(len(numbers), k, replace=False) for _ in range(_STARTS))
    return min((_refine(numbers, flags, start) for start in starts), key=lambda result: result[0])[1]


def _refine(numbers: Matrix, flags: Any, start: NDArray[np.int64]) -> tuple[float, NDArray[np.intp]]:
    means, modes = numbers[start], flags[start].toarray()
    # This puts the Hamming distance on the scale of the squared distance between unit vectors.
    flag_weight = len(numbers) / flags.nnz
    labels = np.full(len(numbers), -1)
    for _ in range(_MOST_ROUNDS):
        # Each row's own length is left out of both distances, as it is the same for every cluster.
        costs = (means**2).sum(axis=1) - 2 * numbers @ means.T
        costs += flag_weight * (modes.sum(axis=1) - 2 * flags @ modes.T)
        before, labels = labels, costs.argmin(axis=1)
        if (labels == before).all():
            break
        for cluster in np.unique(labels):
            means[cluster] = numbers[labels == cluster].mean(axis=0)
            modes[cluster] = flags[labels == cluster].mean(axis=0) > 0.5
    return float(costs.min(axis=1).sum()), labels
