"""Finding as many fixes as can safely be made together, in contracts that share files. This runs in the workers."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from operator import attrgetter
from typing import Any, NamedTuple

from wsap.rewriting.fixes.checking import Findings, Fix, UnsafeFixError, checked, findings_in, read, real_path
from wsap.scanning.jobs import Job
from wsap_metrics.reading import Store
from wsap_rules.edits import Edit, apply_edits

# Each trial scans the contracts again, so the search for the unsafe fixes among many is cut short.
_MOST_FAILURES_A_FILE = 16
# One fix may bring up another, or have to wait for it. Few contracts need more than three rounds.
_MOST_ROUNDS = 20


class FixGroup(NamedTuple):
    """Files to fix, with links resolved, and every contract that uses one."""

    files: frozenset[str]
    jobs: list[Job[Any]]


class FixOutcome(NamedTuple):
    # By file, for those that changed.
    old_contents: dict[str, bytes]
    new_contents: dict[str, bytes]
    fixes_made: Counter[str]
    # Each with the reason.
    refused: dict[Fix, str]


def search(store: Store, group: FixGroup) -> FixOutcome:
    """Go on until a round makes no fix, so that a second run would make none either."""
    # Each file is pinned as it is first read, so that all edits count from the same bytes.
    original: dict[str, bytes] = {}
    findings = []
    for job in group.jobs:
        contract = read(store, job, original)
        findings.append(findings_in(store, job, contract))
        files = {real_path(source.path): source.data for source in contract.sources}
        original |= {file: files[file] for file in group.files.intersection(files)}
    contents = original
    fixes_made: Counter[str] = Counter()
    for _ in range(_MOST_ROUNDS):
        this_round = _Round(store, group.jobs, contents, findings)
        this_round.run()
        if not this_round.accepted:
            break
        fixes_made.update(fix.violation.file for fix in this_round.accepted)
        contents, findings = this_round.new_contents, this_round.new_findings
    changed = [file for file in original if original[file] != contents[file]]
    old_contents, new_contents = (
        {file: version[file] for file in changed} for version in (original, contents)
    )
    return FixOutcome(old_contents, new_contents, fixes_made, this_round.refused)


class _Round:
    """All fixes are tried at once, which takes one scan. If that fails, smaller batches are tried."""

    def __init__(
        self, store: Store, jobs: list[Job[Any]], contents: dict[str, bytes], findings: list[Findings]
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._contents = contents
        self._findings = findings
        self.accepted: list[Fix] = []
        self.refused: dict[Fix, str] = {}
        # As they are with the accepted fixes made.
        self.new_contents = contents
        self.new_findings = list(findings)

    def run(self) -> None:
        offered = (
            fix for found in self._findings for fix in found.fixes if fix.violation.file in self._contents
        )
        candidates = _without_overlaps(dict.fromkeys(offered))
        pending = deque([candidates] if candidates else [])
        failures: Counter[frozenset[str]] = Counter()
        while pending:
            batch = pending.popleft()
            files = frozenset(fix.violation.file for fix in batch)
            try:
                self._accept(batch, files)
            except UnsafeFixError as error:
                failures[files] += 1
                parts = _split(batch)
                if len(parts) == 1:
                    self.refused |= dict.fromkeys(batch, str(error))
                elif failures[files] > _MOST_FAILURES_A_FILE:
                    self.refused |= dict.fromkeys(batch, "too many fixes beside it were unsafe")
                else:
                    pending += parts

    def _accept(self, batch: list[Fix], files: frozenset[str]) -> None:
        """Add a batch to the accepted fixes, if that is safe for each contract that uses its files."""
        fixes = [*self.accepted, *batch]
        edits: dict[str, list[Edit]] = defaultdict(list)
        for fix in fixes:
            edits[fix.violation.file] += fix.edits
        contents = self.new_contents | {
            file: apply_edits(self._contents[file], edits[file]) for file in files
        }
        made = frozenset(fixes)
        results = {
            index: checked(self._store, self._jobs[index], before, made, self._contents, contents)
            for index, before in enumerate(self._findings)
            if not files.isdisjoint(before.files)
        }
        self.accepted, self.new_contents = fixes, contents
        for index, after in results.items():
            self.new_findings[index] = after


def _split(fixes: list[Fix]) -> list[list[Fix]]:
    """Two halves, parted by file, else by rule, else by their edits. The same edits stand or fall together."""
    for key in ("violation.file", "violation.rule", "edits"):
        groups: dict[object, list[Fix]] = defaultdict(list)
        for fix in fixes:
            groups[attrgetter(key)(fix)].append(fix)
        if len(groups) > 1:
            alike, middle = list(groups.values()), len(groups) // 2
            return [[fix for group in half for fix in group] for half in (alike[:middle], alike[middle:])]
    return [fixes]


def _without_overlaps(fixes: Iterable[Fix]) -> list[Fix]:
    """Of fixes that touch the same bytes in different ways, the first. The others wait for the next round."""
    kept = []
    taken: dict[str, list[Edit]] = defaultdict(list)
    for fix in fixes:
        earlier = taken[fix.violation.file]
        if not any(_overlaps(edit, earlier) for edit in fix.edits):
            kept.append(fix)
            for edit in fix.edits:
                insort(earlier, edit)
    return kept


def _overlaps(edit: Edit, others: list[Edit]) -> bool:
    """`others` are sorted and do not overlap each other, so only the two neighbours can."""
    position = bisect_left(others, edit)
    neighbours = others[max(0, position - 1) : position + 1]
    return any(other != edit and other.start < edit.end and edit.start < other.end for other in neighbours)
