"""`wsap stubs`: writing a contract's Java stubs."""

from pathlib import Path
from typing import Annotated

import typer

from wsap.cli import UNUSABLE_INPUT
from wsap.cli.output import print_note
from wsap.cli.scan_options import Catalogs, ImportPaths
from wsap.support.files import write_files

app = typer.Typer()


@app.command()
def stubs(
    wsdl: Annotated[str, typer.Argument(metavar="WSDL", help="A contract's file or URL.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the source.")],
    jakarta: Annotated[
        bool,
        typer.Option("--jakarta", help="Use jakarta.*, for Jakarta EE 9 and later, in place of javax.*."),
    ] = False,
    catalog: Catalogs = None,
    import_path: ImportPaths = None,
) -> None:
    """Write a contract's Java stubs, as wsimport would.

    If an import is missing or a name is undefined, the rest is written and the exit status is 2.

    Example: wsap stubs shop.wsdl --output src/generated/java
    """
    from wsap.config.settings import Options
    from wsap.support.paths import given_access
    from wsap.workspace import Workspace
    from wsap_metrics.java.omissions import describe_gaps
    from wsap_metrics.java.stub_files import stub_files

    access = given_access(catalog or (), import_path or ())
    contract = Workspace(Options(access=access)).reader(wsdl).read(wsdl)
    files = stub_files(contract, output, jakarta=jakarta)
    write_files(files)
    gaps = describe_gaps(contract)
    for gap in gaps:
        print_note(gap)
    print_note(f"Wrote {len(files)} Java {'file' if len(files) == 1 else 'files'} to {output}")
    if gaps:
        raise typer.Exit(UNUSABLE_INPUT)
