"""`wsap diff`"""

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from wsap.cli import scan_options as shared
from wsap.cli.output import print_error, print_note, wants_colour
from wsap.compatibility.reports import REPORT_SIGNATURE, Format
from wsap.reports import Style
from wsap.support.files import OutputKind, check_output, write_text
from wsap_metrics.errors import InputError
from wsap_rules.phrases import counted

if TYPE_CHECKING:
    from wsap.compatibility.changes import DiffReport

app = typer.Typer()


@app.command()
def diff(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="OLD NEW | [PATH...]", help="Two files, URLs or folders. With --against, what to compare."
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="REV",
            help="Take the old contracts from this git revision. REV... is where this branch left it.",
        ),
    ] = None,
    tracked: Annotated[
        bool,
        typer.Option(
            "--tracked", help="For the hook: with --against, judge what is being committed or pushed."
        ),
    ] = False,
    output_format: Annotated[Format, typer.Option("--format", "-f", help="The report's format.")] = "text",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the report to this file.")
    ] = None,
    fail_on: Annotated[
        Literal["breaking", "risky", "compatible", "never"] | None,
        typer.Option(
            help="The least level that gives exit status 1: breaking, unless wsap.toml sets another."
        ),
    ] = None,
    accept: Annotated[
        str | None,
        typer.Option(metavar="REASON", help="Accept the changes that fail, and record this reason."),
    ] = None,
    accepted: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The accepted changes, in place of wsap-accepted.toml."),
    ] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="List every change and operation.")
    ] = False,
    config: shared.ConfigFile = None,
    catalogs: shared.Catalogs = None,
    import_paths: shared.ImportPaths = None,
    fetch: shared.Fetch = False,
    ca_bundle: shared.CaBundle = None,
    timeout: shared.Timeout = 60,
) -> None:
    """Tell which changes to WSDLs or schemas would break their clients.

    The exit status is 0 for a pass, 1 for a change at or above --fail-on, and 2 if an input could not be used.

    \b
    Examples:
      wsap diff old/orders.wsdl orders.wsdl
      wsap diff --against origin/main... contracts/
      wsap diff --against HEAD --accept "Agreed with both consumers"
      wsap diff --against v1.4 --format markdown
    """
    from wsap.compatibility import api

    if accept is not None and not accept.strip():
        raise InputError("--accept needs the reason why the changes are intended.")
    if output:
        check_output(output, OutputKind("the report of an earlier comparison", REPORT_SIGNATURE))
    is_yet_to_be_written = accept and accepted and not accepted.exists()
    report = api.diff(
        *(paths or ()),
        against=against,
        tracked=tracked,
        fail_on=fail_on,
        accepted=None if is_yet_to_be_written else accepted,
        config=config,
        catalogs=catalogs or (),
        import_paths=import_paths or (),
        fetch=fetch,
        ca_bundle=ca_bundle,
        timeout=timeout,
    )
    for error in report.errors:
        print_error(error)
    if accept:
        report = _accept_failures(report, accept.strip(), accepted)
    rendered = _rendered(
        report, output_format, Style(colour=output is None and wants_colour(), verbose=verbose)
    )
    if output:
        write_text(output, rendered)
    else:
        sys.stdout.write(rendered)
    raise typer.Exit(report.exit_status)


def _accept_failures(report: "DiffReport", reason: str, file: Path | None) -> "DiffReport":
    from wsap.compatibility.accepted.files import accept
    from wsap_metrics.reading.locations import relative_path

    if not report.failures:
        print_note("No change fails, so there is nothing to accept.")
        return report
    written = accept(report.failures, reason, file)
    print_note(
        f"Accepted {counted(len(report.failures), 'change')} in {relative_path(written)}. Commit that file too."
    )
    changes = (
        change._replace(accepted=reason) if report.fails(change) else change for change in report.changes
    )
    return report._replace(changes=tuple(changes))


def _rendered(report: "DiffReport", output_format: Format, style: Style) -> str:
    if output_format == "json":
        from wsap.reports.json import dumps

        return dumps(report.to_dict())
    if output_format in ("text", "markdown"):
        return str(import_module(f"wsap.compatibility.reports.{output_format}").render(report, style))
    from wsap.compatibility.reports.ci import results_of_diff

    results = results_of_diff(report, with_compatible=style.verbose or output_format == "sarif")
    return str(import_module(f"wsap.reports.{output_format}").write(results))
