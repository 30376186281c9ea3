"""What starting workers costs: whole processes that run 185 uneven pure-Python items.

Usage: python benchmarks/parallel_start.py
"""

import resource
import statistics
import subprocess
import sys
import time

WORK = """
import random, sys, time
import lxml.etree, typer
from wsap.parallel import run_tasks

def spin(seconds):
    import lxml.etree
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass

rng = random.Random(0)
items = [min(0.3, 0.002 * rng.paretovariate(0.85)) for _ in range(185)]
items = [seconds * {total} / sum(items) for seconds in items]
"""
WAYS = {
    "one process": "list(run_tasks(spin, items, jobs=1))",
    "run_tasks, forked": "list(run_tasks(spin, items))",
    "run_tasks, spawned": "sys.modules['sklearn'] = None; list(run_tasks(spin, items))",
    "joblib.Parallel": "import joblib; joblib.Parallel(-1)(map(joblib.delayed(spin), items))",
}


def measure(script):
    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    wall_before, cpu_before = time.perf_counter(), cpu()
    subprocess.run([sys.executable, "-c", script], check=True)
    return time.perf_counter() - wall_before, cpu() - cpu_before


for total in (0, 2.5):
    print(f"{total} CPU seconds of work, median of 3 runs")
    for name, call in WAYS.items():
        runs = [measure(WORK.format(total=total) + call) for _ in range(3)]
        wall, cpu = map(statistics.median, zip(*runs, strict=True))
        print(f"  {name:20} {wall:5.2f} s wall {cpu:5.2f} s CPU")
