"""A run: planning each contract's job, spreading the jobs, and then judging across the contracts."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, Generic

from msgspec import Struct
from msgspec.structs import replace

from wsap.config.rule_sources import joined
from wsap.parallel import Crashed, run_tasks
from wsap.scanning.analysis import analyse, model_of
from wsap.scanning.jobs import Analysis, Job, Measures
from wsap.scanning.kinship import kinships_of
from wsap.scanning.results import ContractReport, FixedFile, Report, StaleEntry
from wsap.scanning.run_checks import run_rules_of, with_run_findings
from wsap.workspace import Workspace
from wsap_metrics.errors import InputError
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading import Store, is_url
from wsap_metrics.reading.locations import without_credentials

# Less than this is scanned before workers could start.
_WORTH_WORKERS_BYTES = 1_500_000
# What a file costs however small it is, counted as bytes.
_BYTES_A_FILE = 15_000


class Run(Struct, Generic[Measures], frozen=True):
    jobs: list[Job[Measures]]
    analyses: list[Analysis[Measures]]
    stale_entries: tuple[StaleEntry, ...] = ()
    fixed_files: tuple[FixedFile, ...] = ()
    refused_fixes: tuple[str, ...] = ()
    # The analyses without what the rules across the run added.
    own_analyses: Sequence[Analysis[Measures]] = ()

    @property
    def scanned(self) -> list[tuple[Job[Measures], Analysis[Measures]]]:
        return list(zip(self.jobs, self.analyses, strict=True))

    @property
    def report(self) -> Report:
        rule_sources = joined(job.settings.rule_sources for job in self.jobs)
        contracts = tuple(analysis.report for analysis in self.analyses)
        return Report(contracts, rule_sources, self.stale_entries, self.fixed_files, self.refused_fixes)


def plan(
    contracts: Sequence[str],
    workspace: Workspace,
    *,
    record: bool = False,
    measure: Callable[[Interface], Measures] | None = None,
) -> list[Job[Measures]]:
    """A job for each contract. An unusable configuration, model or baseline raises here, before any work."""
    _refuse_to_spread_credentials(list(filter(is_url, contracts)))
    jobs = [
        Job(path, workspace.settings(path), workspace.reader(path).access, record=record, measure=measure)
        for path in contracts
    ]
    for model in {job.settings.model for job in jobs}:
        model_of(workspace.store, model)
    run_rules = frozenset(rule.name for rule, _ in run_rules_of(jobs))
    jobs = [replace(job, summarised_for=run_rules) for job in jobs]
    if not _uses_a_baseline(jobs):
        return jobs
    from wsap.scanning.baselines.matching import with_baselines  # It loads all that deals with git.

    return with_baselines(jobs, workspace.files)


def execute(
    store: Store,
    jobs: list[Job[Measures]],
    processes: int | None = None,
    scheduler: str | None = None,
) -> Run[Measures]:
    if scheduler:
        jobs = list(map(_for_a_cluster, jobs))
    return _concluded(jobs, _analysed(store, jobs, processes, scheduler))


def rescanned(
    store: Store, run: Run[Measures], positions: Sequence[int], processes: int | None = None
) -> Run[Measures]:
    """A run, after the store was told of a change to the files of the contracts at these positions."""
    analyses = list(run.own_analyses)
    fresh = _analysed(store, [run.jobs[position] for position in positions], processes, None)
    for position, analysis in zip(positions, fresh, strict=True):
        analyses[position] = analysis
    return _concluded(run.jobs, analyses)


def _analysed(
    store: Store, jobs: list[Job[Measures]], processes: int | None, scheduler: str | None
) -> list[Analysis[Measures]]:
    if not scheduler and processes is None and not worth_workers(jobs):
        processes = 1
    kinships = kinships_of(store, jobs)
    # The largest go first, so that no worker is left with one at the end.
    order = sorted(range(len(jobs)), key=kinships.__getitem__, reverse=True)
    copied = {index for index, following in pairwise(order) if kinships[index] == kinships[following]}
    results = run_tasks(
        partial(analyse, store),
        [replace(jobs[index], has_copy=index in copied) for index in order],
        jobs=processes,
        scheduler=scheduler,
        label="Scanning",
        brief=True,
        families=[kinships[index].largest_file for index in order],
    )
    analyses = {
        index: _failed(jobs[index], result) if isinstance(result, Crashed) else result
        for index, result in zip(order, results, strict=True)
    }
    return [analyses[index] for index in range(len(jobs))]


def _concluded(jobs: list[Job[Measures]], analyses: list[Analysis[Measures]]) -> Run[Measures]:
    run = Run(jobs, with_run_findings(jobs, analyses), own_analyses=tuple(analyses))
    if not _uses_a_baseline(jobs):
        return run
    from wsap.scanning.baselines.updating import comparisons  # It loads all that deals with git.

    stale = (entry for comparison in comparisons(run.scanned) for entry in comparison.stale())
    return replace(run, stale_entries=tuple(stale))


def _uses_a_baseline(jobs: list[Job[Any]]) -> bool:
    return any(job.settings.baseline and not job.record for job in jobs)


def _for_a_cluster(job: Job[Measures]) -> Job[Measures]:
    """A cluster's workers have working folders of their own."""
    model = job.settings.model
    access = replace(
        job.access,
        ca_bundle=job.access.ca_bundle and os.path.abspath(job.access.ca_bundle),
        catalogs=tuple(map(os.path.abspath, job.access.catalogs)),
        import_paths=tuple(map(os.path.abspath, job.access.import_paths)),
    )
    settings = replace(job.settings, model=model.absolute() if isinstance(model, Path) else model)
    return replace(job, folder=os.getcwd(), settings=settings, access=access)


def _refuse_to_spread_credentials(urls: list[str]) -> None:
    if len(urls) > 1:
        from wsap_metrics.reading.locating.downloads import has_credentials, origin  # Loads requests.

        if has_credentials() and len(set(map(origin, urls))) > 1:
            raise InputError(
                "The credentials in the environment are for one origin. Scan each origin by itself."
            )


def worth_workers(jobs: list[Job[Any]]) -> bool:
    work = 0
    for job in jobs:
        work += _BYTES_A_FILE + (os.path.getsize(job.path) if os.path.isfile(job.path) else 0)
        if work > _WORTH_WORKERS_BYTES:
            return True
    return False


def _failed(job: Job[Measures], crash: Crashed) -> Analysis[Measures]:
    path = without_credentials(job.path)
    return Analysis(ContractReport(path, InputError(f"wsap failed on this file. {crash.reason}", path)))
