"""`wsap.scan`"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from wsap.config.levels import FailOn
from wsap.config.settings import Options
from wsap.scanning.discovery import contracts_to_check
from wsap.scanning.engine import execute, plan
from wsap.scanning.jobs import Job
from wsap.scanning.results import Report
from wsap.support.paths import PathLike, as_strings, given_access
from wsap.workspace import Workspace
from wsap_metrics.reading import Access


def scan(
    path: PathLike | Iterable[PathLike],
    *,
    select: Sequence[str] | None = None,
    extend_select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    fail_on: FailOn | None = None,
    model: PathLike | None = None,
    baseline: PathLike | None = None,
    new_since: str | None = None,
    config: PathLike | None = None,
    catalogs: PathLike | Iterable[PathLike] = (),
    import_paths: PathLike | Iterable[PathLike] = (),
    fetch: bool = False,
    ca_bundle: PathLike | None = None,
    timeout: float = Access().timeout,
    jobs: int | None = None,
    fix: bool = False,
    diff: bool = False,
) -> Report:
    """Scan files, folders or URLs, as `wsap scan` does with the options of the same names.

    A file that cannot be read is a contract whose `status` is "error". An unusable option, configuration,
    model or baseline raises `InputError`. A large scan uses every core, unless `jobs` is 1.

    `fix` mends what it safely can, and reports what remains. `diff` writes nothing. With either, the report's
    `fixed_files` has the changes, and its `refused_fixes` tells why any other was not made.
    """
    baseline_file, config_file = (Path(file) if file else None for file in (baseline, config))
    access = given_access(catalogs, import_paths, fetch, ca_bundle, timeout)
    options = Options(select, extend_select, ignore, fail_on, model, baseline_file, config_file, access)
    workspace = Workspace(options)
    paths = as_strings(path)
    contracts = contracts_to_check(paths, workspace)
    planned: list[Job[None]] = plan(contracts, workspace)
    if new_since is not None:
        from wsap.compatibility.new_since import with_earlier_violations

        planned = with_earlier_violations(planned, new_since, paths, workspace, processes=jobs)
    run = execute(workspace.store, planned, jobs)
    if fix or diff:
        from wsap.rewriting.fixes.run import fix_run

        run = fix_run(run, paths, workspace, write=not diff, processes=jobs)
    return run.report
