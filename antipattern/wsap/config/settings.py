"""What applies to one contract, once flags, configuration and overrides are joined."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from wsap.config.files import Config, Override
from wsap.config.layers import Layer
from wsap.config.levels import DEFAULT_FAIL_ON, FailOn
from wsap.config.rule_sources import RuleSources
from wsap.config.selectors import checks_named
from wsap.config.third_party import ThirdParty
from wsap.config.values import ModelChoice, as_model
from wsap.config.xsd_versions import XsdVersions
from wsap.support.paths import PathLike
from wsap_metrics.errors import InputError
from wsap_metrics.names.vocabulary import Vocabulary
from wsap_metrics.reading import Access
from wsap_rules.rule import Rule, Severity
from wsap_rules.rule_set import RuleSet


class Options(Struct, frozen=True):
    """What the caller asks for. It wins over any configuration."""

    select: Sequence[str] | None = None
    extend_select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    fail_on: FailOn | None = None
    model: str | os.PathLike[str] | None = None
    baseline: Path | None = None
    # In place of the one that walking up would find.
    config: Path | None = None
    access: Access = Access()

    @classmethod
    def for_reading(cls, config: PathLike | None, access: Access) -> "Options":
        """Of a command that reads contracts, but lets its caller choose no rules."""
        return cls(config=Path(config) if config else None, access=access)


class Settings(Struct, frozen=True):
    rule_sources: RuleSources
    # The checks to make (see `RuleSet`), and those that were turned off rather than just not selected.
    checks: frozenset[str]
    ignored: frozenset[str]
    severity: Mapping[str, Severity]
    changed_options: Mapping[str, Mapping[str, Any]]
    fail_on: FailOn
    model: ModelChoice | None
    baseline: Path | None
    # The folder of the configuration.
    project: Path | None
    third_party: ThirdParty
    vocabulary: Vocabulary
    xsd_versions: XsdVersions
    bindings: tuple[str, ...]

    @property
    def rule_set(self) -> RuleSet:
        return self.rule_sources.load()

    @property
    def selected_rules(self) -> list[Rule]:
        return self.rule_set.rules_with(self.checks)

    @property
    def checks_something(self) -> bool:
        # Until it is given conventions, `naming` passes every name.
        return bool(self.checks if self.changed_options.get("naming") else self.checks - {"naming"})

    def options_of(self, rule: Rule) -> dict[str, Any]:
        return {**rule.defaults, **self.changed_options.get(rule.name, {})}


def joined_settings(flags: Options, config: Config, overrides: Sequence[Override]) -> Settings:
    settings = _joined(flags, config, overrides)
    if not settings.checks_something:
        _refuse_empty_selection(flags, config)
    return settings


def _joined(flags: Options, config: Config, overrides: Sequence[Override]) -> Settings:
    rules = config.rule_sources.load()
    checks, ignored = rules.selectors["all"], frozenset[str]()
    severity: dict[str, Severity] = {}
    options: dict[str, Mapping[str, Any]] = {}
    for layer in (*config.layers, *(override.layer for override in overrides), _as_layer(flags, rules)):
        checks = layer.applied_to(checks)
        ignored = (ignored | layer.ignore) - checks
        severity |= layer.severity
        options |= {rule: {**options.get(rule, {}), **new} for rule, new in layer.options.items()}
    return Settings(
        config.rule_sources,
        checks,
        ignored,
        severity,
        options,
        fail_on=flags.fail_on or config.fail_on or DEFAULT_FAIL_ON,
        model=as_model(flags.model) if flags.model else config.model,
        baseline=flags.baseline or config.baseline,
        project=config.folder,
        third_party=config.third_party,
        vocabulary=config.vocabulary,
        xsd_versions=config.xsd_versions,
        bindings=config.bindings,
    )


def _as_layer(flags: Options, rules: RuleSet) -> Layer:
    select = checks_named(flags.select, rules) if flags.select else None
    return Layer(select, checks_named(flags.extend_select, rules), checks_named(flags.ignore, rules), {}, {})


def _refuse_empty_selection(flags: Options, config: Config) -> None:
    """An override may leave some paths with no rule, but not every path."""
    choices = [[], *([override] for override in config.overrides)]
    if not any(_joined(flags, config, overrides).checks_something for overrides in choices):
        settings = _joined(flags, config, [])
        if settings.checks:
            cause = "The rule `naming` needs a [naming] table."
        elif settings.ignored:
            cause = "`ignore` takes away from what `select` names, so to run one rule, just select it."
        else:
            cause = "What `select` names holds no rule. House rules must be defined in wsap.toml."
        raise InputError(f"No rule is selected, so nothing would be checked. {cause}")
