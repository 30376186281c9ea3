"""Choices about rules, as the top of a configuration, an override or the flags make them."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from wsap.config.selectors import checks_named
from wsap.config.values import ConfigError, Table, as_choice, as_table, strings_at, with_known_keys
from wsap_metrics.errors import InputError
from wsap_rules.rule import SEVERITIES, Rule, Severity
from wsap_rules.rule_set import RuleSet

LAYER_KEYS = ("select", "extend-select", "ignore", "severity", "options", "naming")


class Layer(Struct, frozen=True):
    """A later layer wins over an earlier one. The sets hold checks: see `RuleSet`."""

    select: frozenset[str] | None
    extend_select: frozenset[str]
    ignore: frozenset[str]
    # By check.
    severity: Mapping[str, Severity]
    # By rule, then by key.
    options: Mapping[str, Mapping[str, Any]]

    def applied_to(self, checks: frozenset[str]) -> frozenset[str]:
        return ((checks if self.select is None else self.select) | self.extend_select) - self.ignore


def read_layer(table: Table, rules: RuleSet) -> Layer:
    severities = as_table(table.get("severity", {}), "severity")
    # A requirement's severity wins over its rule's, and a rule's over its family's, in any order.
    widest_first = sorted(severities, key=lambda name: len(_checks([name], rules)), reverse=True)
    options = dict(as_table(table.get("options", {}), "options"))
    if "naming" in table:
        options["naming"] = as_table(table["naming"], "naming")
    return Layer(
        select=_checks(strings_at(table, "select"), rules) if "select" in table else None,
        extend_select=_checks(strings_at(table, "extend-select"), rules),
        ignore=_checks(strings_at(table, "ignore"), rules),
        severity={
            check: as_choice(severities[name], SEVERITIES, name)
            for name in widest_first
            for check in _checks([name], rules)
        },
        options={
            rule.name: read_options(rule, name, values)
            for name, values in options.items()
            for rule in rules.rules_with(_checks([name], rules))
        },
    )


def read_options(rule: Rule, written_name: str, values: object) -> dict[str, Any]:
    if not rule.options:
        raise ConfigError(f"{rule.name} has no options.", written_name)
    # For an anti-pattern, a bare number is the least probability to report.
    if "probability" in rule.options and not isinstance(values, dict):
        values = {"probability": values}
    options = {}
    for key, value in with_known_keys(values, rule.options, f"the options of {rule.name}").items():
        try:
            options[key] = rule.options[key].parse(value)
        except ValueError as expected:
            raise ConfigError(f"{key} of {rule.name} must be {expected}.", key) from None
    return options


def _checks(selectors: list[str], rules: RuleSet) -> frozenset[str]:
    checks: frozenset[str] = frozenset()
    for selector in selectors:
        try:
            checks |= checks_named([selector], rules)
        except InputError as error:
            raise ConfigError(error.message, selector) from None
    return checks
