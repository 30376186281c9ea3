"""The linter for SOAP contracts: are they valid, compatible and well designed?

>>> import wsap
>>> report = wsap.scan("service.wsdl")  # doctest: +SKIP
>>> [(finding.rule, finding.line) for finding in report.findings]  # doctest: +SKIP
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wsap.api import scan
    from wsap.compatibility.api import diff
    from wsap.compatibility.changes import Change, DiffReport
    from wsap.measuring import metrics
    from wsap.messages.samples.api import SampleMessage, SampleSet, sample, samples
    from wsap.messages.traffic.api import validate
    from wsap.messages.traffic.results import ValidationReport
    from wsap.rewriting.bundle.api import bundle
    from wsap.rewriting.split.api import split
    from wsap.scanning.results import ContractReport, Finding, Report
    from wsap_metrics.errors import InputError

__version__ = "0.3.0"
__all__ = [
    "Change",
    "ContractReport",
    "DiffReport",
    "Finding",
    "InputError",
    "Report",
    "SampleMessage",
    "SampleSet",
    "ValidationReport",
    "bundle",
    "diff",
    "metrics",
    "sample",
    "samples",
    "scan",
    "split",
    "validate",
]

_HOMES = {
    "diff": "wsap.compatibility.api",
    **dict.fromkeys(("Change", "DiffReport"), "wsap.compatibility.changes"),
    "scan": "wsap.api",
    "bundle": "wsap.rewriting.bundle.api",
    "split": "wsap.rewriting.split.api",
    **dict.fromkeys(("SampleMessage", "SampleSet", "sample", "samples"), "wsap.messages.samples.api"),
    "validate": "wsap.messages.traffic.api",
    "ValidationReport": "wsap.messages.traffic.results",
    "metrics": "wsap.measuring",
    **dict.fromkeys(("ContractReport", "Finding", "Report"), "wsap.scanning.results"),
    "InputError": "wsap_metrics.errors",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that no command pays for another's imports.
    if name == "estimators":
        return import_module("wsap.estimators")
    if name not in _HOMES:
        raise AttributeError(f"module 'wsap' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
