"""What monitoring exports call their columns, and the units that they use."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from typing import NamedTuple

from wsap.tables import column_key
from wsap.trust.inputs import (
    AVAILABILITY,
    CAPACITY,
    ERROR_RATE,
    INPUTS,
    PERCENTILES,
    RESPONSE_TIME,
    TRAFFIC,
)

# These columns are no inputs themselves, but the error rate follows from them.
SUCCESS_RATE, CALLS, ERRORS, SUCCESSES = "success_rate", "calls", "errors", "successes"
# The response time, where no column gives its mean.
MEDIAN_TIME = "p50_ms"

USUAL_HEADERS = (*INPUTS, SUCCESS_RATE, CALLS, ERRORS, "response_time_s", "latency_ms", "latency_s", "uptime")


@dataclass(frozen=True)
class Quantity:
    """How a column may be written. `units` maps each spelling, as a key, to its factor."""

    names: tuple[str, ...]
    units: dict[str, float]
    highest: float
    limits: str
    # One of these stands before or after the name.
    statistics: tuple[str, ...] = ("", "avg", "average", "mean", "median")
    words: dict[str, float] = field(default_factory=dict)


class QuantityHeader(NamedTuple):
    quantity: str
    # Of the unit, if the header names one.
    factor: float | None


def unit_key(text: str) -> str:
    """Like `column_key`, but the signs in a unit count."""
    return column_key(text.replace("%", "percent").replace("/", "per"))


def _units(*units: tuple[float, str]) -> dict[str, float]:
    return {unit_key(unit): factor for factor, spellings in units for unit in spellings.split()}


def _percentile(number: str) -> tuple[str, ...]:
    return (
        f"p{number}",
        f"tp{number}",
        f"{number}th",
        f"{number}th percentile",
        f"{number}th pct",
        f"{number}%",
    )


def _count(names: str) -> Quantity:
    return Quantity(tuple(names.split()), {}, 1e15, "0 to 10^15", ("", "total", "count", "num", "number of"))


_PERCENT = "percent percentage pct"
_JUDGEMENT = Quantity(
    (), _units((0.01, _PERCENT)), 1, "0 to 1 (0% to 100%)", words={"yes": 1, "true": 1, "no": 0, "false": 0}
)
_SHARE = Quantity((), _units((1, _PERCENT), (100, "ratio fraction")), 100, "0% to 100%")
_TIME = Quantity(
    ("response_time", "latency", "duration", ""),
    _units(
        (1, "ms msec millis milliseconds"),
        (1000, "s sec secs second seconds"),
        (60_000, "min mins minutes"),
        (0.001, "us µs microseconds"),
    ),
    86_400_000,
    "0 ms to a day",
)
_RATE = Quantity(
    (TRAFFIC, "requests", "request_rate", "calls", "traffic"),
    _units(
        (1, "rps tps /s /sec /second req/s req/sec requests/s requests/sec calls/s ops/s"),
        (1 / 60, "rpm /min /minute req/min requests/min calls/min ops/min"),
        (1 / 3600, "/hour /h req/h requests/h calls/h"),
    ),
    1e12,
    "0 to 10^12 requests a second",
)
_UP_OR_DOWN = {**dict.fromkeys(("up", "yes", "true"), 100.0), **dict.fromkeys(("down", "no", "false"), 0.0)}

# Where two have a spelling in common, the later one has it: `errors` is a count, and `errors %` a rate.
QUANTITIES = {
    **{name: replace(_JUDGEMENT, names=(name,)) for name in INPUTS},
    RESPONSE_TIME: replace(_TIME, statistics=("", "avg", "average", "mean")),
    MEDIAN_TIME: replace(_TIME, statistics=("median", *_percentile("50"))),
    **{name: replace(_TIME, statistics=_percentile(number)) for name, number in PERCENTILES.items()},
    TRAFFIC: _RATE,
    CAPACITY: replace(_RATE, names=(CAPACITY, "max_throughput")),
    AVAILABILITY: replace(_SHARE, names=(AVAILABILITY, "uptime"), words=_UP_OR_DOWN),
    ERROR_RATE: replace(
        _SHARE, names=(ERROR_RATE, "failure_rate", "fault_rate", "error", "errors", "failure")
    ),
    SUCCESS_RATE: replace(_SHARE, names=(SUCCESS_RATE, "success")),
    CALLS: _count("calls call requests request invocations hits samples"),
    ERRORS: _count("errors error failures failure faults failed failed_calls failed_requests"),
    SUCCESSES: _count("successes success successful succeeded successful_calls successful_requests"),
}
_SHORT_HEADERS = {
    "up": QuantityHeader(AVAILABILITY, 100),
    "rps": QuantityHeader(TRAFFIC, 1),
    "rpm": QuantityHeader(TRAFFIC, 1 / 60),
    "tps": QuantityHeader(TRAFFIC, 1),
    "count": QuantityHeader(CALLS, None),
    "total": QuantityHeader(CALLS, None),
    "authorisation": QuantityHeader("authorization", None),
}
_CONTEXT = re.compile(
    # When, where or by whom a row was measured, or a verdict.
    "(timestamp|time|date|datetime|day|week|month|period|start|end|measuredat)(utc|ms)?"
    "|(region|location|host|instance|job|probe|user|client|environment|env|team|owner)(id|name)?"
    "|id|operation|endpoint|url|version|notes?|remarks?|comments?|description|trust|rating|class"
    # The other statistics of the response time.
    r"|(latency|responsetime|duration)?(ms|s)?(min|max|std|stddev|p\d+)(latency|responsetime|duration)?(ms|s)?"
)


def header_of(column: str) -> QuantityHeader | None:
    return _headers().get(unit_key(column))


def is_context(column: str) -> bool:
    return column.startswith("#") or (not header_of(column) and bool(_CONTEXT.fullmatch(unit_key(column))))


@cache
def _headers() -> dict[str, QuantityHeader]:
    spelt = {
        key: QuantityHeader(name, factor)
        for name in QUANTITIES
        for key, factor in _spellings(QUANTITIES[name])
    }
    return spelt | _SHORT_HEADERS


def _spellings(quantity: Quantity) -> Iterator[tuple[str, float | None]]:
    units: list[tuple[str, float | None]] = [("", None), *quantity.units.items()]
    for name, statistic in product(map(unit_key, quantity.names), map(unit_key, quantity.statistics)):
        if name or statistic:
            for unit, factor in units:
                for key in (statistic + name + unit, name + statistic + unit, name + unit + statistic):
                    yield key, factor
