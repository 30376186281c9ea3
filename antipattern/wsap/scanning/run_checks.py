"""The rules that look across a run, once each contract has been summarised."""

from collections.abc import Sequence
from typing import Any

from wsap.scanning.findings import with_findings
from wsap.scanning.jobs import Analysis, Job, Measures
from wsap.scanning.triage import Triage
from wsap_rules.rule import Rule, RunCheck, Summarised, Violation


def run_rules_of(jobs: Sequence[Job[Any]]) -> list[tuple[Rule, RunCheck[Any]]]:
    """Those that any contract selects. A rule that compares has nothing to do in a run of one."""
    # Most contracts select the same rules.
    selections = {(job.settings.rule_sources, job.settings.checks): job.settings for job in jobs}.values()
    rules = {rule.name: rule for settings in selections for rule in settings.selected_rules}
    return [
        (rule, rule.check)
        for rule in rules.values()
        if isinstance(rule.check, RunCheck) and (len(jobs) > 1 or not rule.check.compares)
    ]


def with_run_findings(
    jobs: Sequence[Job[Measures]], analyses: Sequence[Analysis[Measures]]
) -> list[Analysis[Measures]]:
    results = list(analyses)

    def triage_of(index: int) -> Triage:
        return Triage(
            jobs[index], analyses[index].report.name, analyses[index].comments, jobs[index].settings
        )

    for rule, run_check in run_rules_of(jobs):
        indices = [index for index, each in enumerate(analyses) if each.summaries.get(rule.name) is not None]
        found: dict[int, list[Violation]] = {}
        triages: dict[int, Triage] = {}
        try:
            contracts = [_summarised(rule, jobs[index], analyses[index]) for index in indices]
            for position, violation in run_check.check(contracts):
                found.setdefault(indices[position], []).append(violation)
            for index, violations in found.items():
                triages[index] = triage_of(index)
                triages[index].add(rule, violations)
        except Exception as error:
            for index in indices:
                triages.setdefault(index, triage_of(index)).fail(rule, error)
        for index, triage in triages.items():
            results[index] = with_findings(results[index], triage)
    return results


def _summarised(rule: Rule, job: Job[Any], analysis: Analysis[Any]) -> Summarised[Any]:
    report = analysis.report
    return Summarised(
        report.path,
        tuple(map(job.opened, report.files)),
        job.settings.options_of(rule),
        analysis.summaries[rule.name],
    )
