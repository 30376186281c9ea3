"""Single violations from the reports of 0.2.0 and earlier, which hold only folded findings."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from wsap.scanning.violations import Recorded
from wsap.support.stored import require
from wsap_rules.rule import SEVERITIES

_FOLDED_SUFFIX = re.compile(r" \(and [\d,]+ more like it\)$")
_GOD_OBJECTS_SIZE = re.compile(r" has ([\d,]+) operations that ")
# Such a report lists only the first messages of a finding.
_UNLISTED = "One of many like this: "


def unfolded(finding: Mapping[str, Any], number: int) -> Iterator[Recorded]:
    """Each has the finding's fingerprint, and a subject that no true one equals."""
    rule, severity, fingerprint = str(finding["rule"]), finding["severity"], str(finding["fingerprint"])
    require(severity in SEVERITIES)
    first = _FOLDED_SUFFIX.sub("", finding["message"])
    messages = [first, *(str(repeat["message"]) for repeat in finding["repeats"])]
    messages += [_UNLISTED + first] * (int(finding["occurrences"]) - len(messages))
    stated = _GOD_OBJECTS_SIZE.search(first) if rule == "god-object" else None
    size = int(stated[1].replace(",", "")) if stated else None
    for position, message in enumerate(messages):
        yield Recorded(rule, f"?{number}.{position}", fingerprint, size, severity, message)


def true_subjects(earlier: Collection[Recorded], later: Collection[Recorded]) -> dict[Recorded, str]:
    """For each unfolded violation that is still there, the subject that it has now."""

    def by_message(violation: Recorded) -> object:
        return violation.rule, violation.message

    def by_fingerprint(violation: Recorded) -> object:
        return violation.fingerprint

    def if_unlisted(violation: Recorded) -> object:
        return violation.message.startswith(_UNLISTED) and violation.rule

    keys: list[tuple[Callable[[Recorded], object], Callable[[Recorded], object]]] = [
        (by_message, by_message),
        (by_fingerprint, by_fingerprint),
        (if_unlisted, lambda violation: violation.rule),
    ]
    subjects: dict[Recorded, str] = {}
    for earlier_key, later_key in keys:
        waiting = defaultdict(list)
        for violation in reversed(list(earlier)):
            if violation not in subjects:
                waiting[earlier_key(violation)].append(violation)
        unpaired = []
        for violation in later:
            if candidates := waiting[later_key(violation)]:
                subjects[candidates.pop()] = violation.subject
            else:
                unpaired.append(violation)
        later = unpaired
    return subjects
