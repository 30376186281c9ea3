"""The paths that a command or the Python API is given."""

import os
from collections.abc import Iterable

from wsap_metrics.reading import Access

PathLike = str | os.PathLike[str]


def as_strings(paths: PathLike | Iterable[PathLike]) -> tuple[str, ...]:
    """One path, or several."""
    return tuple(os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths))


def given_access(
    catalogs: PathLike | Iterable[PathLike],
    import_paths: PathLike | Iterable[PathLike],
    fetch: bool = False,
    ca_bundle: PathLike | None = None,
    timeout: float = Access().timeout,
) -> Access:
    """From the options of these names."""
    ca_file = os.fspath(ca_bundle) if ca_bundle else None
    return Access(
        fetch, ca_file, timeout, catalogs=as_strings(catalogs), import_paths=as_strings(import_paths)
    )
