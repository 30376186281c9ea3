"""`wsap server`"""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def server(
    # Some editors add this to the command of every server.
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = False,
) -> None:
    """Serve an editor, by the Language Server Protocol on standard input and output."""
    from wsap.server.protocol import serve

    raise typer.Exit(serve())
