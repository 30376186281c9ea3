"""`wsap study`: comparing feature sets, samplers and classifiers."""

import sys
import time
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from wsap.cli import UNUSABLE_INPUT
from wsap.cli.output import print_error, print_note, print_table
from wsap.support.files import check_output
from wsap_metrics.errors import InputError
from wsap_rules.phrases import counted

app = typer.Typer()

_SECONDS_BETWEEN_LINES = 20
_PIPELINES_SHOWN = 5
_JOURNAL = "cells.jsonl"


def _names(what: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="NAMES", help=what)
    return option


@app.command()
def study(
    table: Annotated[
        Path,
        typer.Argument(
            metavar="LABELS.csv|TABLE", help="Labelled contracts, or a CSV or ARFF table of features."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where the results go.")],
    selectors: Annotated[str | None, _names("Feature sets, such as all,gini,sigf,pca,ga,sls.")] = None,
    samplers: Annotated[
        str | None, _names("Samplers, from none,smote,blsmote,svmsmote,adasyn,upsam.")
    ] = None,
    classifiers: Annotated[str | None, _names("Classifiers, such as logr,lssvm-rbf,rf,xgb,dl2.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Run every combination. It takes hours.")] = False,
    survey: Annotated[bool, typer.Option("--survey", help="Run every name, one factor at a time.")] = False,
    interface: Annotated[bool, typer.Option("--interface", help="Add the interface metrics.")] = False,
    leaky: Annotated[
        bool, typer.Option("--leaky", help="Also show the inflated scores of sampling before the split.")
    ] = False,
    target: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="A column of labels; may be repeated. By default, the anti-patterns."
        ),
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="A column that is no feature; may be repeated.")
    ] = None,
    group_by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Keep the rows that share its value in one fold.")
    ] = None,
    repeats: Annotated[
        int, typer.Option(min=1, max=1000, metavar="N", help="How often to repeat the cross-validation.")
    ] = 3,
    seed: Annotated[int, typer.Option(min=0, max=2**31, metavar="N", help="Seeds the first split.")] = 0,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes to use. By default, one a core."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
) -> None:
    """Compare feature sets, samplers and classifiers, free of leaks.

    Writes results.csv and index.html. If a run is interrupted, the same command goes on from there.
    The exit status is 2 if a contract, a --target or a cell had to be left out.

    Example: wsap study labels.csv --output study --selectors all,sigf --classifiers rf,lssvm-rbf
    """
    from wsap.study.data import DataSource, load_experiment
    from wsap.study.experiment import METRICS, Cell
    from wsap.study.grid import FACTORS, parse_levels, plan_recipes
    from wsap.study.journal import JOURNAL_KIND, Journal
    from wsap.study.report import OUTPUTS, Study
    from wsap.study.results import pipeline_means, results_table
    from wsap.study.runner import run_cells

    if full and survey:
        raise InputError("Choose either --full or --survey.")
    for name, kind in (OUTPUTS | {_JOURNAL: JOURNAL_KIND}).items():
        check_output(output / name, kind, [table])
    chosen = list(map(parse_levels, FACTORS, (selectors, samplers, classifiers)))
    source = DataSource(table, target or (), ignore or (), group_by, interface)
    experiment, omissions = load_experiment(source, seed, repeats, jobs)
    recipes = plan_recipes("full" if full else "survey" if survey else "small", chosen, experiment.columns)
    orders = (False, True) if leaky else (False,)
    cells = [
        Cell(label, *recipe, order) for label in experiment.labels for recipe in recipes for order in orders
    ]
    for note in omissions.notes:
        print_note(note)
    for error in omissions.errors:
        print_error(error)

    output.mkdir(parents=True, exist_ok=True)
    journal = Journal(output / _JOURNAL, experiment)
    outcomes = journal.read()
    waiting = [cell for cell in cells if cell not in outcomes]
    rows, columns = experiment.features.shape
    print_note(
        f"{counted(len(cells), 'cell')} on {rows:,} rows and {counted(columns, 'feature')}; "
        f"{len(cells) - len(waiting):,} kept from an earlier run."
    )
    for finished in run_cells(
        experiment, waiting, jobs=jobs, scheduler=scheduler, on_progress=_ProgressLines()
    ):
        journal.add(finished)
        outcomes |= finished

    results = results_table({cell: outcomes[cell] for cell in cells})
    Study(table.name, experiment, results, omissions, group_by).write(output)
    best = pipeline_means(results, "auc").head(_PIPELINES_SHOWN).filter([*METRICS, "leaky_auc"]).reset_index()
    print_table([name.replace("_", " ") for name in best.columns], best.itertuples(index=False))
    print_note(
        f"Shown: the best {len(best)} of {counted(len(recipes), 'pipeline')}. See {output / 'index.html'}"
    )
    if failed := [outcomes[cell] for cell in cells if not outcomes[cell].scores]:
        print_error(f"No score for {counted(len(failed), 'cell')}. The first: {failed[0].note}")
    raise typer.Exit(UNUSABLE_INPUT if failed or omissions.errors else 0)


class _ProgressLines:
    """Progress for a log file, where the terminal's bar does not show."""

    def __init__(self) -> None:
        self._stage_began = self._last_line = time.monotonic()

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if done == total:
            self._stage_began = now
        elif not sys.stderr.isatty() and now - self._last_line >= _SECONDS_BETWEEN_LINES:
            left = timedelta(seconds=round((now - self._stage_began) * (total - done) / done))
            print_note(f"{done:,} of {total:,} {stage} done; about {left} left.")
            self._last_line = now
