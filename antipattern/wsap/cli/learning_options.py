"""What `wsap train` and `wsap evaluate` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsap.cli.output import print_error

if TYPE_CHECKING:
    from wsap.learning.dataset import Dataset
    from wsap.learning.recipe import Recipe

Labels = Annotated[
    Path,
    typer.Argument(
        metavar="LABELS.csv",
        help="A table with path, and 1 or 0, or a grade from 0 to 4, under any of GOWS, FGWS, DWS, CWS and AWS.",
    ),
]
Selector = Annotated[
    str | None, typer.Option(metavar="NAME", help="A feature set of `wsap study`, such as ga.")
]
Sampler = Annotated[
    str | None, typer.Option(metavar="NAME", help="A sampler of `wsap study`, such as smote.")
]
Classifier = Annotated[
    str | None, typer.Option(metavar="NAME", help="A classifier of `wsap study`, such as xgb.")
]
GroupBy = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMN",
        help="Keep rows with one value here in one fold. By default publisher, provider or the namespace's owner.",
    ),
]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="Seeds every random choice.")]


def recipe_of(selector: str | None, sampler: str | None, classifier: str | None) -> "Recipe":
    """The ensemble or, if any part is named, the paper's pipeline with that part in place."""
    from wsap.learning import catalogue
    from wsap.learning.recipe import Recipe

    if not (selector or sampler or classifier):
        return Recipe()
    papers = catalogue.PAPER_PIPELINE
    return Recipe(
        (
            catalogue.known_name(selector or papers[0], "selector", catalogue.SELECTORS),
            catalogue.known_name(sampler or papers[1], "sampler", catalogue.SAMPLERS),
            catalogue.known_name(classifier or papers[2], "classifier", catalogue.CLASSIFIERS),
        )
    )


def dataset_of(labels: Path, jobs: int | None, group_by: str | None) -> "Dataset":
    from wsap.learning.dataset import load_dataset

    dataset = load_dataset(labels, jobs, group_by)
    for reason in dataset.left_out:
        print_error(f"{reason} The row is left out.")
    return dataset


def not_grouped_note(label: str, group_by: str) -> str:
    return (
        f"{label} cannot be dealt into folds by {group_by}: there are too few groups, or one holds nearly all "
        "its cases. Its folds are stratified instead, which flatters it."
    )
