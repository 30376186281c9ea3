"""What applies to one contract, once flags, configuration and overrides are joined."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from wsap.config.diff import DiffSettings
from wsap.config.files import Config, Override, read_config
from wsap.config.layers import Layer
from wsap.config.levels import DEFAULT_FAIL_ON, FailOn
from wsap.config.rule_sources import RuleSources
from wsap.config.selectors import checks_named
from wsap.config.third_party import ThirdParty
from wsap.config.toml_files import configuration_in
from wsap.config.values import ModelChoice, as_model
from wsap.config.xsd_versions import XsdVersions
from wsap_metrics.errors import InputError
from wsap_metrics.names.vocabulary import Vocabulary
from wsap_metrics.reading import Access, check_access, is_url
from wsap_metrics.reading.files import DISK, Files
from wsap_metrics.reading.locations import relative_path
from wsap_rules.rule import Rule, Severity
from wsap_rules.rule_set import RuleSet


class Options(NamedTuple):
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


class Settings(NamedTuple):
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


class SettingsFinder:
    """A contract takes the nearest configuration above it or, if there is none, above the working folder."""

    def __init__(self, options: Options, config_files: Files = DISK) -> None:
        self.options = options
        self._config_files = config_files
        self._named = read_config(options.config, config_files) if options.config else None
        self._nearest: dict[str, Config | None] = {}
        self._configs: dict[str, Config] = {}
        self._run_access = options.access.for_one_run()
        self._accesses: dict[Path | None, Access] = {}
        # By the configuration's folder, and which of its overrides apply.
        self._settings: dict[tuple[Path | None, tuple[bool, ...]], Settings] = {}

    def reading(self, files: Files, config_files: Files = DISK) -> "SettingsFinder":
        """The same, for contracts that are read from elsewhere than the disk, such as git's index."""
        access = self.options.access._replace(files=files)
        return SettingsFinder(self.options._replace(access=access), config_files)

    def excludes(self, path: Path) -> bool:
        return any(patterns.matches(path) for patterns in self.config_of(str(path)).exclude)

    def access(self, path: str) -> Access:
        """How to read a contract: with the caller's catalogs and import paths, then its configuration's."""
        config, base = self.config_of(path), self._run_access
        if config.folder not in self._accesses:
            # Paths from the working folder make reports the same in every checkout.
            access = base._replace(
                catalogs=(*base.catalogs, *map(relative_path, config.catalogs)),
                import_paths=(*base.import_paths, *map(relative_path, config.import_paths)),
            )
            check_access(access)
            self._accesses[config.folder] = access
        return self._accesses[config.folder]

    @property
    def here(self) -> Settings:
        """The settings of the working folder."""
        return self.settings("-")

    def settings(self, path: str) -> Settings:
        config = self.config_of(path)
        applies = tuple(override.paths.matches(path) for override in config.overrides)
        if (key := (config.folder, applies)) not in self._settings:
            overrides = [
                override for override, wanted in zip(config.overrides, applies, strict=True) if wanted
            ]
            self._settings[key] = self._joined(config, overrides)
            if not self._settings[key].checks_something:
                self._refuse_empty_selection(config)
        return self._settings[key]

    def diff_settings(self, path: str) -> DiffSettings:
        config = self.config_of(path)
        settings = DiffSettings(xsd_versions=config.xsd_versions)
        overrides = (override.diff for override in config.overrides if override.paths.matches(path))
        for choices in (*config.diff, *overrides):
            settings = settings._replace(**choices)
        return settings

    def _joined(self, config: Config, overrides: Sequence[Override]) -> Settings:
        rules = config.rule_sources.load()
        checks, ignored = rules.selectors["all"], frozenset[str]()
        severity: dict[str, Severity] = {}
        options: dict[str, Mapping[str, Any]] = {}
        for layer in (*config.layers, *(override.layer for override in overrides), self._flags(rules)):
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
            fail_on=self.options.fail_on or config.fail_on or DEFAULT_FAIL_ON,
            model=as_model(self.options.model) if self.options.model else config.model,
            baseline=self.options.baseline or config.baseline,
            project=config.folder,
            third_party=config.third_party,
            vocabulary=config.vocabulary,
            xsd_versions=config.xsd_versions,
        )

    def _flags(self, rules: RuleSet) -> Layer:
        flags = self.options
        select = checks_named(flags.select, rules) if flags.select else None
        return Layer(
            select, checks_named(flags.extend_select, rules), checks_named(flags.ignore, rules), {}, {}
        )

    def _refuse_empty_selection(self, config: Config) -> None:
        """An override may leave some paths with no rule, but not every path."""
        choices = [[], *([override] for override in config.overrides)]
        if not any(self._joined(config, overrides).checks_something for overrides in choices):
            settings = self._joined(config, [])
            if settings.checks:
                cause = "The rule `naming` needs a [naming] table."
            elif settings.ignored:
                cause = "`ignore` takes away from what `select` names, so to run one rule, just select it."
            else:
                cause = "What `select` names holds no rule. House rules must be defined in wsap.toml."
            raise InputError(f"No rule is selected, so nothing would be checked. {cause}")

    def config_of(self, path: str) -> Config:
        # This is asked several times for each of thousands of contracts.
        if path not in self._configs:
            own = None if self._named or is_url(path) else self._above(os.path.dirname(os.path.abspath(path)))
            self._configs[path] = self._named or own or self._above(os.getcwd()) or Config()
        return self._configs[path]

    def _above(self, folder: str) -> Config | None:
        if folder not in self._nearest:
            parent = os.path.dirname(folder)
            if file := configuration_in(folder, self._config_files):
                self._nearest[folder] = read_config(file, self._config_files)
            else:
                self._nearest[folder] = self._above(parent) if parent != folder else None
        return self._nearest[folder]
