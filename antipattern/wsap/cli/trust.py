"""`wsap trust`: score services from their measured quality, and fit or compare models of trust."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsap import __version__
from wsap.cli.output import ListFormat, ScoreFormat, print_csv, print_json, print_note, print_table
from wsap.support.escaping import printable
from wsap.support.files import check_output, stored_kind
from wsap_metrics.errors import InputError

if TYPE_CHECKING:
    from wsap.trust.evaluation import PredictionScores
    from wsap.trust.measurements import Measurements
    from wsap.trust.scoring import TrustScore
    from wsap.trust.training import Reversal

_NAMES_SHOWN = 5
_INPUTS_SHOWN = 8

app = typer.Typer()
group = typer.Typer(
    no_args_is_help=True, help="Score which services can be relied on, from their monitoring."
)
app.add_typer(group, name="trust")


RatingsArgument = Annotated[Path, typer.Argument(metavar="CSV", help="A QoS table with a column of ratings.")]
TargetOption = Annotated[str, typer.Option(metavar="COLUMN", help="The column of ratings.")]
ScaleOption = Annotated[tuple[float, float], typer.Option(metavar="WORST BEST", help="The ratings' range.")]
EpochsOption = Annotated[int, typer.Option(min=1, metavar="N", help="Rounds of learning for each system.")]
CutsOption = Annotated[
    tuple[float, float] | None,
    typer.Option(metavar="NULL TRUST", help="The lowest scores of these two classes.  [default: 1/3, 2/3]"),
]


@group.command()
def score(
    table: Annotated[Path, typer.Argument(metavar="CSV", help="One row a service, or one a measurement.")],
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="A model from wsap trust train.")] = None,
    cuts: CutsOption = None,
    output_format: Annotated[
        ListFormat, typer.Option("--format", "-f", help="The output's format.")
    ] = ListFormat.table,
) -> None:
    """Give each service a score from 0 to 1, and a class.

    The classes are trust, null (neutral) and distrust.

    The table has a service column, and any of response_time_ms, p95_ms, error_rate (or calls and errors),
    availability, capacity and further inputs.

    Example: wsap trust score examples/qos.csv
    """
    from wsap.trust import STATED_MODEL_NOTE, Cuts, load_model
    from wsap.trust.measurements import read_measurements
    from wsap.trust.scoring import inputs_for, score_services, unfamiliar_services

    class_cuts = Cuts(*cuts or ())
    fitted = load_model(model) if model else None
    measurements = read_measurements(table, inputs_for(fitted))
    scores = score_services(measurements, fitted, class_cuts)
    source = f"Trust scores come from the model {model}." if model else STATED_MODEL_NOTE
    if output_format is ListFormat.json:
        print_json({"version": 1, "model": source, "services": [entry.as_json() for entry in scores]})
    elif output_format is ListFormat.csv:
        print_csv(["service", "trust", "class"], ((s.service, s.trust, s.trust_class) for s in scores))
        print_note(source)
    else:
        _print_scores(scores, list(measurements.inputs))
        print(f"\n{printable(source)}", flush=True)
    if fitted and (unfamiliar := unfamiliar_services(measurements, fitted)):
        names = ", ".join(unfamiliar[:_NAMES_SHOWN]) + (", ..." if len(unfamiliar) > _NAMES_SHOWN else "")
        print_note(
            f"Uncertain, as the model was trained on nothing like them: {names} ({len(unfamiliar)} in all)."
        )
    _note_inputs(measurements, list(fitted.scales if fitted else measurements.inputs))


def _print_scores(scores: list["TrustScore"], inputs: list[str]) -> None:
    """The worst first. Inputs that only some services lack get a column; the others get one note."""
    header = ["service", "trust", "class", "pulled down by", "absent"]
    lacking = {
        absent: ", ".join(name for name in inputs if name in absent)
        for absent in {entry.absent for entry in scores}
    }
    rows = [
        [entry.service, entry.trust, entry.trust_class, entry.reason or None, lacking[entry.absent] or None]
        for entry in sorted(scores, key=lambda entry: entry.trust)
    ]
    width = len(header) if any(lacking.values()) else -1
    print_table(header[:width], (row[:width] for row in rows))


def _note_inputs(measurements: "Measurements", used: list[str]) -> None:
    from wsap.trust.inputs import INPUTS

    for note in measurements.notes:
        print_note(note)
    if unused := [name for name in measurements.inputs if name not in used]:
        print_note(f"Inputs that the model was not trained on: {', '.join(unused)}.")
    if gaps := measurements.count_gaps():
        counts = ", ".join(f"{name} for {count}" for name, count in gaps.items())
        print_note(f"Absent for some of the {len(measurements.services)} services: {counts}.")
    if absent := [name for name in INPUTS if name not in measurements.inputs]:
        more = f" and {len(absent) - _INPUTS_SHOWN} more" if len(absent) > _INPUTS_SHOWN else ""
        print_note(
            f"Absent inputs, which are left out and not guessed: {', '.join(absent[:_INPUTS_SHOWN])}{more}."
        )


@group.command()
def train(
    table: RatingsArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The JSON file to write.")],
    target: TargetOption = "trust",
    scale: ScaleOption = (0, 1),
    membership: Annotated[
        str, typer.Option(metavar="NAME", help="One of the eight functions that evaluate compares.")
    ] = "gbellmf",
    epochs: EpochsOption = 10,
) -> None:
    """Fit a model to your own ratings.

    It also reports where a better input lowers the model's score.

    Example: wsap trust train ratings.csv --scale 1 5 --output trust.json
    """
    from wsap.fuzzy.membership import SHAPES
    from wsap.trust.measurements import read_ratings
    from wsap.trust.model_file import FORMAT, save_model
    from wsap.trust.training import find_reversals, fit_hierarchy, require_ratings

    if (membership := membership.lower()) not in SHAPES:
        raise InputError(f"There is no membership function '{membership}'. Choose from {', '.join(SHAPES)}.")
    check_output(output, stored_kind(FORMAT.name), [table])
    measurements, ratings = read_ratings(table, target, scale)
    require_ratings(measurements, ratings)
    model = fit_hierarchy(measurements.inputs, ratings, membership=membership, epochs=epochs)
    rmse = float(((model.trust(model.grade(measurements.inputs)) - ratings) ** 2).mean() ** 0.5)
    provenance = {"wsap": __version__, "table": table.name, "services": len(ratings), "training_rmse": rmse}
    save_model(model, output, provenance)

    print(f"Saved {printable(str(output))}, fitted to {len(ratings)} services.")
    print(f"RMSE on those services: {rmse:.4f}. For unseen services, run wsap trust evaluate.\n")
    print_table(["system", "inputs"], ((stage.name, ", ".join(stage.inputs)) for stage in model.stages))
    _print_reversals(find_reversals(model, measurements))
    _note_inputs(measurements, list(model.scales))


def _print_reversals(reversals: list["Reversal"]) -> None:
    if not reversals:
        print("\nNo case was found in which a better input lowers the score.", flush=True)
        return
    print("\nIn this model a better input can lower the score:")
    print_table(
        ["input", "largest fall", "from", "to", "for", "services affected"],
        (
            (
                case.input,
                case.fall,
                f"{case.worse:.5g}",
                f"{case.better:.5g}",
                case.service,
                f"{case.services_affected} of {case.services_tried}",
            )
            for case in reversals
        ),
    )


@group.command()
def evaluate(
    table: RatingsArgument,
    target: TargetOption = "trust",
    scale: ScaleOption = (0, 1),
    epochs: EpochsOption = 10,
    cuts: CutsOption = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="Decides the split.")] = 0,
    output_format: Annotated[
        ScoreFormat, typer.Option("--format", "-f", help="The output's format.")
    ] = ScoreFormat.table,
) -> None:
    """Find the membership function that fits your ratings best.

    All eight are compared with linear regression, a random forest and the shipped model. Of the services, 60%
    are for training, 20% choose the function, and 20% test that choice.

    Example: wsap trust evaluate ratings.csv --scale 1 5
    """
    from wsap.trust import Cuts
    from wsap.trust.evaluation import compare_models
    from wsap.trust.measurements import read_ratings

    class_cuts = Cuts(*cuts or ())
    measurements, ratings = read_ratings(table, target, scale)
    comparison = compare_models(measurements, ratings, epochs=epochs, seed=seed, cuts=class_cuts)
    note = "The shipped model encodes stated rules and scales, and was not fitted to these ratings."
    if output_format is ScoreFormat.json:
        print_json({"version": 1, **asdict(comparison), "note": note})
    else:
        counts = comparison.services
        print(f"Trained on {counts['training']} services. Classes show precision, recall and F.")
        print(f"\nValidation, {counts['validation']} services:")
        _print_comparison(comparison.validation)
        print(f"\nTest, {counts['test']} other services, with the best function, {comparison.best}:")
        _print_comparison(comparison.test)
        print(f"\n{note}", flush=True)
    _note_inputs(measurements, list(measurements.inputs))


def _print_comparison(models: dict[str, "PredictionScores"]) -> None:
    def shown(*figures: float | None) -> str:
        return " ".join("   -" if figure is None else f"{figure:.2f}" for figure in figures)

    classes = next(iter(models.values())).classes
    header = ["model", "RMSE", "accuracy", *(f"{name} ({entry.services})" for name, entry in classes.items())]
    rows = (
        [
            name,
            scores.rmse,
            scores.accuracy,
            *(shown(c.precision, c.recall, c.f) for c in scores.classes.values()),
        ]
        for name, scores in models.items()
    )
    print_table(header, rows, decimals=4)
