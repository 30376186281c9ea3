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
        metavar="LABELS.csv", help="A table with path, and 1 or 0 under any of GOWS, FGWS, DWS, CWS and AWS."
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
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="Seeds every random choice.")]


def recipe_of(selector: str | None, sampler: str | None, classifier: str | None) -> "Recipe":
    """The shipped recipe or, if any part is named, the paper's pipeline with that part in place."""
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


def dataset_of(labels: Path, jobs: int | None) -> "Dataset":
    from wsap.learning.dataset import load_dataset

    dataset = load_dataset(labels, jobs)
    for reason in dataset.left_out:
        print_error(f"{reason} The row is left out.")
    return dataset
