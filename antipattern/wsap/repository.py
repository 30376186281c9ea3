"""The git working tree around a path: where it starts, and what it ignores."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# The .gitignore files in force, outermost first, each with its folder.
_Ignores = tuple[tuple[Path, "GitIgnoreSpec"], ...]


def repository_root(path: Path) -> Path | None:
    folder = path.resolve()
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def repository_path(file: str) -> str:
    """A file's path from the root of its repository or else from the working folder, if it is below that."""
    path = Path(file).parent.resolve() / Path(file).name
    base = repository_root(path.parent) or Path.cwd().resolve()
    return (path.relative_to(base) if path.is_relative_to(base) else path).as_posix()


def patterns(lines: list[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # Slow to load, and most scans name their files.

    return GitIgnoreSpec.from_lines(lines)


def walk(folder: Path, wanted: Callable[[str], bool]) -> Iterator[Path]:
    """The files of a wanted name below a folder, in order, without hidden or ignored ones."""
    top = folder.resolve()
    inherited = {folder: _ignores_above(top)}
    for name, folders, files in os.walk(folder):
        here = Path(name)
        real = top / here.relative_to(folder)
        ignores = inherited.pop(here) + (_ignores_in(real) if ".gitignore" in files else ())
        visible = (each for each in folders if not each.startswith("."))
        folders[:] = sorted(each for each in visible if not _is_ignored(real / each, "/", ignores))
        inherited.update({here / each: ignores for each in folders})
        for each in sorted(filter(wanted, files)):
            # Reading a pipe could block for ever.
            if not (each.startswith(".") or _is_ignored(real / each, "", ignores) or (here / each).is_fifo()):
                yield here / each


def _ignores_above(folder: Path) -> _Ignores:
    root = repository_root(folder)
    ignores: _Ignores = ()
    for each in (*reversed(folder.parents), folder):
        if root and each.is_relative_to(root):
            if _is_ignored(each, "/", ignores):
                # A folder that is asked for by name is scanned, even if git ignores it.
                return ()
            ignores += _ignores_in(each) if each != folder else ()
    return ignores


def _ignores_in(folder: Path) -> _Ignores:
    try:
        lines = (folder / ".gitignore").read_text("utf-8-sig", "replace").splitlines()
    except OSError:
        return ()
    return ((folder, patterns(list(filter(_is_valid, lines)))),)


def _is_valid(line: str) -> bool:
    # git passes over a line that is no pattern, where pathspec raises.
    try:
        patterns([line])
    except ValueError:
        return False
    return True


def _is_ignored(path: Path, suffix: str, ignores: _Ignores) -> bool:
    for folder, spec in reversed(ignores):
        verdict = spec.check_file(path.relative_to(folder).as_posix() + suffix).include
        if verdict is not None:
            return verdict
    return False
