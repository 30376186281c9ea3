"""The sentences that several formats share."""

from collections import Counter

from wsap.reports import Style
from wsap.scanning.results import ContractReport, Finding, Report
from wsap_rules.phrases import counted, listed


def is_shown(finding: Finding, contract: ContractReport, style: Style) -> bool:
    return style.show_info or finding.severity != "info" or contract.fail_on == "info"


def also_at(finding: Finding) -> list[str]:
    """The line that tells where a folded finding's other faults are, if it has any."""
    lines = [
        str(line) for line in dict.fromkeys(repeat.line for repeat in finding.repeats) if line != finding.line
    ]
    cut = len(lines) > 8 or len(finding.repeats) < finding.occurrences - 1
    where = f"{', '.join(lines[:8])}, ..." if cut else listed(lines, 8)
    return [f"also on line{'s' if len(lines) > 1 else ''} {where}"] if lines else []


def details(finding: Finding) -> list[str]:
    """A finding's message and all that goes with it, one thing a line."""
    groups = (f"  {name}: {listed(operations)}" for name, operations in finding.groups[:12])
    return [finding.message, *finding.evidence, *also_at(finding), finding.advice, *groups]


def held_back_note(contract: ContractReport) -> str:
    return f"No verdict on {listed(contract.held_back)}: an import is missing."


def summary(report: Report, style: Style) -> str:
    contracts = [contract for contract in report.contracts if not contract.is_folder]
    unread = sum(contract.error is not None for contract in contracts)
    parts = _findings_counted(report, style) if unread < len(contracts) else []
    incomplete = sum(not (contract.complete or contract.error) for contract in contracts)
    held_back = sum(len(contract.held_back) for contract in contracts)
    rule_errors = sum(len(contract.rule_errors) for contract in contracts)
    baselined = sum(contract.baselined for contract in contracts)
    suppressed = sum(contract.suppressed for contract in contracts)
    preexisting = sum(contract.preexisting for contract in contracts)
    stale = len(report.stale_entries)
    folders = len(report.contracts) - len(contracts)
    counts = (
        (incomplete, f"{incomplete:,} incomplete"),
        (held_back, f"{counted(held_back, 'verdict')} held back"),
        (rule_errors, f"{counted(rule_errors, 'check')} could not be run"),
        (baselined, f"{baselined:,} in the baseline"),
        (stale, f"{stale:,} stale in the baseline (drop with --prune-baseline)"),
        (preexisting, f"{preexisting:,} not new"),
        (suppressed, f"{suppressed:,} silenced by comments"),
        (unread, f"{unread:,} could not be read"),
        (folders, f"{counted(folders, 'folder')} could not be used"),
    )
    parts += [words for number, words in counts if number]
    scanned = f"Scanned {counted(len(contracts), 'contract')}"
    return f"{scanned}: {', '.join(parts)}." if parts else f"{scanned}."


def _findings_counted(report: Report, style: Style) -> list[str]:
    findings = [(finding, contract) for contract, own in report.by_contract() for finding in own]
    severities = Counter(finding.severity for finding, _ in findings)
    parts = [counted(severities[name], name) for name in ("error", "warning") if severities[name]]
    parts = parts or ["no errors or warnings"]
    if severities["info"]:
        all_shown = all(is_shown(finding, contract, style) for finding, contract in findings)
        parts.append(f"{severities['info']:,} info" + ("" if all_shown else " (see them with --show-info)"))
    if fixable := sum(bool(finding.fixes) for finding, _ in findings):
        parts.append(f"{fixable:,} fixable with --fix")
    return parts
