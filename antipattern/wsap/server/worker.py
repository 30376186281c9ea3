"""The one thread that uses the workspace, so that the thread which reads the editor's messages never waits."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any, TypeVar

_Result = TypeVar("_Result")
POLL_SECONDS = 1.0
_SECONDS_TO_STOP = 2


class Abandoned(BaseException):
    """Ends work that is no longer wanted. It is no `Exception`, which a scan would take for a rule's failure."""


class Worker:
    """It runs tasks in order and, while there are none, the steps of some background work."""

    def __init__(self) -> None:
        self._tasks: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._has_urgent_task = Event()
        self._is_abandoned: Callable[[], bool] = self._has_urgent_task.is_set
        self._is_stopping = False
        self._thread: Thread | None = None

    def submit(self, task: Callable[[], _Result], *, urgent: bool = False) -> Future[_Result]:
        """An urgent task interrupts the background work. Cancelling the future interrupts the task itself."""
        future: Future[_Result] = Future()
        self._tasks.put((task, future))
        if urgent:
            self._has_urgent_task.set()
        return future

    def checkpoint(self) -> None:
        """Long work calls this wherever it can safely stop."""
        if self._is_stopping or self._is_abandoned():
            raise Abandoned

    def start(self, step: Callable[[], bool]) -> None:
        """`step` does a piece of the background work, and tells whether there may be more."""
        self._thread = Thread(target=self._run, args=[step], daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._is_stopping = True
        self.submit(lambda: None)
        if self._thread:
            self._thread.join(_SECONDS_TO_STOP)

    def _run(self, step: Callable[[], bool]) -> None:
        is_busy = False
        while not self._is_stopping:
            self._has_urgent_task.clear()
            waiting = None
            with suppress(Empty):
                waiting = self._tasks.get(block=not is_busy, timeout=POLL_SECONDS)
            if waiting:
                self._run_task(*waiting)
            is_busy = bool(waiting) or self._take_step(step)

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
