"""The sentences that several formats share."""

from collections import Counter
from collections.abc import Callable, Sequence

from wsap.compatibility.changes import LEVELS, Change, DiffReport, ServiceLabel
from wsap.compatibility.folding import REPORTED_ONCE
from wsap_rules.phrases import counted, listed

_MESSAGES = {"request": "requests", "response": "replies", "fault": "faults"}
_LONGEST_WITNESS = 1000
_ABOUT_AN_OPERATION = ("fault-", "header-", "part-", "media-type-")


def affected_messages(change: Change, names: Callable[[Sequence[str]], str] = listed) -> str:
    """Such as "in requests of PlaceOrder and Quote, at port Main". Empty if the message says it all."""
    operations = "" if change.operations in ((), (change.subject,)) else names(change.operations)
    if change.direction:
        is_bare = not change.operations or (not operations and is_about_operations(change))
        where = f"in {_MESSAGES[change.direction]}" + ("" if is_bare else f" of {names(change.operations)}")
    else:
        where = operations and f"for {operations}"
    ports = sorted({port for affected in change.services for port in affected.ports})
    at = f"at {'port' if len(ports) == 1 else 'ports'} {listed(ports)}" if ports else ""
    return ", ".join(filter(None, (where, at)))


def is_about_operations(change: Change) -> bool:
    """Whether its message starts with the name of an operation, and not with that of an element."""
    return change.subject in change.operations and (
        change.kind.startswith(_ABOUT_AN_OPERATION) or not (change.direction or change.kind in REPORTED_ONCE)
    )


def service_titles(report: DiffReport) -> dict[ServiceLabel, str]:
    """Each service's name, with its namespace or else its path if it has a namesake."""
    services = list({affected.service: None for change in report.changes for affected in change.services})
    names = Counter(service.name for service in services)
    qualified = Counter((service.name, service.namespace) for service in services)

    def title(service: ServiceLabel) -> str:
        if names[service.name] == 1 and service.name:
            return service.name
        is_telling = qualified[service.name, service.namespace] == 1 and service.namespace
        return f"{service.name} ({service.namespace if is_telling else service.path_in_side})".strip()

    return {service: title(service) for service in services}


def has_several_services(report: DiffReport) -> bool:
    services = {affected.service for change in report.changes for affected in change.services}
    return len(services) > 1 or max(report.contract_counts) > 1


def notes(change: Change, whole: bool = False) -> list[str]:
    """What goes with a change's message, one thing a line."""
    lines = []
    if witness := change.witness:
        if len(witness) > _LONGEST_WITNESS and not whole:
            witness = f"{witness[:_LONGEST_WITNESS]}... (--format json has all of it)"
        if change.direction == "request":
            lines.append(f"this request was valid, and is now refused: {witness}")
        else:
            lines.append(f"this reply is now valid, and the old contract refuses it: {witness}")
    if change.regenerates and change.level == "compatible":
        lines.append("regenerated code changes")
    if change.accepted:
        lines.append(f"accepted: {change.accepted}")
    return lines


def stale_entries(report: DiffReport) -> list[str]:
    return [
        f"{entry.file} accepts a change that was not found{f' in {entry.contract}' if entry.contract else ''}: "
        f"{entry.change or entry.fingerprint}. Delete the entry if that is released or undone."
        for entry in report.stale
    ]


def summary(report: DiffReport) -> str:
    levels = Counter(change.level for change in report.changes if not change.accepted)
    parts = [f"{levels[level]:,} {level}" for level in LEVELS if levels[level]]
    if accepted := len(report.changes) - levels.total():
        parts.append(f"{accepted:,} accepted")
    if report.ignored:
        parts.append(f"{report.ignored:,} ignored")
    elif not report.changes:
        parts.append("no changes" if report.complete else "no changes in what could be read")
    if report.missing_imports:
        parts.append(f"{counted(len(report.missing_imports), 'import')} missing")
    if report.stale:
        parts.append(counted(len(report.stale), "stale acceptance"))
    if report.errors:
        parts.append(f"{counted(len(report.errors), 'file')} could not be read")
    old, new = report.contract_counts
    now = "" if old == new else f" (now {new:,})"
    return f"Compared {counted(old, 'contract')}{now}: {', '.join(parts)}."
