"""Feeding workers with batches of items, and finding the item to blame when a worker dies.

`joblib.Parallel` does not serve here: when a worker dies it gives up the whole run, finished results included.
"""

import functools
import os
import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, Protocol

import cloudpickle

from wsap.parallel.attempts import Crashed, attempt
from wsap.parallel.progress import REDRAW_SECONDS, ProgressBar

# A batch lasts long enough to be worth sending, and is small enough to be run again item by item.
_BATCH_SECONDS = 0.05
_LARGEST_BATCH = 64
# Each worker has its next batch waiting.
_BATCHES_PER_WORKER = 2


class Workers(Protocol):
    count: int

    def submit(self, function: Callable[..., Any], *arguments: object) -> Future[Any]: ...

    def failure(self, future: Future[Any]) -> str | None:
        """Why a finished task has no result, or None if it has one."""

    def check(self) -> None:
        """Raise InputError if no worker is left to wait for."""

    def close(self) -> None: ...


class Dispatcher:
    def __init__(
        self,
        function: Callable[[Any], Any],
        items: Sequence[Any],
        workers: Workers,
        bar: ProgressBar,
        families: Sequence[object] = (),
    ) -> None:
        # A cluster's worker outlives the run, and must not take the next run's function for this one.
        self._function = cloudpickle.dumps((os.urandom(16), function))
        self._items = items
        self._workers = workers
        self._bar = bar
        self._families = families or range(len(items))
        self._waiting = deque(range(len(items)))
        self._batch_size = 1

    def results(self) -> Iterator[Any]:
        """Each item's result, in the items' order."""
        finished: dict[int, Any] = {}
        next_index = 0
        for index, result in self._results_as_they_come():
            finished[index] = result
            while next_index in finished:
                yield finished.pop(next_index)
                next_index += 1

    def _results_as_they_come(self) -> Iterator[tuple[int, Any]]:
        while self._waiting:
            lost = yield from self._run_until_a_batch_is_lost()
            for index in sorted(lost):
                yield index, self._run_alone(index)

    def _run_until_a_batch_is_lost(self) -> Generator[tuple[int, Any], None, list[int]]:
        """Yield indices with their results, and return the indices of the batches that gave none."""
        running: dict[Future[Any], list[int]] = {}
        lost: list[int] = []
        while running or (self._waiting and not lost):
            while self._waiting and not lost and len(running) < _BATCHES_PER_WORKER * self._workers.count:
                batch = self._next_batch()
                running[self._submit(batch)] = batch
            for future in self._wait(running):
                batch = running.pop(future)
                if self._workers.failure(future):
                    lost += batch
                    continue
                results, seconds = future.result()
                self._adjust_batch_size(seconds / len(batch))
                self._bar.advance(len(batch))
                yield from zip(batch, results, strict=True)
        return lost

    def _adjust_batch_size(self, seconds_per_item: float) -> None:
        ideal = int(_BATCH_SECONDS / seconds_per_item) if seconds_per_item else _LARGEST_BATCH
        self._batch_size = max(1, min(ideal, 2 * self._batch_size, _LARGEST_BATCH))

    def _run_alone(self, index: int) -> Any:
        [future] = self._wait([self._submit([index])])
        self._bar.advance(1)
        if reason := self._workers.failure(future):
            return Crashed(reason)
        [result], _ = future.result()
        return result

    def _next_batch(self) -> list[int]:
        # Batches shrink towards the end, so that the workers finish together.
        share = len(self._waiting) // (2 * _BATCHES_PER_WORKER * self._workers.count)
        batch = [self._waiting.popleft() for _ in range(max(1, min(self._batch_size, share)))]
        family = self._families[batch[-1]]
        while len(batch) < min(share, _LARGEST_BATCH) and self._families[self._waiting[0]] == family:
            batch.append(self._waiting.popleft())
        return batch

    def _submit(self, batch: list[int]) -> Future[Any]:
        return self._workers.submit(_run_batch, self._function, [self._items[index] for index in batch])

    def _wait(self, futures: Iterable[Future[Any]]) -> set[Future[Any]]:
        while not (done := wait(futures, REDRAW_SECONDS, FIRST_COMPLETED).done):
            self._workers.check()
            self._bar.advance(0)
        return done


# A function may carry a model, a table or a store of files. A worker unpacks it once, and keeps it for the run.
@functools.lru_cache(maxsize=1)
def _unpickle_once(function: bytes) -> Any:
    return pickle.loads(function)[1]


def _run_batch(pickled_function: bytes, items: Sequence[Any]) -> tuple[list[Any], float]:
    function = _unpickle_once(pickled_function)
    started = time.perf_counter()
    return [attempt(function, item) for item in items], time.perf_counter() - started
