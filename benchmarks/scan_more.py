"""More scans beside their peers: python benchmarks/scan_more.py [DATA]

Needs wsimport on the PATH (Debian's `jaxws`), and a POSIX system for the memory figures.
"""

import tempfile
from pathlib import Path

from companies import HOOK_SCHEMA, copied_estate
from estates import commit, deep_estate, sharing_estate
from peers import require_wsimport, wsimport, zeep
from timing import EXAMPLES, WSAP, data_folder, in_turns, scan


def compare(name, ours, theirs, rounds, folder=None):
    cost, peer_cost = in_turns(ours, theirs, rounds=rounds, folder=folder)
    print(f"{name:38}{cost}{peer_cost}{peer_cost.seconds / cost.seconds:8.1f}", flush=True)


def heading(*columns):
    print("\n{:38}{:>18}{:>18}{:>8}".format(*columns))


def beside_wsimport(data, scratch):
    heading("one contract", "wsap", "wsimport", "faster")
    path = data / "wild/ruby-wsdl/wsdl/economic.wsdl"
    compare(path.stem, scan(path), wsimport(path, scratch), 3)


def beside_zeep(estates):
    heading("an estate", "wsap", "zeep", "faster")
    for name, folder in estates.items():
        # zeep reads shared schemas again for each contract, which takes it most of a minute.
        rounds = 1 if "share" in name else 5
        compare(name, scan(folder), zeep(sorted(folder.rglob("*.wsdl"))), rounds)


def audit_over_scan(estates, scratch):
    heading("an audit", "scan", "audit", "longer")
    for name, folder in {"examples": EXAMPLES, **estates}.items():
        compare(name, scan(folder), [WSAP, "audit", folder, "--output", scratch / "audit"], 3)


def with_conventions(estates):
    heading("the example standard", "without", "with", "longer")
    for name, folder in {"shipment.wsdl": EXAMPLES / "shipment.wsdl", **estates}.items():
        compare(name, scan(folder), scan(folder, "--config", EXAMPLES / "company-standard.toml"), 3)


def without_copies(data, scratch):
    """The same estate with a different comment in each file, so that no two are copies."""
    heading("copied files", "copies", "distinct", "longer")
    copied, distinct = (copied_estate(scratch / name, data) for name in ("copied", "distinct"))
    for number, file in enumerate(sorted([*distinct.rglob("*.xsd"), *distinct.rglob("*.wsdl")])):
        file.write_bytes(file.read_bytes() + b"<!-- %d -->" % number)
    compare("240 modules", scan(copied), scan(distinct), 3)


def hook_among_importers(scratch):
    """Every contract imports a schema, so none can be passed over at a glance."""
    heading("the hook", "hook", "scan", "faster")
    repository = commit(deep_estate(scratch / "importers", 1750))
    compare("1,750 small contracts", scan("--pre-commit", HOOK_SCHEMA), scan("."), 3, repository)


def main():
    require_wsimport()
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
        without_copies(data, scratch)
        hook_among_importers(scratch)


if __name__ == "__main__":
    main()
