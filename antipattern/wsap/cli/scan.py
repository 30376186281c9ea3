"""`wsap scan`"""

from pathlib import Path
from typing import Annotated, Literal

import typer
from msgspec.structs import replace

from wsap.cli import scan_options as shared
from wsap.cli.output import print_note, wants_colour
from wsap.reports import REPORT_SIGNATURE, Format, Style
from wsap.support.files import OutputKind, check_output, stored_kind
from wsap_metrics.errors import InputError

app = typer.Typer()


@app.command()
def scan(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH|URL...", help="WSDLs, schemas, folders, URLs, or - for standard input."),
    ] = None,
    output_format: Annotated[Format, typer.Option("--format", "-f", help="The report's format.")] = "text",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the report to this file.")
    ] = None,
    select: shared.Select = None,
    extend_select: shared.ExtendSelect = None,
    ignore: shared.Ignore = None,
    show_info: Annotated[
        bool, typer.Option("--show-info", help="Show info findings, not just their number.")
    ] = False,
    verbose: Annotated[
        bool,
        typer.Option(
            "--verbose", "-v", help="Show the contracts that pass too, and every operation of a group."
        ),
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print nothing on a pass.")] = False,
    statistics: Annotated[
        bool, typer.Option("--statistics", help="Count the findings by rule, in place of listing them.")
    ] = False,
    fail_on: Annotated[
        Literal["error", "warning", "info", "never"] | None,
        typer.Option(help="The least severity that gives exit status 1. By default, warning."),
    ] = None,
    fix: Annotated[
        bool, typer.Option("--fix", help="Mend what is safe to mend, and report what remains.")
    ] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="Print what --fix would change, as a patch, and write nothing.")
    ] = False,
    baseline: shared.BaselineFile = None,
    write_baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Accept today's findings, by recording them here.")
    ] = None,
    prune_baseline: Annotated[
        bool, typer.Option("--prune-baseline", help="Drop from the baseline what is fixed or deleted.")
    ] = False,
    new_since: Annotated[
        str | None,
        typer.Option(
            metavar="REV",
            help="Report only what this git revision did not have, advice too. REV... is where this branch left it.",
        ),
    ] = None,
    model: shared.ModelFile = None,
    config: shared.ConfigFile = None,
    changed: Annotated[
        bool, typer.Option("--changed", help="The paths are changed files: scan the contracts that use them.")
    ] = False,
    pre_commit: Annotated[
        bool, typer.Option("--pre-commit", help="For the hook: as --changed, but judge the commit.")
    ] = False,
    stdin_filename: Annotated[
        str, typer.Option(metavar="PATH", help="Where standard input would be saved, to find its imports.")
    ] = "<stdin>",
    catalog: shared.Catalogs = None,
    import_path: shared.ImportPaths = None,
    fetch: shared.Fetch = False,
    ca_bundle: shared.CaBundle = None,
    timeout: shared.Timeout = 60,
    jobs: shared.Jobs = None,
) -> None:
    """Check that WSDLs and schemas are valid and well designed.

    The exit status is 0 for a pass, 1 for findings, and 2 if a file or an option could not be used.

    \b
    Examples:
      wsap scan service.wsdl
      wsap scan contracts/ --fix
      wsap scan contracts/ --new-since origin/main... --fail-on info
      wsap scan contracts/ --format sarif --output wsap.sarif
      wsap scan contracts/ --write-baseline wsap-baseline.json
      wsap scan 'https://example.org/orders?wsdl' --select antipatterns
    """
    from wsap.cli.scan_inputs import changed_files, planned_jobs
    from wsap.cli.scan_output import print_errors, show_report
    from wsap.config.settings import Options
    from wsap.scanning.engine import execute
    from wsap.support.paths import given_access
    from wsap.workspace import Workspace

    output = None if output == Path("-") else output
    _check_outputs(output, write_baseline)
    if write_baseline and prune_baseline:
        raise InputError(
            "--write-baseline accepts new findings, and --prune-baseline never does. Choose one."
        )
    if diff and (write_baseline or prune_baseline):
        raise InputError("--diff writes nothing, so it cannot change a baseline. Use --fix.")
    if write_baseline and new_since is not None:
        raise InputError("A baseline records all findings, and --new-since shows only the new. Choose one.")
    access = given_access(catalog or (), import_path or (), fetch, ca_bundle, timeout)
    options = Options(select, extend_select or (), ignore or (), fail_on, model, baseline, config, access)
    workspace = Workspace(options)
    if pre_commit:
        from wsap.scanning.changed import workspace_for_commit

        workspace = workspace_for_commit(workspace)
    planned = planned_jobs(
        paths or [],
        workspace,
        changed=changed,
        pre_commit=pre_commit,
        stdin_filename=stdin_filename,
        record=write_baseline is not None,
    )
    if new_since is not None:
        from wsap.compatibility.new_since import with_earlier_violations

        planned = with_earlier_violations(
            planned,
            new_since,
            [] if pre_commit else paths or [],
            workspace,
            for_commit=pre_commit,
            processes=jobs,
        )
    run = execute(workspace.store, planned, jobs)
    notes: list[str] = []
    if fix or diff:
        from wsap.cli.scan_fix import fixed

        run, notes = fixed(run, paths or [], workspace, write=not diff, processes=jobs)
    print_errors(run, named=() if changed or pre_commit else paths or ())

    status = run.report.exit_status
    if write_baseline or prune_baseline:
        from wsap.cli import scan_baselines

        if write_baseline:
            notes += [scan_baselines.record(run, write_baseline, workspace)]
            status = 0 if status == 1 else status
        else:
            notes += scan_baselines.prune(run, workspace, changed_files(paths or [], changed, pre_commit))
            run = replace(run, stale_entries=())
    is_silent = quiet and status == 0 and not run.fixed_files
    for note in () if is_silent else notes:
        print_note(note)
    is_only_recording = write_baseline is not None and output_format == "text" and not statistics
    if output or not (is_silent or is_only_recording or diff):
        # A rule that is asked for by name is wanted, whatever its severity. So is advice on new work.
        style = Style(show_info or bool(select or new_since), output is None and wants_colour(), verbose)
        show_report(run.report, output_format, style, output, statistics=statistics and not is_silent)
    raise typer.Exit(status)


def _check_outputs(output: Path | None, baseline: Path | None) -> None:
    """Refuse, before the scan, to replace anything but an earlier report or baseline."""
    if output:
        check_output(output, OutputKind("the report of an earlier scan", REPORT_SIGNATURE))
    if baseline:
        check_output(baseline, stored_kind("wsap-baseline"))
    if output and baseline and output.resolve() == baseline.resolve():
        raise InputError("The report and the baseline need a file each.", output)
