"""The `wsap` command. Each subcommand is a module here, with a `typer.Typer` named `app`."""

import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from wsap import __version__
from wsap.cli.output import print_error
from wsap.cli.streams import prepare_streams
from wsap_metrics.errors import InputError

_GROUPS = {
    "Every day": ("scan", "diff", "explain", "validate", "sample", "split", "bundle", "stubs", "server"),
    "An estate": ("audit", "metrics", "domain", "cluster", "trust"),
    "Research": ("train", "evaluate", "study", "select"),
}
COMMANDS = tuple(name for names in _GROUPS.values() for name in names)
UNUSABLE_INPUT = 2
_BROKEN_PIPE = 141
_WIDEST = 110


class _GroupedCommands(TyperGroup):
    """typer groups commands only with rich, which is slow to load."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for title, names in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), self.commands[name].get_short_help_str(_WIDEST)) for name in names]
                )


def _show_version(asked: bool) -> None:
    if asked:
        print(f"wsap {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Is a SOAP contract valid, compatible and well designed? Start with: wsap scan service.wsdl"""


def build_app(arguments: list[str]) -> typer.Typer:
    """The command line, with only the subcommand that is called, since loading them all takes time."""
    called = [name for name in arguments[:1] if name in COMMANDS]
    app = typer.Typer(
        cls=_GroupedCommands,
        callback=_options,
        no_args_is_help=True,
        add_completion=not called,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": _WIDEST},
    )
    for name in called or COMMANDS:
        app.add_typer(import_module(f"wsap.cli.{name}").app)
    return app


def _as_path(argument: str) -> str:
    """pre-commit and a shell's *.wsdl pass a file named -a.wsdl as it is, where it would be read as an option."""
    is_file = argument.startswith("-") and "." in argument and os.path.isfile(argument)
    return f"./{argument}" if is_file else argument


def run() -> None:
    prepare_streams()
    try:
        try:
            arguments = [_as_path(argument) for argument in sys.argv[1:]]
            build_app(arguments)(arguments, prog_name="wsap")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        sys.exit(_BROKEN_PIPE)
    except InputError as error:
        print_error(error)
        sys.exit(UNUSABLE_INPUT)
    except OSError as error:
        print_error(InputError(error.strerror or str(error), error.filename))
        sys.exit(UNUSABLE_INPUT)
    finally:
        # After a failed write Python would flush once more on exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
