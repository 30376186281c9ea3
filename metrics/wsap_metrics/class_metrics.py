"""The class metrics of a contract's stubs."""

from wsap_metrics.ck import ClassMetrics, measure_classes
from wsap_metrics.contract import Contract
from wsap_metrics.java.compiled import compiled_classes
from wsap_metrics.java.generator import generate_stubs


def measure_stubs(contract: Contract) -> list[ClassMetrics]:
    """The metrics of each stub class, in order of name. No Java is printed or parsed."""
    return measure_classes(compiled_classes(generate_stubs(contract)))
