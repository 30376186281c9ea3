"""Scans beside their peers, as whole processes, taking turns: python benchmarks/scan.py [DATA]

Needs wsimport on the PATH (Debian's `jaxws`), and a POSIX system for the memory figures.
"""

import csv
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WSAP = Path(sys.executable).with_name("wsap")
ZEEP_LOADS = """
import sys, zeep
class Offline(zeep.Transport):
    def load(self, url):
        if "://" in url:
            raise OSError(url)
        return super().load(url)
for path in sys.argv[1:]:
    try:
        zeep.Client(path, transport=Offline())
    except Exception:
        pass
"""
VERBS = ("Create", "Cancel", "Approve", "Get", "Set", "List", "Submit", "Archive")


def run(command):
    """Seconds, and the peak resident megabytes of the largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))[:200]}")
    return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def in_turns(first, second, rounds):
    runs = [(*run(first), *run(second)) for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*runs, strict=True)]


def scan(path):
    return [WSAP, "scan", path, "--fail-on", "never"]


def contract(operations, types, seed=0):
    choose = random.Random(seed)

    def noun(number):
        return "".join(
            random.Random(number).choices(["ka", "lo", "mi", "ru", "te", "sa", "vo", "ne"], k=5)
        ).title()

    def fields():
        plain = "".join(
            f'<s:element name="{noun(choose.randrange(999))}{n}" type="s:string"/>' for n in range(4)
        )
        return f'<s:sequence>{plain}<s:element name="part" type="t:T{choose.randrange(types)}"/></s:sequence>'

    names = [f"{VERBS[n % 8]}{noun(seed * operations + n // 8)}{n // 8}" for n in range(operations)]
    elements = [name + suffix for name in names for suffix in ("", "Response")]
    body = '<soap:body use="literal"/>'
    return "\n".join(
        [
            '<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:s="http://www.w3.org/2001/XMLSchema"',
            'xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/" xmlns:t="urn:t" targetNamespace="urn:t">',
            '<types><s:schema targetNamespace="urn:t">',
            *(f'<s:complexType name="T{n}">{fields()}</s:complexType>' for n in range(types)),
            *(f'<s:element name="{e}"><s:complexType>{fields()}</s:complexType></s:element>' for e in elements),
            "</s:schema></types>",
            *(f'<message name="{e}"><part name="parameters" element="t:{e}"/></message>' for e in elements),
            '<portType name="P">',
            *(f'<operation name="{n}"><input message="t:{n}"/><output message="t:{n}Response"/></operation>'
              for n in names),
            '</portType><binding name="B" type="t:P">',
            '<soap:binding transport="http://schemas.xmlsoap.org/soap/http"/>',
            *(f'<operation name="{n}"><input>{body}</input><output>{body}</output></operation>' for n in names),
            '</binding><service name="S"><port name="P" binding="t:B"><soap:address location="x"/></port>',
            "</service></definitions>",
        ]
    )  # fmt: skip


def beside_peers(data, scratch):
    print(f"{'':24}{'wsap':>18}{'peer':>18}{'times faster':>14}")
    rows = [
        (path.stem, scan(path), ["wsimport", "-quiet", "-d", scratch, path], rounds)
        for path, rounds in (
            (data / "antipatterns/wsdl/ShippingService/ShippingService.wsdl", 11),
            (data / "wild/vmware-vim25/vimService.wsdl", 3),
            (data / "wild/ruby-wsdl/wsdl/economic.wsdl", 3),
        )
    ]
    with (data / "antipatterns/labels.csv").open(encoding="utf-8") as stream:
        services = [data / "antipatterns" / row["path"] for row in csv.DictReader(stream)]
    zeep = [sys.executable, "-c", ZEEP_LOADS, *services]
    rows.append((f"{len(services)} services, zeep", scan(data / "antipatterns"), zeep, 7))
    for name, ours, theirs, rounds in rows:
        seconds, memory, peer_seconds, peer_memory = in_turns(ours, theirs, rounds)
        cells = f"{seconds:8.3f} s {memory:4.0f} MB{peer_seconds:8.2f} s {peer_memory:4.0f} MB"
        print(f"{name:24}{cells}{peer_seconds / seconds:14.1f}", flush=True)


def ten_times(scratch):
    print(f"\n{'ten times the':24}{'small':>18}{'large':>18}{'time':>7}{'memory':>7}")
    for name, size, files in (
        ("operations", 1000, lambda n: [contract(n, 50)]),
        ("types", 3000, lambda n: [contract(20, n)]),
        ("files", 300, lambda n: [contract(10, 15, seed) for seed in range(n)]),
    ):
        folders = [scratch / f"{name}{n}" for n in (size, 10 * size)]
        for folder, n in zip(folders, (size, 10 * size), strict=True):
            folder.mkdir()
            for index, text in enumerate(files(n)):
                (folder / f"{index}.wsdl").write_text(text)
        seconds, memory, more_seconds, more_memory = in_turns(*map(scan, folders), 3)
        cells = f"{seconds:8.2f} s {memory:4.0f} MB{more_seconds:8.2f} s {more_memory:4.0f} MB"
        print(
            f"{f'{name}, from {size:,}':24}{cells}{more_seconds / seconds:7.1f}{more_memory / memory:7.1f}",
            flush=True,
        )


if __name__ == "__main__":
    if not shutil.which("wsimport"):
        sys.exit("wsimport is not on the PATH. On Debian: apt-get install jaxws")
    with tempfile.TemporaryDirectory() as temporary:
        beside_peers(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data"), Path(temporary))
        ten_times(Path(temporary))
