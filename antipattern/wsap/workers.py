"""The two kinds of workers behind `wsap.parallel`: joblib's processes, and a Dask cluster."""

import gc
import importlib.metadata
import logging
import multiprocessing
import os
import pickle
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any, cast

import cloudpickle
from joblib.externals import loky
from threadpoolctl import threadpool_limits

from wsap import __version__
from wsap_metrics.errors import InputError

# These keep pools of native threads, which a forked child would wait on for ever.
_UNSAFE_TO_FORK = ("sklearn", "xgboost", "onnxruntime")
_CONNECT_SECONDS = 3
_FIRST_WORKER_SECONDS = 3
_RESTART_SECONDS = 30


class LocalWorkers:
    """Processes of loky, joblib's executor, which are replaced when one of them dies."""

    def __init__(self, jobs: int | None, tasks: int) -> None:
        self.count: int = min(jobs or loky.cpu_count(), tasks)
        self._pool: Any = None

    def submit(self, function: Callable[..., Any], *arguments: object) -> Future[Any]:
        if self._pool:
            with suppress(loky.BrokenProcessPool):
                return cast(Future[Any], self._pool.submit(function, *arguments))
        self.close()
        context = multiprocessing.get_context("fork") if _can_fork() else None
        self._pool = loky.ProcessPoolExecutor(
            self.count, context=context, initializer=_prepare_worker, initargs=(os.getpid(),)
        )
        # The first task starts the processes, which inherit this deafness while they load.
        with _ignoring_interrupts():
            return cast(Future[Any], self._pool.submit(function, *arguments))

    def failure(self, future: Future[Any]) -> str | None:
        error = future.exception()
        if not isinstance(error, loky.process_executor.TerminatedWorkerError):
            return _described(error)
        exit_code = re.search(r"\{(\w+)\(", str(error))
        cause = f" ({exit_code[1]})" if exit_code and exit_code[1].startswith("SIG") else ""
        return f"The worker process died{cause}. It may have run out of memory."

    def check(self) -> None:
        """Nothing to do: loky reports a dead process through its futures."""

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)


def _can_fork() -> bool:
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
    threadpool_limits(1)
    gc.freeze()
    threading.Thread(target=_exit_when_orphaned, args=(parent,), daemon=True).start()


def _exit_when_orphaned(parent: int) -> None:
    while os.getppid() == parent or sys.platform == "win32":
        time.sleep(0.5)
    os._exit(1)


class DaskWorkers:
    """The workers of a running Dask cluster. They and their scheduler need this version of wsap."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--scheduler needs Dask. Install it with: pip install 'wsap[dask]'") from None
        # Dask would log, with tracebacks, the failures that are reported here in a line.
        for name in ("distributed", "distributed.client", "tornado.application"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address = address
        self._dask: Any = distributed
        try:
            self._client = self._dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address}. Check that it runs, and that the address has the "
                "form tcp://HOST:8786."
            ) from error
        try:
            self._require_workers(_FIRST_WORKER_SECONDS)
            self._require_same_version()
        except BaseException:
            self._client.close()
            raise
        self._executor = self._client.get_executor(pure=False)

    def _require_workers(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not (threads := self._count_threads()):
            if time.monotonic() > deadline:
                raise InputError(
                    f"The Dask scheduler at {self._address} has no workers. "
                    f"Start some with: dask worker {self._address} --nworkers auto --nthreads 1"
                )
            time.sleep(0.1)
        self.count: int = threads

    def _count_threads(self) -> int:
        if self._client.status == "running":
            with suppress(OSError):
                return sum(self._client.nthreads().values())
        raise InputError(f"The connection to the Dask scheduler at {self._address} was lost.")

    def _require_same_version(self) -> None:
        versions = self._client.run(importlib.metadata.version, "wsap", on_error="return")
        for worker, version in versions.items():
            # A worker that is restarting cannot be asked.
            if version != __version__ and not isinstance(version, OSError):
                found = f"wsap {version}" if isinstance(version, str) else "no wsap"
                raise InputError(f"The Dask worker {worker} has {found}. Install wsap {__version__} there.")

    def submit(self, function: Callable[..., Any], *arguments: object) -> Future[Any]:
        if self._client.status != "running":
            self.check()
        # Packed, since Dask would look through lists and tuples for tasks of its own.
        future: Future[Any] = self._executor.submit(_call_packed, cloudpickle.dumps((function, arguments)))
        return future

    def failure(self, future: Future[Any]) -> str | None:
        if future.cancelled():
            self.check()
            return "The Dask scheduler cancelled the task."
        if isinstance(future.exception(), self._dask.KilledWorker):
            return "The Dask worker died. It may have run out of memory."
        return _described(future.exception())

    def check(self) -> None:
        """Stops a run that would wait for ever, and takes note of workers that have joined."""
        self._require_workers(_RESTART_SECONDS)

    def close(self) -> None:
        self._client.close()


def _call_packed(call: bytes) -> Any:
    function, arguments = pickle.loads(call)
    return function(*arguments)


def _described(error: BaseException | None) -> str | None:
    return None if error is None else f"{type(error).__name__}: {error}"


Workers = LocalWorkers | DaskWorkers
