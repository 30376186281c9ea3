"""`wsap audit`"""

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsap.cli import UNUSABLE_INPUT
from wsap.cli import scan_options as shared
from wsap.cli.output import print_error, print_note, print_table
from wsap.support.escaping import printable
from wsap_metrics.errors import InputError
from wsap_rules.phrases import counted, listed

if TYPE_CHECKING:
    from wsap.audit.estate import Audit, Qos

_SLOW_TO_REPORT = 1000

app = typer.Typer()


@app.command()
def audit(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of contracts.")],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="For index.html, services.csv and report.json."),
    ],
    previous: Annotated[
        Path | None,
        typer.Option(metavar="REPORT.json", help="An earlier audit's report, to show what changed."),
    ] = None,
    domains: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own list of domains, in place of the shipped model."),
    ] = None,
    qos: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Measurements, as for `wsap trust score`.")
    ] = None,
    trust_model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For --qos, a model made by `wsap trust train`.")
    ] = None,
    select: shared.Select = None,
    extend_select: shared.ExtendSelect = None,
    ignore: shared.Ignore = None,
    baseline: shared.BaselineFile = None,
    model: shared.ModelFile = None,
    config: shared.ConfigFile = None,
    catalog: shared.Catalogs = None,
    import_path: shared.ImportPaths = None,
    fetch: shared.Fetch = False,
    ca_bundle: shared.CaBundle = None,
    timeout: shared.Timeout = 60,
    jobs: shared.Jobs = None,
    scheduler: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Run on this Dask cluster. Its workers need this wsap, and the files at the same paths.",
        ),
    ] = None,
) -> None:
    """Report on a whole estate, and on what to fix first.

    The exit status is 0 whatever is found, and 2 if a file, a folder, a rule or an option could not be used.

    \b
    Examples:
      wsap audit contracts/ --output report/
      wsap audit examples/ --output report/ --qos examples/qos.csv
      wsap audit contracts/ --output report/ --previous report/report.json
    """
    from wsap.audit.duplicates import find_duplicates, with_profiles
    from wsap.audit.estate import gather
    from wsap.audit.files import estate_files
    from wsap.audit.measures import measure
    from wsap.audit.output import PAGE, check_folder, write_report
    from wsap.audit.previous import read_previous
    from wsap.config.settings import Options
    from wsap.domain import read_domain_list
    from wsap.scanning.discovery import contracts_to_check
    from wsap.scanning.engine import execute, plan
    from wsap.support.paths import given_access
    from wsap.workspace import Workspace

    if not folder.is_dir():
        problem = (
            "This is not a folder. For one file, use wsap scan." if folder.exists() else "No such folder."
        )
        raise InputError(problem, folder)
    measured = _read_qos(qos, trust_model)
    domain_list = read_domain_list(domains) if domains else None
    earlier = read_previous(previous) if previous else None
    access = given_access(catalog or (), import_path or (), fetch, ca_bundle, timeout)
    options = Options(select, extend_select or (), ignore or (), None, model, baseline, config, access)
    workspace = Workspace(options)
    contracts = contracts_to_check([str(folder)], workspace)
    if contracts == [str(folder)]:
        os.listdir(folder)  # A folder that cannot be read is not empty.
        raise InputError(
            "There is no .wsdl file or schema in this folder, or all are ignored or excluded.", folder
        )
    planned = with_profiles(plan(contracts, workspace, measure=measure))
    stored = {file for job in planned for file in (job.settings.model, job.settings.baseline)}
    check_folder(output, [file for file in (qos, trust_model, domains, *stored) if isinstance(file, Path)])

    run = execute(workspace.store, planned, jobs, scheduler)
    # The parsed contracts are garbage now, but collecting them would take longer than writing the report.
    gc.freeze()
    if len(planned) >= _SLOW_TO_REPORT and sys.stderr.isatty():
        print_note("Comparing and clustering the services...")
    files = estate_files(folder, run.report.contracts, workspace)
    duplicates = find_duplicates(workspace.store, run, files.checksums, jobs, scheduler)
    result = gather(folder, run, files, duplicates, qos=measured, domain_list=domain_list, previous=earlier)
    write_report(result, output)
    _print_problems(result, on_cluster=bool(scheduler))
    _print_summary(result)
    print(printable(f"The report is {output / PAGE}"))
    raise typer.Exit(UNUSABLE_INPUT if result.report.exit_status == UNUSABLE_INPUT else 0)


def _read_qos(table: Path | None, model: Path | None) -> "Qos | None":
    if table is None:
        if model:
            raise InputError("--trust-model needs the measurements too. Give them with --qos.")
        return None
    from wsap.audit.estate import Qos
    from wsap.trust import STATED_MODEL_NOTE, load_model
    from wsap.trust.measurements import read_measurements
    from wsap.trust.scoring import inputs_for, score_services

    fitted = load_model(model) if model else None
    measurements = read_measurements(table, inputs_for(fitted))
    for note in measurements.notes:
        print_note(note)
    origin = f"Trust scores come from the model {model.name}." if model else STATED_MODEL_NOTE
    return Qos(score_services(measurements, fitted), origin, is_fitted=bool(model))


def _print_problems(result: "Audit", on_cluster: bool) -> None:
    for contract in result.report.contracts:
        for error in contract.errors:
            print_error(error)
    if on_cluster and not result.services:
        print_note("The Dask workers must see the contracts at the same absolute paths as this machine does.")
    if failed := [twin.path for group in result.duplicates for twin in group if twin.relation == "unknown"]:
        print_note(f"Copy or version? wsap diff could not tell for {listed(failed)}.")
    if result.changes and not result.changes.contracts_in_common:
        print_note("No contract is in both audits. Is --previous a report of this estate?")
    if result.unmatched:
        names = listed(row.score.service for row in result.unmatched)
        print_note(f"In the QoS table, but matched to no service: {names}. The report says why.")


def _print_summary(result: "Audit") -> None:
    from wsap.reports import Style
    from wsap.reports.wording import summary

    if result.fix_first:
        rows = []
        for service, duplicates in result.fix_first:
            others = f" and {counted(len(duplicates), 'duplicate')}" if duplicates else ""
            rows.append((service.rank, service.name + others, service.priority.reason))
        print_table(["rank", "fix first", "reason"], rows)
        print()
    if result.qos:
        print(printable(result.qos.note))
    print(summary(result.report, Style(show_info=True, colour=False)))
    if result.changes:
        counts = result.changes.counts()
        print(
            f"Since the previous audit: {counted(counts['new'], 'new violation')} and {counts['fixed']:,} fixed; "
            f"{counted(counts['worse'], 'service')} worse, {counts['better']:,} better, "
            f"{counts['added']:,} added and {counts['removed']:,} removed."
        )
