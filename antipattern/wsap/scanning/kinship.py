"""Which contracts probably share files, so that one worker can take them one after another."""

import os
from typing import Any, NamedTuple

from wsap.scanning.jobs import Job
from wsap_metrics.reading import Store
from wsap_metrics.reading.dependencies.reach import known_files


class Kinship(NamedTuple):
    """Files of one size are taken for copies. A wrong guess costs only time."""

    largest_file: int
    root: int


def kinship(store: Store, job: Job[Any]) -> Kinship:
    root = _size(job.path)
    return Kinship(max([root, *map(_size, known_files(store, job.path))]), root)


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except (OSError, ValueError):
        return 0
