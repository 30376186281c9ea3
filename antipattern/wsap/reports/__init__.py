"""A report in each format. A module here has `render(report, style) -> str`."""

from typing import Literal, NamedTuple

Format = Literal["text", "json", "sarif", "github", "junit"]


class Style(NamedTuple):
    # Whether people see each `info` finding, or just their number. JSON and SARIF always hold them.
    show_info: bool = False
    colour: bool = False
