"""Making a rule of the XPath that a team writes in its configuration."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from wsap_metrics.contract.source import Source
from wsap_rules.conventions.elements import Offence, name_path, own_offences
from wsap_rules.conventions.house_rule import HouseRule
from wsap_rules.rule import Rule, RuleContext, Violation

_UNFOLDED = 10


def as_rule(house_rule: HouseRule) -> Rule:
    expression, requirement = house_rule.matches, house_rule.require
    if requirement:
        expression = f"({expression})[not({requirement})]"
    offenders = etree.XPath(expression, namespaces=dict(house_rule.prefixes))

    def search(source: Source) -> Iterator[Offence]:
        for match in offenders(source.root):
            element = _element_of(match, source)
            yield Offence.at(source, element, house_rule.message, _described(match, element))

    def check(context: RuleContext) -> Iterator[Violation]:
        for place, offence in own_offences(context, house_rule, search):
            yield Violation(place, offence.message, offence.subject, evidence=(offence.subject,))

    return Rule(
        house_rule.name,
        house_rule.severity,
        _manual(house_rule),
        house_rule.advice,
        check,
        unfolded=_UNFOLDED,
        needs_every_import=True,
        needs_wsdl=False,
    )


def _element_of(match: Any, source: Source) -> etree._Element:
    """The element that is, or holds, a matched element, attribute, text or comment."""
    node = match
    while node is not None and not isinstance(getattr(node, "tag", None), str):
        # A namespace node is a tuple, and has no parent to give.
        node = None if isinstance(node, tuple) else node.getparent()
    return source.root if node is None else node


def _described(match: Any, element: etree._Element) -> str:
    """Such as "operation Orders/cancel", or "address/@location in Shop/Main"."""
    kind = etree.QName(element).localname
    if getattr(match, "is_attribute", False):
        kind += f"/@{etree.QName(match.attrname).localname}"
    path = name_path(element)
    if not path:
        return kind
    return f"{kind} {path}" if element.get("name") else f"{kind} in {path}"


def _manual(house_rule: HouseRule) -> str:
    sections = [house_rule.message]
    if house_rule.why:
        sections += ["## Why it matters", house_rule.why]
    sections.append("## What it checks")
    if house_rule.require:
        sections += ["Each match of", _code(house_rule.matches), "must satisfy", _code(house_rule.require)]
    else:
        sections += ["Nothing may match", _code(house_rule.matches)]
    return "\n\n".join(sections)


def _code(expression: str) -> str:
    return "\n".join(f"    {line}" for line in expression.strip().splitlines())
