"""A scan's findings on the fifth of the publishers that was set aside, with a model trained on the others.

Usage: python benchmarks/held_out.py DATA
"""

import csv
import hashlib
import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from sklearn.metrics import average_precision_score, roc_auc_score

import wsap
from wsap.detectors import save_model
from wsap.learning.dataset import load_dataset
from wsap.learning.grades import ARGUABLE, CLEAR
from wsap.learning.recipe import Recipe
from wsap.learning.training import train
from wsap_rules.antipatterns import ANTIPATTERNS


def is_held_out(publisher: str) -> bool:
    return hashlib.sha256(publisher.encode()).digest()[0] % 5 == 0


def train_on(rows: list[dict[str, str]], folder: Path) -> Path:
    with (folder / "labels.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    save_model(train(load_dataset(folder / "labels.csv"), Recipe()), folder / "model.json")
    return folder / "model.json"


def tally(grades: list[int], cases: int) -> str:
    clear, wrong = sum(grade >= CLEAR for grade in grades), sum(grade < ARGUABLE for grade in grades)
    return f"{len(grades)} warnings, {clear} clear, {wrong} wrong; {cases} clear cases"


def main(folder: Path) -> None:
    with (folder / "labels.csv").open(encoding="utf-8") as labels:
        rows = [row | {"path": str((folder / row["path"]).resolve())} for row in csv.DictReader(labels)]
    held_out = [row for row in rows if is_held_out(row["publisher"])]
    with TemporaryDirectory() as scratch:
        model = train_on([row for row in rows if not is_held_out(row["publisher"])], Path(scratch))
        contracts = [
            wsap.scan(row["path"], select=["antipatterns"], model=model).contracts[0] for row in held_out
        ]
    print(f"{len(held_out)} contracts of {len({row['publisher'] for row in held_out})} publishers")
    all_warned, all_cases, precisions = [], 0, []
    for label, antipattern in ANTIPATTERNS.items():
        grades = [int(row[f"{label}_grade"]) for row in held_out]
        is_clear = [grade >= CLEAR for grade in grades]
        probabilities = [contract.antipatterns[label].probability for contract in contracts]
        warned = [
            grade
            for grade, contract in zip(grades, contracts, strict=True)
            if any(finding.rule == antipattern.rule.name for finding in contract.failures)
        ]
        precisions.append(average_precision_score(is_clear, probabilities))
        auc = roc_auc_score(is_clear, probabilities)
        print(f"{label}: AP {precisions[-1]:.2f}, AUC {auc:.2f}; {tally(warned, sum(is_clear))}")
        if antipattern.rule.severity == "warning":
            all_warned, all_cases = all_warned + warned, all_cases + sum(is_clear)
    print(f"all: mean AP {mean(precisions):.2f}; {tally(all_warned, all_cases)}, fine-grained apart")


if __name__ == "__main__":
    main(Path(sys.argv[1], "reviewed"))
