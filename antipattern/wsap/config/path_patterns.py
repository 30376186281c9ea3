"""Patterns as in .gitignore, from the folder of a configuration."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from wsap.config.values import ConfigError
from wsap.support.ignore_files import compiled_patterns

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class PathPatterns(Struct, frozen=True):
    folder: Path
    lines: tuple[str, ...]

    def matches(self, path: str | Path) -> bool:
        if not self.lines:
            return False
        absolute = Path(os.path.abspath(path))
        if not absolute.is_relative_to(self.folder):
            return False
        below = absolute.relative_to(self.folder).as_posix()
        return _compiled(self.lines).match_file(f"{below}/" if os.path.isdir(path) else below)


def path_patterns(written: list[str], key: str, folder: Path) -> PathPatterns:
    with_slashes = (line.replace("\\", "/") for line in written)
    lines = tuple(line.removeprefix(".") if line.startswith("./") else line for line in with_slashes)
    try:
        if lines:
            _compiled(lines)
    except ValueError as error:
        raise ConfigError(f"{key} holds a pattern that is not valid: {error}", key) from None
    return PathPatterns(folder, lines)


@cache
def _compiled(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    return compiled_patterns(lines)
