"""What a configuration says, with every key checked."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from wsap.config.diff import DiffSettings, joined_diff_settings, read_diff_settings
from wsap.config.layers import LAYER_KEYS, Layer, read_layer
from wsap.config.levels import FAIL_ON_LEVELS, FailOn
from wsap.config.path_patterns import PathPatterns, path_patterns
from wsap.config.rule_sources import RuleSources, joined
from wsap.config.third_party import ThirdParty, read_third_party
from wsap.config.toml_files import TomlFile, errors_located_in, read_with_bases
from wsap.config.values import (
    ConfigError,
    ModelChoice,
    Table,
    as_choice,
    as_path,
    strings_at,
    with_known_keys,
)
from wsap.config.xsd_versions import XsdVersion, XsdVersions, read_xsd_version
from wsap_metrics.errors import InputError
from wsap_metrics.names.vocabulary import NO_VOCABULARY, Vocabulary
from wsap_metrics.reading.files import DISK, Files
from wsap_rules.rule_set import RuleSet

_TOP_KEYS = (
    *LAYER_KEYS, "extend", "exclude", "third-party", "overrides", "fail-on", "model", "baseline", "house-rules",
    "namespaces", "plugins", "catalogs", "import-paths", "vocabulary", "diff", "xsd-version", "bindings",
)  # fmt: skip


class Override(Struct, frozen=True):
    paths: PathPatterns
    layer: Layer
    diff: DiffSettings
    xsd_version: XsdVersion | None


class Config(Struct, frozen=True):
    folder: Path | None = None
    rule_sources: RuleSources = RuleSources()
    layers: tuple[Layer, ...] = ()
    overrides: tuple[Override, ...] = ()
    exclude: tuple[PathPatterns, ...] = ()
    third_party: ThirdParty = ThirdParty()
    fail_on: FailOn | None = None
    model: ModelChoice | None = None
    baseline: Path | None = None
    catalogs: tuple[str, ...] = ()
    import_paths: tuple[str, ...] = ()
    vocabulary: Vocabulary = NO_VOCABULARY
    # What each file's [diff] table sets.
    diff: tuple[DiffSettings, ...] = ()
    # Its own file, and those that it extends.
    files: tuple[Path, ...] = ()
    xsd_version: XsdVersion = "1.0"
    # JAXB and JAX-WS binding files.
    bindings: tuple[str, ...] = ()

    @property
    def xsd_versions(self) -> XsdVersions:
        by_path = (
            (override.paths, override.xsd_version) for override in self.overrides if override.xsd_version
        )
        return XsdVersions(self.xsd_version, tuple(by_path))

    def diff_settings(self, path: str) -> DiffSettings:
        overrides = (override.diff for override in self.overrides if override.paths.matches(path))
        return joined_diff_settings((*self.diff, *overrides), self.xsd_versions)


def read_config(path: Path, source: Files = DISK) -> Config:
    return _config(read_with_bases(path, _TOP_KEYS, source))


def read_locations(path: Path, source: Files) -> Config:
    """Only what says where documents are. The rest of an old configuration may name a plug-in that is gone."""
    files = read_with_bases(path, _TOP_KEYS, source)
    keys = {"exclude", "catalogs", "import-paths"}
    return _config([replace(file, table=_only(file.table, keys)) for file in files])


def read_diff_tables(path: Path, source: Files) -> Config:
    """Only what says how changes are judged, for the same reason."""
    files = []
    for file in read_with_bases(path, _TOP_KEYS, source):
        written = file.table.get("overrides")
        tables = [table for table in written if isinstance(table, dict)] if isinstance(written, list) else []
        overrides = [_only(table, {"paths", "diff"}) for table in tables]
        files.append(replace(file, table=_only(file.table, {"diff"}) | {"overrides": overrides}))
    return _config(files)


def _only(table: Table, keys: set[str]) -> Table:
    return {key: value for key, value in table.items() if key.lower() in keys}


def _config(files: list[TomlFile]) -> Config:
    project = files[-1].folder
    config = Config(project, _rule_sources(files), files=tuple(file.path for file in files))
    for file in files:
        with errors_located_in(file.path, file.source):
            config = _extended(config, file, project)
    return config


def _extended(config: Config, file: TomlFile, project: Path) -> Config:
    """A configuration with one more file's settings on top."""
    table, rules = file.table, config.rule_sources.load()
    # A standard that is kept elsewhere speaks of the paths of whichever project extends it.
    root = file.folder if project.is_relative_to(file.folder) else project
    exclude = path_patterns(strings_at(table, "exclude"), "exclude", root)
    return replace(
        config,
        layers=(*config.layers, read_layer(table, rules)),
        overrides=(*config.overrides, *_overrides(table, rules, root)),
        exclude=(*config.exclude, exclude),
        third_party=read_third_party(table, root, config.third_party),
        fail_on=as_choice(table["fail-on"], FAIL_ON_LEVELS, "fail-on")
        if "fail-on" in table
        else config.fail_on,
        model=_model(table["model"], file.folder) if "model" in table else config.model,
        baseline=as_path(table["baseline"], "baseline", root) if "baseline" in table else config.baseline,
        # The first that has a document is taken, so the extending file's come first.
        catalogs=(*_paths_at(file, "catalogs"), *config.catalogs),
        import_paths=(*_paths_at(file, "import-paths"), *config.import_paths),
        vocabulary=_vocabulary(table, config.vocabulary),
        diff=(*config.diff, read_diff_settings(table)),
        xsd_version=read_xsd_version(table) or config.xsd_version,
        bindings=(*config.bindings, *_paths_at(file, "bindings")),
    )


def _vocabulary(table: Table, earlier: Vocabulary) -> Vocabulary:
    lists = with_known_keys(table.get("vocabulary", {}), Vocabulary._fields, "vocabulary")
    return Vocabulary(*((*words, *strings_at(lists, key)) for key, words in earlier._asdict().items()))


def _paths_at(file: TomlFile, key: str) -> list[str]:
    return [os.path.normpath(as_path(written, key, file.folder)) for written in strings_at(file.table, key)]


def _rule_sources(files: list[TomlFile]) -> RuleSources:
    sources = RuleSources()
    for file in files:
        with errors_located_in(file.path, file.source):
            for plugin in strings_at(file.table, "plugins"):
                sources = joined([sources, RuleSources(plugins=(plugin.lower(),))])
                try:
                    sources.load()
                except InputError as error:
                    raise ConfigError(error.message, plugin) from None
    taken_names = sources.load().selectors
    prefixes: dict[str, str] = {}
    for file in files:
        if "house-rules" in file.table or "namespaces" in file.table:
            from wsap.config.house_rules import read_house_rules, read_prefixes

            with errors_located_in(file.path, file.source):
                prefixes |= read_prefixes(file.table)
                house_rules = read_house_rules(file.table, prefixes, taken_names)
            sources = joined([sources, RuleSources(tuple(house_rules))])
    return sources


def _overrides(table: Table, rules: RuleSet, folder: Path) -> Iterator[Override]:
    overrides = table.get("overrides", [])
    if not isinstance(overrides, list):
        raise ConfigError("Write each override as [[overrides]], with its `paths`.", "overrides")
    for written in overrides:
        override = with_known_keys(written, ("paths", *LAYER_KEYS, "diff", "xsd-version"), "an override")
        if "paths" not in override:
            raise ConfigError("An override needs `paths`.", "overrides")
        paths = path_patterns(strings_at(override, "paths"), "paths", folder)
        yield Override(
            paths, read_layer(override, rules), read_diff_settings(override), read_xsd_version(override)
        )


def _model(value: object, folder: Path) -> ModelChoice:
    # A configuration from before the name had a meaning may point to a file that is called so.
    if value == "paper" and not (folder / "paper").is_file():
        return "paper"
    return as_path(value, "model", folder)
