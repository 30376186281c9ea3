"""Which contracts probably share files, so that one worker can take them one after another."""

import os
from typing import Any, NamedTuple

from wsap.scanning.jobs import Job
from wsap_metrics.reading import Store


class Kinship(NamedTuple):
    """Files of one size are taken for copies. A wrong guess costs only time."""

    largest_file: int
    root: int


def kinships_of(store: Store, jobs: list[Job[Any]]) -> list[Kinship]:
    if len(jobs) == 1:
        return [Kinship(0, 0)]
    from wsap_metrics.reading.dependencies.reach import known_files  # One contract starts sooner without it.

    def kinship(path: str) -> Kinship:
        root = _size(path)
        return Kinship(max([root, *map(_size, known_files(store, path))]), root)

    return [kinship(job.path) for job in jobs]


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except (OSError, ValueError):
        return 0
