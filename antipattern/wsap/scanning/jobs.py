"""What a worker is given for one contract, and what it gives back."""

import os
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from msgspec import Struct

from wsap.config.settings import Settings
from wsap.scanning.results import ContractReport
from wsap.scanning.violations import EarlierViolations, Recorded
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading import Access, is_url
from wsap_metrics.reading.locations import relative_path, without_credentials
from wsap_rules.rule import Comment

# What a caller such as the audit takes from each contract while it is parsed. A scan takes None.
Measures = TypeVar("Measures")


class Job(Struct, Generic[Measures], frozen=True):
    path: str
    settings: Settings
    access: Access
    accepted: EarlierViolations | None = None
    # What the contract had at the revision of `--new-since`.
    earlier: EarlierViolations | None = None
    # Whether the run is to make a new baseline.
    record: bool = False
    # In place of the file's content.
    data: bytes | None = None
    # Where a relative path starts, for a worker that has another working folder.
    folder: str | None = None
    # The rules that look across the run and need a summary of this contract.
    summarised_for: frozenset[str] = frozenset()
    measure: Callable[[Interface], Measures] | None = None
    # Whether like violations are folded into one finding. An editor shows each where it is.
    folds: bool = True
    # Whether the job that runs next is probably for a copy of this contract.
    has_copy: bool = False
    # It is called before each rule, and may raise to abandon the work.
    checkpoint: Callable[[], None] | None = None

    def opened(self, file: str) -> str:
        """The path by which a worker opens the contract, or one of its files."""
        return (
            file if self.folder is None or is_url(file) else os.path.abspath(os.path.join(self.folder, file))
        )

    def shown(self, file: str) -> str:
        """The path of one of the contract's files, as the user would write it."""
        if file == self.opened(self.path):
            return without_credentials(self.path)
        if self.folder is None or is_url(file) or os.path.isabs(self.path):
            return file
        return relative_path(file, self.folder)


class Analysis(Struct, Generic[Measures], frozen=True):
    report: ContractReport
    # The violations that the baseline has or, for a new baseline, those that could fail the run.
    recorded: tuple[Recorded, ...] = ()
    comments: tuple[Comment, ...] = ()
    # By rule.
    summaries: Mapping[str, Any] = {}
    measures: Measures | None = None
