""".gitignore files where git cannot be asked, as in an exported archive."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from warnings import catch_warnings

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def compiled_patterns(lines: Iterable[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # Slow to load, and most projects have no patterns for it.

    # A sound pattern such as `[[]` makes `re` warn of nested sets.
    with catch_warnings(action="ignore", category=FutureWarning):
        return GitIgnoreSpec.from_lines(lines)


class IgnoreFiles:
    def __init__(self) -> None:
        self._by_folder: dict[Path, GitIgnoreSpec] = {}

    def add(self, folder: Path) -> None:
        spec = compiled_patterns([])
        with suppress(OSError):
            for line in (folder / ".gitignore").read_text("utf-8-sig", "replace").splitlines():
                # git passes over a line that is no pattern, where pathspec raises.
                with suppress(ValueError):
                    spec += compiled_patterns([line])
        self._by_folder[folder] = spec

    def match(self, folder: Path, name: str) -> bool:
        """Whether a file in a folder is ignored. A subfolder's name ends in a slash."""
        if not self._by_folder:
            return False
        for above in (folder, *folder.parents):
            if spec := self._by_folder.get(above):
                path = (folder / name).relative_to(above).as_posix()
                # `build/**` ignores all that is in the folder, but a later line may take a file back.
                takes_back = name.endswith("/") and any(pattern.include is False for pattern in spec.patterns)
                verdict = spec.check_file(f"{path}/" if name.endswith("/") else path).include
                if verdict is not None:
                    return verdict and not takes_back
        return False
