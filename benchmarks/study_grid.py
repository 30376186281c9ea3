"""The default study against one `cross_validate` for each cell, on the same cores.

Both sides do the same cells on the same folds. Measuring the contracts is left out of both.
"""

import argparse
import time
import warnings
from functools import partial
from pathlib import Path

from sklearn.model_selection import cross_validate

from wsap.learning.catalogue import build_pipeline
from wsap.parallel import Crashed, run_tasks
from wsap.study.data import DataSource, load_experiment
from wsap.study.experiment import Cell
from wsap.study.grid import plan_recipes
from wsap.study.runner import run_cells


def validate_alone(experiment, cell):
    with warnings.catch_warnings(action="ignore"):
        for seed in experiment.seeds:
            cross_validate(
                build_pipeline(cell.selector, cell.sampler, cell.classifier, seed, experiment.columns),
                experiment.features,
                experiment.labels[cell.label],
                cv=experiment.splits(cell.label, seed),
                scoring=["roc_auc", "average_precision", "f1", "accuracy"],
                error_score="raise",
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--label", action="append", help="by default GOWS alone; may be repeated")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()

    source = DataSource(options.data / "antipatterns" / "labels.csv", options.label or ["GOWS"])
    experiment, _ = load_experiment(source, seed=0, repeats=options.repeats)
    recipes = plan_recipes("small", [None] * 3, experiment.columns)
    cells = [Cell(label, *recipe) for label in experiment.labels for recipe in recipes]

    # In one process CPU time can be had, which other work on the machine does not disturb.
    clock = time.process_time if options.jobs == 1 else time.perf_counter
    started = clock()
    batches = list(run_cells(experiment, cells, jobs=options.jobs))
    shared = clock() - started
    results = list(run_tasks(partial(validate_alone, experiment), cells, jobs=options.jobs))
    plain = clock() - started - shared

    assert all(outcome.scores for batch in batches for outcome in batch.values())
    assert not any(isinstance(result, Crashed) for result in results)
    print(
        f"{len(cells)} cells: wsap study {shared:.1f} s, cross_validate {plain:.1f} s, {plain / shared:.1f}x"
    )


if __name__ == "__main__":
    main()
