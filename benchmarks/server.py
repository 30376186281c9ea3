"""How soon the language server answers, and whether it grows: python benchmarks/server.py [DATA]

Each time runs from sending a text to receiving its diagnostics, so it includes the protocol and any delay.
"""

import csv
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import growing
from estates import commit, deep_estate, write
from timing import data_folder, run, scan

sys.path.append(str(Path(__file__).parent.parent))

from tests.language_client import Client

CONTRACTS = 1500
EDITS = 1000
ROUNDS = 9
OPERATIONS = (100, 1000)


def seconds_to_show(client, name, text=None):
    started = time.perf_counter()
    client.edit(name, text)
    client.diagnostics(name)
    return time.perf_counter() - started


def edit_beside_scan(folder):
    wild = data_folder() / "wild"
    with open(wild / "manifest.csv", encoding="utf-8") as manifest:
        rows = sorted(csv.DictReader(manifest), key=lambda row: int(row["bytes"]))
    print(f"{'an edit, in a repository':34}{'edit':>10}{'scan':>10}{'times sooner':>14}")
    for label, share in (("median contract", 0.5), ("90th percentile", 0.9), ("99th percentile", 0.99)):
        row = rows[int(len(rows) * share)]
        vendor, _, name = row["path"].partition("/")
        project = shutil.copytree(wild / vendor, folder / label)
        commit(project)
        edits, scans = [], []
        with Client(project) as client:
            seconds_to_show(client, name)
            for _ in range(ROUNDS):
                client.settled(name)
                scans.append(run(scan(name), project).seconds)
                edits.append(seconds_to_show(client, name, client.texts[name] + " "))
        edit, whole = statistics.median(edits), statistics.median(scans)
        label += f", {int(row['bytes']) // 1000:,} kB"
        print(f"{label:34}{edit:8.3f} s{whole:8.3f} s{whole / edit:14.1f}", flush=True)


def first_diagnostics(project, name):
    times = []
    for _ in range(3):
        started = time.perf_counter()
        with Client(project) as client:
            seconds_to_show(client, name)
            times.append(time.perf_counter() - started)
    return statistics.median(times)


def megabytes(process):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1000


def edit_once_settled(client, name):
    client.settled(name)
    client.edit(name, client.texts[name] + " ")


def requests_at_ten_times(folder):
    """The least of three times, each after an edit."""
    name = growing.WSDL
    requests = {
        "diagnostics, with breaks": lambda client: client.settled(name),
        "hover": lambda client: client.at("hover", name, 'type="t:T|'),
        "definition": lambda client: client.at("definition", name, 'type="t:T|'),
        "references": lambda client: client.at(
            "references", name, 'type="t:T|', context={"includeDeclaration": True}
        ),
        "completion": lambda client: client.at("completion", name, 'type="t:|'),
        "symbols": lambda client: client.request(
            "textDocument/documentSymbol", textDocument={"uri": client.uri(name)}
        ),
    }
    times = {request: [] for request in requests}
    for size in OPERATIONS:
        texts = growing.operations(size)
        with Client(commit(write(folder / str(size), texts))) as client:
            client.edit(name, growing.narrowed(growing.with_faults(texts))[name])
            for request, send in requests.items():
                edit = partial(edit_once_settled, client, name)
                times[request].append(min(timeit.repeat(partial(send, client), edit, number=1, repeat=3)))
    print(f"\n{'after an edit, by operations':34}{OPERATIONS[0]:10,}{OPERATIONS[1]:10,}{'growth':>14}")
    for request, (tenth, whole) in times.items():
        print(f"{request:34}{tenth:8.3f} s{whole:8.3f} s{whole / tenth:14.1f}", flush=True)


def large_workspace(folder):
    small, large = deep_estate(folder / "small", 5), deep_estate(folder / "large", CONTRACTS)
    commit(small)
    commit(large)
    wsdl, schema = (min(small.rglob(name)).relative_to(small).as_posix() for name in ("*.wsdl", "*.xsd"))
    print(f"\n{'from start to first diagnostics':34}{'among 5':>10}{f'among {CONTRACTS:,}':>14}")
    for label, name in (("a WSDL", wsdl), ("a schema", schema)):
        print(
            f"{label:34}{first_diagnostics(small, name):8.3f} s{first_diagnostics(large, name):12.3f} s",
            flush=True,
        )

    print("\nmemory, as the schema and its WSDL are edited in turn")
    with Client(large) as client:
        saved = {name: (large / name).read_text("utf-8") for name in (wsdl, schema)}
        for number in range(1, EDITS + 1):
            name = (wsdl, schema)[number % 2]
            # Each text is new and breaks a client, and some are half typed.
            text = saved[name].replace('<s:element name="', f'<s:element name="edit{number}', 1)
            client.edit(name, text[:-9] if number % 7 == 0 else text)
            client.settled(name)
            client.at("hover", name, "<s:element |name")
            if number in (100, EDITS // 2, EDITS):
                print(f"{f'after {number:,} edits':34}{megabytes(client.process):7.1f} MB", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        edit_beside_scan(Path(temporary))
        requests_at_ten_times(Path(temporary))
        large_workspace(Path(temporary))
