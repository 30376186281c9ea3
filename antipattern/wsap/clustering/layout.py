"""Where each service lies on a map of the clusters."""

import numpy as np

from wsap.clustering.vectors import main_directions
from wsap.fuzzy.cmeans import TINY, Matrix

# Of the distance to the nearest other cluster.
_RADIUS = 0.4
_SCALING_ROUNDS = 100


def lay_out(points: Matrix, centres: Matrix, memberships: Matrix) -> Matrix:
    """Coordinates from 0 to 1. Like clusters lie close, and a service leans to those that it half fits."""
    anchors, room = _anchors(centres)
    places = memberships @ anchors
    labels = memberships.argmax(axis=1)
    for cluster in range(len(centres)):
        members = labels == cluster
        offsets = _flatten(points[members])
        places[members] += (
            offsets * _RADIUS * room[cluster] / max(np.linalg.norm(offsets, axis=1).max(), 1e-3)
        )
    low, high = places.min(axis=0), places.max(axis=0)
    scaled: Matrix = 0.5 + (places - (low + high) / 2) / max((high - low).max(), 1e-3)
    return scaled


def _anchors(centres: Matrix) -> tuple[Matrix, Matrix]:
    if len(centres) == 1:
        return np.zeros((1, 2)), np.ones(1)
    # One projection would lay many clusters on top of each other. Kruskal's stress keeps them all apart,
    # and each round of Guttman's transform lowers it.
    wanted = _distances(centres)
    anchors = _flatten(centres) + np.random.RandomState(0).normal(scale=0.01, size=(len(centres), 2))
    for _ in range(_SCALING_ROUNDS):
        stretch = wanted / np.maximum(_distances(anchors), TINY)
        anchors = (stretch.sum(axis=1, keepdims=True) * anchors - stretch @ anchors) / len(centres)
    return anchors, np.sort(_distances(anchors), axis=1)[:, 1]


def _distances(points: Matrix) -> Matrix:
    distances: Matrix = np.linalg.norm(points[:, None] - points, axis=2)
    return distances


def _flatten(points: Matrix) -> Matrix:
    """The two directions in which the points differ most."""
    return main_directions(np.pad(points - points.mean(axis=0), ((0, 0), (0, 1))), 2)
