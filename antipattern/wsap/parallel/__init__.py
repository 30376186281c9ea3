"""Running one function over many items: in this process, in local worker processes or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from wsap.parallel.attempts import Crashed, Item, Result, attempt
from wsap.parallel.progress import ProgressBar
from wsap_metrics.errors import InputError

if TYPE_CHECKING:
    from wsap.parallel.dispatch import Workers

__all__ = ["Crashed", "run_tasks"]


def run_tasks(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    label: str = "",
    brief: bool = False,
    families: Sequence[object] = (),
) -> Generator[Result | Crashed, None, None]:
    """`function(item)` for each item, in the items' order, as soon as it is known.

    The work runs on `jobs` processes (by default, one a core), or on the Dask cluster at `scheduler`. The
    function, the items and the results must pickle. An item may run twice, if a worker dies beside it. A
    cluster's workers have their own working folder, so give them absolute paths.

    `brief` lets the workers be forked, which saves each of them importing everything again. It is not for a
    function that uses scikit-learn, XGBoost or ONNX Runtime, whose pools of threads hang in a forked process.

    `families` has a value for each item. Neighbours with equal values go to one worker, as far as that is fair.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs must be 1 or more, not {jobs}. Leave it out to use every core.")
    tasks = list(items)
    if scheduler is None and len(tasks) <= 1:
        yield from (attempt(function, item) for item in tasks)
        return

    with closing(ProgressBar(label, len(tasks))) as bar:
        if scheduler is None and jobs == 1:
            for item in tasks:
                result = attempt(function, item)
                bar.advance(1)
                yield result
            return

        from wsap.parallel.dispatch import Dispatcher

        with closing(_workers(jobs, len(tasks), scheduler, brief)) as workers:
            yield from Dispatcher(function, tasks, workers, bar, families).results()


def _workers(jobs: int | None, tasks: int, scheduler: str | None, brief: bool) -> "Workers":
    if scheduler is not None:
        from wsap.parallel.cluster import DaskWorkers

        return DaskWorkers(scheduler)
    from wsap.parallel.local import LocalWorkers

    return LocalWorkers(jobs, tasks, may_fork=brief)
