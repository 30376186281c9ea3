"""A service as one row of numbers: aggregated class metrics, then interface metrics."""

from collections.abc import Collection

from wsap_metrics import aggregates
from wsap_metrics.class_metrics import aggregate_stubs
from wsap_metrics.interface.metrics import INTERFACE_METRICS
from wsap_metrics.interface.view import Interface

FEATURES = (*aggregates.COLUMNS, *INTERFACE_METRICS)


def measure_features(interface: Interface, names: Collection[str] = FEATURES) -> dict[str, float]:
    """The named features. Stubs are generated only if one of them needs those."""
    of_classes = [name for name in names if name not in INTERFACE_METRICS]
    values = aggregate_stubs(interface.stubs, of_classes) if of_classes else {}
    return {
        name: values[name] if name in values else float(INTERFACE_METRICS[name](interface)) for name in names
    }
