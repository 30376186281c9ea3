"""Which schemas are contracts of their own."""

import os
from collections.abc import Sequence

from wsap_metrics.reading import ReaderFor
from wsap_metrics.reading.dependencies.glance import glance_at_imports
from wsap_metrics.reading.dependencies.reach import Reach
from wsap_metrics.reading.locations import file_name


def lone_schemas(schema_files: Sequence[str], contracts: Sequence[str], reader_for: ReaderFor) -> list[str]:
    """The schemas that neither the contracts nor other schemas reach. Of a circle, one that is not included."""
    # Of several paths to one file, the first that is no link stands.
    left: dict[str, str] = {}
    for path in sorted(schema_files, key=os.path.islink):
        left.setdefault(reader_for(path).store.real_path(path), path)
    reaches = []
    for contract in contracts:
        if left:
            reaches.append(Reach(reader_for(contract), contract))
            _drop(left, reaches[-1])
    for reach in reaches:
        if left:
            reach.settle(left)
            _drop(left, reach)
    kept = {left[real] for real in _roots(left, reader_for)}
    return [path for path in schema_files if path in kept]


def _drop(paths: dict[str, str], reach: Reach) -> None:
    for real in reach.files:
        paths.pop(real, None)


def _roots(paths: dict[str, str], reader_for: ReaderFor) -> set[str]:
    glanced = {real: glance_at_imports(reader_for(path).store, path) or [] for real, path in paths.items()}
    # Starting from a file that none seems to name spares following the same imports again from above.
    named = [sought for imports in glanced.values() for sought in imports]
    included = {file_name(sought.location) for sought in named if sought.is_include}
    imported = {file_name(sought.location) for sought in named}

    def order(real: str) -> tuple[bool, bool, str]:
        name = os.path.basename(real)
        return name in included, name in imported, real

    roots: set[str] = set()
    reached: set[str] = set()
    for real in sorted(paths, key=order):
        if real not in reached:
            reach = Reach(reader_for(paths[real]), paths[real])
            reach.settle(paths)
            reached |= reach.files
            roots -= reach.files
            roots.add(real)
    return roots
