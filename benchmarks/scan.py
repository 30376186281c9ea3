"""Scans beside their peers, and at ten times the size: python benchmarks/scan.py [DATA]

Needs wsimport on the PATH (Debian's `jaxws`), and a POSIX system for the memory figures.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from estates import contract, deep_estate, sharing_estate, write
from timing import EXAMPLES, WSAP, data_folder, in_turns, scan

ZEEP_LOADS = """
import pathlib, sys, zeep
class Offline(zeep.Transport):
    def load(self, url):
        if "://" in url:
            raise OSError(url)
        return super().load(url)
for path in pathlib.Path(sys.argv[1]).rglob("*.wsdl"):
    try:
        zeep.Client(str(path), transport=Offline())
    except Exception:
        pass
"""


def compare(name, ours, theirs, rounds):
    cost, peer_cost = in_turns(ours, theirs, rounds=rounds)
    print(f"{name:38}{cost}{peer_cost}{peer_cost.seconds / cost.seconds:8.1f}", flush=True)


def heading(*columns):
    print("\n{:38}{:>18}{:>18}{:>8}".format(*columns))


def beside_wsimport(data, scratch):
    heading("one contract", "wsap", "wsimport", "faster")
    for path, rounds in (
        (data / "antipatterns/wsdl/ShippingService/ShippingService.wsdl", 11),
        (data / "wild/vmware-vim25/vimService.wsdl", 3),
        (data / "wild/ruby-wsdl/wsdl/economic.wsdl", 3),
    ):
        compare(path.stem, scan(path), ["wsimport", "-quiet", "-d", scratch, path], rounds)


def beside_zeep(estates):
    heading("an estate", "wsap", "zeep", "faster")
    for name, folder in estates.items():
        # zeep reads shared schemas again for each contract, which takes it most of a minute.
        rounds = 1 if "share" in name else 5
        compare(name, scan(folder), [sys.executable, "-c", ZEEP_LOADS, folder], rounds)


def audit_over_scan(estates, scratch):
    heading("an audit", "scan", "audit", "longer")
    for name, folder in {"examples": EXAMPLES, **estates}.items():
        compare(name, scan(folder), [WSAP, "audit", folder, "--output", scratch / "audit"], 3)


def with_conventions(estates):
    heading("the example standard", "without", "with", "longer")
    for name, folder in {"shipment.wsdl": EXAMPLES / "shipment.wsdl", **estates}.items():
        compare(name, scan(folder), scan(folder, "--config", EXAMPLES / "company-standard.toml"), 3)


def ten_times(scratch):
    heading("ten times the", "before", "after", "longer")
    standard = ["--config", EXAMPLES / "company-standard.toml"]
    for name, size, make, options in (
        ("operations", 1000, lambda folder, n: write(folder, {"a.wsdl": contract(n, 50)}), []),
        ("types", 3000, lambda folder, n: write(folder, {"a.wsdl": contract(20, n)}), []),
        ("contracts", 300, deep_estate, []),
        (
            "operations, with the standard",
            1000,
            lambda folder, n: write(folder, {"a.wsdl": contract(n, 50)}),
            standard,
        ),
    ):
        before, after = (scan(make(scratch / f"{name} {n}", n), *options) for n in (size, 10 * size))
        compare(f"{name}, from {size:,}", before, after, 3)


def main():
    if not shutil.which("wsimport"):
        sys.exit("wsimport is not on the PATH. On Debian: apt-get install jaxws")
    data = data_folder()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        estates = {
            "the 185 labelled services": data / "antipatterns",
            "538 more public services": data / "crawl",
            "1,000 small contracts in a deep tree": deep_estate(scratch / "deep", 1000),
            "36 contracts that share 4 MB": sharing_estate(scratch / "sharing", 36),
        }
        beside_wsimport(data, scratch)
        beside_zeep(estates)
        audit_over_scan(estates, scratch)
        with_conventions(estates)
        ten_times(scratch)


if __name__ == "__main__":
    main()
