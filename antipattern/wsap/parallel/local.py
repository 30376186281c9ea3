"""Workers on this machine."""

import gc
import multiprocessing
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, cast

from wsap.parallel.workers import described

# These keep pools of native threads, which a forked child would wait on for ever.
_UNSAFE_TO_FORK = ("sklearn", "xgboost", "onnxruntime")
_MOST_FORKS = 16


class JoblibWorkers:
    """Processes of loky, joblib's executor, which are replaced when one of them dies."""

    def __init__(self, jobs: int | None, tasks: int) -> None:
        self.count = min(jobs or self._cores(), tasks)
        self._pool: Any = None

    def submit(self, function: Callable[..., Any], *arguments: object) -> Future[Any]:
        if self._pool:
            with suppress(BrokenExecutor):
                return cast(Future[Any], self._pool.submit(function, *arguments))
        self.close()
        context = multiprocessing.get_context("fork") if can_fork() else None
        self._pool = self._start(context, initializer=_prepare_worker, initargs=(os.getpid(),))
        # The first task starts the processes, which inherit this deafness while they load.
        with _ignoring_interrupts():
            return cast(Future[Any], self._pool.submit(function, *arguments))

    def failure(self, future: Future[Any]) -> str | None:
        error = future.exception()
        if not isinstance(error, BrokenExecutor):
            return described(error)
        exit_code = re.search(r"\{(SIG\w+)\(", str(error))
        return f"The worker process died{f' ({exit_code[1]})' if exit_code else ''}. It may have run out of memory."

    def check(self) -> None:
        """Nothing to do: a dead process shows in its futures."""

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)

    def _cores(self) -> int:
        import joblib

        return int(joblib.cpu_count())

    def _start(self, context: Any, **options: Any) -> Any:
        from joblib.externals import loky

        return loky.ProcessPoolExecutor(self.count, context=context, **options)


class ForkedWorkers(JoblibWorkers):
    """The same on the standard library's executor. Loading joblib, with NumPy, is a tenth of a folder's scan."""

    def close(self) -> None:
        if self._pool:
            for process in (self._pool._processes or {}).values():
                process.kill()
            self._pool.shutdown(cancel_futures=True)

    def _cores(self) -> int:
        # A container may have only a share of the cores that it sees, and this does not know how much.
        return min(len(os.sched_getaffinity(0)), _MOST_FORKS)

    def _start(self, context: Any, **options: Any) -> Any:
        return ProcessPoolExecutor(self.count, mp_context=context, **options)


def can_fork() -> bool:
    """Whether workers may be copies of this process, which saves each of them importing everything again."""
    return (
        sys.platform == "linux"
        and threading.active_count() == 1
        and not any(name in sys.modules for name in _UNSAFE_TO_FORK)
    )


@contextmanager
def _ignoring_interrupts() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _prepare_worker(parent: int) -> None:
    # Ctrl-C reaches the whole process group. The parent answers it, by ending the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A crash is reported with its item; loky would print a stack as well.
    os.environ.setdefault("PYTHONFAULTHANDLER", "")
    # There is a worker on every core already.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    if "numpy" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)
    gc.freeze()
    # Tasks make many objects and few cycles, so the collector is called on less often.
    gc.set_threshold(500_000)
    threading.Thread(target=_exit_when_orphaned, args=(parent,), daemon=True).start()


def _exit_when_orphaned(parent: int) -> None:
    while os.getppid() == parent or sys.platform == "win32":
        time.sleep(0.5)
    os._exit(1)
