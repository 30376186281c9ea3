import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from wsap_metrics.aggregates import AGGREGATIONS, Sample, aggregate_classes
from wsap_metrics.ck import METRICS, ClassMetrics

LOCATIONS = ("min", "q1", "median", "q3", "max", "mean")
SCALE_FREE = ("skewness", "kurtosis", "gini", "hoover", "theil", "atkinson", "entropy", "shannon")
quick = settings(derandomize=True, deadline=None, max_examples=100)
counts = st.lists(st.integers(0, 10**7), min_size=1, max_size=40)


def aggregates(values, **parameters):
    sample = Sample(values, **parameters)
    return {name: sample.aggregate(name) for name in AGGREGATIONS}


def test_worked_values():
    expected = {
        "min": 0, "max": 6, "mean": 2, "q1": 1, "median": 1, "q3": 2, "variance": 4.4, "std": 2.0976,
        "skewness": 1.1702, "kurtosis": -0.1694, "gini": 0.52, "hoover": 0.4, "theil": 0.5205,
        "atkinson": 0.3123, "entropy": 0.6830, "shannon": 1.0889,
    }  # fmt: skip
    assert aggregates([6, 1, 0, 2, 1]) == pytest.approx(expected, abs=5e-5)


def test_the_inequality_parameters_can_be_set():
    values = [0, 1, 1, 2, 6]
    assert aggregates(values, alpha=2)["entropy"] == pytest.approx(0.55)
    assert aggregates(values, alpha=1)["entropy"] == aggregates(values)["theil"]
    assert aggregates(values, epsilon=0)["atkinson"] == pytest.approx(0)


@pytest.mark.parametrize("values", [[], [0, 0, 0]])
def test_nothing_gives_zeros(values):
    assert set(aggregates(values).values()) == {0}


def test_equal_values_have_no_spread():
    expected = dict.fromkeys(AGGREGATIONS, 0) | dict.fromkeys(LOCATIONS, 0.1) | {"shannon": math.log(3)}
    assert aggregates([0.1] * 3) == expected


@pytest.mark.parametrize("values", [[1, -1], [1, math.nan], [math.inf]])
def test_values_out_of_range_are_refused(values):
    with pytest.raises(ValueError, match="not negative"):
        Sample(values)


@quick
@given(st.lists(st.floats(0, 1e12), max_size=30))
def test_every_aggregate_is_finite_and_in_range(values):
    result = aggregates(values)
    assert all(map(math.isfinite, result.values()))
    assert result["min"] <= result["q1"] <= result["median"] <= result["q3"] <= result["max"]
    assert all(0 <= result[name] < 1 for name in ("gini", "hoover", "atkinson"))
    assert all(0 <= result[name] <= math.log(len(values) or 1) + 1e-9 for name in ("theil", "shannon"))
    assert 0 <= result["entropy"] < 4


@quick
@given(counts, st.sampled_from([0.001, 3, 1e6]))
def test_scale_moves_locations_but_not_shape_or_inequality(values, factor):
    before, after = aggregates(values), aggregates([value * factor for value in reversed(values)])
    for name in (*LOCATIONS, "std"):
        assert after[name] == pytest.approx(before[name] * factor)
    for name in SCALE_FREE:
        assert after[name] == pytest.approx(before[name], abs=1e-6)


@quick
@given(counts.filter(lambda values: len(set(values)) > 1))
def test_agreement_with_numpy_and_scipy(values):
    expected = {
        "q1": np.quantile(values, 0.25),
        "q3": np.quantile(values, 0.75),
        "variance": np.var(values),
        "skewness": stats.skew(values),
        "kurtosis": stats.kurtosis(values),
        "shannon": stats.entropy(values),
    }
    assert {name: aggregates(values)[name] for name in expected} == pytest.approx(
        expected, rel=1e-6, abs=1e-6
    )


def test_columns_are_named_by_metric_and_aggregation():
    classes = [ClassMetrics("A", *range(20)), ClassMetrics("B", *range(2, 22))]
    everything = aggregate_classes(classes)
    assert len(everything) == len(METRICS) * len(AGGREGATIONS) == 320
    assert aggregate_classes(classes, ["max_cc_max", "wmc_gini"]) == {"max_cc_max": 20, "wmc_gini": 0.5}
    assert everything["wmc_gini"] == 0.5
    with pytest.raises(ValueError, match="wmc_mode"):
        aggregate_classes(classes, ["wmc_mode"])
