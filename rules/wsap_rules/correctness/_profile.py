"""What the rules of the WS-I Basic Profile share."""

import re
from collections.abc import Callable, Iterable

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract
from wsap_rules.edits import Edit
from wsap_rules.rule import Location, Rule, RuleContext, Severity, Violation

_WSDL20_ROOT = f"{{{ns.WSDL20}}}description"


def profile_rule(
    name: str,
    severity: Severity,
    manual: str | None,
    advice: str,
    *checks: Callable[[Contract], Iterable[Violation]],
    requirements: str,
    needs_wsdl: bool = True,
) -> Rule:
    """A rule for a group of requirements. It skips WSDL 2.0, which the profile does not cover."""

    def check(context: RuleContext) -> Iterable[Violation]:
        contract = context.contract
        if contract.version == "2.0":
            return []
        violations = (violation for check_contract in checks for violation in check_contract(contract))
        return [violation for violation in violations if not in_wsdl20(violation.place)]

    numbers = tuple(requirements.split())
    return Rule(name, severity, manual or "", advice, check, requirements=numbers, needs_wsdl=needs_wsdl)


def breach(
    numbers: str,
    place: Place,
    message: str,
    subject: str,
    advice: str | None = None,
    severity: Severity | None = None,
    edits: tuple[Edit, ...] = (),
) -> Violation:
    """A violation that cites its requirements, such as "R2001, R2002"."""
    return Violation(
        place,
        f"{message} (WS-I {numbers})",
        f"{numbers} {subject}",
        advice=advice,
        severity=severity,
        topic=numbers,
        requirements=tuple(numbers.split(", ")),
        edits=edits,
    )


def in_wsdl20(place: Place | Location) -> bool:
    """A contract may import a document of the other version of WSDL."""
    return isinstance(place, Place) and place.source.root.tag == _WSDL20_ROOT


def binding_severities(contract: Contract) -> dict[QName, Severity]:
    """How grave it is for each binding to be broken. A generator passes over one that no port uses."""
    used = {port.binding for service in contract.services for port in service.ports}
    return {name: "error" if name in used or not used else "warning" for name in contract.bindings}


def is_absolute(uri: str) -> bool:
    return re.match(r"\s*[A-Za-z][A-Za-z0-9+.-]*:", uri) is not None
