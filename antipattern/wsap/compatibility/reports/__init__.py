"""The report of `wsap diff` in each format."""

from typing import Literal

from wsap.reports import CONCISE_SIGNATURE

Format = Literal["text", "concise", "json", "markdown", "sarif", "github", "gitlab", "junit"]
# How the command knows its own earlier report, in any format.
REPORT_SIGNATURE = "|".join(
    (
        r"(.*\n)?Compared [\d,]+ contracts?\b[^\n]*\n\Z",  # text, github and markdown end with the summary
        r'\s*\{\s*"version": \d+,\s*"changes"',  # json
        r'\s*\{.*?"driver": \{\s*"name": "wsap diff"',  # sarif
        r'<\?xml[^>]*>\s*<testsuites name="wsap diff"',  # junit
        r'\[\]\n\Z|\[\s*\{\s*"engine_name": "wsap diff"',  # gitlab
        CONCISE_SIGNATURE,
    )
)
