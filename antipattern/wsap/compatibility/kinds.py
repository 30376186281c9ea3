"""The kinds of change, each with its page of the manual. Their texts are in kinds.toml."""

import tomllib
from functools import cache
from typing import NamedTuple

from wsap.compatibility.changes import Level
from wsap.config.diff import KINDS_FILE


class ChangeKind(NamedTuple):
    name: str
    level: Level
    summary: str
    effect: str
    advice: str

    @property
    def page(self) -> str:
        return (
            f"# {self.name}\n\n{self.summary} `wsap diff` reports it.\n\n"
            f"## What it does to old clients\n\n{self.effect}\n\n## What to do\n\n{self.advice}\n"
        )


@cache
def kinds() -> dict[str, ChangeKind]:
    texts = tomllib.loads(KINDS_FILE.read_text("utf-8"))
    return {name: ChangeKind(name, **fields) for name, fields in texts.items()}
