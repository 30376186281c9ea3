"""A finished study as files: three tables and a page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from wsap.learning.catalogue import PAPER_PIPELINE
from wsap.study.data import Omissions
from wsap.study.experiment import FOLDS, METRICS, Experiment
from wsap.study.glossary import LABELS, MEANINGS
from wsap.study.grid import FACTORS
from wsap.study.results import CELL_COLUMNS, LEAKY_COLUMNS, pipeline_means, scores_by
from wsap.study.statistics import SIGNIFICANCE, FactorComparison, compare
from wsap.support.csv_output import csv_text
from wsap.support.files import csv_kind, page_kind, write_files
from wsap.support.pages import render_page

_PIPELINES_SHOWN = 15
_FACTOR_NOUNS = {"selector": "feature set", "sampler": "sampler", "classifier": "classifier"}
_RANK_COLUMNS = (
    "factor", "metric", "level", "blocks", "mean_rank", "mean", "min", "q1", "median", "q3", "max",
)  # fmt: skip
_PAIR_COLUMNS = ("factor", "metric", "first", "second", "mean_difference", "p", "holm_p")
_TABLE = "a table of an earlier study"
OUTPUTS = {
    "results.csv": csv_kind(_TABLE, [*CELL_COLUMNS, *METRICS], [*LEAKY_COLUMNS, "columns", "note"]),
    "ranks.csv": csv_kind(_TABLE, _RANK_COLUMNS),
    "comparisons.csv": csv_kind(_TABLE, _PAIR_COLUMNS),
    "index.html": page_kind("the page of an earlier study", "Study of "),
}


@dataclass(frozen=True)
class Study:
    source: str
    experiment: Experiment
    results: pd.DataFrame
    omissions: Omissions
    group_by: str | None = None

    @property
    def has_leaky(self) -> bool:
        return "leaky_auc" in self.results

    @property
    def always_no(self) -> pd.DataFrame:
        """For each label, the scores of a classifier that always answers no."""
        positives = pd.Series({label: y.mean() for label, y in self.experiment.labels.items()})
        return pd.DataFrame({"auc": 0.5, "ap": positives, "f1": 0.0, "accuracy": 1 - positives})

    @cached_property
    def comparisons(self) -> list[FactorComparison]:
        found = (compare(self.results, factor, metric) for factor in FACTORS for metric in METRICS)
        return [comparison for comparison in found if comparison]

    def write(self, folder: Path) -> None:
        results = _csv(self.results.columns, self.results.itertuples(index=False))
        texts = (results, self._ranks_csv(), self._comparisons_csv(), self._page())
        write_files({folder / name: text for name, text in zip(OUTPUTS, texts, strict=True)})

    def _ranks_csv(self) -> str:
        rows = (
            [
                ranking.factor,
                ranking.metric,
                level.name,
                ranking.blocks,
                level.mean_rank,
                level.mean,
                *level.quartiles,
            ]
            for ranking in self.comparisons
            for level in ranking.levels
        )
        return _csv(_RANK_COLUMNS, rows)

    def _comparisons_csv(self) -> str:
        rows = (
            [ranking.factor, ranking.metric, pair.first, pair.second, pair.difference, pair.p, pair.holm_p]
            for ranking in self.comparisons
            for pair in ranking.pairs
        )
        return _csv(_PAIR_COLUMNS, rows)

    def _page(self) -> str:
        results = self.results
        pipelines = {metric: self._ranked_pipelines(metric) for metric in METRICS}
        return render_page(
            Path(__file__).with_name("study.html"),
            study=self,
            experiment=self.experiment,
            pipelines=pipelines,
            unscored_pipelines=results.groupby(list(FACTORS)).ngroups - len(pipelines["auc"]),
            failed_cells=results["auc"].isna().sum(),
            troubles=results[results["note"] != ""].groupby(["label", "note"]).size(),
            most_pipelines=_PIPELINES_SHOWN,
            always_no=self.always_no,
            metrics=METRICS,
            factors=_FACTOR_NOUNS,
            meanings=MEANINGS,
            label_meanings=LABELS,
            folds=FOLDS,
            significance=SIGNIFICANCE,
            paper=PAPER_PIPELINE,
        )

    def _ranked_pipelines(self, metric: str) -> list[dict[str, Any]]:
        means = pipeline_means(self.results, metric)
        by_label = scores_by(self.results, "label", metric).to_dict("index")
        leaky = scores_by(self.results, "label", f"leaky_{metric}").to_dict("index") if self.has_leaky else {}
        ranked: list[dict[str, Any]] = means.assign(
            recipe=list(means.index),
            place=means[metric].rank(method="min", ascending=False).astype(int),
            tied=means[metric].duplicated(keep=False),
            shown=[
                row < _PIPELINES_SHOWN or recipe == PAPER_PIPELINE for row, recipe in enumerate(means.index)
            ],
            by_label=[by_label[recipe] for recipe in means.index],
            leaky_by_label=[leaky.get(recipe) for recipe in means.index],
        ).to_dict("records")
        return ranked


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return csv_text(header, (list(map(_shortened, row)) for row in rows))


def _shortened(value: object) -> object:
    """A score to six significant digits, and an empty cell for a missing one."""
    if not isinstance(value, float):
        return value
    if pd.isna(value):
        return None
    return int(value) if value.is_integer() else float(f"{value:.6g}")
