"""The geometry of the two scatter plots. Each series is one SVG path, however many services it has."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from wsap.audit.priority import ANTIPATTERN_RULES
from wsap.audit.service import AuditedService

if TYPE_CHECKING:
    from wsap.clustering import Cluster

WIDTH, HEIGHT = 600, 420
_MARGIN = 18
_MOST_NAMES = 10
_LONGEST_LABEL = 24
# The room that a label takes, in the plot's units.
_LETTER_WIDTH, _LINE_HEIGHT = 9, 20
_ABOVE, _BELOW = -18, 18
_HUE_STEP = 137.5
# The more marks, the smaller their radius.
_RADII = ((30, 7), (1000, 4), (math.inf, 2))

Point = tuple[int, int]


class Label(NamedTuple):
    """A text, and where its centre is."""

    text: str
    x: int
    y: int

    def covers(self, x: int, y: int, letters: int = 0) -> bool:
        """Whether it hides a mark at that place, or meets a label there of so many letters."""
        across = (len(self.text) + letters + 1) * _LETTER_WIDTH / 2
        return abs(self.x - x) < across and abs(self.y - y) < _LINE_HEIGHT * (1 if letters else 0.6)


class Series(NamedTuple):
    kind: str
    path: str
    hue: int | None = None


class Plot(NamedTuple):
    # By the services' ranks.
    points: dict[int, Point]
    series: list[Series]
    labels: list[Label]
    x_ticks: Sequence[Label] = ()
    y_ticks: Sequence[Label] = ()


def size_plot(services: Sequence[AuditedService]) -> Plot:
    """Operations, on a logarithmic axis, against cohesion."""
    measured = [service for service in services if service.metrics]
    most = max((service.report.operations for service in measured), default=1)
    scale = [step * 10**power for power in range(len(str(most)) + 1) for step in (1, 2, 5)]
    end = next(tick for tick in scale if tick >= max(most, 10))
    ticks = [tick for tick in (scale if end <= 200 else scale[::3]) if tick <= end]

    def place(operations: int, cohesion: float) -> Point:
        return _point(math.log(operations, end), cohesion)

    def kind(service: AuditedService) -> str:
        found = set(service.rules).intersection(ANTIPATTERN_RULES)
        if "god-object" in found:
            return "triangle"
        return "diamond" if found else "circle"

    points = {
        service.rank: place(service.report.operations, service.metrics["cohesion"]) for service in measured
    }
    kinds = {service.rank: kind(service) for service in measured}
    radius = _radius(points)
    series = [
        Series(shape, marks(shape, (points[rank] for rank in points if kinds[rank] == shape), radius))
        for shape in ("circle", "diamond", "triangle")
    ]

    def free_labels(service: AuditedService) -> list[Label]:
        labels = (_label(service.name, *points[service.rank], offset) for offset in (_ABOVE, _BELOW))
        return [label for label in labels if not any(label.covers(*point) for point in points.values())]

    return Plot(
        points,
        series,
        _apart(map(free_labels, measured[:_MOST_NAMES])),
        [Label(f"{tick:,}", *place(tick, 0)) for tick in ticks],
        [Label(f"{tick:g}", *place(1, tick)) for tick in (0, 0.25, 0.5, 0.75, 1)],
    )


def cluster_map(services: Sequence[AuditedService], clusters: "Sequence[Cluster]") -> Plot:
    points: dict[int, Point] = {}
    members: dict[int, list[AuditedService]] = {cluster.number: [] for cluster in clusters}
    for service in services:
        if placement := service.placement:
            # The labels need room around the clusters.
            points[service.rank] = _point(0.04 + 0.92 * placement.x, 0.04 + 0.92 * placement.y)
            members[placement.cluster].append(service)
    radius = _radius(points)
    series, labels = [], []
    for cluster in clusters:
        own = members[cluster.number]
        for shape, good in (("circle", True), ("triangle", False)):
            places = (points[member.rank] for member in own if (member.condition == "good") == good)
            series.append(Series(shape, marks(shape, places, radius), hue(cluster.number)))
        labels.append(_cluster_labels(cluster, [points[member.rank] for member in own]))
    return Plot(points, series, _apart(labels))


def _cluster_labels(cluster: "Cluster", points: list[Point]) -> list[Label]:
    """Its number and first word, above or below most of its points; or else its number alone."""
    xs, ys = map(sorted, zip(*points, strict=True))
    outliers = len(points) // 5
    return [
        _label(text, xs[len(xs) // 2], y, offset)
        for text in (" ".join([str(cluster.number), *cluster.words[:1]]), str(cluster.number))
        for y, offset in ((ys[outliers], _ABOVE), (ys[-1 - outliers], _BELOW))
    ]


def hue(cluster: int) -> int:
    return round(215 + (cluster - 1) * _HUE_STEP) % 360


def marks(shape: str, points: Iterable[Point], radius: int) -> str:
    """An SVG path with the shape at each point."""
    wide = radius + 1
    outline = {
        "circle": f"m-{radius} 0a{radius} {radius} 0 1 0 0-.01z",
        "diamond": f"m0-{wide}l{wide} {wide}-{wide} {wide}-{wide}-{wide}z",
        "triangle": f"m0-{wide}l{wide} {2 * wide - 1}h-{2 * wide}z",
    }[shape]
    return "".join(f"M{x} {y}{outline}" for x, y in sorted(set(points)))


def _point(across: float, up: float) -> Point:
    x = _MARGIN + across * (WIDTH - 2 * _MARGIN)
    return round(x), round(HEIGHT - _MARGIN - up * (HEIGHT - 2 * _MARGIN))


def _radius(points: dict[int, Point]) -> int:
    count = len(set(points.values()))
    return next(radius for most, radius in _RADII if count <= most)


def _label(text: str, x: int, y: int, offset: int) -> Label:
    """Above or below a point, and moved in from the plot's sides if need be."""
    text = text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
    half = len(text) * _LETTER_WIDTH // 2
    return Label(text, min(max(x, half), WIDTH - half), y + offset)


def _apart(choices: Iterable[list[Label]]) -> list[Label]:
    """From each list, the first label that meets no earlier one, if there is any."""
    kept: list[Label] = []
    for labels in choices:
        free = [new for new in labels if not any(old.covers(new.x, new.y, len(new.text)) for old in kept)]
        kept += free[:1]
    return kept
