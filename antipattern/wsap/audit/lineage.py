"""Where the contracts went that are no longer at their paths."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from wsap.audit.previous import State

# The share of its operations that a part has from the whole, and that the whole has given to its parts.
_IN_COMMON_AFTER_A_SPLIT = 0.8

_Key = Callable[[str, State], object]


class Lineage(NamedTuple):
    """Each is by the earlier path."""

    moved: dict[str, str]
    # The contracts that now import it.
    imported: dict[str, list[str]]
    split: dict[str, list[str]]

    @property
    def successors(self) -> dict[str, list[str]]:
        return {old: [new] for old, new in self.moved.items()} | self.imported | self.split


def trace(before: Mapping[str, State], now: Mapping[str, State]) -> Lineage:
    gone = {path: state for path, state in before.items() if path not in now}
    come = {path: state for path, state in now.items() if path not in before}
    lineage = Lineage({}, {}, {})

    def pair(key: _Key, *, only_if_unique: bool) -> None:
        olds, news = _by_key(gone, key), _by_key(come, key)
        for value, paths in olds.items():
            if not only_if_unique or len(paths) == len(news[value]) == 1:
                for old, new in zip(paths, news[value], strict=False):
                    lineage.moved[old] = new
                    del gone[old], come[new]

    for path, state in now.items():
        for file in sorted(state.files & gone.keys()):
            lineage.imported.setdefault(file, []).append(path)
    for path in lineage.imported:
        del gone[path]
    pair(lambda path, state: state.checksums.own and (state.checksums.own, _name(path)), only_if_unique=False)
    pair(lambda path, state: state.checksums.own, only_if_unique=False)
    lineage.split.update(_splits(gone, come))
    for path in lineage.split:
        del gone[path]
    pair(lambda path, state: (_name(path), state.name), only_if_unique=True)
    if not any(state.checksums.own for state in before.values()):
        pair(lambda path, state: state.shape and (state.name, state.shape), only_if_unique=True)
    return lineage


def _name(path: str) -> str:
    return PurePosixPath(path).name


def _by_key(states: Mapping[str, State], key: _Key) -> defaultdict[object, list[str]]:
    paths = defaultdict(list)
    for path, state in states.items():
        if value := key(path, state):
            paths[value].append(path)
    return paths


def _splits(gone: Mapping[str, State], come: Mapping[str, State]) -> dict[str, list[str]]:
    """The contracts whose operations several smaller new ones now share out."""
    offering = defaultdict(list)
    for path, state in come.items():
        for operation in state.operations:
            offering[operation].append(path)
    splits = {}
    for path, whole in gone.items():
        # What it only imported was there before, so deleting it splits nothing.
        shared = Counter(
            part for operation in whole.operations for part in offering[operation] if part not in whole.files
        )
        parts = sorted(
            part
            for part, count in shared.items()
            if _IN_COMMON_AFTER_A_SPLIT * len(come[part].operations) <= count < len(whole.operations)
        )
        given = [whole.operations & come[part].operations for part in parts]
        covered = len(frozenset().union(*given))
        largest = max(map(len, given), default=0)
        if covered > largest and covered >= _IN_COMMON_AFTER_A_SPLIT * len(whole.operations):
            splits[path] = parts
    return splits
