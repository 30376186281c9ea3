"""Where a contract's rules come from: wsap itself, the configuration and plug-ins."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from wsap_rules.rule_set import RuleSet

if TYPE_CHECKING:
    from wsap_rules.conventions.house_rule import HouseRule


class RuleSources(Struct, frozen=True):
    """Rules hold functions, so a worker is sent this and loads them itself."""

    house_rules: "tuple[HouseRule, ...]" = ()
    plugins: tuple[str, ...] = ()

    def load(self) -> RuleSet:
        return _load(self)


def joined(sources: Iterable[RuleSources]) -> RuleSources:
    """All of them. Of two house rules with one name, the later stands."""
    distinct = list(dict.fromkeys(sources))
    house_rules = {rule.name: rule for source in distinct for rule in source.house_rules}
    plugins = dict.fromkeys(plugin for source in distinct for plugin in source.plugins)
    return RuleSources(tuple(house_rules.values()), tuple(plugins))


@lru_cache(maxsize=256)
def _load(sources: RuleSources) -> RuleSet:
    from wsap_rules.built_in import built_in_rules  # Commands that run no rule also read the configuration.

    rules = built_in_rules()
    for plugin in sources.plugins:
        from wsap.config.plugins import plugin_rules

        rules = rules.with_family(plugin, plugin_rules(plugin, rules))
    if sources.house_rules:
        from wsap_rules.conventions.xpath_rule import as_rule

        rules = rules.with_family("house-rules", [as_rule(house_rule) for house_rule in sources.house_rules])
    return rules
