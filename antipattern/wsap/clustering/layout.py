"""Where each service lies on a map of the clusters."""

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import smacof

from wsap.clustering.vectors import Points

# Of the distance to the nearest other cluster.
_RADIUS = 0.4


def lay_out(points: Points, centres: Points, memberships: Points) -> Points:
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
    scaled: Points = 0.5 + (places - (low + high) / 2) / max((high - low).max(), 1e-3)
    return scaled


def _anchors(centres: Points) -> tuple[Points, Points]:
    if len(centres) == 1:
        return np.zeros((1, 2)), np.ones(1)
    # One projection would lay many clusters on top of each other. Scaling keeps them all apart.
    anchors, _ = smacof(squareform(pdist(centres)), n_init=4, eps=1e-6, random_state=0)
    return anchors, np.sort(squareform(pdist(anchors)), axis=1)[:, 1]


def _flatten(points: Points) -> Points:
    """The two directions in which the points differ most."""
    centred = np.pad(points - points.mean(axis=0), ((0, 0), (0, 1)))
    _, directions = np.linalg.eigh(centred.T @ centred)
    flat: Points = centred @ directions[:, -2:]
    return flat
