"""Paths as the report shows them: from the audited folder."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path, PurePosixPath

from wsap_metrics.reading import is_url
from wsap_metrics.reading.locations import relative_path


def below(root: Path, path: str) -> str:
    return path if is_url(path) else relative_path(path, root)


def folder_depth(paths: Iterable[str]) -> int:
    """The first level of folders at which the paths part."""
    levels = zip(*(PurePosixPath(path).parent.parts for path in paths), strict=False)
    shared = takewhile(lambda names: len(set(names)) == 1, levels)
    return len(list(shared)) + 1


def folder_of(path: str, depth: int) -> str:
    return "/".join(PurePosixPath(path).parent.parts[:depth]) or "."
