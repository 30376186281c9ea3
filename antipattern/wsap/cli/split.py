"""`wsap split`: writing a contract for each group of operations."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsap.cli import scan_options as shared
from wsap.cli.output import print_note, print_table
from wsap.support.escaping import printable
from wsap_metrics.errors import InputError
from wsap_rules.phrases import listed

if TYPE_CHECKING:
    from wsap.rewriting.split.api import Split

app = typer.Typer()


@app.command()
def split(
    wsdl: Annotated[str, typer.Argument(metavar="WSDL", help="The contract's file.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="The folder for the parts.")
    ] = None,
    plan: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Split by this plan, in place of the proposed groups.")
    ] = None,
    write_plan: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the groups as a TOML file to edit.")
    ] = None,
    config: shared.ConfigFile = None,
    catalog: shared.Catalogs = None,
    import_path: shared.ImportPaths = None,
) -> None:
    """Split a contract into smaller ones that its old clients cannot tell from it.

    Example: wsap split shop.wsdl --output parts
    """
    from wsap.rewriting.split.api import split as split_contract

    if output is None and write_plan is None:
        raise InputError(
            "Say where the parts go with --output DIR, or save a plan first with --write-plan FILE."
        )
    result = split_contract(
        wsdl,
        output,
        plan=plan,
        write_plan=write_plan,
        config=config,
        catalogs=catalog or (),
        import_paths=import_path or (),
    )
    if result.parts:
        _print_parts(result)
    for note in result.notes:
        print_note(note)
    if write_plan:
        print_note(f"Wrote the plan to {write_plan}. Edit it, and apply it with --plan.")


def _print_parts(result: "Split") -> None:
    from wsap.rewriting.split.summary import sharing_lines

    rows = [
        (_shown(part.path), len(part.operations), part.messages, len(part.types)) for part in result.parts
    ]
    print_table(("part", "operations", "messages", "types"), rows)
    lines = (
        [f"Housekeeping, in every part: {listed(result.plan.housekeeping)}"]
        if result.plan.housekeeping
        else []
    )
    lines += sharing_lines(result.parts)
    if result.schemas:
        lines.append(f"The inline schemas are now in {listed(map(_shown, result.schemas), 3)}.")
    if bindings := next((part.bindings for part in result.parts), None):
        lines.append(f"For Java, give wsimport each part's binding file, as in -b {_shown(bindings)}")
    lines.append("wsap diff finds no change that a client would meet.")
    print("", *map(printable, lines), sep="\n")


def _shown(path: Path) -> str:
    here = Path(os.path.realpath(Path.cwd()))
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
