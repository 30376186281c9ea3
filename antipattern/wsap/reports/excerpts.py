"""A line of source with notes beneath it, as the text reports of `scan` and `diff` draw it."""

from collections.abc import Iterable, Iterator

from wsap.reports import Style
from wsap.reports.colours import paint
from wsap.support.escaping import printable


class Gutter:
    """The margin on the left, which is as wide as the line's number."""

    def __init__(self, line: int, style: Style) -> None:
        self.margin = " " * len(str(line))
        self._line = line
        self._style = style

    def excerpt(self, file: str, text: str) -> Iterator[str]:
        yield self._beside(f"{self.margin}-->", f"{file}:{self._line}")
        yield self._beside(f"{self.margin} |")
        yield self._beside(f"{self._line} |", text.expandtabs(2))
        yield self._beside(f"{self.margin} |")

    def notes(self, notes: Iterable[str]) -> Iterator[str]:
        return (self._beside(f"{self.margin} =", note) for note in notes if note)

    def _beside(self, mark: str, text: str = "") -> str:
        return f"{paint(mark, 'gutter', self._style)} {printable(text)}".rstrip()
