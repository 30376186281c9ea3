"""What `wsap domain` and `wsap cluster` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsap.cli.output import ListFormat, print_note
from wsap_metrics.errors import InputError

if TYPE_CHECKING:
    from wsap.domain.inputs import Estate
    from wsap_metrics.text.service_words import ServiceWords


ListFormatOption = Annotated[ListFormat, typer.Option("--format", "-f", help="The output's format.")]
SeedOption = Annotated[int, typer.Option(min=0, max=2**31, metavar="N", help="The seed of random choices.")]
EmbeddingsOption = Annotated[
    bool,
    typer.Option(
        "--embeddings", help="Also use all-MiniLM-L6-v2 (a 90 MB download; needs wsap[embeddings])."
    ),
]
EmbeddingsDirOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Use this copy of all-MiniLM-L6-v2, and download nothing.")
]


def services_of(estate: "Estate", embeddings: bool, folder: Path | None) -> "list[ServiceWords]":
    """Name the files that are left out or incomplete, and give the services that were read."""
    for problem in estate.problems:
        print_note(f"left out: {problem}")
    for path in estate.incomplete:
        print_note(f"{path}: an import cannot be read, so its words are missing. `wsap scan` names it.")
    if not estate.services:
        raise InputError("No service could be read.")
    if not embeddings:
        return estate.services

    from wsap_metrics.text.embeddings import with_embeddings

    return with_embeddings(estate.services, folder)
