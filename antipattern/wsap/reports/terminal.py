"""What the text reports of `scan` and `diff` share: colours, and a line of source with notes beneath it."""

from collections.abc import Iterable, Iterator

from wsap.reports import Style
from wsap.support.escaping import printable

_CODES = {"error": "1;31", "warning": "1;33", "info": "1;36", "strong": "1", "gutter": "34", "faint": "2"}


def paint(text: str, role: str, style: Style) -> str:
    safe = printable(text)
    return f"\x1b[{_CODES[role]}m{safe}\x1b[0m" if style.colour else safe


class Gutter:
    """The margin on the left, which is as wide as the line's number."""

    def __init__(self, line: int, style: Style) -> None:
        self.margin = " " * len(str(line))
        self._line = line
        self._style = style

    def pointer(self, file: str) -> str:
        return self._beside(f"{self.margin}-->", f"{file}:{self._line}")

    def excerpt(self, file: str, text: str) -> Iterator[str]:
        yield self.pointer(file)
        yield self._beside(f"{self.margin} |")
        yield self._beside(f"{self._line} |", text.expandtabs(2))
        yield self._beside(f"{self.margin} |")

    def notes(self, notes: Iterable[str]) -> Iterator[str]:
        return (self._beside(f"{self.margin} =", note) for note in notes if note)

    def _beside(self, mark: str, text: str = "") -> str:
        return f"{paint(mark, 'gutter', self._style)} {printable(text)}".rstrip()
