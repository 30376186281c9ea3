"""How many breaks between real versions have a witness: python benchmarks/witnesses.py [DATA]"""

import csv
from collections import Counter

from timing import data_folder

import wsap

if __name__ == "__main__":
    wild = data_folder() / "wild"
    with (wild / "PAIRS.tsv").open(encoding="utf-8") as listed:
        pairs = [(wild / row["old"], wild / row["new"]) for row in csv.DictReader(listed, delimiter="\t")]
    changes = (change for pair in pairs for change in wsap.diff(*pair).changes)
    breaks = [change for change in changes if change.level == "breaking" and change.direction]
    lacking = Counter(change.kind for change in breaks if not change.witness)
    print(f"{len(breaks) - lacking.total()} of {len(breaks)} breaks in a message have a witness.")
    print("Without one:", dict(lacking))
