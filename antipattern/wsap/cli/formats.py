"""The values of `--format` that the commands share."""

from enum import StrEnum


class ListFormat(StrEnum):
    """For a result that is rows."""

    table = "table"
    csv = "csv"
    json = "json"


class ScoreFormat(StrEnum):
    """For a result that does not fit one table."""

    table = "table"
    json = "json"
