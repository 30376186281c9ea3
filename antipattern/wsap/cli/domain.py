"""`wsap domain`: what business each service is about."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsap import __version__
from wsap.cli import UNUSABLE_INPUT
from wsap.cli.output import ListFormat, ScoreFormat, print_csv, print_json, print_note, print_table
from wsap.cli.text_options import (
    EmbeddingsDirOption,
    EmbeddingsOption,
    ListFormatOption,
    SeedOption,
    services_of,
)
from wsap.domain.model import UNKNOWN, LinearModel
from wsap.domain.model_format import FORMAT
from wsap.domain.recipe import Classifier, DomainRecipe, Vectors
from wsap.support.files import check_output, stored_kind
from wsap_metrics.errors import InputError
from wsap_metrics.text.wordnet import WordNet

if TYPE_CHECKING:
    from wsap.domain import Assignment
    from wsap.domain.evaluation import Evaluation

app = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Tell which business domain each service belongs to.")
app.add_typer(group, name="domain")


LabelsArgument = Annotated[
    Path, typer.Argument(metavar="LABELS.csv", help="A table of domain, and path or name and description.")
]
TargetOption = Annotated[str, typer.Option(metavar="COLUMN", help="The column of domains.")]
VectorsOption = Annotated[Vectors, typer.Option(help="wsap's own vectors, or the published sv1 to sv5a.")]
ClassifierOption = Annotated[Classifier, typer.Option(help="The classifier.")]
WordNetOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="WordNet, for sv3 to sv5a.  [default: /usr/share/wordnet]")
]


@group.command()
def predict(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Contracts, or a table of name and description.")
    ],
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A model from wsap domain train.")
    ] = None,
    domains: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own domains in TOML, by words or example contracts."),
    ] = None,
    embeddings: EmbeddingsOption = False,
    embeddings_dir: EmbeddingsDirOption = None,
    wordnet: WordNetOption = None,
    output_format: ListFormatOption = ListFormat.table,
) -> None:
    """Give each service's domain, and the words behind it.

    Example: wsap domain predict examples --domains examples/domains.toml
    """
    from wsap.domain import assign_domains, load_model, read_domain_list
    from wsap.domain.inputs import read_estate

    if model and domains:
        raise InputError("--model and --domains both say what the domains are. Give one of the two.")
    fitted = load_model(model, wordnet) if model else None
    needs_embeddings = fitted is not None and fitted.needs_embeddings
    embeddings = embeddings or embeddings_dir is not None
    if embeddings and not needs_embeddings:
        raise InputError(
            "This model has no use for embeddings. `wsap domain train --embeddings` fits one that has."
        )
    if needs_embeddings and not embeddings:
        raise InputError("This model was trained on embeddings. Add --embeddings or --embeddings-dir.", model)
    classifier = read_domain_list(domains) if domains else fitted
    estate = read_estate(paths)
    assignments = assign_domains(services_of(estate, embeddings, embeddings_dir), classifier)
    _print_assignments(estate.ids, assignments, output_format)
    has_unknown = any(found.domain == UNKNOWN for found in assignments)
    if has_unknown and classifier is None and output_format is ListFormat.table:
        print_note("To name your own domains, in any language, use --domains. `wsap cluster` needs no names.")
    if estate.problems or estate.incomplete:
        raise typer.Exit(UNUSABLE_INPUT)


@group.command()
def train(
    labels: LabelsArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The JSON file to write.")],
    target: TargetOption = "domain",
    vectors: VectorsOption = Vectors.TOPICS,
    classifier: ClassifierOption = Classifier.SVM,
    embeddings: EmbeddingsOption = False,
    embeddings_dir: EmbeddingsDirOption = None,
    wordnet: WordNetOption = None,
    seed: SeedOption = 0,
) -> None:
    """Fit a model of your own domains.

    Example: wsap domain train labels.csv --output domains.json
    """
    from wsap.domain import training
    from wsap.domain.inputs import read_service_table
    from wsap.domain.storage import save_examples, save_linear_model

    recipe = DomainRecipe(vectors, classifier, embeddings or embeddings_dir is not None, seed)
    thesaurus = WordNet(wordnet) if recipe.needs_wordnet else None
    estate = read_service_table(labels, [target])
    check_output(output, stored_kind(FORMAT.name), [labels, *estate.files])
    services, domains = services_of(estate, recipe.embeddings, embeddings_dir), estate.columns[target]
    model = training.train(services, domains, recipe, thesaurus)
    if isinstance(model, LinearModel):
        save_linear_model(output, model, {"wsap": __version__, "services": len(services), "vectors": vectors})
    else:
        save_examples(output, services, domains, recipe)
    print_note(f"Wrote {output}: {len(model.domains)} domains, from {len(services)} services.")
    if estate.problems or estate.incomplete:
        raise typer.Exit(UNUSABLE_INPUT)


@group.command()
def evaluate(
    labels: LabelsArgument,
    group_by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Keep services with the same value in one fold.")
    ] = None,
    test: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Score on this table, in place of cross-validation.")
    ] = None,
    target: TargetOption = "domain",
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="The number of folds.")] = 10,
    repeats: Annotated[int, typer.Option(min=1, max=100, metavar="N", help="How often to shuffle them.")] = 1,
    vectors: VectorsOption = Vectors.TOPICS,
    classifier: ClassifierOption = Classifier.SVM,
    embeddings: EmbeddingsOption = False,
    embeddings_dir: EmbeddingsDirOption = None,
    wordnet: WordNetOption = None,
    seed: SeedOption = 0,
    output_format: Annotated[
        ScoreFormat, typer.Option("--format", "-f", help="The output's format.")
    ] = ScoreFormat.table,
) -> None:
    """Cross-validate what `train` would fit.

    It also shows which domains the model confuses.

    Example: wsap domain evaluate labels.csv --group-by provider
    """
    from wsap.domain import training
    from wsap.domain.evaluation import cross_validate, outcomes_of, summarise
    from wsap.domain.inputs import one_spelling, read_service_table

    if test and group_by:
        raise InputError("--group-by shapes the folds, and with --test there are none. Give one of the two.")
    recipe = DomainRecipe(vectors, classifier, embeddings or embeddings_dir is not None, seed)
    thesaurus = WordNet(wordnet) if recipe.needs_wordnet else None
    estate = read_service_table(labels, [target, group_by] if group_by else [target])
    services, domains = services_of(estate, recipe.embeddings, embeddings_dir), estate.columns[target]
    left_out, incomplete = estate.problems, list(estate.incomplete)
    if test:
        estate = read_service_table(test, [target])
        left_out = left_out + estate.problems
        incomplete += estate.incomplete
        model = training.train(services, domains, recipe, thesaurus)
        truth = one_spelling([*domains, *estate.columns[target]])[len(domains) :]
        outcomes = outcomes_of(model, services_of(estate, recipe.embeddings, embeddings_dir), truth)
    else:
        groups = estate.columns[group_by] if group_by else estate.repeats
        outcomes = cross_validate(
            services, domains, recipe, groups=groups, folds=folds, repeats=repeats, wordnet=thesaurus
        )
    scores = summarise(outcomes)
    if output_format == ScoreFormat.table:
        _print_evaluation(scores, len(estate.services), len(left_out))
    else:
        print_json(
            scores._asdict()
            | {
                "domains": {name: domain._asdict() for name, domain in scores.domains.items()},
                "macro": scores.macro._asdict(),
                "weighted": scores.weighted._asdict(),
                "services": len(estate.services),
                "left_out": left_out,
            }
        )
    if left_out or incomplete:
        raise typer.Exit(UNUSABLE_INPUT)


def _print_assignments(ids: list[str], assignments: "list[Assignment]", output_format: ListFormat) -> None:
    rows = list(zip(ids, assignments, strict=True))
    if output_format is ListFormat.json:
        print_json({"services": [{"id": name, **found._asdict()} for name, found in rows]})
    elif output_format is ListFormat.csv:
        cells = [
            (name, found.domain, found.probability, " ".join(found.words), found.closest, found.reason)
            for name, found in rows
        ]
        print_csv(["id", "domain", "probability", "words", "closest", "reason"], cells)
    else:
        shown = [
            (name, found.domain, found.probability, found.reason or ", ".join(found.words))
            for name, found in rows
        ]
        print_table(["service", "domain", "probability", "why"], shown, decimals=2)


def _print_evaluation(scores: "Evaluation", services: int, left_out: int) -> None:
    print(f"Accuracy {scores.accuracy:.3f} on {services} services.")
    if left_out:
        print(f"Left out, as they could not be read: {left_out}.")
    if scores.accuracy_when_sure is not None:
        print(f"Sure of {scores.sure_share:.0%}, and right on {scores.accuracy_when_sure:.0%} of those.")
    print()
    rows = [*scores.domains.items(), ("(macro)", scores.macro), ("(weighted)", scores.weighted)]
    header = ["domain", "precision", "recall", "F1", "FP rate", "ROC area", "PR area"]
    print_table(header, [(name, *values) for name, values in rows])
    print()
    numbered = [f"{number} {name}" for number, name in enumerate(scores.domains, 1)]
    header = ["true \\ predicted", *(str(number) for number in range(1, len(numbered) + 1))]
    print_table(header, [(name, *row) for name, row in zip(numbered, scores.confusion, strict=True)])
