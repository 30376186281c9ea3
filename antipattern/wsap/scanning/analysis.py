"""All that is done with one contract. This runs in the workers."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from wsap.config.settings import Settings
from wsap.config.values import ModelChoice
from wsap.detectors import load_model
from wsap.detectors.detector import Model
from wsap.scanning.assessment import assess
from wsap.scanning.findings import with_findings
from wsap.scanning.jobs import Analysis, Job, Measures
from wsap.scanning.results import ContractReport
from wsap.scanning.suppressions import comments_in
from wsap.scanning.triage import Triage
from wsap.support.collector import collector_paused
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading import Reader, Store
from wsap_metrics.reading.binding_files import read_binding_files
from wsap_metrics.reading.locations import SCHEMA_SUFFIXES
from wsap_metrics.reading.store import per_file
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.correctness import missing_import
from wsap_rules.rule import RuleContext, RunCheck
from wsap_rules.verdict import Verdict


class Judgement(Struct, frozen=True):
    """What the rules on one contract found, while it is still in memory."""

    interface: Interface
    # By label.
    verdicts: dict[str, Verdict]
    # The selected rules whose verdicts are held back for a missing import.
    held_back: tuple[str, ...]
    triage: Triage
    class_metrics: dict[str, int]


@collector_paused()
def analyse(store: Store, job: Job[Measures]) -> Analysis[Measures]:
    path = job.opened(job.path)
    try:
        with Reader(store, job.access).borrow(
            path, job.data, schemas=True, keep_root=job.has_copy
        ) as contract:
            return _analysis(job, judge(store, job, contract))
    except InputError as error:
        failure = InputError(error.message, job.shown(error.path or path), error.line)
        is_folder, is_schema = os.path.isdir(path), path.lower().endswith(SCHEMA_SUFFIXES)
        return Analysis(ContractReport(job.shown(path), failure, is_folder=is_folder, is_schema=is_schema))


def _analysis(job: Job[Measures], judgement: Judgement) -> Analysis[Measures]:
    interface, triage = judgement.interface, judgement.triage
    contract, settings = interface.contract, triage.settings
    comments = triage.suppressions.with_use(completed_checks(settings, contract.complete, triage.errors))
    summaries = {}
    for name, rule in settings.rule_set.items():
        applies = not (contract.is_schema and rule.needs_wsdl)
        if name in job.summarised_for and isinstance(rule.check, RunCheck) and applies:
            context = RuleContext(contract, interface, settings.options_of(rule), comments=comments)
            try:
                summaries[name] = rule.check.summarise(context)
            except Exception as error:
                triage.fail(rule, error)
    measures = job.measure(interface) if job.measure and not contract.is_schema else None
    return with_findings(Analysis(_report(job, judgement), (), comments, summaries, measures), triage)


def model_of(store: Store, choice: ModelChoice | None) -> Model:
    return _users_model(store, os.fspath(choice)) if isinstance(choice, Path) else load_model(choice)


@per_file
def _users_model(store: Store, path: str) -> Model:
    return load_model(Path(path))


def judge(store: Store, job: Job[Any], contract: Contract) -> Judgement:
    """Run the selected rules that need only this contract."""
    model = model_of(store, job.settings.model)
    selected = job.settings.checks
    if contract.is_schema:
        selected &= job.settings.rule_set.schema_checks
    settings = replace(job.settings, checks=selected)
    interface, verdicts, failures, class_metrics = assess(store, contract, settings, model, keep=job.has_copy)
    by_rule = {
        ANTIPATTERNS[label].rule.name: verdict
        for label, verdict in verdicts.items()
        if ANTIPATTERNS[label].rule.name in selected
    }
    failed_rules = {ANTIPATTERNS[label].rule.name for label in failures}
    held_back = tuple(
        name for name, verdict in by_rule.items() if verdict.held_back and name not in failed_rules
    )
    settings = _settings_for(contract, settings, held_back)
    triage = Triage(job, contract.name, comments_in(contract, settings.rule_set), settings)
    for label, failure in failures.items():
        triage.fail(ANTIPATTERNS[label].rule, failure)
    xsd_versions = settings.xsd_versions.for_contract(contract.path)
    for rule in settings.selected_rules:
        if job.checkpoint:
            job.checkpoint()
        if not isinstance(rule.check, RunCheck):
            context = RuleContext(
                contract,
                interface,
                settings.options_of(rule),
                by_rule.get(rule.name),
                model.reference,
                is_third_party=settings.third_party.has,
                is_xsd11=xsd_versions.is_xsd11,
                verdicts=by_rule,
                class_metrics=class_metrics,
                binding_files=lambda: read_binding_files(store, settings.bindings),
                violations_of=triage.violations_of,
            )
            try:
                triage.add(rule, rule.check(context))
            except Exception as error:
                triage.fail(rule, error)
    return Judgement(interface, verdicts, held_back, triage, class_metrics)


def completed_checks(settings: Settings, complete: bool, failed_rules: Iterable[str]) -> frozenset[str]:
    """The checks that found all that there is to find.

    With an import missing, or without the contracts to compare with, a rule may be silent for that reason.
    """
    if not complete:
        return frozenset()
    rules = settings.rule_set
    comparing = (
        name for name, rule in rules.items() if isinstance(rule.check, RunCheck) and rule.check.compares
    )
    return settings.checks.difference(*(rules.selectors[name] for name in (*comparing, *failed_rules)))


def _settings_for(contract: Contract, settings: Settings, held_back: tuple[str, ...]) -> Settings:
    """A scan must not pass in silence with a part unchecked, unless the team ignores missing imports."""
    is_partial = not contract.complete and any(rule.needs_every_import for rule in settings.selected_rules)
    if not (held_back or is_partial):
        return settings
    checks = settings.rule_set.selectors[missing_import.RULE.name] - settings.ignored
    return replace(settings, checks=settings.checks | checks)


def _report(job: Job[Any], judgement: Judgement) -> ContractReport:
    contract = judgement.interface.contract
    return ContractReport(
        path=job.shown(job.opened(job.path)),
        name=contract.name,
        is_schema=contract.is_schema,
        complete=contract.complete,
        operations=len(judgement.interface.operations),
        declared_operations=sum(len(port_type.operations) for port_type in contract.port_types.values()),
        antipatterns=judgement.verdicts,
        class_metrics=judgement.class_metrics,
        files=tuple(job.shown(source.path) for source in contract.sources),
        fail_on=job.settings.fail_on,
        held_back=judgement.held_back,
        selected_labels=tuple(
            label
            for label, antipattern in ANTIPATTERNS.items()
            if antipattern.rule.name in job.settings.checks and not contract.is_schema
        ),
    )
