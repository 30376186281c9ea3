"""The figures of docs/domains.md.

Usage: python benchmarks/domains.py [DATA] [--paper | --embeddings]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from wsap.cli.output import print_table
from wsap.domain import UNKNOWN, assign_domains
from wsap.domain.domain_list import DomainList, ListedDomain
from wsap.domain.evaluation import cross_validate, outcomes_of, summarise
from wsap.domain.inputs import read_service_table
from wsap.domain.recipe import Classifier, DomainRecipe, Vectors
from wsap.domain.training import train
from wsap_metrics.text.embeddings import with_embeddings
from wsap_metrics.text.wordnet import WordNet

# The shipped domains that count as right for each label of the real services.
SHIPPED_DOMAINS = {
    "financial": {"finance", "accounting", "payments", "insurance"},
    "science": {"science", "health"},
    "search": {"search-and-reference"},
    "shipping": {"shipping"},
    "travel": {"travel"},
    "weather": {"weather"},
}
# What an architect might write for those labels, before seeing any contract.
LISTED_WORDS = {
    "financial": "bank payment currency tax stock",
    "science": "biology chemistry gene protein astronomy",
    "search": "find lookup query keyword directory",
    "shipping": "parcel delivery freight carrier tracking",
    "travel": "flight hotel booking airport tour",
    "weather": "forecast temperature rain wind climate",
}
SEEDS = 5


def folded(estate, group=None, seeds=SEEDS, wordnet=None, **choices):
    """The accuracy of ten-fold cross-validation for each seed."""
    services = with_embeddings(estate.services) if choices.get("embeddings") else estate.services
    domains, groups = estate.columns["domain"], estate.columns.get(group)
    recipes = (DomainRecipe(seed=seed, **choices) for seed in range(seeds))
    return [
        summarise(cross_validate(services, domains, recipe, groups=groups, wordnet=wordnet)).accuracy
        for recipe in recipes
    ]


def held_out(data, **choices):
    fit, test = (
        read_service_table(data / "programmableweb" / name, ["category"])
        for name in ("train.csv", "test.csv")
    )
    prepare = with_embeddings if choices.get("embeddings") else list
    model = train(prepare(fit.services), fit.columns["category"], DomainRecipe(**choices))
    return summarise(outcomes_of(model, prepare(test.services), test.columns["category"])).accuracy


def print_baseline(data):
    fit, test = (pd.read_csv(data / "programmableweb" / name) for name in ("train.csv", "test.csv"))
    model = make_pipeline(TfidfVectorizer(stop_words="english", sublinear_tf=True), LinearSVC())
    model.fit(fit["name"] + " " + fit.description, fit.category)
    accuracy = model.score(test["name"] + " " + test.description, test.category)
    print(f"Plain TF-IDF and a linear SVM on ProgrammableWeb: {accuracy:.3f}")


def spread(values):
    return f"{np.mean(values):.3f} ({min(values):.3f} to {max(values):.3f})"


def print_own(data, owls, real, recipes):
    rows = [
        (
            name,
            spread(folded(owls, **choices)),
            spread(folded(real, "provider", **choices)),
            held_out(data, **choices),
        )
        for name, choices in recipes.items()
    ]
    print_table(["recipe", "OWLS-TC4", "real, by provider", "ProgrammableWeb"], rows)


def print_untrained(real):
    labels = real.columns["domain"]
    listed = DomainList(
        [ListedDomain(name, {name, *words.split()}, []) for name, words in LISTED_WORDS.items()], []
    )
    rows = []
    for name, classifier in (("the shipped model", None), ("five words a domain", listed)):
        found = assign_domains(real.services, classifier)
        pairs = zip(found, labels, strict=True)
        right = np.array([answer.closest in {label, *SHIPPED_DOMAINS[label]} for answer, label in pairs])
        sure = np.array([answer.domain != UNKNOWN for answer in found])
        rows.append((name, right.mean(), sure.mean(), right[sure].mean()))
    print_table(["real services, untrained", "closest is right", "answered", "answers that are right"], rows)


def print_paper(owls):
    wordnet = WordNet()
    rows = []
    for vectors in Vectors:
        # The paper compares all its classifiers on these two. Bagging is too slow to run on every vector.
        everything = vectors in (Vectors.SYNTACTIC, Vectors.SV5)
        chosen = Classifier if everything else (Classifier.SVM, Classifier.RANDOM_FOREST)
        found = {
            one: folded(owls, seeds=1, wordnet=wordnet, vectors=vectors, classifier=one)[0] for one in chosen
        }
        rows.append((vectors, *map(found.get, Classifier)))
    print_table(["OWLS-TC4", *Classifier], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--paper", action="store_true", help="the paper's vectors and classifiers")
    parser.add_argument("--embeddings", action="store_true", help="the default with all-MiniLM-L6-v2")
    options = parser.parse_args()
    owls = read_service_table(options.data / "owls-tc4" / "labels.csv", ["domain"])
    real = read_service_table(options.data / "antipatterns" / "labels.csv", ["domain", "provider"])
    if options.paper:
        print_paper(owls)
    elif options.embeddings:
        print_own(options.data, owls, real, {"embeddings": {"embeddings": True}})
    else:
        print_own(options.data, owls, real, {"default": {}})
        print_baseline(options.data)
        print_untrained(real)


if __name__ == "__main__":
    main()
