"""`wsap sample`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from wsap.cli import UNUSABLE_INPUT
from wsap.cli import scan_options as shared
from wsap.cli.output import print_error, print_note
from wsap_metrics.errors import InputError
from wsap_rules.phrases import counted, listed

app = typer.Typer()


@app.command()
def sample(
    wsdl: Annotated[str, typer.Argument(metavar="WSDL", help="A contract's file or URL.")],
    operation: Annotated[
        str | None, typer.Argument(metavar="[OPERATION]", help="With none, every operation.")
    ] = None,
    reply: Annotated[bool, typer.Option("--reply", help="The reply, in place of the request.")] = False,
    minimal: Annotated[bool, typer.Option("--minimal", help="Only what is required.")] = False,
    port: Annotated[
        str | None, typer.Option(metavar="NAME", help="The port or binding, such as that for SOAP 1.2.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="Write .xml files to this folder.")
    ] = None,
    config: shared.ConfigFile = None,
    catalogs: shared.Catalogs = None,
    import_paths: shared.ImportPaths = None,
    fetch: shared.Fetch = False,
    ca_bundle: shared.CaBundle = None,
    timeout: shared.Timeout = 60,
) -> None:
    """Write a valid envelope for an operation, with its action and address.

    \b
    Examples:
      wsap sample shop.wsdl PlaceOrder
      wsap sample shop.wsdl --reply --output samples
    """
    from wsap.messages.samples.api import samples

    made, errors = samples(
        wsdl,
        operation,
        reply=reply,
        minimal=minimal,
        port=port,
        output=output,
        config=config,
        catalogs=catalogs or (),
        import_paths=import_paths or (),
        fetch=fetch,
        ca_bundle=ca_bundle,
        timeout=timeout,
    )
    if output is None and operation is None and len(made) > 1:
        names = listed(dict.fromkeys(one.operation for one in made), 20)
        raise InputError(f"Name an operation, or write them all with --output DIR. There are {names}.", wsdl)
    for error in errors:
        print_error(error)
    if output is not None:
        print_note(f"Wrote {counted(len(made), 'sample')} to {output}")
    elif made:
        # The text says that it is UTF-8, whatever the terminal's encoding.
        sys.stdout.buffer.write(made[0].xml.encode())
        if len(made) > 1:
            print_note(
                f"{len(made)} operations have this name. Choose with --port, or write all with --output DIR."
            )
    if errors:
        raise typer.Exit(UNUSABLE_INPUT)
