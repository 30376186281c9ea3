"""`wsap metrics`: the CK metrics of a contract's stubs or of Java source."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from wsap.cli import UNUSABLE_INPUT
from wsap.cli.output import ListFormat, print_csv, print_error, print_json, print_note, print_table
from wsap.cli.scan_options import Catalogs, ImportPaths
from wsap.support.escaping import printable
from wsap_metrics.aggregates import AGGREGATIONS, aggregate_classes
from wsap_metrics.ck import METRICS
from wsap_metrics.errors import InputError

if TYPE_CHECKING:
    from wsap.measuring.paths import Measured

app = typer.Typer()


class MetricsLevel(StrEnum):
    by_class = "class"
    by_service = "service"


@app.command()
def metrics(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="WSDL|JAVA_DIR...", help="Contracts or Java source, as files or folders."),
    ],
    level: Annotated[
        MetricsLevel, typer.Option(case_sensitive=False, help="Each class, or 16 aggregates of each metric.")
    ] = MetricsLevel.by_class,
    output_format: Annotated[
        ListFormat, typer.Option("--format", "-f", case_sensitive=False, help="The output's format.")
    ] = ListFormat.table,
    interface: Annotated[
        bool, typer.Option("--interface", help="Give each contract's interface metrics too, by service.")
    ] = False,
    catalog: Catalogs = None,
    import_path: ImportPaths = None,
) -> None:
    """Print the CK metrics of stubs or of Java source.

    The Java files of a folder are measured together, and each contract by itself. For code other than stubs,
    the metrics that look inside methods are estimates: cbo, ca, ce, rfc, lcom, lcom3, ic, cbm, loc,
    amc, max_cc and avg_cc.

    The exit status is 2 if a file cannot be read, or if a contract lacks an import.

    Example: wsap metrics shop.wsdl src/main/java --level service --format csv
    """
    from wsap.measuring.paths import measure_paths
    from wsap.support.paths import given_access

    access = given_access(catalog or (), import_path or ())
    measured, failed = [], False
    for outcome in measure_paths(paths, with_interface=interface, access=access):
        if isinstance(outcome, InputError):
            print_error(outcome)
            failed = True
            continue
        measured.append(outcome)
        for note in outcome.notes:
            print_note(note)
        failed |= not outcome.complete
        if not outcome.classes:
            print_note(f"{outcome.path}: there are no classes to measure.")
    if measured:
        _print(measured, output_format, by_service=interface or level is MetricsLevel.by_service)
    if failed:
        raise typer.Exit(UNUSABLE_INPUT)


def _print(measured: list[Measured], output_format: ListFormat, *, by_service: bool) -> None:
    from wsap.measuring.rows import class_rows, service_rows

    if output_format is ListFormat.table:
        _print_tables(measured, by_service=by_service)
        return
    header, rows = service_rows(measured) if by_service else class_rows(measured)
    if output_format is ListFormat.csv:
        print_csv(header, rows)
    else:
        print_json([dict(zip(header, row, strict=True)) for row in rows])


def _print_tables(measured: list[Measured], *, by_service: bool) -> None:
    from wsap.measuring.reference import standings

    for number, item in enumerate(measured):
        if number:
            print()
        print(
            f"{printable(item.path)}: {len(item.classes)} {'class' if len(item.classes) == 1 else 'classes'}\n"
        )
        if by_service:
            _print_aggregates(item)
        else:
            print_table(("class", *METRICS), item.classes, decimals=2)
        if item.classes:
            print()
            print_table(
                ("main metric", "value", "typical", "among the reference", "meaning"),
                standings(item),
                decimals=2,
            )
    print("\nThe reference is the stubs of 185 public services. Typical is their median.")


def _print_aggregates(service: Measured) -> None:
    values = aggregate_classes(service.classes)
    grid = [(metric, *(values[f"{metric}_{name}"] for name in AGGREGATIONS)) for metric in METRICS]
    print_table(("metric", *AGGREGATIONS), grid, decimals=2)
    if service.interface:
        print()
        print_table(("interface metric", "value"), service.interface.items(), decimals=2)
