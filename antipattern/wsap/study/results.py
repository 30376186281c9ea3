"""A study's outcomes as tables."""

from collections.abc import Mapping

import pandas as pd

from wsap.study.experiment import METRICS, Cell, CellOutcome
from wsap.study.grid import FACTORS

CELL_COLUMNS = ["label", *FACTORS]
LEAKY_COLUMNS = [f"leaky_{metric}" for metric in METRICS]


def results_table(outcomes: Mapping[Cell, CellOutcome]) -> pd.DataFrame:
    """results.csv: a row for each leak-free cell, with its leaky scores if the study has them."""
    rows = (
        cell._asdict() | outcome.scores | {"columns": outcome.columns, "note": outcome.note}
        for cell, outcome in outcomes.items()
    )
    table = pd.DataFrame(rows, columns=[*Cell._fields, *METRICS, "columns", "note"]).set_index(CELL_COLUMNS)
    leak_free, leaky = table[~table["leaky"]], table[table["leaky"]]
    scores = leak_free[list(METRICS)]
    if not leaky.empty:
        scores = scores.join(leaky[list(METRICS)].add_prefix("leaky_"))
    return scores.join(leak_free[["columns", "note"]]).reset_index()


def pipeline_means(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Each pipeline's scores, averaged over the labels, best first. One that failed on a label is left out."""
    scores = results.set_index(list(FACTORS)).filter([*METRICS, *LEAKY_COLUMNS])
    pipelines = scores.groupby(list(FACTORS), sort=False)
    # Rounding lets equal means tie.
    means = pipelines.mean().round(9).where(pipelines.count() == results["label"].nunique())
    return means.dropna(subset=metric).sort_values(metric, ascending=False, kind="stable")


def scores_by(results: pd.DataFrame, column: str, metric: str) -> pd.DataFrame:
    """A column of scores for each value of `column`, and a row for each combination of the other three."""
    others = [name for name in CELL_COLUMNS if name != column]
    return results.pivot(index=others, columns=column, values=metric)
