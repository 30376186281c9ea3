"""The kinds of option that a rule can offer. A team sets them under `[options.RULE]`."""

import re
from collections.abc import Callable, Collection
from typing import Any

from msgspec import Struct

_LARGEST_NUMBER = 1e9


class Option(Struct, frozen=True):
    # None if the option has no value until a team gives it one.
    default: Any
    # Turns the configured value into the one that the rule gets. Its ValueError completes "It must be ...".
    parse: Callable[[object], Any]


def number(default: float | None) -> Option:
    return _bounded(default, _LARGEST_NUMBER, "a number, 0 or more")


def share(default: float | None) -> Option:
    return _bounded(default, 1, "a number, from 0 to 1")


def _bounded(default: float | None, largest: float, expected: str) -> Option:
    def parse(value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= largest:
            raise ValueError(expected)
        return value

    return Option(default, parse)


def word(default: str | None, choices: Collection[str] = ()) -> Option:
    """Any text or, if there are choices, one of them in any letter case."""
    by_lower_case = {choice.lower(): choice for choice in choices}

    def parse(value: object) -> str:
        if not isinstance(value, str) or (choices and value.lower() not in by_lower_case):
            raise ValueError(f"one of {', '.join(choices)}" if choices else "a string")
        return by_lower_case.get(value.lower(), value)

    return Option(default, parse)


def words(*default: str) -> Option:
    def parse(value: object) -> tuple[str, ...]:
        values: list[Any] = value if isinstance(value, list) else [value]
        if not all(isinstance(text, str) for text in values):
            raise ValueError("a list of strings")
        return tuple(values)

    return Option(default, parse)


def pattern(default: str | None) -> Option:
    """A regular expression, which the rule gets compiled."""

    def parse(value: object) -> re.Pattern[str]:
        if not isinstance(value, str):
            raise ValueError("a regular expression, in quotes")
        try:
            return re.compile(value)
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"a regular expression, but is not valid: {error}") from None

    return Option(None if default is None else parse(default), parse)
