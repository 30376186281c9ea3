"""One execution of the stochastic local search on TF-IDF of the 1,007 OWLS-TC profiles in seven domains."""

import argparse
import time
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from wsap.estimators import SLSSelector
from wsap.study.selection import SelectionMethod
from wsap.tables import read_table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--classifiers", default="gnb,bn,knn")
    options = parser.parse_args()

    table = read_table(options.data / "owls-tc4" / "profiles.csv")
    domains = np.array(table.text("domain"))
    in_paper = ~np.isin(domains, ["geography", "simulation"])
    descriptions = np.array(table.text("description", allow_missing=True))[in_paper]
    X = TfidfVectorizer(stop_words="english").fit_transform(descriptions)
    print(f"{X.shape[0]} rows, {X.shape[1]} columns")
    for name in options.classifiers.split(","):
        started = time.process_time()
        selector = SLSSelector(SelectionMethod(classifier=name).judge(), n_executions=1, random_state=0)
        selector.fit(X, domains[in_paper])
        seconds = time.process_time() - started
        kept = selector.support_.sum()
        print(f"{name}: {seconds:.1f} CPU s, {kept} columns kept, its own accuracy {selector.score_:.3f}")


if __name__ == "__main__":
    main()
