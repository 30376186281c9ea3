"""Fuzzy c-means, started by a particle swarm that searches among density peaks."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator, ClusterMixin, _fit_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted, validate_data

from wsap.estimators._cmeans import TINY, FuzzyCMeans, Matrix, Metric, unit_rows

# The search sees a sample of this size, so its cost does not grow with the data.
_SEARCH_SAMPLE = 1500
_NEIGHBOUR_SHARE = 0.02
_INERTIA, _ATTRACTION, _SPEED_LIMIT = 0.72, 1.49, 0.2
_PATIENCE = 8
_SETTLING_ROUNDS = 8
_MOST_ROUNDS = 300
_SAME_PLACE = 1e-9


class SwarmFuzzyCMeans(ClusterMixin, BaseEstimator):
    """Fuzzy clustering that can find the number of clusters, after Xia et al. (2021).

    Density peaks propose the clusters, a particle swarm chooses among them and moves their memberships,
    and fuzzy c-means finishes from the best particle. The paper's formulas were not available:
    docs/clustering.md says which parts are reconstructed.

    Parameters
    ----------
    n_clusters : the number of clusters, or None to find it. There are never more than distinct samples.
    max_clusters : the most clusters to consider when `n_clusters` is None.
    metric : "euclidean" or "cosine".
    fuzzifier : above 1; higher gives softer memberships. The textbook's 2 merges centres on text.
    fitness : how partitions with different numbers of clusters are compared: by their "silhouette", or by
        the paper's "compactness-separation". With `n_clusters` fixed, the c-means objective is used.
    n_particles, max_iter : the size of the swarm, and the most moves that it makes.
    hesitation : Sugeno's lambda, whose hesitation is added to the memberships' velocity. 0 turns it off.
    tol : c-means stops when no membership changes by this much.
    random_state : the seed of the swarm and of its sample.

    Attributes
    ----------
    n_clusters_, cluster_centers_ : the clusters, largest first.
    memberships_ : samples by clusters; each row sums to 1.
    labels_ : each sample's cluster of highest membership.
    n_peaks_ : the number of density peaks that were proposed.
    n_iter_ : the rounds of the final c-means.

    Examples
    --------
    >>> points = [[0, 0], [0, 1], [1, 0], [1, 1], [9, 9], [9, 8], [8, 9]]
    >>> SwarmFuzzyCMeans(random_state=0).fit_predict(points).tolist()
    [0, 0, 0, 0, 1, 1, 1]
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "n_clusters": [Interval(Integral, 1, None, closed="left"), None],
        "max_clusters": [Interval(Integral, 2, None, closed="left")],
        "metric": [StrOptions({"euclidean", "cosine"})],
        "fuzzifier": [Interval(Real, 1, None, closed="neither")],
        "fitness": [StrOptions({"silhouette", "compactness-separation"})],
        "n_particles": [Interval(Integral, 1, None, closed="left")],
        "max_iter": [Interval(Integral, 0, None, closed="left")],
        "hesitation": [Interval(Real, 0, None, closed="left")],
        "tol": [Interval(Real, 0, None, closed="left")],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        max_clusters: int = 40,
        metric: Metric = "euclidean",
        fuzzifier: float = 1.25,
        fitness: Literal["silhouette", "compactness-separation"] = "silhouette",
        n_particles: int = 20,
        max_iter: int = 30,
        hesitation: float = 1.0,
        tol: float = 1e-4,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_clusters = max_clusters
        self.metric = metric
        self.fuzzifier = fuzzifier
        self.fitness = fitness
        self.n_particles = n_particles
        self.max_iter = max_iter
        self.hesitation = hesitation
        self.tol = tol
        self.random_state = random_state

    @_fit_context(prefer_skip_nested_validation=True)  # type: ignore[untyped-decorator]
    def fit(self, X: ArrayLike, y: object = None) -> Self:
        points = validate_data(self, X, dtype=np.float64)
        # Squared distances lose their digits far from the origin, and the tolerances assume a unit scale.
        self._origin = points.mean(axis=0) if self.metric == "euclidean" else 0.0
        self._scale = float(np.abs(points - self._origin).max()) or 1.0
        cmeans = self._cmeans(points)
        start = self._search(cmeans.points, check_random_state(self.random_state))
        centres, self.n_iter_ = cmeans.converge(start, _MOST_ROUNDS, self.tol)
        distances = cmeans.distances(centres)
        if len(centres) > 1 and pdist(centres, "sqeuclidean").min() < 1e-3 * distances.min(axis=1).mean():
            warnings.warn("Some centres coincide. Lower the fuzzifier.", ConvergenceWarning, stacklevel=2)
        sizes = np.bincount(distances.argmin(axis=1))
        self._centres = centres[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]]
        self.n_clusters_ = len(self._centres)
        self.cluster_centers_ = (
            self._centres * self._scale + self._origin if self.metric == "euclidean" else self._centres
        )
        self.memberships_ = cmeans.memberships(cmeans.distances(self._centres))
        self.labels_ = self.memberships_.argmax(axis=1)
        return self

    def predict_memberships(self, X: ArrayLike) -> Matrix:
        """How far each sample belongs to each cluster."""
        check_is_fitted(self)
        cmeans = self._cmeans(validate_data(self, X, dtype=np.float64, reset=False))
        return cmeans.memberships(cmeans.distances(self._centres))

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        labels: NDArray[np.intp] = self.predict_memberships(X).argmax(axis=1)
        return labels

    def _cmeans(self, points: Matrix) -> FuzzyCMeans:
        scaled = (points - self._origin) / self._scale
        return FuzzyCMeans(
            unit_rows(scaled) if self.metric == "cosine" else scaled, self.metric, self.fuzzifier
        )

    def _search(self, points: Matrix, random: np.random.RandomState) -> Matrix:
        """The centres from which c-means starts."""
        size = max(_SEARCH_SAMPLE, 2 * (self.n_clusters or 0))
        sample = points[random.permutation(len(points))[:size]] if len(points) > size else points
        cmeans = FuzzyCMeans(sample, self.metric, self.fuzzifier)
        ranked, n_peaks = density_peaks(cmeans.distances(sample))
        self.n_peaks_ = min(max(n_peaks, 2), self.max_clusters, len(ranked))
        if self.n_clusters:
            candidates = sample[ranked[: max(self.n_peaks_, 2 * self.n_clusters)]]
            counts, loss = (self.n_clusters, self.n_clusters), cmeans.objective
        else:
            candidates = sample[ranked[: self.n_peaks_]]
            counts = (2, self.n_peaks_)
            by_silhouette = self.fitness == "silhouette"
            loss = cmeans.silhouette_loss if by_silhouette else cmeans.compactness_less_separation
        if len(candidates) <= counts[0]:
            return candidates
        swarm = _Swarm(cmeans, candidates, counts, loss, self.hesitation, random)
        return swarm.search(self.n_particles, self.max_iter)


def density_peaks(distances: Matrix) -> tuple[NDArray[np.intp], int]:
    """The distinct points, likeliest centre first, and how many are the densest of their neighbourhood."""
    size = len(distances)
    neighbours = min(size - 1, max(2, round(_NEIGHBOUR_SHARE * size)))
    nearest = np.partition(distances, neighbours, axis=1)[:, : neighbours + 1]
    spread = nearest.mean(axis=1)
    by_density = np.argsort(spread, kind="stable")
    is_denser = np.tri(size, k=-1, dtype=bool)
    to_denser = distances[np.ix_(by_density, by_density)].min(axis=1, where=is_denser, initial=np.inf)
    # An outlier is far from a denser point too, but no farther than from its own neighbours.
    prominence = to_denser - spread[by_density]
    distinct = to_denser > _SAME_PLACE
    ranked = by_density[distinct][np.argsort(-prominence[distinct], kind="stable")]
    return ranked, int((distinct & (to_denser > nearest.max(axis=1)[by_density] + TINY)).sum())


@dataclass(frozen=True)
class _Position:
    # Row 0 holds a control for each candidate, which is active from 0.5. The other rows are memberships.
    values: Matrix
    centres: Matrix
    loss: float


@dataclass(frozen=True)
class _Swarm:
    cmeans: FuzzyCMeans
    candidates: Matrix
    # The fewest and the most active clusters.
    counts: tuple[int, int]
    loss: Callable[[Matrix, Matrix, Matrix], float]
    hesitation: float
    random: np.random.RandomState

    def search(self, particles: int, most_moves: int) -> Matrix:
        positions = [self._start(number, particles) for number in range(particles)]
        velocities = [np.zeros_like(position.values) for position in positions]
        own_best = list(positions)
        best = min(positions, key=lambda position: position.loss)
        improved = 0
        for move in range(most_moves):
            for number, position in enumerate(positions):
                velocities[number] = self._velocity(velocities[number], position, own_best[number], best)
                moved = positions[number] = self._settle(np.clip(position.values + velocities[number], 0, 1))
                if moved.loss < own_best[number].loss:
                    own_best[number] = moved
                if moved.loss < best.loss - 1e-3 * abs(best.loss):
                    best, improved = moved, move
            if move - improved >= _PATIENCE:
                break
        return best.centres

    def _start(self, number: int, particles: int) -> _Position:
        """Each particle takes another number of the best peaks or, if the number is fixed, other peaks."""
        fewest, most = self.counts
        share = number / max(particles - 1, 1)
        count = max(round(fewest * (most / fewest) ** share), min(fewest + number, most))
        order = np.arange(len(self.candidates), dtype=np.float64)
        if fewest == most:
            order += self.random.uniform(0, 2 * share * len(order), len(order))
        values = np.zeros((len(self.cmeans.points) + 1, len(order)))
        values[0] = self.random.uniform(0, 0.5, len(order))
        values[0, np.argsort(order)[:count]] += 0.5
        for _ in range(_SETTLING_ROUNDS):
            position = self._settle(values)
            values = position.values
        return position

    def _velocity(self, velocity: Matrix, position: _Position, *bests: _Position) -> Matrix:
        velocity = _INERTIA * velocity
        for best in bests:
            velocity += (
                _ATTRACTION * self.random.random_sample(velocity.shape) * (best.values - position.values)
            )
        shares = position.values[1:]
        velocity[1:] += 1 - shares - (1 - shares) / (1 + self.hesitation * shares)
        return np.clip(velocity, -_SPEED_LIMIT, _SPEED_LIMIT)

    def _settle(self, values: Matrix) -> _Position:
        """One round of c-means, without which a swarm makes no headway in so many dimensions."""
        controls = values[0]
        active = np.argsort(-controls)[: np.clip((controls >= 0.5).sum(), *self.counts)]
        centres = self.cmeans.centres(values[1:, active], self.candidates[active])
        distances = self.cmeans.distances(centres)
        memberships = self.cmeans.memberships(distances)
        settled = np.zeros_like(values)
        settled[0] = controls
        settled[1:, active] = memberships
        return _Position(settled, centres, self.loss(centres, distances, memberships))
