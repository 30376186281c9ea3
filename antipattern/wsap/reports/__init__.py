"""A report in each format. A module here has `render(report, style) -> str`."""

from typing import Literal

from msgspec import Struct

Format = Literal["text", "concise", "json", "sarif", "github", "gitlab", "junit"]
CONCISE_SIGNATURE = r"(?>[^\n]+?:\d+:\d+: (?:error|warning|info)\[[\w-]+\]: [^\n]*\n)+\Z"
# How a scan knows its own earlier report, in any format. Released reports must go on matching.
REPORT_SIGNATURE = "|".join(
    (
        r"(.*\n)?Scanned [\d,]+ contracts?\b[^\n]*\n\Z",  # text and github end with the summary
        r'\s*\{(?!.*?"fix_first"\s*:)\s*"version": \d+,\s*"contracts"',  # json, but not an audit's
        r'\s*\{.*?"driver": \{\s*"name": "wsap"',  # sarif
        r'<\?xml[^>]*>\s*<testsuites name="wsap"',  # junit
        r'\[\]\n\Z|\[\s*\{\s*"engine_name": "wsap"',  # gitlab
        CONCISE_SIGNATURE,
    )
)


class Style(Struct, frozen=True):
    # Whether people see each `info` finding, or just their number. JSON always holds them.
    show_info: bool = False
    colour: bool = False
    # Whether the text has every contract, and every operation of a group.
    verbose: bool = False
