"""`wsap bundle`: writing a contract and its imports as one file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from wsap.cli import scan_options as shared
from wsap.cli.output import print_note
from wsap_rules.phrases import counted

app = typer.Typer()


@app.command()
def bundle(
    wsdl: Annotated[str, typer.Argument(metavar="WSDL", help="The contract's file or URL.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The bundle, or - for standard output.")
    ],
    config: shared.ConfigFile = None,
    catalog: shared.Catalogs = None,
    import_path: shared.ImportPaths = None,
    fetch: shared.Fetch = False,
    ca_bundle: shared.CaBundle = None,
    timeout: shared.Timeout = 60,
) -> None:
    """Write one WSDL with every import inlined, for a partner or a gateway.

    Example: wsap bundle orders.wsdl --output orders-bundle.wsdl
    """
    from wsap.rewriting.bundle import api

    file = None if output == Path("-") else output
    result = api.bundle(
        wsdl,
        file,
        config=config,
        catalogs=catalog or (),
        import_paths=import_path or (),
        fetch=fetch,
        ca_bundle=ca_bundle,
        timeout=timeout,
    )
    for note in result.notes:
        print_note(note)
    if file:
        sources = counted(len(result.files), "file")
        print_note(f"Wrote {file} from {sources}. wsap diff finds no change that a client would meet.")
    else:
        sys.stdout.buffer.write(result.data)
