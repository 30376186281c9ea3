"""`wsap stubs`: writing a contract's Java stubs."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsap.cli import UNUSABLE_INPUT
from wsap.cli.output import print_note
from wsap.cli.scan_options import Catalogs, ImportPaths
from wsap.support.files import OutputKind, check_output, write_files
from wsap_metrics.errors import InputError

if TYPE_CHECKING:
    from wsap.workspace import Workspace
    from wsap_metrics.contract.wsdl import Contract

app = typer.Typer()


@app.command()
def stubs(
    wsdl: Annotated[str, typer.Argument(metavar="WSDL", help="A contract's file or URL.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="The folder for the source.")
    ] = None,
    bindings: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write a binding file that resolves the name clashes, for wsimport -b."
        ),
    ] = None,
    jakarta: Annotated[
        bool,
        typer.Option("--jakarta", help="Use jakarta.*, for Jakarta EE 9 and later, in place of javax.*."),
    ] = False,
    catalog: Catalogs = None,
    import_path: ImportPaths = None,
) -> None:
    """Write a contract's Java stubs, as wsimport would, or the binding file that wsimport needs.

    If an import is missing or a name is undefined, the rest is written and the exit status is 2.

    Example: wsap stubs shop.wsdl --output src/generated/java
    """
    from wsap.config.settings import Options
    from wsap.support.paths import given_access
    from wsap.workspace import Workspace
    from wsap_metrics.java.omissions import describe_gaps
    from wsap_metrics.java.stub_files import stub_files

    if output is None and bindings is None:
        raise InputError(
            "Say what to write: --output DIR for the stubs, or --bindings FILE for a binding file."
        )
    workspace = Workspace(Options(access=given_access(catalog or (), import_path or ())))
    contract = workspace.reader(wsdl).read(wsdl)
    sources = stub_files(contract, output, jakarta=jakarta) if output else {}
    binding_files, unresolved = (
        _binding_files(workspace, contract, bindings, jakarta) if bindings else ({}, [])
    )
    write_files(sources | binding_files)
    gaps = describe_gaps(contract) + unresolved
    for gap in gaps:
        print_note(gap)
    if output:
        print_note(f"Wrote {len(sources)} Java {'file' if len(sources) == 1 else 'files'} to {output}")
    if bindings:
        options = shlex.join(word for path in binding_files for word in ("-b", str(path)))
        print_note(f"Wrote the bindings. Give wsimport {options}, and add them to `bindings` in wsap.toml.")
    if gaps:
        raise typer.Exit(UNUSABLE_INPUT)


def _binding_files(
    workspace: "Workspace", contract: "Contract", path: Path, jakarta: bool
) -> tuple[dict[Path, str], list[str]]:
    """The text of each file, and a note on each clash that they leave."""
    from wsap_metrics.java.binding_files import NOTICE, binding_files, is_one_of
    from wsap_metrics.java.clashes import resolve_clashes
    from wsap_metrics.java.customisations import Customisations
    from wsap_metrics.java.generator import generate_stubs
    from wsap_metrics.reading.binding_files import read_binding_files

    if contract.version != "1.1":
        raise InputError("wsimport does not read WSDL 2.0, so no binding file can help it.", contract.path)
    # The team's other binding files stay in force, and wsimport refuses a second name for one thing.
    others = [other for other in workspace.settings(contract.path).bindings if not is_one_of(path, other)]
    customisations = Customisations(contract, read_binding_files(workspace.store, others))
    remedies, left = resolve_clashes(contract, generate_stubs(contract), customisations)
    files = binding_files(contract, remedies, path, jakarta=jakarta)
    for file in files:
        kind = OutputKind("a binding file that wsap wrote", f"<!--{NOTICE}")
        check_output(file, kind, (source.path for source in contract.sources))
    return files, [f"{clash.place.file}:{clash.place.line}: not resolved: {clash.message}" for clash in left]
