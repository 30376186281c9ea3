"""The tasks here are lambdas and inner functions, which reach a worker without an import of this file."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

from tests.contracts import write
from wsap.parallel import Crashed, run_tasks
from wsap_metrics.errors import InputError

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and pseudo-terminals")
every_start = pytest.mark.parametrize(
    "setup",
    [
        "",
        "import functools; run_tasks = functools.partial(run_tasks, brief=True)",
    ],
    ids=["spawn", "fork"],
)


def python(script, setup=""):
    imports = "import os, signal, sys, time\nfrom wsap.parallel import run_tasks"
    return [sys.executable, "-c", f"{imports}\n{setup}\n{script}"]


def output_of(script, setup=""):
    result = subprocess.run(python(script, setup), capture_output=True, text=True, timeout=60, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.strip()


@pytest.fixture(params=["here", "processes", "dask"])
def place(request):
    if request.param == "dask":
        return {"scheduler": request.getfixturevalue("dask_scheduler")}
    return {"jobs": 1 if request.param == "here" else 2}


def test_results_keep_their_order_and_an_exception_costs_one_item(place):
    def task(number):
        time.sleep(0.1 if number == 0 else 0)
        if number == 7:
            raise InputError("Not a WSDL.", "a.wsdl", 3)
        if number == 9:
            sys.exit()
        return 1 / (number - 200)

    expected = [1 / (number - 200) if number != 200 else None for number in range(300)]
    expected[7] = Crashed("a.wsdl:3: Not a WSDL.")
    expected[9] = Crashed("SystemExit")
    expected[200] = Crashed("ZeroDivisionError: division by zero")
    assert list(run_tasks(task, iter(range(300)), **place)) == expected


def test_no_items_give_no_results(place):
    assert list(run_tasks(str, [], **place)) == []


def test_one_job_or_one_item_loads_no_library():
    script = """
print(list(run_tasks(abs, [-1, -2], jobs=1)), list(run_tasks(abs, [-3])))
print({"loky", "rich", "numpy"} & set(sys.modules))
"""
    assert output_of(script).splitlines() == ["[1, 2] [3]", "set()"]


def test_results_stream_before_the_work_ends(tmp_path):
    gate = tmp_path / "gate"

    def task(waits):
        while waits and not gate.exists():
            time.sleep(0.01)
        return os.getpid()

    results = run_tasks(task, [False, True], jobs=2)
    assert next(results) != os.getpid()
    gate.touch()
    assert len(list(results)) == 1


@posix_only
@every_start
def test_a_worker_that_dies_costs_one_item(setup):
    script = """
deaths = {50: signal.SIGKILL, 51: signal.SIGSEGV}
task = lambda number: os.kill(os.getpid(), deaths[number]) if number in deaths else number
results = run_tasks(task, range(200), jobs=2)
print([(index, result) for index, result in enumerate(results) if result != index])
"""
    expected = [
        (
            index,
            Crashed(f"The worker process died{how}. It may have run out of memory."),
        )
        for index, how in [(50, " (SIGKILL)"), (51, " (SIGSEGV)")]
    ]
    assert output_of(script, setup) == repr(expected)


def test_workers_run_neither_the_main_script_nor_code_in_the_working_folder(tmp_path):
    planted = {f"scanned/{name}.py": "open('ran', 'w')" for name in ("loky", "multiprocessing", "pickle")}
    unguarded = "from wsap.parallel import run_tasks\nprint(list(run_tasks(abs, [-1, -2], jobs=2)))"
    script = write(tmp_path, {"script.py": unguarded, **planted})
    result = subprocess.run(
        [sys.executable, script], cwd=tmp_path / "scanned", capture_output=True, text=True
    )
    assert result.stdout == "[1, 2]\n" and not (tmp_path / "scanned/ran").exists()


def test_workers_run_beside_joblibs():
    script = """
import joblib
print(list(run_tasks(abs, [-1, -2], jobs=2)), joblib.Parallel(2)(map(joblib.delayed(abs), [-3, -4])))
"""
    for setup in ("import loky", "import joblib, loky"):
        assert output_of(script, setup) == "[1, 2] [3, 4]"


def test_a_result_that_cannot_travel_costs_one_item():
    results = list(run_tasks(lambda number: (n for n in ()) if number == 30 else number, range(60), jobs=2))
    assert "pickle" in results.pop(30).reason
    assert results == [*range(30), *range(31, 60)]


def test_a_dask_worker_that_dies_costs_one_item(dask_scheduler):
    results = list(run_tasks(lambda n: os._exit(1) if n == 5 else n, range(20), scheduler=dask_scheduler))
    assert "worker died" in results.pop(5).reason
    assert results == [*range(5), *range(6, 20)]


@posix_only
@every_start
@pytest.mark.parametrize("ending", ["ctrl-c", "kill"])
def test_no_worker_outlives_the_run(setup, ending):
    script = """
try:
    for worker in run_tasks(lambda seconds: time.sleep(seconds) or os.getpid(), [0, 60, 60, 60], jobs=2):
        print(worker, flush=True)
except KeyboardInterrupt:
    sys.exit(130)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A test run in the background would hand down an ignored SIGINT.
    setup += "\nsignal.signal(signal.SIGINT, signal.default_int_handler)"
    with subprocess.Popen(python(script, setup), start_new_session=True, **pipes) as run:
        worker = psutil.Process(int(run.stdout.readline()))
        assert worker.ppid() == run.pid
        if ending == "ctrl-c":
            os.killpg(run.pid, signal.SIGINT)
        else:
            run.kill()
        # The workers share these pipes, which therefore close only when all of them have gone.
        _, errors = run.communicate(timeout=20)
    if ending == "ctrl-c":
        assert (run.returncode, errors) == (130, b"")
        assert not worker.is_running()


@posix_only
def test_a_terminal_shows_progress_and_results_stay_on_standard_output():
    screen, terminal = os.openpty()
    script = "for result in run_tasks(time.sleep, [0.3] * 6, jobs=2, label='Scanning [b]'): print(result)"
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(python(script), stdout=subprocess.PIPE, stderr=terminal, env=environment) as run:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
        assert run.stdout.read() == b"None\n" * 6
    assert all(part in shown for part in (b"Scanning [b]", b"/6", b"left"))


def test_jobs_below_one_are_refused():
    with pytest.raises(InputError, match="1 or more"):
        list(run_tasks(abs, [1, 2], jobs=0))


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("wsap.parallel.cluster._CONNECT_SECONDS", 0.5)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(InputError, match=f"No Dask scheduler answers at {address}"):
            list(run_tasks(abs, [1], scheduler=address))


def test_a_scheduler_without_workers_is_a_clear_error(dask_scheduler_without_workers, monkeypatch):
    monkeypatch.setattr("wsap.parallel.cluster._FIRST_WORKER_SECONDS", 0.5)
    with pytest.raises(InputError, match="has no workers"):
        list(run_tasks(abs, [1], scheduler=dask_scheduler_without_workers))


def test_workers_with_another_version_are_refused(dask_scheduler, monkeypatch):
    monkeypatch.setattr("wsap.parallel.cluster.__version__", "99.0")
    with pytest.raises(InputError, match=r"Install wsap 99\.0 there"):
        list(run_tasks(abs, [1], scheduler=dask_scheduler))


def test_missing_dask_names_the_extra(dask_scheduler, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"wsap\[dask\]"):
        list(run_tasks(abs, [1], scheduler=dask_scheduler))


def test_a_family_goes_to_one_worker():
    families = ["large"] * 5 + list(range(45))
    workers = list(
        run_tasks(lambda _: time.sleep(0.01) or os.getpid(), families, jobs=2, brief=True, families=families)
    )
    assert len(set(workers[:5])) == 1
