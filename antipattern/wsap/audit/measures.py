"""What the audit takes from a contract while it is parsed. This runs in the workers."""

from typing import NamedTuple

from wsap.domain import Assignment, assign_domains
from wsap_metrics.contract.memory import remembered
from wsap_metrics.interface.metrics import INTERFACE_METRICS
from wsap_metrics.interface.view import Interface
from wsap_metrics.text.service_words import ServiceWords, contract_words


class Metric(NamedTuple):
    source: str
    title: str
    format: str


METRICS = {
    "operations": Metric("nod", "Operations", ",g"),
    "cohesion": Metric("vocabulary_cohesion", "Cohesion of their names", ".2f"),
    "parameters_per_operation": Metric("anp", "Parameters per operation", ",.1f"),
    "complex_types": Metric("nct", "Complex types", ",g"),
    "plain_parameter_share": Metric("anpt", "Parameters that are plain values", ".0%"),
    "lookup_share": Metric("data_call_share", "Operations that only fetch or set", ".0%"),
    "unclear_name_share": Metric("unclear_share", "Operations with unclear names", ".0%"),
}


class Measures(NamedTuple):
    # Empty for a contract with no operations, which has nothing to measure.
    metrics: dict[str, float]
    # A contract may declare several services.
    names: tuple[str, ...]
    port_types: tuple[str, ...]
    words: ServiceWords
    # By the shipped model.
    domain: Assignment
    operations: list[str]


@remembered
def measure(interface: Interface) -> Measures:
    contract = interface.contract
    metrics = {
        name: round(INTERFACE_METRICS[metric.source](interface), 4)
        for name, metric in METRICS.items()
        if interface.operations
    }
    names = (contract.name, *(service.name.local for service in contract.services))
    port_types = tuple(name.local for name in contract.port_types)
    words = contract_words(contract)
    [domain] = assign_domains([words])
    operations = sorted({operation.name for operation in interface.operations})
    return Measures(metrics, names, port_types, words, domain, operations)
