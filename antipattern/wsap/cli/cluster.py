"""`wsap cluster`: which services belong together."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsap.cli import UNUSABLE_INPUT
from wsap.cli.output import ListFormat, print_csv, print_json, print_note, print_table
from wsap.cli.text_options import (
    EmbeddingsDirOption,
    EmbeddingsOption,
    ListFormatOption,
    SeedOption,
    services_of,
)
from wsap_metrics.errors import InputError

if TYPE_CHECKING:
    from wsap.clustering import Clustering
    from wsap.clustering.comparison import ClusteringScores

app = typer.Typer()


@app.command()
def cluster(
    paths: Annotated[
        list[str], typer.Argument(metavar="DIR|CSV", help="Contracts, or a table of name and description.")
    ],
    k: Annotated[
        int | None,
        typer.Option("--k", min=1, metavar="N", help="The number of clusters. By default, wsap chooses."),
    ] = None,
    labels: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Score the clusters against this column of the CSV.")
    ] = None,
    pair_share: Annotated[
        float,
        typer.Option(
            min=0, max=0.9, metavar="SHARE", help="The share of the similarity that pairs of words give."
        ),
    ] = 0,
    embeddings: EmbeddingsOption = False,
    embeddings_dir: EmbeddingsDirOption = None,
    seed: SeedOption = 0,
    output_format: ListFormatOption = ListFormat.table,
) -> None:
    """Group the services that belong together.

    Example: wsap cluster examples --k 3
    """
    from wsap.clustering import cluster_services
    from wsap.domain.inputs import is_table, read_estate, read_service_table

    if labels and (len(paths) > 1 or not is_table(paths[0])):
        raise InputError("--labels names a column, so give one CSV. For contracts, it needs a 'path' column.")
    estate = read_service_table(Path(paths[0]), [labels]) if labels else read_estate(paths)
    services = services_of(estate, embeddings or embeddings_dir is not None, embeddings_dir)
    result = cluster_services(services, k, pair_share=pair_share, seed=seed)
    scores = {}
    if labels:
        from wsap.clustering.comparison import compare  # It loads scikit-learn.

        scores = compare(services, estate.columns[labels], result, k, pair_share=pair_share, seed=seed)
    if wordless := result.placements.count(None):
        print_note(f"Services in no cluster, as they have no telling word: {wordless}.")
    if k and len(result.clusters) < k:
        print_note(f"Too few services differ for {k} clusters. Clusters found: {len(result.clusters)}.")
    if output_format == ListFormat.json:
        _print_json(estate.ids, result, scores)
    elif output_format == ListFormat.csv:
        _print_csv(estate.ids, result, scores)
    else:
        _print_tables(estate.ids, result, scores)
    if estate.problems or estate.incomplete:
        raise typer.Exit(UNUSABLE_INPUT)


def _print_json(ids: list[str], result: "Clustering", scores: "dict[str, ClusteringScores]") -> None:
    unplaced = {"cluster": None, "membership": 0.0, "x": None, "y": None}
    report = {
        "k": len(result.clusters),
        "clusters": [cluster._asdict() for cluster in result.clusters],
        "services": [
            {"id": name, **(placed._asdict() if placed else unplaced)}
            for name, placed in zip(ids, result.placements, strict=True)
        ],
        "scores": {method: score._asdict() for method, score in scores.items()},
    }
    print_json(report)


def _print_csv(ids: list[str], result: "Clustering", scores: "dict[str, ClusteringScores]") -> None:
    rows = [
        (name, placed.cluster, placed.membership) if placed else (name, 0, 0.0)
        for name, placed in zip(ids, result.placements, strict=True)
    ]
    print_csv(["id", "cluster", "membership"], rows)
    for method, score in scores.items():
        print_note(f"{method}: purity {score.purity:.3f}, NMI {score.nmi:.3f}")


def _print_tables(ids: list[str], result: "Clustering", scores: "dict[str, ClusteringScores]") -> None:
    pairs = list(zip(result.placements, ids, strict=True))
    placed = [(place.cluster, place.membership, name) for place, name in pairs if place]
    placed.sort(key=lambda row: (row[0], -row[1]))
    unplaced = [(None, None, name) for place, name in pairs if not place]
    print_table(["cluster", "membership", "service"], [*placed, *unplaced], decimals=2)
    print()
    names = [(cluster.number, cluster.size, ", ".join(cluster.words)) for cluster in result.clusters]
    print_table(["cluster", "services", "words"], names)
    if scores:
        print()
        header = ["method", "clusters", "purity", "NMI", "ARI", "precision", "recall", "F1", "entropy"]
        print_table(header, [(method, *score) for method, score in scores.items()])
