"""What the rules of the WS-I Basic Profile share."""

import re
from collections.abc import Callable, Iterable

from wsap_metrics.contract import Contract
from wsap_metrics.source import Place
from wsap_rules.rule import Case, Fault, Rule, Severity


def profile_rule(
    name: str,
    severity: Severity,
    manual: str | None,
    advice: str,
    *checks: Callable[[Contract], Iterable[Fault]],
) -> Rule:
    """A group of requirements. The profile says nothing of WSDL 2.0."""

    def check(case: Case) -> Iterable[Fault]:
        if case.contract.version == "1.1":
            for each in checks:
                yield from each(case.contract)

    return Rule(name, severity, manual or "", advice, check)


def breach(
    number: str, place: Place, message: str, subject: str, advice: str | None = None, minor: bool = False
) -> Fault:
    """A fault that cites its requirement. A minor one is only advice."""
    return Fault(
        place,
        f"{message} (WS-I {number})",
        f"{number} {subject}",
        advice=advice,
        severity="info" if minor else None,
        topic=number,
    )


def is_absolute(uri: str) -> bool:
    return re.match(r"\s*[A-Za-z][A-Za-z0-9+.-]*:", uri) is not None
