"""Checking the values of a TOML file, with errors that name the key."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any, Literal, TypeVar

from wsap.support.spelling import suggestion

Choice = TypeVar("Choice", bound=str)
ModelChoice = Path | Literal["paper"]
Table = dict[str, Any]

# The spellings that come to mind as readily as the documented ones.
_SYNONYMS = {
    "severities": "severity",
    "override": "overrides",
    "threshold": "options",
    "thresholds": "options",
    "house-rule": "house-rules",
    "plug-ins": "plugins",
    "catalog": "catalogs",
    "import-path": "import-paths",
    "extends": "extend",
    "porttype": "port-type",
    "enumeration": "enumeration-value",
    "enum-value": "enumeration-value",
    "help": "advice",
    "reply": "response",
    "description": "why",
}


class ConfigError(Exception):
    """What is wrong, and a word by which to find its line."""

    def __init__(self, message: str, word: str) -> None:
        super().__init__(message, word)
        self.message = message
        self.word = word


def as_table(value: object, name: str) -> Table:
    if not isinstance(value, dict):
        raise ConfigError(f"{name} must be a table of keys and values.", name)
    return value


def with_known_keys(value: object, known: Collection[str], name: str) -> Table:
    """A table with its keys in their documented spelling."""
    table = {}
    for written, content in as_table(value, name).items():
        key = written.lower().replace("_", "-")
        if key not in known:
            key = _SYNONYMS.get(key, key)
        if key not in known:
            raise ConfigError(f"There is no key '{written}' in {name}. {suggestion(key, known)}", written)
        if key in table:
            raise ConfigError(
                f"'{written}' repeats an earlier key in {name}. Put both under '{key}'.", written
            )
        table[key] = content
    return table


def strings_at(table: Table, key: str) -> list[str]:
    value = table.get(key, [])
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in values):
        raise ConfigError(f"{key} must be a list of strings.", key)
    return values


def as_choice(value: object, known: Collection[Choice], key: str, word: str | None = None) -> Choice:
    for choice in known:
        if choice == str(value).lower():
            return choice
    raise ConfigError(f"{key} cannot be '{value}'. {suggestion(str(value), known)}", word or key)


def as_model(name: str | os.PathLike[str]) -> ModelChoice:
    """Only the bare word means the published pipeline. A file of that name is `./paper`."""
    return "paper" if name == "paper" else Path(name)


def as_path(value: object, key: str, folder: Path) -> Path:
    if not (isinstance(value, str) and value.isprintable()):
        raise ConfigError(f"{key} must be a path.", key)
    return folder / value.replace("\\", "/")
