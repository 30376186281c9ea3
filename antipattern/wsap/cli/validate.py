"""`wsap validate`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from wsap.cli import scan_options as shared
from wsap.cli.output import print_error, wants_colour
from wsap.reports import CONCISE_SIGNATURE, Format, Style
from wsap.support.files import OutputKind, check_output, write_text

app = typer.Typer()
_REPORT = OutputKind(
    "the report of an earlier validation",
    "|".join(
        (
            r"(.*\n)?Validated [\d,]+ messages?\b[^\n]*\n\Z",  # text and github end with the summary
            r'\s*\{\s*"version": \d+,\s*"messages"',  # json
            r'\s*\{.*?"driver": \{\s*"name": "wsap validate"',  # sarif
            r'<\?xml[^>]*>\s*<testsuites name="wsap validate"',  # junit
            r'\[\]\n\Z|\[\s*\{\s*"engine_name": "wsap validate"',  # gitlab
            CONCISE_SIGNATURE,
        )
    ),
)


@app.command()
def validate(
    messages: Annotated[
        list[str],
        typer.Argument(
            metavar="MESSAGE...", help="Saved messages, folders of them, or - for standard input."
        ),
    ],
    contract: Annotated[
        list[str],
        typer.Option("--contract", "-c", metavar="PATH", help="A WSDL, a schema or a folder of them."),
    ],
    output_format: Annotated[Format, typer.Option("--format", "-f", help="The report's format.")] = "text",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the report to this file.")
    ] = None,
    fail_on: Annotated[
        Literal["error", "warning", "info", "never"],
        typer.Option(help="The least severity that gives exit status 1."),
    ] = "warning",
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="List every mismatch and message.")
    ] = False,
    config: shared.ConfigFile = None,
    catalogs: shared.Catalogs = None,
    import_paths: shared.ImportPaths = None,
    fetch: shared.Fetch = False,
    ca_bundle: shared.CaBundle = None,
    timeout: shared.Timeout = 60,
) -> None:
    """Check saved requests, replies and faults against their contract.

    The exit status is 0 if all are valid, 1 for a mismatch, and 2 if anything could not be checked.

    \b
    Examples:
      wsap validate request.xml --contract shop.wsdl
      wsap validate traffic/ --contract contracts/
    """
    from wsap.messages.traffic import api
    from wsap.messages.traffic.reports import render

    if output:
        check_output(output, _REPORT, [*messages, *contract])
    report = api.validate(
        messages,
        contract,
        fail_on=fail_on,
        config=config,
        catalogs=catalogs or (),
        import_paths=import_paths or (),
        fetch=fetch,
        ca_bundle=ca_bundle,
        timeout=timeout,
    )
    for error in report.errors:
        print_error(error)
    rendered = render(report, output_format, Style(colour=output is None and wants_colour(), verbose=verbose))
    if output:
        write_text(output, rendered)
    else:
        sys.stdout.write(rendered)
    raise typer.Exit(report.exit_status)
