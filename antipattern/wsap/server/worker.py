"""The one thread that uses the workspace, so that the thread which reads the editor's messages never waits."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any, NoReturn, TypeVar

_Result = TypeVar("_Result")
POLL_SECONDS = 1.0


class Abandoned(BaseException):
    """Ends work that is no longer wanted. It is no `Exception`, which a scan would take for a rule's failure."""


class Worker:
    """It runs tasks in order and, while there are none, the steps of some background work."""

    def __init__(self) -> None:
        self._tasks: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._has_urgent_task = Event()
        self._is_abandoned: Callable[[], bool] = self._has_urgent_task.is_set

    def submit(self, task: Callable[[], _Result], *, urgent: bool = False) -> Future[_Result]:
        """An urgent task interrupts the background work. Cancelling the future interrupts the task itself."""
        future: Future[_Result] = Future()
        self._tasks.put((task, future))
        if urgent:
            self._has_urgent_task.set()
        return future

    def checkpoint(self) -> None:
        """Long work calls this wherever it can safely stop."""
        if self._is_abandoned():
            raise Abandoned

    def run(self, step: Callable[[], bool]) -> NoReturn:
        """`step` does a piece of the background work, and tells whether there may be more."""
        is_busy = False
        while True:
            self._has_urgent_task.clear()
            try:
                task, future = self._tasks.get(block=not is_busy, timeout=POLL_SECONDS)
            except Empty:
                is_busy = self._take_step(step)
            else:
                self._run_task(task, future)
                is_busy = True

    def _take_step(self, step: Callable[[], bool]) -> bool:
        self._is_abandoned = self._has_urgent_task.is_set
        try:
            return step()
        except Abandoned:
            return True
        except (Exception, SystemExit):
            logging.exception("wsap failed while checking.")
            return False

    def _run_task(self, task: Callable[[], Any], future: Future[Any]) -> None:
        # The future is never marked as running, so the editor can cancel it at any time.
        self._is_abandoned = future.cancelled
        with suppress(Abandoned, InvalidStateError):
            try:
                self.checkpoint()
                result = task()
            except (Exception, SystemExit) as error:
                future.set_exception(error if isinstance(error, Exception) else RuntimeError(repr(error)))
            else:
                future.set_result(result)
