"""How well the proposed splits agree with known ones, and how stable they are.

Usage: python benchmarks/grouping.py DATA [--held-out]

A fifth of the publishers is for checking a finished design, and its splits are only scored with --held-out.
"""

import argparse
import csv
import json
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean, stdev

from held_out import is_held_out
from made_up import LANGUAGES, real_outlines, translator
from sklearn.metrics import adjusted_rand_score

from wsap.learning.outlines import Outline, as_wsdl, merged
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading import read_contract

MERGES = 60
ADDED_OPERATIONS = 3
DRAWS = 5

# The part of each operation, by its name.
Placement = Mapping[str, str]


def proposal(contract: Contract, without: Sequence[str] = ()) -> Placement:
    interface = Interface(contract)
    interface.operations = [operation for operation in interface.operations if operation.name not in without]
    return {operation.name: group.name for group in interface.split.groups for operation in group.operations}


def agreement(truth: Placement, proposed: Placement) -> float:
    """The adjusted Rand index. An operation that is in no proposed part counts as a part of its own."""
    return float(
        adjusted_rand_score(list(truth.values()), [proposed.get(name, f"<{name}>") for name in truth])
    )


def stabilities(contract: Contract, proposed: Placement) -> Iterator[float]:
    """How well the split agrees with that of an earlier version, which lacked a few operations."""
    chance = random.Random(0)
    for _ in range(DRAWS if proposed else 0):
        earlier = proposal(contract, without=chance.sample(sorted(proposed), ADDED_OPERATIONS))
        yield agreement(earlier, proposed) if earlier else 0.0


def report(title: str, scores: Sequence[float]) -> None:
    print(
        f"{title} ({len(scores)}): {mean(scores):.3f}, standard error {stdev(scores) / len(scores) ** 0.5:.3f}"
    )


def score_real(folder: Path, held_out: bool) -> None:
    with (folder / "labels.csv").open(encoding="utf-8") as labels:
        publishers = {row["path"]: row["publisher"] for row in csv.DictReader(labels)}
    scores, stable, parts, wanted = [], [], [], []
    for path, readings in json.loads((folder / "splits.json").read_text(encoding="utf-8")).items():
        if is_held_out(publishers[path]) != held_out:
            continue
        contract = read_contract(folder / path)
        proposed = proposal(contract)
        truths = [{name: part for part, names in split.items() for name in names} for split in readings]
        scores.append(mean(agreement(truth, proposed) for truth in truths))
        stable.append(mean(list(stabilities(contract, proposed)) or [1.0]))
        parts.append(len(set(proposed.values())))
        wanted.append(mean(map(len, readings)))
    report(f"real god objects, {'held out' if held_out else 'seen in design'}", scores)
    report(f"  the same, before and after {ADDED_OPERATIONS} operations are added", stable)
    print(
        f"  {mean(parts):.1f} parts on average and {max(parts)} at most; the labels have {mean(wanted):.1f}"
    )


def merges_of(outlines: list[Outline]) -> Iterator[tuple[Outline, dict[str, str]]]:
    chance = random.Random(4096)
    donors = [outline for outline in outlines if 4 <= len(outline.calls) <= 20]
    for _ in range(MERGES):
        parts = chance.sample(donors, chance.randint(3, 5))
        uses = Counter(call.name for part in parts for call in part.calls)
        truth = {
            call.name: str(n) for n, part in enumerate(parts) for call in part.calls if uses[call.name] == 1
        }
        yield merged(parts), truth


def score_of(merge: Outline, truth: Placement) -> float:
    return agreement(truth, proposal(read_contract("made.wsdl", data=as_wsdl(shuffled(merge)))))


def shuffled(outline: Outline) -> Outline:
    """The order of a merge's operations would give its answer away."""
    return outline._replace(calls=tuple(random.Random(0).sample(outline.calls, len(outline.calls))))


def score_merges(data: Path) -> None:
    truths = json.loads((data / "merged/truth.json").read_text(encoding="utf-8"))
    report(
        "merged",
        [agreement(truth, proposal(read_contract(data / "merged" / name))) for name, truth in truths.items()],
    )
    merges = list(merges_of(real_outlines(data)))
    report("merges of other vendors", [score_of(merge, truth) for merge, truth in merges])
    for language, grammar in LANGUAGES.items():
        translate = translator(*grammar)
        scores = [
            score_of(merge.renamed(translate), {translate(name): part for name, part in truth.items()})
            for merge, truth in merges
        ]
        report(f"  in {language}", scores)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", action="store_true")
    arguments = parser.parse_args()
    score_real(arguments.data / "reviewed", arguments.held_out)
    if not arguments.held_out:
        score_merges(arguments.data)
