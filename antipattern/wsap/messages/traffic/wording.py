"""What every format says of a mismatch, and of a whole run."""

from collections import Counter
from collections.abc import Iterator

from wsap.messages.traffic.results import MessageMismatch, MessagePlace, ValidationReport
from wsap_rules.phrases import counted, listed

_OTHER_PLACES_SHOWN = 3


def headline(mismatch: MessageMismatch, place: MessagePlace) -> str:
    return mismatch.message if place.value is None else f"{mismatch.message} (found '{place.value}')"


def details(mismatch: MessageMismatch) -> Iterator[str]:
    yield f"at {mismatch.path}" + (f", in {listed(mismatch.operations, 3)}" if mismatch.operations else "")
    if mismatch.declaration_file:
        yield f"declared at {mismatch.declaration_file}:{mismatch.declaration_line}: {mismatch.declaration_excerpt}"
    if mismatch.occurrences > 1:
        others = dict.fromkeys(
            f"{place.file}:{place.line}" for place in mismatch.places[1:][:_OTHER_PLACES_SHOWN]
        )
        yield f"{mismatch.occurrences:,} times in {counted(mismatch.messages, 'message')}, as at {listed(others)}"


def summary(report: ValidationReport) -> str:
    statuses = Counter(message.status for message in report.messages)
    counts = (
        f"{statuses[status]:,} {status.replace('-', ' ')}"
        for status in ("valid", "invalid", "not-checked")
        if statuses[status]
    )
    line = f"Validated {counted(len(report.messages), 'message')}"
    if len(report.messages) == 1 and (only := report.messages[0]).operation:
        line += f", a {only.direction} of {only.operation}"
    line += f": {', '.join(counts) or 'none was found'}."
    return f"{line} Passed over {counted(len(report.skipped), 'other file')}." if report.skipped else line
