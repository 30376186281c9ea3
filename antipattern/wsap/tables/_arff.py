"""WEKA's ARFF, dense and sparse. SciPy's reader takes neither string attributes nor sparse rows."""

import re
from pathlib import Path

from wsap.tables._table import Table
from wsap_metrics.errors import InputError

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+")


def is_arff(text: str) -> bool:
    return re.match(r"(?:\s*+%.*+)*+\s*@relation\b", text, re.IGNORECASE) is not None


def parse_arff(text: str, path: Path) -> Table:
    header: list[str] = []
    omitted: list[str] = []  # what a sparse row means by leaving a column out
    nominal = set()
    rows, lines = [], []
    data_line = 0
    for line, content in enumerate(text.split("\n"), 1):
        tokens = [token for token in _TOKEN.findall(content) if not token.startswith("%")]
        if not tokens:
            continue
        if data_line:
            try:
                rows.append(_row(tokens, omitted))
            except ValueError as error:
                raise InputError(str(error), path, line) from None
            lines.append(line)
        elif tokens[0].lower() == "@data":
            data_line = line
        elif tokens[0].lower() == "@attribute" and len(tokens) > 2 and tokens[2].lower() != "relational":
            header.append(_value(tokens[1]))
            if tokens[2] == "{" and len(tokens) > 3:
                nominal.add(header[-1])
            omitted.append(_value(tokens[3]) if header[-1] in nominal else "0")
        elif tokens[0].lower() != "@relation":
            message = "Expected @data, or @attribute with a name and a numeric, nominal, string or date type."
            raise InputError(message, path, line)
    if not data_line:
        raise InputError("This ARFF file has no @data line.", path)
    columns = [list(column) for column in zip(*rows, strict=True)]
    return Table(path, header, data_line, columns, lines, nominal=frozenset(nominal))


def _row(tokens: list[str], omitted: list[str]) -> list[str]:
    if "{" in tokens[1:]:
        raise ValueError("This row has a weight in braces, which wsap cannot use. Remove the weights.")
    if tokens[0] != "{":
        if len(tokens) != len(omitted):
            raise ValueError(f"This row has {len(tokens)} values for {len(omitted)} attributes.")
        return list(map(_value, tokens))
    positions, values = tokens[1:-1:2], tokens[2:-1:2]
    in_range = all(position.isdecimal() and int(position) < len(omitted) for position in positions)
    if tokens[-1] != "}" or len(positions) != len(values) or not in_range:
        raise ValueError(f"A sparse row is {{index value, ...}}, with indexes from 0 to {len(omitted) - 1}.")
    row = omitted.copy()
    for position, value in zip(positions, values, strict=True):
        row[int(position)] = _value(value)
    return row


def _value(token: str) -> str:
    if token == "?":
        return ""
    return re.sub(r"\\(['\"\\%])", r"\1", token[1:-1]).strip() if token[0] in "'\"" else token
