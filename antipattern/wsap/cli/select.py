"""`wsap select`: choosing the columns of a table that predict its class."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from wsap.cli.output import ScoreFormat, print_json, print_note, print_table

app = typer.Typer()


class Scoring(StrEnum):
    balanced_accuracy = "balanced-accuracy"
    accuracy = "accuracy"


@app.command()
def select(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="A CSV or ARFF table.")],
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The column of classes.")],
    method: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="sls, ga, sigf, cfs, infg, gnr, oner, corr, pca or an aggregation."
        ),
    ] = "sls",
    classifier: Annotated[
        str,
        typer.Option(metavar="NAME", help="Judges the columns. Any name that study takes."),
    ] = "gnb",
    scoring: Annotated[
        Scoring, typer.Option(case_sensitive=False, help="Balanced accuracy weighs all classes the same.")
    ] = Scoring.balanced_accuracy,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="A column to leave out; may be repeated.")
    ] = None,
    executions: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="How many searches sls runs. By default 30 with gnb or bn, otherwise 1."
        ),
    ] = None,
    size_weight: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            metavar="SHARE",
            help="How much a search rewards dropping columns. By default 0.1 for sls, 0.2 for ga.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31, metavar="N", help="Seeds folds and searches.")] = 0,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes to use. By default, one a core."),
    ] = None,
    output_format: Annotated[
        ScoreFormat, typer.Option("--format", "-f", case_sensitive=False, help="The output's format.")
    ] = ScoreFormat.table,
) -> None:
    """Choose the columns of a table that predict a class.

    Example: wsap select qws.csv --target class --method ga
    """
    from wsap.learning.catalogue import CLASSIFIERS, SELECTORS, known_name
    from wsap.study.selection import SelectionMethod, select_columns
    from wsap.tables import read_table

    settings = SelectionMethod(
        selector=known_name(method, "method", SELECTORS),
        classifier=known_name(classifier, "classifier", CLASSIFIERS),
        scoring=scoring.name,
        seed=seed,
        executions=executions,
        size_weight=size_weight,
    )
    data = read_table(table, [target])
    if settings.is_slow:
        print_note(f"Thousands of subsets will be tried with {settings.classifier}; gnb is far quicker.")
    result = select_columns(data, target, settings, ignore or (), jobs)
    for note in result.notes:
        print_note(note)
    if output_format is ScoreFormat.json:
        names = {"method": settings.selector, "classifier": settings.classifier, "scoring": scoring.value}
        print_json(names | asdict(result))
        return
    print(f"{settings.selector} keeps {len(result.selected)} of {result.columns} columns.\n")
    print_table(["column", f"outer folds that keep it, of {result.folds}"], result.folds_kept.items())
    print()
    print_table(
        [f"{scoring.value.replace('-', ' ')} of {settings.classifier}", "score"],
        [
            ["outer split, on rows that the selection never saw", result.outer_score],
            ["the search's own, which flatters it", result.search_score],
            ["outer split, with all columns", result.all_columns_score],
        ],
    )
