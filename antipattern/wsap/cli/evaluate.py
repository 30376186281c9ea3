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
    group_by: options.GroupBy = None,
    seed: options.Seed = 0,
    repeats: Annotated[
        int, typer.Option(min=1, metavar="N", help="How often to repeat the cross-validation.")
    ] = 5,
    output_format: Annotated[
        Literal["table", "json"], typer.Option("--format", "-f", help="The output's format.")
    ] = "table",
    selector: options.Selector = None,
    sampler: options.Sampler = None,
    classifier: options.Classifier = None,
    jobs: Jobs = None,
) -> None:
    """Cross-validate the ensemble, beside each of its members and the paper's pipeline.

    \b
    Examples:
      wsap evaluate labels.csv
      wsap evaluate labels.csv --group-by team --format json
    """
    from wsap.learning import evaluation

    recipe = options.recipe_of(selector, sampler, classifier)
    dataset = options.dataset_of(labels, jobs, group_by)
    result = evaluation.evaluate(dataset, recipe, seed=seed, repeats=repeats, jobs=jobs)
    if output_format == "json":
        print_json(result)
    else:
        _print_scores(result)
        _print_comparison(result)
        if dataset.is_graded:
            _print_warnings(result["warnings"])
        _print_method(result)
    raise typer.Exit(UNUSABLE_INPUT if dataset.left_out else 0)


def _rows(summary: dict[str, Any], total: str = "mean") -> dict[str, Any]:
    return {**summary["labels"], total: summary[total]}


def _print_scores(result: dict[str, Any]) -> None:
    print_table(
        ["", "AUC", "avg. precision", "F1", "precision", "recall", "symptoms' F1", "paper's F1"],
        [
            [
                label,
                *(f"{scores[name]:.3f} ±{scores['std'][name]:.3f}" for name in ("auc", "ap", "f1")),
                *(scores[name] for name in ("precision", "recall", "symptoms_f1")),
                _rows(result["paper"])[label]["f1"],
            ]
            for label, scores in _rows(result).items()
        ],
    )


def _print_comparison(result: dict[str, Any]) -> None:
    summaries = {
        "whole": result,
        **result["members"],
        "no class metrics": result["without_class_metrics"],
        "paper": result["paper"],
    }
    columns = {name: _rows(summary) for name, summary in summaries.items() if summary}
    print("\nAUC / average precision")
    print_table(
        ["", *columns],
        [
            [
                label,
                *(f"{column[label]['auc']:.3f} / {column[label]['ap']:.3f}" for column in columns.values()),
            ]
            for label in _rows(result)
        ],
    )


def _print_warnings(warnings: dict[str, Any]) -> None:
    def percent(share: float | None) -> str:
        return "-" if share is None else f"{share:.0%}"

    print("\nA warning is clear at grade 3 or 4, arguable at 2, and wrong at 0 or 1")
    print_table(
        ["", "warnings", "clear", "arguable", "wrong", "clear cases", "warned of"],
        [
            [
                label,
                f"{tally['count']:.1f}",
                *(percent(tally[name]) for name in ("clear", "arguable", "wrong")),
                tally["clear_cases"],
                percent(tally["clear_cases_reported"]),
            ]
            for label, tally in _rows(warnings, "pooled").items()
        ],
    )


def _print_method(result: dict[str, Any]) -> None:
    print()
    for label, reason in result["not_scorable"].items():
        print(f"{label} is not scorable: {reason}.")
    for label in result["not_grouped"]:
        print(options.not_grouped_note(label, result["group_by"]))
    grouping = f" by {result['group_by']}" if result["group_by"] else ""
    print(
        f"{result['services']:,} services, {result['folds']} folds{grouping}, dealt "
        f"{counted(result['repeats'], 'time')}; ± is the standard deviation over those.\n"
        "Every step is fitted inside its training fold. "
        "The symptoms' F1 is that of the rules' definitions alone, with no model."
    )
