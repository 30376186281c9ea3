"""Timing whole processes, in turns, so that a drift in the machine's speed falls on each alike."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

WSAP = Path(sys.executable).with_name("wsap")
EXAMPLES = Path(__file__).parent.parent / "examples"


class Cost(NamedTuple):
    seconds: float
    # The peak of the largest process.
    megabytes: float
    # Of all its processes together.
    cpu_seconds: float

    def __str__(self):
        return f"{self.seconds:8.3f} s {self.megabytes:4.0f} MB"


def data_folder():
    return Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data").absolute()


def run(command, folder=None):
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))[:200]}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(time.perf_counter() - started, megabytes, usage.ru_utime + usage.ru_stime)


def in_turns(*commands, rounds, folder=None):
    """The median cost of each command."""
    runs = [[run(command, folder) for command in commands] for _ in range(rounds)]
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*runs, strict=True)]


def scan(*arguments):
    return [WSAP, "scan", *arguments, "--fail-on", "never"]
