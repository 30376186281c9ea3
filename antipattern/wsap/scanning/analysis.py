"""All that is done with one contract. This runs in the workers."""

import os
from collections.abc import Iterable
from typing import Any, NamedTuple

from wsap.config.settings import Settings
from wsap.detectors import load_model
from wsap.detectors.verdicts import Judge
from wsap.scanning.findings import with_findings
from wsap.scanning.jobs import Analysis, Job, Measures
from wsap.scanning.results import ContractReport
from wsap.scanning.suppressions import comments_in
from wsap.scanning.triage import Triage
from wsap.support.collector import collector_paused
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading import read_contract
from wsap_metrics.reading.locations import SCHEMA_SUFFIXES
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.correctness import missing_import
from wsap_rules.rule import RuleContext, RunCheck
from wsap_rules.verdict import NO_VERDICT, Verdict


class Judgement(NamedTuple):
    """What the rules on one contract found, while it is still in memory."""

    interface: Interface
    # By label.
    verdicts: dict[str, Verdict]
    # The selected rules whose verdicts are held back for a missing import.
    held_back: tuple[str, ...]
    triage: Triage
    class_metrics: dict[str, int]


@collector_paused()
def analyse(job: Job[Measures]) -> Analysis[Measures]:
    path = job.opened(job.path)
    try:
        judgement = judge(job, read_contract(path, job.access, job.data, schemas=True))
    except InputError as error:
        failure = InputError(error.message, job.shown(error.path or path), error.line)
        is_folder, is_schema = os.path.isdir(path), path.lower().endswith(SCHEMA_SUFFIXES)
        return Analysis(ContractReport(job.shown(path), failure, is_folder=is_folder, is_schema=is_schema))
    interface, triage = judgement.interface, judgement.triage
    contract, settings = interface.contract, triage.job.settings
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


def judge(job: Job[Any], contract: Contract) -> Judgement:
    """Run the selected rules that need only this contract."""
    if contract.is_schema:
        checks = job.settings.checks & job.settings.rule_set.schema_checks
        job = job._replace(settings=job.settings._replace(checks=checks))
    interface = Interface(contract, job.settings.vocabulary)
    model = load_model(job.settings.model)
    triage = Triage(job, contract.name, comments_in(contract, job.settings.rule_set))
    contract_judge = Judge(interface, model, job.settings.checks)
    verdicts = {} if contract.is_schema else _verdicts(contract_judge, triage)
    class_metrics = contract_judge.class_metrics
    by_rule = {
        ANTIPATTERNS[label].rule.name: verdict
        for label, verdict in verdicts.items()
        if ANTIPATTERNS[label].rule.name in job.settings.checks
    }
    held_back = tuple(
        name for name, verdict in by_rule.items() if verdict.held_back and name not in triage.errors
    )
    if held_back or (
        not contract.complete and any(rule.needs_every_import for rule in job.settings.selected_rules)
    ):
        triage.job = job._replace(settings=_with_missing_imports_checked(job.settings))
    settings = triage.job.settings
    for rule in settings.selected_rules:
        if not isinstance(rule.check, RunCheck):
            context = RuleContext(
                contract,
                interface,
                settings.options_of(rule),
                by_rule.get(rule.name),
                model.reference,
                is_third_party=settings.third_party.has,
                is_xsd11=settings.xsd_versions.for_contract(contract.path).is_xsd11,
                verdicts=by_rule,
                class_metrics=class_metrics,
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


def _verdicts(contract_judge: Judge, triage: Triage) -> dict[str, Verdict]:
    settings = triage.job.settings
    verdicts = dict.fromkeys(ANTIPATTERNS, NO_VERDICT)
    for label, antipattern in ANTIPATTERNS.items():
        try:
            verdicts[label] = contract_judge.verdict(label, settings.options_of(antipattern.rule))
        except Exception as error:
            triage.fail(antipattern.rule, error)
    return verdicts


def _with_missing_imports_checked(settings: Settings) -> Settings:
    """A scan must not pass in silence with a part unchecked, unless the team ignores missing imports."""
    checks = settings.rule_set.selectors[missing_import.RULE.name] - settings.ignored
    return settings._replace(checks=settings.checks | checks)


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
