"""The class metrics of a contract's stubs, or of Java source."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from wsap_metrics.aggregates import aggregate_metrics, parts_of
from wsap_metrics.ck import ClassGroup, ClassMetrics, measure_classes, measure_metrics
from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.java.compiled import compiled_classes, endpoint_classes, package_classes
from wsap_metrics.java.generator import generate_stubs
from wsap_metrics.java.stubs import Package, Stubs

if TYPE_CHECKING:
    from pathlib import Path


def measure_stubs(contract: Contract) -> list[ClassMetrics]:
    """The metrics of each stub class, in order of name. No Java is printed or parsed."""
    return measure_classes(compiled_classes(generate_stubs(contract)))


def aggregate_stubs(stubs: Stubs, columns: Collection[str]) -> dict[str, float]:
    """The named aggregates, such as "cbo_max", and the number of "classes"."""
    groups = [*map(_group_of, stubs.packages), ClassGroup(endpoint_classes(stubs))]
    values = measure_metrics(groups, {parts_of(column)[0] for column in columns})
    return aggregate_metrics(values, columns) | {"classes": sum(len(group.classes) for group in groups)}


@remembered
def _group_of(package: Package) -> ClassGroup:
    return ClassGroup(package_classes(package))


def measure_source(files: Iterable[Path]) -> tuple[list[ClassMetrics], list[InputError]]:
    """The metrics of the classes in Java files, analysed together, and why any file was left out."""
    from wsap_metrics.java.extractor import extract_classes  # A scan must not load javalang.

    classes, problems = extract_classes(files)
    return measure_classes(classes), problems
