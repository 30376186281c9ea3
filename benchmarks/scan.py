"""The headline ratios, in one run of a few minutes: python benchmarks/scan.py [DATA]

Needs wsimport on the PATH (Debian's `jaxws`), and a POSIX system for the memory figures. zeep is given the root
contracts, while wsap has to find those of a folder by itself.
"""

import csv
import subprocess
import tempfile
from pathlib import Path

from companies import HOOK_IMPORTERS, HOOK_SCHEMA, copied_estate, hook_estate
from estates import commit
from peers import loaded_by_zeep, require_wsimport, wsimport, zeep
from timing import WSAP, data_folder, in_turns, scan

from wsap.scanning.discovery import find_contracts


def row(work, cost, peer, peer_cost):
    ratio = peer_cost.seconds / cost.seconds
    outcome = f"{ratio:5.1f}x faster" if ratio >= 1 else f"{1 / ratio:5.2f}x as long"
    print(f"{work:50}{cost}  {peer:9}{peer_cost}  {outcome}", flush=True)


def beside_zeep(work, inputs, contracts):
    ours, theirs = in_turns(scan(*inputs), zeep(contracts), rounds=5)
    row(work, ours, "zeep", theirs)


def reviewed(data):
    with (data / "reviewed/labels.csv").open(encoding="utf-8") as labels:
        paths = [(data / "reviewed" / label["path"]).resolve() for label in csv.DictReader(labels)]
    loaded = loaded_by_zeep(paths)
    beside_zeep(f"the {len(loaded)} reviewed contracts that zeep loads", loaded, loaded)


def copies_and_audit(estate, report):
    contracts = find_contracts([str(estate)])
    audit = [WSAP, "audit", estate, "--output", report]
    scanned, loaded, audited = in_turns(scan(estate), zeep(contracts), audit, rounds=3)
    row(f"{len(contracts)} contracts with copied schemas", scanned, "zeep", loaded)
    row("an audit of those", audited, "a scan", scanned)


def hook_beside_scan(repository):
    hook = scan("--pre-commit", HOOK_SCHEMA)
    report = subprocess.run(hook, cwd=repository, capture_output=True, text=True, check=True).stdout
    assert f"Scanned {HOOK_IMPORTERS} contracts" in report, report[-200:]
    changed, whole = in_turns(hook, scan("."), rounds=3, folder=repository)
    count = len(find_contracts([str(repository)]))
    row(f"the hook on one schema among {count:,} contracts", changed, "a scan", whole)


def beside_wsimport(work, path, scratch, rounds):
    ours, theirs = in_turns(scan(path), wsimport(path, scratch), rounds=rounds)
    row(work, ours, "wsimport", theirs)


def main():
    require_wsimport()
    data = data_folder()
    services = data / "antipatterns"
    median, large = "wsdl/ShippingService/ShippingService.wsdl", "wild/vmware-vim25/vimService.wsdl"
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        # These come first, since a child's peak memory is never below what this process has had.
        beside_wsimport("a median contract", services / median, scratch, rounds=9)
        beside_wsimport("a contract of 2 MB", data / large, scratch, rounds=3)
        beside_zeep("the 185 services", [services], find_contracts([str(services)]))
        reviewed(data)
        copies_and_audit(copied_estate(scratch / "copied", data), scratch / "audit")
        hook_beside_scan(commit(hook_estate(scratch / "repository", data)))


if __name__ == "__main__":
    main()
