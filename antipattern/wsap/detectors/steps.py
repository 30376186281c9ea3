"""The steps that a scorer is made of. Each is a JSON object that turns one row of numbers into another."""

import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from operator import mul
from typing import Any

Step = dict[str, Any]
Row = Sequence[float]


def logistic(value: float) -> float:
    return (1 + math.tanh(value / 2)) / 2


def _dot(first: Row, second: Row) -> float:
    return math.fsum(map(mul, first, second))


_ACTIVATIONS: dict[str, Callable[[float], float]] = {
    "identity": float,
    "relu": lambda value: max(0.0, value),
    "logistic": logistic,
}


def _clip(step: Step, row: Row) -> Row:
    return [min(max(value, low), high) for value, (low, high) in zip(row, step["ranges"], strict=True)]


def _log(step: Step, row: Row) -> Row:
    return [math.copysign(math.log1p(abs(value)), value) for value in row]


def _scale(step: Step, row: Row) -> Row:
    return [
        x * factor + offset for x, factor, offset in zip(row, step["factors"], step["offsets"], strict=True)
    ]


def _layer(step: Step, row: Row) -> Row:
    activate = _ACTIVATIONS[step["activation"]]
    return [
        activate(_dot(weights, row) + bias)
        for weights, bias in zip(step["weights"], step["biases"], strict=True)
    ]


def _kernel(step: Step, row: Row) -> Row:
    gamma, vectors = step["gamma"], step["vectors"]
    if step["kernel"] == "rbf":
        # `dist` would make a tuple of the row for each vector.
        distances = map(math.dist, repeat(tuple(row)), vectors)
        likeness = [math.exp(-gamma * apart * apart) for apart in distances]
    else:
        likeness = [(gamma * _dot(row, vector) + step["offset"]) ** step["degree"] for vector in vectors]
    return [_dot(likeness, step["coefficients"]) + step["intercept"]]


def _trees(step: Step, row: Row) -> Row:
    """The sum of the leaves reached. A branch is [column, threshold, if at most that, if above it]."""
    # The libraries that grow the trees compare in single precision.
    single = array("f", row).tolist()
    total = 0.0
    for node in step["trees"]:
        while type(node) is list:
            node = node[2] if single[node[0]] <= node[1] else node[3]
        total += node
    return [total]


def _join(step: Step, row: Row) -> Row:
    return [value for member in step["members"] for value in run(member, row)]


_KINDS = {
    "clip": _clip,
    "log": _log,
    "scale": _scale,
    "layer": _layer,
    "kernel": _kernel,
    "trees": _trees,
    "join": _join,
}


def run(steps: Iterable[Step], row: Row) -> Row:
    for step in steps:
        row = _KINDS[step["kind"]](step, row)
    return row


def check(steps: Iterable[Step], width: int) -> int:
    """The width of the result. Damage raises here, even where a trial run would not reach it."""
    for step in steps:
        if step["kind"] == "join":
            width = sum(check(member, width) for member in step["members"])
            continue
        if step["kind"] == "trees":
            _check_trees(list(step["trees"]), width)
        rows = step.get("weights") or step.get("vectors") or ()
        if any(len(row) != width for row in rows) or (
            "vectors" in step and len(step["coefficients"]) != len(rows)
        ):
            raise ValueError("a step has the wrong size")
        width = len(run([step], [0.0] * width))
    return width


def _check_trees(nodes: list[Any], width: int) -> None:
    for node in nodes:
        if isinstance(node, list):
            column, threshold, *children = node
            if type(column) is not int or column not in range(width) or len(children) != 2:
                raise ValueError("a tree has a broken branch")
            nodes += children
            node = threshold
        if not math.isfinite(node):
            raise ValueError("a tree holds a number that is not finite")
