"""What a scan gives: plain values that hold nothing of the parsed contracts."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from wsap.config.levels import FailOn, reaches
from wsap.config.rule_sources import RuleSources
from wsap.scanning.violations import Recorded
from wsap_metrics.errors import InputError
from wsap_rules.edits import Edit
from wsap_rules.rule import OperationGroup, Severity
from wsap_rules.rule_set import RuleSet
from wsap_rules.verdict import Verdict

if TYPE_CHECKING:
    import pandas

REPORT_VERSION = 1
REPEATS_LISTED = 20


class Repeat(NamedTuple):
    line: int
    message: str


class Finding(NamedTuple):
    rule: str
    severity: Severity
    message: str
    file: str
    line: int
    evidence: tuple[str, ...]
    advice: str
    fingerprint: str
    excerpt: str
    # The proposed split or merge.
    groups: tuple[OperationGroup, ...] = ()
    # How many like faults in the file are folded into this finding, and the first few of the others.
    occurrences: int = 1
    repeats: tuple[Repeat, ...] = ()
    # With `line`, the span of the start tag. Columns count characters from 1, and the end is exclusive.
    column: int = 1
    end_line: int = 1
    end_column: int = 1
    # The edits of each of its violations that `--fix` can try.
    fixes: tuple[tuple[Edit, ...], ...] = ()
    # XML for the user to paste.
    snippet: str = ""
    # Every violation that is folded into it, in the file's order.
    violations: tuple[Recorded, ...] = ()

    @property
    def identity(self) -> tuple[object, ...]:
        """The same for each contract that imports the file."""
        return self.rule, self.severity, self.message, self.file, self.line, self.column

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if name != "fixes"} | {
            "fixable": bool(self.fixes),
            "evidence": list(self.evidence),
            "groups": [{"name": name, "operations": list(operations)} for name, operations in self.groups],
            "repeats": [repeat._asdict() for repeat in self.repeats[:REPEATS_LISTED]],
            "violations": [violation._asdict() for violation in self.violations],
        }


class RuleError(NamedTuple):
    """A selected rule that could not be run on a contract."""

    rule: str
    reason: str

    def __str__(self) -> str:
        return f"The rule {self.rule} could not be run. {self.reason}"


class ContractReport(NamedTuple):
    path: str
    # Why the file could not be analysed. The fields below are then empty.
    error: InputError | None = None
    name: str = ""
    complete: bool = False
    operations: int = 0
    declared_operations: int = 0
    antipatterns: Mapping[str, Verdict] = {}
    findings: tuple[Finding, ...] = ()
    # How many faults the baseline, and comments, have silenced.
    baselined: int = 0
    suppressed: int = 0
    files: tuple[str, ...] = ()
    fail_on: FailOn = "warning"
    # The selected anti-pattern rules that give no verdict, because an import is missing.
    held_back: tuple[str, ...] = ()
    rule_errors: tuple[RuleError, ...] = ()
    # Whether this stands for a folder that cannot be read or holds no contract.
    is_folder: bool = False
    # The keys of `antipatterns` whose rules were selected.
    selected_labels: tuple[str, ...] = ()
    # Of its Java stubs: `classes`, `wmc_max` and `cbo_max`. Empty if none were built.
    class_metrics: Mapping[str, int] = {}
    # A schema has no operations, and no verdicts.
    is_schema: bool = False
    # How many faults are left out because the revision of `--new-since` had them.
    preexisting: int = 0
    # Those that `baselined`, `suppressed` and `preexisting` count.
    hidden_violations: tuple[Recorded, ...] = ()

    @property
    def violations(self) -> list[Recorded]:
        """Those of all its findings."""
        return [violation for finding in self.findings for violation in finding.violations]

    @property
    def kind(self) -> Literal["wsdl", "schema"]:
        return "schema" if self.is_schema else "wsdl"

    @property
    def status(self) -> Literal["analysed", "error"]:
        return "error" if self.error else "analysed"

    @property
    def errors(self) -> list[InputError]:
        """Why the contract was not checked, or not by every selected rule."""
        if self.error:
            return [self.error]
        return [InputError(str(rule_error), self.path) for rule_error in self.rule_errors]

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if reaches(finding.severity, self.fail_on)]

    def to_dict(self) -> dict[str, Any]:
        entry: dict[str, Any] = {"path": self.path, "kind": self.kind, "status": self.status, "error": None}
        if error := self.error:
            where = f"{error.path or self.path}{f', line {error.line}' if error.line else ''}"
            return entry | {"error": f"{error.message} ({where})", "line": error.line, "findings": []}
        return entry | {
            "name": self.name,
            "complete": self.complete,
            "operations": self.operations,
            "declared_operations": self.declared_operations,
            "antipatterns": {label: verdict._asdict() for label, verdict in self.antipatterns.items()},
            "class_metrics": dict(self.class_metrics),
            "findings": [finding.to_dict() for finding in self.findings],
            "baselined": self.baselined,
            "suppressed": self.suppressed,
            "preexisting": self.preexisting,
            "hidden_violations": [violation._asdict() for violation in self.hidden_violations],
            "files": list(self.files),
            "rule_errors": [rule_error._asdict() for rule_error in self.rule_errors],
        }


class StaleEntry(NamedTuple):
    """An entry of a baseline that accepts nothing any more, and so would let its fault come back."""

    path: str
    rule: str
    subject: str
    reason: Literal["fixed", "deleted"]


class FixedFile(NamedTuple):
    """A file that `--fix` changed, or that `--diff` would."""

    path: str
    # How many violations were mended in it.
    violations: int
    old: bytes
    new: bytes

    def patch(self) -> bytes:
        """The change as `git apply` reads it, in the working folder."""
        from wsap.support.patches import patch

        return patch(self.path, self.old, self.new)


class Report(NamedTuple):
    contracts: tuple[ContractReport, ...]
    rule_sources: RuleSources = RuleSources()
    stale_entries: tuple[StaleEntry, ...] = ()
    fixed_files: tuple[FixedFile, ...] = ()
    # A sentence on each fix that was not made, with the reason.
    refused_fixes: tuple[str, ...] = ()

    @property
    def rule_set(self) -> RuleSet:
        """Every rule that a finding may name."""
        return self.rule_sources.load()

    @property
    def findings(self) -> list[Finding]:
        """All findings. One in a file that several contracts import is given once."""
        return [finding for _, findings in self.by_contract() for finding in findings]

    def by_contract(self) -> list[tuple[ContractReport, list[Finding]]]:
        """Each contract, with those of its findings that no earlier contract has."""
        first_with: dict[tuple[object, ...], int] = {}
        return [
            (
                contract,
                [
                    finding
                    for finding in contract.findings
                    if first_with.setdefault(finding.identity, index) == index
                ],
            )
            for index, contract in enumerate(self.contracts)
        ]

    @property
    def exit_status(self) -> int:
        """2 if a file or a rule could not be used, else 1 if a finding is at or above `fail_on`, else 0."""
        if any(contract.errors for contract in self.contracts):
            return 2
        return int(any(contract.failures for contract in self.contracts))

    def to_dict(self) -> dict[str, Any]:
        """The JSON report."""
        return {
            "version": REPORT_VERSION,
            "contracts": [contract.to_dict() for contract in self.contracts],
            "stale_entries": [entry._asdict() for entry in self.stale_entries],
        }

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each of `findings`, with the path of its contract in the column `contract`."""
        import pandas

        rows = [
            {"contract": contract.path, **finding.to_dict()}
            for contract, findings in self.by_contract()
            for finding in findings
        ]
        fields = (name for name in Finding._fields if name != "fixes")
        return pandas.DataFrame(rows, columns=["contract", *fields, "fixable"])
