"""Working through a study's cells, on all cores or on a cluster."""

import random
from collections.abc import Callable, Iterator, Sequence

from wsap.parallel import Crashed, run_tasks
from wsap.study.experiment import Cell, CellOutcome, Experiment


def run_cells(
    experiment: Experiment,
    cells: Sequence[Cell],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[str, int, int], None] = lambda stage, done, total: None,
) -> Iterator[dict[Cell, CellOutcome]]:
    """The cells' outcomes, a few at a time, as they are finished."""
    batches: dict[Cell, list[Cell]] = {}
    for cell in cells:
        batches.setdefault(cell._replace(classifier=""), []).append(cell)
    # In a mixed order, the pace so far foretells the pace to come.
    order = random.Random(0).sample(list(batches), len(batches))

    wanted = list(dict.fromkeys(key._replace(sampler="") for key in order))
    fitted = {}
    fits = run_tasks(experiment.fit_selectors, wanted, jobs=jobs, scheduler=scheduler, label="Selecting")
    for key, fit in zip(wanted, fits, strict=True):
        fitted[key] = fit
        on_progress("selectors", len(fitted), len(wanted))

    tasks = []
    for key in order:
        fit = fitted[key._replace(sampler="")]
        if isinstance(fit, Crashed):
            yield dict.fromkeys(batches[key], CellOutcome(note=f"{key.selector} failed: {fit.reason}"))
        else:
            tasks.append((batches[key], fit))

    done, total = 0, sum(len(batch) for batch, _ in tasks)
    results = run_tasks(experiment.score_cells, tasks, jobs=jobs, scheduler=scheduler, label="Scoring")
    for (batch, _), result in zip(tasks, results, strict=True):
        if isinstance(result, Crashed):
            yield dict.fromkeys(batch, CellOutcome(note=f"not run: {result.reason}"))
        else:
            yield dict(zip(batch, result, strict=True))
        done += len(batch)
        on_progress("cells", done, total)
