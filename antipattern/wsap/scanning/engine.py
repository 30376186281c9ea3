"""A run: planning each contract's job, spreading the jobs, and judging what shows only across contracts."""

import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from wsap.model import load_model
from wsap.parallel import Crashed, run_tasks
from wsap.scanning.analysis import DUPLICATED, UNUSED, Analysis, Job, Recorded, analyse
from wsap.scanning.baseline import with_baselines
from wsap.scanning.findings import in_order
from wsap.scanning.results import ContractReport, Report
from wsap.scanning.settings import Options, SettingsFinder
from wsap_metrics.errors import InputError
from wsap_metrics.interface import Interface
from wsap_metrics.reading import is_url
from wsap_metrics.reading.locations import without_credentials
from wsap_rules.design.duplicated_service import Twins, describe, find_twins

# Less than this is scanned before workers could start.
_WORTH_WORKERS_BYTES = 1_500_000
_BYTES_A_FILE = 15_000


class Run(NamedTuple):
    jobs: list[Job]
    analyses: list[Analysis]
    # Groups of like services, by their positions in the lists above.
    twins: list[Twins]

    @property
    def report(self) -> Report:
        return Report(tuple(analysis.report for analysis in self.analyses))


def plan(
    contracts: Sequence[str],
    options: Options,
    finder: SettingsFinder,
    *,
    record: bool = False,
    extra: Callable[[Interface], Any] | None = None,
) -> list[Job]:
    """A job for each contract. An unusable configuration, model or baseline raises here, before any work."""
    _refuse_to_spread_credentials(list(filter(is_url, contracts)))
    access = options.access.for_one_run()
    jobs = []
    for path in contracts:
        settings = finder.settings(path)
        load_model(settings.model)
        jobs.append(Job(path, settings, access, record=record, extra=extra))
    return jobs if record else with_baselines(jobs)


def execute(
    jobs: list[Job], processes: int | None = None, scheduler: str | None = None, *, brief: bool = False
) -> Run:
    if scheduler:
        jobs = list(map(_for_a_cluster, jobs))
    elif processes is None and not _worth_workers(jobs):
        processes = 1
    results = run_tasks(analyse, jobs, jobs=processes, scheduler=scheduler, label="Scanning", brief=brief)
    analyses = [
        _failed(job, result) if isinstance(result, Crashed) else result
        for job, result in zip(jobs, results, strict=True)
    ]
    twins = _add_twins(jobs, analyses)
    return Run(jobs, _without_needed_comments(analyses), twins)


def _for_a_cluster(job: Job) -> Job:
    """A cluster's workers have working folders of their own."""
    model = job.settings.model
    return job._replace(folder=os.getcwd(), settings=job.settings._replace(model=model and model.absolute()))


def _refuse_to_spread_credentials(urls: list[str]) -> None:
    if len(urls) > 1:
        from wsap_metrics.reading.downloads import has_credentials, origin

        if has_credentials() and len(set(map(origin, urls))) > 1:
            raise InputError(
                "The credentials in the environment are for one origin. Scan each origin by itself."
            )


def _worth_workers(jobs: list[Job]) -> bool:
    work = 0
    for job in jobs:
        work += _BYTES_A_FILE + (os.path.getsize(job.path) if os.path.isfile(job.path) else 0)
        if work > _WORTH_WORKERS_BYTES:
            return True
    return False


def _failed(job: Job, crash: Crashed) -> Analysis:
    path = without_credentials(job.path)
    return Analysis(ContractReport(path, InputError(f"wsap failed on this file. {crash.reason}", path)))


def _add_twins(jobs: list[Job], analyses: list[Analysis]) -> list[Twins]:
    profiles = {index: each.profile for index, each in enumerate(analyses) if each.profile}
    if len(profiles) < 2:
        return []
    positions = list(profiles)
    found = find_twins(list(profiles.values()), jobs[0].settings.thresholds(DUPLICATED))
    groups = [each._replace(members=tuple(positions[member] for member in each.members)) for each in found]
    for (first, *others), (_, *similarities) in groups:
        for member, similarity in zip(others, similarities, strict=True):
            analysis, other = analyses[member], analyses[first].report
            report = analysis.report
            # A document that is scanned both alone and as part of its importer is not its own twin.
            if (finding := analysis.if_twin) is None or finding.file in other.files:
                continue
            message, evidence = describe(profiles[member], profiles[first], similarity, other.path)
            fault, accepted = Recorded(DUPLICATED, "", finding.fingerprint), jobs[member].accepted
            if accepted and accepted.has(fault):
                report = report._replace(baselined=report.baselined + 1)
            else:
                finding = finding._replace(message=message, evidence=evidence)
                report = report._replace(findings=in_order((*report.findings, finding)))
            analyses[member] = analysis._replace(report=report, recorded=(*analysis.recorded, fault))
    return groups


def _without_needed_comments(analyses: list[Analysis]) -> list[Analysis]:
    """A comment in a shared file is in use if any contract of the run needs it."""
    used = frozenset().union(*(analysis.used_comments for analysis in analyses))

    def cleared(analysis: Analysis) -> Analysis:
        by_others = used - analysis.used_comments
        kept = (f for f in analysis.report.findings if f.rule != UNUSED or (f.file, f.line) not in by_others)
        return analysis._replace(report=analysis.report._replace(findings=tuple(kept)))

    return [
        cleared(each) if any(f.rule == UNUSED for f in each.report.findings) else each for each in analyses
    ]
