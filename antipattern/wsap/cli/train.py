"""`wsap train`"""

from pathlib import Path
from typing import Annotated

import typer

from wsap.cli import UNUSABLE_INPUT
from wsap.cli import learning_options as options
from wsap.cli.output import print_note
from wsap.cli.scan_options import Jobs
from wsap.support.files import check_output, stored_kind
from wsap_metrics.errors import InputError

app = typer.Typer()


@app.command()
def train(
    labels: options.Labels,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    group_by: options.GroupBy = None,
    selector: options.Selector = None,
    sampler: options.Sampler = None,
    classifier: options.Classifier = None,
    credit: Annotated[str, typer.Option(metavar="TEXT", help="Who labelled the data, for the record.")] = "",
    seed: options.Seed = 0,
    jobs: Jobs = None,
) -> None:
    """Fit the anti-pattern models to your own labelled services.

    \b
    Examples:
      wsap train labels.csv --output team.json
      wsap train labels.csv --output team.json --selector ga --sampler smote --classifier xgb
      wsap scan service.wsdl --model team.json
    """
    from wsap.detectors import MODEL_FORMAT, save_model
    from wsap.learning import evaluation, training
    from wsap.learning.export import EXPORTABLE

    recipe = options.recipe_of(selector, sampler, classifier)
    if recipe.parts and recipe.parts[2] not in EXPORTABLE:
        raise InputError(
            f"'{recipe.parts[2]}' cannot be saved as data, so it serves only in `wsap study` and "
            f"`wsap evaluate`. These can: {', '.join(EXPORTABLE)}."
        )
    check_output(output, stored_kind(MODEL_FORMAT.name), [labels])
    dataset = options.dataset_of(labels, jobs, group_by)
    model = training.train(dataset, recipe, seed)
    try:
        scores = evaluation.evaluate(dataset, recipe, seed=seed, repeats=1, jobs=jobs)["labels"]
    except InputError as error:
        scores = {}
        print_note(f"not cross-validated: {error.message}")
    recorded = {label: {name: own[name] for name in evaluation.MEASURES} for label, own in scores.items()}
    model.provenance.update(credit=credit, scores=recorded)
    save_model(model, output)
    for label in sorted(dataset.grades.keys() - model.detectors):
        print_note(
            f"{label} has too few services with it, or without it. Scans will use the shipped model for it."
        )
    for label in model.provenance["not_grouped"]:
        print_note(options.not_grouped_note(label, model.provenance["group_by"]))
    for missed in training.missed_rows(dataset, model):
        print_note(missed)
    print_note(
        f"Wrote {output}: {', '.join(model.detectors)}, by {recipe}, from {len(dataset.rows):,} services."
    )
    raise typer.Exit(UNUSABLE_INPUT if dataset.left_out else 0)
