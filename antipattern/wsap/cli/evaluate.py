"""`wsap evaluate`"""

from typing import Annotated, Any, Literal

import typer

from wsap.cli import UNUSABLE_INPUT
from wsap.cli import learning_options as options
from wsap.cli.output import print_json, print_table
from wsap.cli.scan_options import Jobs
from wsap_rules.phrases import counted

app = typer.Typer()


@app.command()
def evaluate(
    labels: options.Labels,
    group_by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Keep rows with one value here in one fold.")
    ] = None,
    seed: options.Seed = 0,
    repeats: Annotated[int, typer.Option(min=1, metavar="N", help="How often to deal the folds anew.")] = 5,
    output_format: Annotated[Literal["table", "json"], typer.Option("--format", "-f")] = "table",
    selector: options.Selector = None,
    sampler: options.Sampler = None,
    classifier: options.Classifier = None,
    jobs: Jobs = None,
) -> None:
    """Cross-validate the shipped pipeline, beside the paper's.

    \b
    Examples:
      wsap evaluate labels.csv
      wsap evaluate labels.csv --group-by provider --format json
    """
    from wsap.learning import evaluation

    recipe = options.recipe_of(selector, sampler, classifier)
    dataset = options.dataset_of(labels, jobs)
    groups = [name.casefold() for name in dataset.text(group_by)] if group_by else None
    result = evaluation.evaluate(dataset, recipe, seed=seed, repeats=repeats, groups=groups, jobs=jobs)
    if output_format == "json":
        print_json({**result, "group_by": group_by})
    else:
        _print_result(result)
    raise typer.Exit(UNUSABLE_INPUT if dataset.left_out else 0)


def _print_result(result: dict[str, Any]) -> None:
    def spread(scores: dict[str, Any], *names: str) -> list[str]:
        return [f"{scores[name]:.3f} ±{scores['std'][name]:.3f}" for name in names]

    ours = {**result["labels"], "mean": result["mean"]}
    papers = {**result["paper"]["labels"], "mean": result["paper"]["mean"]}
    print_table(
        [
            "",
            "AUC",
            "avg. precision",
            "F1",
            "precision",
            "recall",
            "symptoms' F1",
            "paper's AUC",
            "paper's F1",
        ],
        [
            [
                label,
                *spread(scores, "auc", "ap", "f1"),
                scores["precision"],
                scores["recall"],
                scores["symptoms_f1"],
                *spread(papers[label], "auc", "f1"),
            ]
            for label, scores in ours.items()
        ],
    )
    for label, reason in result["not_scorable"].items():
        print(f"{label} is not scorable: {reason}.")
    print(
        f"\n{result['services']:,} services, {result['folds']} folds, dealt {counted(result['repeats'], 'time')}; "
        "± is the standard deviation over those. Every step is fitted inside its training fold.\n"
        "The symptoms' F1 is that of the rules' definitions alone, with no model."
    )
