"""For other programs. report.schema.json describes it."""

import json
from typing import Any

from wsap.reports import Style
from wsap.scanning.results import Report


def dumps(value: Any) -> str:
    # CI runners act on ##[...] anywhere in a log. JSON can spell the same text without it.
    return json.dumps(value, indent=2, allow_nan=False).replace("##", "#\\u0023") + "\n"


def render(report: Report, style: Style) -> str:
    return dumps(report.to_dict())
