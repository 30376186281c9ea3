"""Numbers with either decimal mark. Whether 1,234 is about one or about a thousand, its neighbours tell."""

import math
import re

MISSING = frozenset({"", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none"})

_AMBIGUOUS = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_ANY_AMBIGUOUS = re.compile(rf"^{_AMBIGUOUS}$", re.MULTILINE)
_OTHER_MARK = {".": ",", ",": "."}
# Spaces and apostrophes only ever group digits.
_GROUPING = re.compile(r"(?<=\d)[ \xa0\u202f\u2009'’](?=\d{3}(?!\d))")
_PERCENT = re.compile(r"[ \xa0\u202f]?%$", re.MULTILINE)


def _notation(mark: str) -> str:
    decimal, group = re.escape(mark), re.escape(_OTHER_MARK[mark])
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d\d)*(?:{group}\d{{3}})+)"
    return rf"[-+]?(?:{whole}(?:{decimal}\d*)?|{decimal}\d+)(?:[eE][-+]?\d+)?"


_NOTATIONS = {mark: re.compile(_notation(mark)) for mark in ".,"}
_EVIDENCE = {
    mark: re.compile(rf"^(?=.*[.,])(?!{_AMBIGUOUS}$){_notation(mark)}$", re.MULTILINE) for mark in ".,"
}


def tidy(cells: list[str]) -> str:
    """The cells, one a line, without percent signs, typographic minus signs and spaces between thousands."""
    text = "\n".join(cells)
    if text.count("\n") >= len(cells):
        text = "\n".join(cell.replace("\n", "\\n") for cell in cells)
    if "%" in text:
        text = _PERCENT.sub("", text)
    if not text.isascii() or " " in text or "'" in text:
        text = _GROUPING.sub("", text.replace("−", "-"))
    return text


def has_ambiguous(text: str) -> bool:
    return _ANY_AMBIGUOUS.search(text) is not None


def decimal_marks(text: str) -> set[str]:
    """The decimal marks that the numbers in the lines of `text` show beyond doubt."""
    return {mark for mark, evidence in _EVIDENCE.items() if evidence.search(text)}


def is_number(cell: str) -> bool:
    return any(notation.fullmatch(cell) for notation in _NOTATIONS.values())


def parse_number(cell: str, usual_mark: str | None) -> float:
    """The cell's value, or NaN if it is missing. A ValueError says what is wrong with it."""
    readings = {
        mark: float(cell.replace(_OTHER_MARK[mark], "").replace(mark, "."))
        for mark, notation in _NOTATIONS.items()
        if notation.fullmatch(cell)
    }
    if not readings:
        if cell.lower() in MISSING:
            return math.nan
        raise ValueError("is not a number")
    small, large = min(readings.values(), key=abs), max(readings.values(), key=abs)
    if math.isinf(large):
        raise ValueError("is too large")
    if small == large:
        return small
    if usual_mark is None:
        raise ValueError(f"is ambiguous: write {large:.0f}, or {cell}0 if these are decimals")
    return readings[usual_mark]
