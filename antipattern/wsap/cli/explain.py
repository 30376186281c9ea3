"""`wsap explain`: the manual of a rule, or the list of rules."""

import shutil
import sys
import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

from wsap.cli.scan_options import ConfigFile
from wsap.compatibility.kinds import kinds
from wsap.support.escaping import printable

if TYPE_CHECKING:
    from wsap_rules.rule import Rule
    from wsap_rules.rule_set import RuleSet

app = typer.Typer()

_WIDEST = 100


def _complete(incomplete: str) -> list[str]:
    from wsap_rules.built_in import built_in_rules

    return [name for name in (*built_in_rules(), *kinds()) if name.startswith(incomplete)]


@app.command()
def explain(
    rule: Annotated[
        str | None,
        typer.Argument(
            metavar="[RULE]",
            help="A rule's name, a WS-I requirement such as R2706, or a kind of change in `wsap diff`.",
            autocompletion=_complete,
            show_default=False,
        ),
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Show why a rule matters, or list the rules.

    Example: wsap explain god-object
    """
    from wsap.config.settings import Options
    from wsap.workspace import Workspace
    from wsap_rules.manual import labelled, page

    rule_set = Workspace(Options(config=config)).config_of("-").rule_sources.load()
    if rule is None:
        _list_rules(rule_set)
    elif (name := "-".join(rule.lower().replace("_", " ").split())) in kinds() and name not in rule_set:
        _show(kinds()[name].page)
    elif name in ("diff", "changes", "compatibility") and name not in rule_set:
        _show(
            "# Kinds of change\n\n"
            + "".join(f"- `{kind.name}`: {kind.summary}\n" for kind in kinds().values())
        )
    else:
        _show("\n".join(labelled(page(found)) for found in _find(rule, rule_set)))


def _find(asked: str, rule_set: "RuleSet") -> "list[Rule]":
    """A requirement may be cited by several rules, and a family has several."""
    from wsap.config.selectors import checks_named

    name = "-".join(asked.split())
    return rule_set.rules_with(checks_named([name], rule_set))


def _list_rules(rule_set: "RuleSet") -> None:
    # Through a pipe each rule keeps to one line, for grep.
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    longest = max(map(len, rule_set))
    for family, rules in rule_set.families.items():
        print(family.capitalize())
        for rule in rules:
            lead = f"  {rule.name:{longest}}  {rule.severity:7}  "
            summary = printable(rule.summary).replace("`", "") + (" Opt-in." if rule.opt_in else "")
            lines = textwrap.wrap(summary, max(width - len(lead), 24))
            print(lead + f"\n{' ' * len(lead)}".join(lines))
        print()
    print("For one rule's manual: wsap explain RULE. For the kinds of change: wsap explain diff")


def _show(markdown: str) -> None:
    # A house rule's manual is a user's text.
    markdown = "\n".join(map(printable, markdown.split("\n")))
    if not sys.stdout.isatty():
        print(markdown, end="")
        return
    from rich.console import Console
    from rich.markdown import Markdown
    from rich.theme import Theme

    # Only the terminal's own colours, so that it reads well on any background.
    console = Console(theme=Theme({"markdown.code": "cyan", "markdown.h2": "bold"}))
    console.width = min(console.width, _WIDEST)
    title, _, body = markdown.partition("\n")
    console.print(title.removeprefix("# "), style="bold underline", end="\n\n", highlight=False)
    console.print(Markdown(body, code_theme="ansi_dark", hyperlinks=False))
