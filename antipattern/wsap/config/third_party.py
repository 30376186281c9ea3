"""The imported documents that a team did not write, and so does not hold to its conventions."""

from pathlib import Path

from msgspec import Struct

from wsap.config.path_patterns import PathPatterns, path_patterns
from wsap.config.values import Table, strings_at


class ThirdParty(Struct, frozen=True):
    paths: tuple[PathPatterns, ...] = ()
    # How their target namespaces start.
    namespaces: tuple[str, ...] = ()

    def has(self, file: str, namespace: str) -> bool:
        return namespace.startswith(self.namespaces) or any(paths.matches(file) for paths in self.paths)


def read_third_party(table: Table, folder: Path, earlier: ThirdParty) -> ThirdParty:
    """A namespace has a colon, and a path has none. What is excluded from scans is not the team's either."""
    entries = strings_at(table, "third-party")
    namespaces = (entry.rstrip("*") for entry in entries if ":" in entry)
    paths = [*strings_at(table, "exclude"), *(entry for entry in entries if ":" not in entry)]
    return ThirdParty(
        (*earlier.paths, path_patterns(paths, "third-party", folder)), (*earlier.namespaces, *namespaces)
    )
