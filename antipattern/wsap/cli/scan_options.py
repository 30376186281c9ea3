"""The options that the commands which read contracts share."""

from pathlib import Path
from typing import Annotated

import typer

Select = Annotated[
    list[str] | None,
    typer.Option(
        metavar="RULE",
        help="Run only these rules or families, with commas between. `wsap explain` lists them.",
    ),
]
ExtendSelect = Annotated[list[str] | None, typer.Option(metavar="RULE", help="Run these rules too.")]
Ignore = Annotated[list[str] | None, typer.Option(metavar="RULE", help="Do not run these rules.")]
BaselineFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Leave out the findings recorded here.")
]
ModelFile = Annotated[
    str | None,
    typer.Option(
        metavar="FILE", help="A model made by `wsap train`, or paper: the published pipeline alone."
    ),
]
ConfigFile = Annotated[Path | None, typer.Option(metavar="FILE", help="In place of the nearest wsap.toml.")]
Catalogs = Annotated[
    list[str] | None, typer.Option("--catalog", metavar="FILE", help="An XML catalog that locates imports.")
]
ImportPaths = Annotated[
    list[str] | None,
    typer.Option("--import-path", metavar="DIR", help="A further folder to find imports in."),
]
Fetch = Annotated[bool, typer.Option("--fetch", help="Download remote imports, from any origin.")]
CaBundle = Annotated[
    Path | None, typer.Option(metavar="FILE", exists=True, help="The certificates to trust, for https.")
]
Timeout = Annotated[
    float, typer.Option(min=0, max=86400, metavar="SECONDS", help="The time for one contract's downloads.")
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", metavar="N", help="Processes to use. By default, one a core.")
]
