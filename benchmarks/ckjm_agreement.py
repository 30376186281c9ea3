"""How well wsap's class metrics agree with what CKJM measured on wsimport's classes.

Usage: python benchmarks/ckjm_agreement.py [DATA] [--differences]
"""

import argparse
import csv
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from wsap_metrics.ck import METRICS
from wsap_metrics.class_metrics import measure_stubs
from wsap_metrics.reading import read_contract

# Where CKJM could not load a class's parent it reports a depth of 0, and these are wrong.
NEED_THE_PARENT = ("dit", "mfa", "ic", "cbm")
# The file has six significant digits, and at most six decimals.
ROUNDING = 1e-5
SIZE_TOLERANCE = {"loc": 0.05, "amc": 0.05}


class Agreement(NamedTuple):
    # For each service, how many classes are "matched" by name, "missing" and "extra".
    names: dict[str, Counter[str]]
    agreeing: Counter[str]
    compared: Counter[str]
    differences: list[str]


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def measure_agreement(folder: Path) -> Agreement:
    paths = {row["service"]: folder / row["path"] for row in read_rows(folder / "labels.csv")}
    reference: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    for row in read_rows(folder / "ckjm-classes.csv"):
        reference[row["service"]][row["class"]] = row

    names = {}
    agreeing: Counter[str] = Counter()
    compared: Counter[str] = Counter()
    differences = []
    for service, theirs in reference.items():
        ours = {row.name: row for row in measure_stubs(read_contract(paths[service]))}
        missing, extra = theirs.keys() - ours.keys(), ours.keys() - theirs.keys()
        names[service] = Counter(matched=len(ours) - len(extra), missing=len(missing), extra=len(extra))
        differences += [f"{service} {name}: missing" for name in sorted(missing)]
        differences += [f"{service} {name}: extra" for name in sorted(extra)]
        for name in sorted(ours.keys() & theirs.keys()):
            for metric in METRICS:
                if metric in NEED_THE_PARENT and theirs[name]["dit"] == "0":
                    continue
                compared[metric] += 1
                value, expected = getattr(ours[name], metric), float(theirs[name][metric])
                if abs(value - expected) <= max(ROUNDING, SIZE_TOLERANCE.get(metric, ROUNDING) * expected):
                    agreeing[metric] += 1
                else:
                    differences.append(f"{service} {name}: {metric} is {value:g}, not {expected:g}")
    return Agreement(names, agreeing, compared, differences)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--differences", action="store_true", help="list every class and value that differs")
    options = parser.parse_args()
    result = measure_agreement(options.data / "antipatterns")
    if options.differences:
        print(*result.differences, sep="\n")
    unequal = {service: each for service, each in result.names.items() if each["missing"] or each["extra"]}
    for service, counts in unequal.items():
        print(f"{service}: {counts['matched']} matched, {counts['missing']} missing, {counts['extra']} extra")
    names = sum(result.names.values(), Counter())
    for label, part, whole in (
        ("services with equal names", len(result.names) - len(unequal), len(result.names)),
        ("class names", names["matched"], names.total()),
        *((metric, result.agreeing[metric], result.compared[metric]) for metric in METRICS),
    ):
        print(f"{label:26}{part:6} of {whole:<5} {part / whole:7.2%}")


if __name__ == "__main__":
    main()
