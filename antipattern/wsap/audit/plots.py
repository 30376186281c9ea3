"""The geometry of the two scatter plots. Each series is one SVG path, however many services it has."""

import math
from collections.abc import Iterable, Sequence
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from wsap.audit.estate import Service
from wsap.audit.priority import ANTIPATTERN_RULES

if TYPE_CHECKING:
    from wsap.clustering import Cluster

WIDTH, HEIGHT = 600, 420
_MARGIN = 18
_MOST_NAMES = 6
_LONGEST_LABEL = 24
# The room that a label takes, in the plot's units.
_LETTER_WIDTH, _LINE_HEIGHT = 8, 22
_HUE_STEP = 137.5

Point = tuple[int, int]


class Label(NamedTuple):
    text: str
    x: int
    y: int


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


def size_plot(services: Sequence[Service]) -> Plot:
    """Operations, on a logarithmic axis, against cohesion."""
    measured = [service for service in services if service.metrics]
    most = max((service.report.operations for service in measured), default=1)
    steps = (1, 2, 5) if most <= 200 else (1, 3)
    scale = [step * 10**power for power in range(len(str(most)) + 1) for step in steps]
    end = next(tick for tick in scale if tick >= max(most, 10))

    def place(operations: int, cohesion: float) -> Point:
        return _point(math.log(operations, end), cohesion)

    def kind(service: Service) -> str:
        found = set(service.rules).intersection(ANTIPATTERN_RULES)
        return "triangle" if "god-object" in found else "diamond" if found else "circle"

    points = {each.rank: place(each.report.operations, each.metrics["cohesion"]) for each in measured}
    kinds = {service.rank: kind(service) for service in measured}
    radius = _radius(len(points))
    series = [
        Series(shape, marks(shape, (points[rank] for rank in points if kinds[rank] == shape), radius))
        for shape in ("circle", "diamond", "triangle")
    ]
    return Plot(
        points,
        series,
        _apart(_label(service.name, points[service.rank]) for service in measured[:_MOST_NAMES]),
        [Label(f"{tick:,}", *place(tick, 0)) for tick in scale if tick <= end],
        [Label(f"{tick:g}", *place(1, tick)) for tick in (0, 0.25, 0.5, 0.75, 1)],
    )


def cluster_map(services: Sequence[Service], clusters: "Sequence[Cluster]") -> Plot:
    points: dict[int, Point] = {}
    members: dict[int, list[Service]] = {cluster.number: [] for cluster in clusters}
    for service in services:
        if placement := service.placement:
            # The labels stand above their clusters, and need room at the top.
            points[service.rank] = _point(0.04 + 0.92 * placement.x, 0.94 * placement.y)
            members[placement.cluster].append(service)
    radius = _radius(len(points))
    series, labels = [], []
    for cluster in clusters:
        own = members[cluster.number]
        for shape, good in (("circle", True), ("triangle", False)):
            places = (points[each.rank] for each in own if (each.condition == "good") == good)
            series.append(Series(shape, marks(shape, places, radius), hue(cluster.number)))
        xs, ys = zip(*(points[each.rank] for each in own), strict=True)
        top = sorted(ys)[len(ys) // 10]
        labels.append(_label(f"{cluster.number} {' '.join(cluster.words[:1])}", (round(median(xs)), top)))
    return Plot(points, series, _apart(labels))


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


def _radius(count: int) -> int:
    return 7 if count <= 30 else 4 if count <= 1000 else 2


def _label(text: str, point: Point) -> Label:
    """Centred above the point, or as near to that as the plot's sides allow."""
    text = text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
    half = len(text) * _LETTER_WIDTH // 2
    return Label(text, min(max(point[0], half), WIDTH - half), point[1])


def _apart(labels: Iterable[Label]) -> list[Label]:
    """The labels that cover no earlier one."""

    def covers(one: Label, other: Label) -> bool:
        reach = (len(one.text) + len(other.text) + 2) * _LETTER_WIDTH / 2
        return abs(one.x - other.x) < reach and abs(one.y - other.y) < _LINE_HEIGHT

    kept: list[Label] = []
    for label in labels:
        if not any(covers(label, other) for other in kept):
            kept.append(label)
    return kept
