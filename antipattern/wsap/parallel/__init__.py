"""Running one function over many items: in this process, on joblib's workers or on a Dask cluster."""

from __future__ import annotations

import functools
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from wsap_metrics.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Future

    from rich.progress import Progress

    from wsap.parallel.workers import Workers

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH_SECONDS = 0.05
_LARGEST_BATCH = 64
_BATCHES_A_WORKER = 2
_SECONDS_BEFORE_BAR = 0.5
_REDRAW_SECONDS = 0.2


class Crashed(NamedTuple):
    """Stands in for the result of an item that raised an exception or killed its worker."""

    reason: str


def run_tasks(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    label: str = "",
    brief: bool = False,
) -> Generator[Result | Crashed, None, None]:
    """`function(item)` for each item, in the items' order, as soon as it is known.

    The work runs on `jobs` processes (by default, one a core), or on the Dask cluster at `scheduler`. The
    function, the items and the results must pickle. An item may run twice, if a worker dies beside it. A
    cluster's workers have their own working folder, so give them absolute paths. `brief` says that the work
    may be over in seconds, so that starting the workers counts.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs must be 1 or more, not {jobs}. Leave it out to use every core.")
    tasks = list(items)
    with closing(_ProgressBar(label, len(tasks))) as bar:
        if scheduler is None and (jobs == 1 or len(tasks) <= 1):
            for item in tasks:
                result = _attempt(function, item)
                bar.advance(1)
                yield result
            return

        with closing(_workers(jobs, len(tasks), scheduler, brief)) as workers:
            yield from _in_order(_Dispatcher(function, tasks, workers, bar).results())


def _workers(jobs: int | None, tasks: int, scheduler: str | None, brief: bool) -> Workers:
    if scheduler is not None:
        from wsap.parallel.cluster import DaskWorkers

        return DaskWorkers(scheduler)
    from wsap.parallel import local

    return (local.ForkedWorkers if brief and local.can_fork() else local.JoblibWorkers)(jobs, tasks)


def _attempt(function: Callable[[Item], Result], item: Item) -> Result | Crashed:
    try:
        return function(item)
    except InputError as error:
        return Crashed(str(error))
    except (Exception, SystemExit) as error:
        return Crashed(f"{type(error).__name__}: {error}".removesuffix(": "))


# A function may carry a model or a table, which a worker should unpack only once.
@functools.lru_cache(maxsize=1)
def _unpickle_once(function: bytes) -> Any:
    import pickle

    return pickle.loads(function)


def _run_batch(pickled_function: bytes, items: Sequence[Any]) -> tuple[list[Any], float]:
    function = _unpickle_once(pickled_function)
    started = time.perf_counter()
    return [_attempt(function, item) for item in items], time.perf_counter() - started


def _in_order(numbered: Iterable[tuple[int, Result]]) -> Iterator[Result]:
    early: dict[int, Result] = {}
    due = 0
    for index, result in numbered:
        early[index] = result
        while due in early:
            yield early.pop(due)
            due += 1


class _Dispatcher:
    """Keeps the workers fed with batches, and finds the item to blame when a batch is lost.

    `joblib.Parallel` does not serve here: it gives up the whole run, finished results included, when a
    worker dies.
    """

    def __init__(
        self, function: Callable[[Any], Any], items: Sequence[Any], workers: Workers, bar: _ProgressBar
    ) -> None:
        import cloudpickle

        self._function = cloudpickle.dumps(function)
        self._items = items
        self._workers = workers
        self._bar = bar
        self._waiting = deque(range(len(items)))
        self._batch_size = 1

    def results(self) -> Iterator[tuple[int, Any]]:
        """Each item's index and result, in the order in which they end."""
        while self._waiting:
            suspects = yield from self._run_until_a_loss()
            for index in sorted(suspects):
                yield index, self._run_alone(index)

    def _run_until_a_loss(self) -> Generator[tuple[int, Any], None, list[int]]:
        running: dict[Future[Any], list[int]] = {}
        lost: list[int] = []
        while running or (self._waiting and not lost):
            while self._waiting and not lost and len(running) < _BATCHES_A_WORKER * self._workers.count:
                batch = self._next_batch()
                running[self._submit(batch)] = batch
            for future in self._wait(running):
                batch = running.pop(future)
                if self._workers.failure(future):
                    lost += batch
                    continue
                results, seconds = future.result()
                fitting = int(_BATCH_SECONDS * len(batch) / max(seconds, 1e-6))
                self._batch_size = max(1, min(fitting, 2 * self._batch_size, _LARGEST_BATCH))
                self._bar.advance(len(batch))
                yield from zip(batch, results, strict=True)
        return lost

    def _run_alone(self, index: int) -> Any:
        [future] = self._wait([self._submit([index])])
        self._bar.advance(1)
        if reason := self._workers.failure(future):
            return Crashed(reason)
        [result], _ = future.result()
        return result

    def _next_batch(self) -> list[int]:
        # Batches shrink towards the end, so that the workers finish together.
        share = len(self._waiting) // (2 * _BATCHES_A_WORKER * self._workers.count)
        return [self._waiting.popleft() for _ in range(max(1, min(self._batch_size, share)))]

    def _submit(self, batch: list[int]) -> Future[Any]:
        return self._workers.submit(_run_batch, self._function, [self._items[index] for index in batch])

    def _wait(self, futures: Iterable[Future[Any]]) -> set[Future[Any]]:
        from concurrent.futures import FIRST_COMPLETED, wait

        while not (done := wait(futures, _REDRAW_SECONDS, FIRST_COMPLETED).done):
            self._workers.check()
            self._bar.advance(0)
        return done


class _ProgressBar:
    """Appears on a terminal, once the work has lasted long enough to need it."""

    def __init__(self, label: str, total: int) -> None:
        self._label = label
        self._total = total
        self._done = 0
        self._wanted = total > 1 and sys.stderr.isatty()
        self._next_drawing = time.monotonic() + _SECONDS_BEFORE_BAR
        self._display: Progress | None = None

    def advance(self, count: int) -> None:
        self._done += count
        if self._wanted and time.monotonic() >= self._next_drawing:
            display = self._display or self._show()
            display.update(display.task_ids[0], completed=self._done, refresh=True)
            self._next_drawing = time.monotonic() + _REDRAW_SECONDS

    def _show(self) -> Progress:
        from rich import console, progress

        self._display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(),
            "left",
            console=console.Console(stderr=True),
            auto_refresh=False,
            transient=True,
            speed_estimate_period=3600,
            # Results that go to a pipe or a file must stay there.
            redirect_stdout=sys.stdout.isatty(),
        )
        self._display.add_task(self._label, total=self._total)
        self._display.start()
        return self._display

    def close(self) -> None:
        if self._display:
            self._display.stop()
