"""A finished study as files: three tables and a page."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

from wsap.escaping import inert_cell
from wsap.files import replacing, write_text
from wsap.learning.catalogue import PAPER_PIPELINE
from wsap.pages import render_page
from wsap.study.experiment import FOLDS, METRICS, Cell, Experiment, Outcome
from wsap.study.grid import FACTORS, Recipe
from wsap.study.statistics import Comparison, compare

OUTPUTS = ("results.csv", "ranks.csv", "comparisons.csv", "index.html")


@dataclass(frozen=True)
class Standing:
    """A pipeline's scores, averaged over the labels."""

    recipe: Recipe
    scores: dict[str, float]
    auc_by_label: dict[str, float]
    leaky_auc: float | None


@dataclass(frozen=True)
class Study:
    source: str
    experiment: Experiment
    outcomes: dict[Cell, Outcome]
    notes: list[str]
    group_by: str | None = None

    @cached_property
    def honest(self) -> dict[Cell, Outcome]:
        return {cell: outcome for cell, outcome in self.outcomes.items() if not cell.leaky}

    @property
    def has_leaky(self) -> bool:
        return len(self.honest) < len(self.outcomes)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        found = (compare(self.outcomes, factor, metric) for factor in FACTORS for metric in METRICS)
        return [comparison for comparison in found if comparison]

    @cached_property
    def standings(self) -> list[Standing]:
        """The pipelines that were scored on every label, best first."""
        standings = []
        labels = self.experiment.labels
        for recipe in dict.fromkeys(
            Recipe(cell.selector, cell.sampler, cell.classifier) for cell in self.honest
        ):
            cells = [Cell(label, *recipe) for label in labels]
            scores = [self.outcomes[cell].scores for cell in cells]
            leaky = [self._leaky_scores(cell) for cell in cells]
            if all(scores):
                means = {metric: fmean(each[metric] for each in scores) for metric in METRICS}
                by_label = {label: each["auc"] for label, each in zip(labels, scores, strict=True)}
                leaky_auc = fmean(each["auc"] for each in leaky) if all(leaky) else None
                standings.append(Standing(recipe, means, by_label, leaky_auc))
        return sorted(standings, key=lambda standing: -standing.scores["auc"])

    def write(self, folder: Path) -> None:
        results, ranks, comparisons, index = (folder / name for name in OUTPUTS)
        self._write_results(results)
        _write_csv(
            ranks,
            ["factor", "metric", "level", "blocks", "mean_rank", "mean", "min", "q1", "median", "q3", "max"],
            (
                [
                    each.factor,
                    each.metric,
                    level.name,
                    each.blocks,
                    level.mean_rank,
                    level.mean,
                    *level.quartiles,
                ]
                for each in self.comparisons
                for level in each.levels
            ),
        )
        _write_csv(
            comparisons,
            ["factor", "metric", "first", "second", "mean_difference", "p", "holm_p"],
            (
                [each.factor, each.metric, pair.first, pair.second, pair.difference, pair.p, pair.holm_p]
                for each in self.comparisons
                for pair in each.pairs
            ),
        )
        troubles = Counter(
            (cell.label, outcome.note) for cell, outcome in self.honest.items() if outcome.note
        )
        page = render_page(
            "wsap.study",
            "study.html",
            study=self,
            metrics=METRICS,
            folds=FOLDS,
            paper=PAPER_PIPELINE,
            troubles=troubles,
        )
        write_text(index, page)

    def _leaky_scores(self, cell: Cell) -> dict[str, float]:
        return self.outcomes.get(cell._replace(leaky=True), Outcome()).scores

    def _write_results(self, path: Path) -> None:
        leaky = list(METRICS) if self.has_leaky else []
        header = ["label", *FACTORS, *METRICS, *(f"leaky_{metric}" for metric in leaky), "columns", "note"]
        rows = (
            [
                *(cell.label, cell.selector, cell.sampler, cell.classifier),
                *map(outcome.scores.get, METRICS),
                *map(self._leaky_scores(cell).get, leaky),
                *(outcome.columns, outcome.note),
            ]
            for cell, outcome in self.honest.items()
        )
        _write_csv(path, header, rows)


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(header)
        for row in rows:
            writer.writerow(
                f"{value:.6g}" if isinstance(value, float) else inert_cell(value) for value in row
            )
