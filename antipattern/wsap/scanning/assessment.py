"""What a contract's contents alone decide: its interface and its verdicts. A copy takes them from the one before."""

from operator import attrgetter
from typing import NamedTuple

from wsap.config.settings import Settings
from wsap.detectors.detector import Model
from wsap.detectors.verdicts import Judge
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading import Store
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.verdict import NO_VERDICT, Verdict


class Assessment(NamedTuple):
    interface: Interface
    # By label: every verdict, and why some could not be reached.
    verdicts: dict[str, Verdict]
    failures: dict[str, Exception]
    class_metrics: dict[str, int]


def assess(store: Store, contract: Contract, settings: Settings, model: Model, *, keep: bool) -> Assessment:
    """With `keep`, the result serves the next contract if that is a copy of this one."""
    assessment: Assessment | None
    makeup, assessment = store.memory.pop(assess, (None, None))
    if assessment and makeup == _makeup(contract, settings):
        assessment.interface.move_to(contract)
    else:
        assessment = _assessed(contract, settings, model)
    if keep and not assessment.failures:
        store.memory[assess] = _makeup(contract, settings), assessment
    return assessment


def _makeup(contract: Contract, settings: Settings) -> object:
    """Copies share their parsed files. The order of their paths is that of the operations."""
    missing = [xml_import.place for xml_import in contract.imports if xml_import.problem]
    by_path = sorted(contract.sources, key=attrgetter("path"))
    return contract.sources, by_path, contract.schema.documents, missing, settings


def _assessed(contract: Contract, settings: Settings, model: Model) -> Assessment:
    interface = Interface(contract, settings.vocabulary)
    judge = Judge(interface, model, settings.checks)
    verdicts, failures = {}, {}
    for label, antipattern in () if contract.is_schema else ANTIPATTERNS.items():
        try:
            verdicts[label] = judge.verdict(label, settings.options_of(antipattern.rule))
        except Exception as error:
            verdicts[label], failures[label] = NO_VERDICT, error
    return Assessment(interface, verdicts, failures, judge.class_metrics)
