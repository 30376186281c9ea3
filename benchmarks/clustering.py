"""The figures of docs/clustering.md.

Usage: python benchmarks/clustering.py [DATA] [--embeddings | --scale | --known-k]
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

from wsap.cli.output import print_table
from wsap.clustering import cluster_services, description_words
from wsap.clustering.comparison import ClusteringScores, compare, score
from wsap.domain.inputs import read_service_table
from wsap_metrics.text.embeddings import with_embeddings

CATEGORIES = 5
SETS = 10
SCALE = 10_000
ESTATES = 100


def labels_of(clustering):
    return [placed.cluster if placed else 0 for placed in clustering.placements]


def scores_on(rows, seed):
    """Each method's scores on these rows of ProgrammableWeb."""
    truth, services = list(rows.category), list(rows.words)
    clustering = cluster_services(services, CATEGORIES, seed=seed)
    scores = compare(services, truth, clustering, CATEGORIES, seed=seed)
    scores["k not given"] = score(truth, labels_of(cluster_services(services, seed=seed)))
    paired = cluster_services(services, CATEGORIES, pair_share=0.3, seed=seed)
    scores["with word pairs"] = score(truth, labels_of(paired))
    # This baseline shares no code with wsap.
    vectoriser = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2)
    tfidf = vectoriser.fit_transform(rows["name"] + " " + rows.description)
    k_means = KMeans(CATEGORIES, n_init=10, random_state=seed)
    scores["k-means on scikit-learn's TF-IDF"] = score(truth, k_means.fit_predict(tfidf))
    return scores


def print_means(title, results):
    methods = defaultdict(list)
    for scores in results:
        for method, values in scores.items():
            methods[method].append(values)
    print_table(
        [title, *ClusteringScores._fields], [(name, *np.mean(rows, axis=0)) for name, rows in methods.items()]
    )
    print(flush=True)


def print_quality(table, embeddings):
    services = list(map(description_words, table["name"], table.description))
    table = table.assign(words=pd.Series(with_embeddings(services) if embeddings else services))
    sizes = table.category.value_counts()
    random = np.random.default_rng(0)
    sets = [random.choice(sorted(sizes.index), CATEGORIES, replace=False) for _ in range(SETS)]
    results = [scores_on(table[table.category.isin(chosen)], seed) for seed, chosen in enumerate(sets)]
    print_means(f"{SETS} random sets", results)


def print_contracts(data):
    estate = read_service_table(data / "antipatterns" / "labels.csv", ["domain"])
    found = [labels_of(cluster_services(estate.services, seed=seed)) for seed in range(5)]
    print_means("185 contracts", [{"by domain": score(estate.columns["domain"], labels)} for labels in found])


def made_up_estate(random):
    """Services about 2 to 12 subjects that each have their own words, and the number of subjects."""

    def vocabulary(sizes):
        return ["".join(random.choice(list("bcdfgklmnprtvz"), 5)) for _ in range(random.choice(sizes))]

    subjects = [vocabulary([6, 12, 30]) for _ in range(random.integers(2, 13))]
    common, largest = vocabulary([5, 30]), random.choice([8, 20, 60])
    texts = [
        " ".join([*random.choice(own, 10), *random.choice(common, 3)])
        for own in subjects
        for _ in range(random.integers(5, largest + 1))
    ]
    return [description_words("", text) for text in texts], len(subjects)


def print_known_k():
    random = np.random.default_rng(0)
    estates = (made_up_estate(random) for _ in range(ESTATES))
    errors = np.array([abs(len(cluster_services(services).clusters) - k) for services, k in estates])
    print(
        f"Of {ESTATES} estates, k is exact for {(errors == 0).sum()}, within one for {(errors <= 1).sum()}."
    )


def print_scale(table):
    with tempfile.TemporaryDirectory() as folder:
        for size in (SCALE // 10, SCALE):
            path = Path(folder, "services.csv")
            table.sample(size, random_state=0).to_csv(path, index=False)
            started = time.perf_counter()
            command = [sys.executable, "-m", "wsap", "cluster", str(path), "--format", "csv"]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            # Linux counts the peak in kilobytes.
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            print(f"{size} services: {time.perf_counter() - started:.1f} s, {peak:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--embeddings", action="store_true", help="cluster with all-MiniLM-L6-v2 too")
    parser.add_argument("--scale", action="store_true", help="time the command, in place of scoring it")
    parser.add_argument("--known-k", action="store_true", help="find k in made-up estates")
    options = parser.parse_args()
    files = (options.data / "programmableweb" / name for name in ("train.csv", "test.csv"))
    table = pd.concat((pd.read_csv(file, keep_default_na=False) for file in files), ignore_index=True)
    if options.scale:
        print_scale(table)
    elif options.known_k:
        print_known_k()
    else:
        print_contracts(options.data)
        print_quality(table, options.embeddings)


if __name__ == "__main__":
    main()
