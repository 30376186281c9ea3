"""The eight membership functions. Each gives its value, and its derivative by each parameter."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Curve = tuple[Array, list[Array]]

_NARROWEST = 1e-3


def _ramp(x: Array, zero_at: Array, one_at: Array) -> Curve:
    width = one_at - zero_at
    value = np.clip((x - zero_at) / width, 0, 1)
    slope = ((value > 0) & (value < 1)) / width
    return value, [slope * (value - 1), -slope * value]


def _smooth_ramp(x: Array, zero_at: Array, one_at: Array) -> Curve:
    t, partials = _ramp(x, zero_at, one_at)
    slope = 4 * np.minimum(t, 1 - t)
    return np.where(t <= 0.5, 2 * t**2, 1 - 2 * (1 - t) ** 2), [slope * partial for partial in partials]


def _sigmoid(x: Array, slope: Array, centre: Array) -> Curve:
    value = 0.5 + 0.5 * np.tanh(slope * (x - centre) / 2)  # unlike exp, tanh cannot overflow
    change = value * (1 - value)
    return value, [change * (x - centre), -change * slope]


def _product(first: Curve, second: Curve) -> Curve:
    (left, by_left), (right, by_right) = first, second
    return left * right, [partial * right for partial in by_left] + [partial * left for partial in by_right]


def _trapmf(x: Array, a: Array, b: Array, c: Array, d: Array) -> Curve:
    # The corners are in order, so one of the two ramps is 1 and their product is their minimum.
    value, (by_a, by_b, by_d, by_c) = _product(_ramp(x, a, b), _ramp(x, d, c))
    return value, [by_a, by_b, by_c, by_d]


def _trimf(x: Array, a: Array, b: Array, c: Array) -> Curve:
    value, (by_a, by_rise, by_fall, by_c) = _trapmf(x, a, b, b, c)
    return value, [by_a, by_rise + by_fall, by_c]


def _pimf(x: Array, a: Array, b: Array, c: Array, d: Array) -> Curve:
    value, (by_a, by_b, by_d, by_c) = _product(_smooth_ramp(x, a, b), _smooth_ramp(x, d, c))
    return value, [by_a, by_b, by_c, by_d]


def _gbellmf(x: Array, width: Array, steepness: Array, centre: Array) -> Curve:
    offset = np.where(x == centre, 1e-100, x - centre)
    log_distance = np.log(np.abs(offset) / width)
    value = np.exp(-np.logaddexp(0, 2 * steepness * log_distance))
    change = 2 * value * (1 - value)
    return value, [change * steepness / width, -change * log_distance, change * steepness / offset]


def _gaussmf(x: Array, width: Array, centre: Array) -> Curve:
    distance = (x - centre) / width
    value = np.exp(-(distance**2) / 2)
    return value, [value * distance**2 / width, value * distance / width]


def _gauss2mf(x: Array, left_width: Array, left: Array, right_width: Array, right: Array) -> Curve:
    return _product(
        _gaussmf(np.minimum(x, left), left_width, left), _gaussmf(np.maximum(x, right), right_width, right)
    )


def _dsigmf(x: Array, a1: Array, c1: Array, a2: Array, c2: Array) -> Curve:
    (rise, by_rise), (fall, by_fall) = _sigmoid(x, a1, c1), _sigmoid(x, a2, c2)
    partials = by_rise + [-partial for partial in by_fall]
    return np.maximum(rise - fall, 0), [partial * (rise > fall) for partial in partials]


def _psigmf(x: Array, a1: Array, c1: Array, a2: Array, c2: Array) -> Curve:
    return _product(_sigmoid(x, a1, c1), _sigmoid(x, a2, c2))


@dataclass(frozen=True)
class MembershipShape:
    """A family of functions. Its parameters, the premises, are indexed by input, term and parameter."""

    curve: Callable[..., Curve]
    start: Callable[[float, float], tuple[float, ...]]
    """The parameters of a function centred on k, whose neighbours are h away."""
    ordered: tuple[int, ...] = ()
    positive: tuple[int, ...] = ()

    def spread(self, inputs: int, terms: int) -> Array:
        """Premises that cover 0 to 1 evenly."""
        one_input = [self.start(centre, 1 / (terms - 1)) for centre in np.linspace(0, 1, terms)]
        return np.array([one_input] * inputs, dtype=np.float64)

    def evaluate(self, premises: Array, x: Array) -> Curve:
        """The memberships of rows `x`, indexed by input, term and row."""
        return self.curve(np.ascontiguousarray(x.T)[:, None, :], *np.moveaxis(premises, 2, 0)[..., None])

    def repaired(self, premises: Array) -> Array:
        """The premises with corners in order and widths above zero."""
        premises = premises.copy()
        premises[..., self.positive] = np.maximum(premises[..., self.positive], _NARROWEST)
        for before, after in pairwise(self.ordered):
            premises[..., after] = np.maximum(premises[..., after], premises[..., before] + _NARROWEST)
        return premises


def _four_corners(k: float, h: float) -> tuple[float, ...]:
    return k - 0.7 * h, k - 0.3 * h, k + 0.3 * h, k + 0.7 * h


SHAPES = {
    "trimf": MembershipShape(_trimf, lambda k, h: (k - h, k, k + h), ordered=(0, 1, 2)),
    "trapmf": MembershipShape(_trapmf, _four_corners, ordered=(0, 1, 2, 3)),
    "gbellmf": MembershipShape(_gbellmf, lambda k, h: (h / 2, 2, k), positive=(0, 1)),
    "gaussmf": MembershipShape(_gaussmf, lambda k, h: (0.425 * h, k), positive=(0,)),
    "gauss2mf": MembershipShape(
        _gauss2mf,
        lambda k, h: (0.17 * h, k - 0.3 * h, 0.17 * h, k + 0.3 * h),
        ordered=(1, 3),
        positive=(0, 2),
    ),
    "dsigmf": MembershipShape(_dsigmf, lambda k, h: (8 / h, k - h / 2, 8 / h, k + h / 2), ordered=(1, 3)),
    "psigmf": MembershipShape(_psigmf, lambda k, h: (8 / h, k - h / 2, -8 / h, k + h / 2), ordered=(1, 3)),
    "pimf": MembershipShape(_pimf, _four_corners, ordered=(0, 1, 2, 3)),
}
