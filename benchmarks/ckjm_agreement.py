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
    services: int
    matched: int
    # Classes that either side has.
    classes: int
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

    matched = classes = 0
    agreeing: Counter[str] = Counter()
    compared: Counter[str] = Counter()
    differences = []
    for service, theirs in reference.items():
        ours = {row.name: row for row in measure_stubs(read_contract(paths[service]))}
        classes += len(ours.keys() | theirs.keys())
        differences += [f"{service} {name}: missing" for name in sorted(theirs.keys() - ours.keys())]
        differences += [f"{service} {name}: extra" for name in sorted(ours.keys() - theirs.keys())]
        for name in sorted(ours.keys() & theirs.keys()):
            matched += 1
            for metric in METRICS:
                if metric in NEED_THE_PARENT and theirs[name]["dit"] == "0":
                    continue
                compared[metric] += 1
                value, expected = getattr(ours[name], metric), float(theirs[name][metric])
                if abs(value - expected) <= max(ROUNDING, SIZE_TOLERANCE.get(metric, ROUNDING) * expected):
                    agreeing[metric] += 1
                else:
                    differences.append(f"{service} {name}: {metric} is {value:g}, not {expected:g}")
    return Agreement(len(reference), matched, classes, agreeing, compared, differences)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--differences", action="store_true", help="list every class and value that differs")
    options = parser.parse_args()
    result = measure_agreement(options.data / "antipatterns")
    if options.differences:
        print(*result.differences, sep="\n")
    print(f"{result.services} services")
    print(f"{'names':8}{result.matched:6} of {result.classes}  {result.matched / result.classes:.2%}")
    for metric in METRICS:
        agreeing, compared = result.agreeing[metric], result.compared[metric]
        print(f"{metric:8}{agreeing:6} of {compared}  {agreeing / compared:.2%}")


if __name__ == "__main__":
    main()
