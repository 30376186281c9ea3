"""The names by which users choose rules."""

from collections.abc import Iterable

from wsap.spelling import suggestion
from wsap_metrics.errors import InputError
from wsap_rules import FAMILIES, RULES
from wsap_rules.antipatterns import ANTIPATTERNS

_SELECTORS: dict[str, list[str]] = {
    **{name: [name] for name in RULES},
    **{family: [rule.name for rule in rules if not rule.opt_in] for family, rules in FAMILIES.items()},
    **{label.lower(): [antipattern.rule.name] for label, antipattern in ANTIPATTERNS.items()},
    "wsi": [name for name in RULES if name.startswith("wsi-")],
    "all": [name for name, rule in RULES.items() if not rule.opt_in],
}
DEFAULT_RULES = frozenset(_SELECTORS["all"])


def rules_named(selectors: Iterable[str]) -> frozenset[str]:
    """The rules that some rules, families or labels stand for. Each string may hold several, with commas."""
    rules: set[str] = set()
    selectors = [selectors] if isinstance(selectors, str) else selectors
    for selector in filter(None, (name.strip() for names in selectors for name in names.split(","))):
        key = selector.lower().replace("_", "-")
        if key not in _SELECTORS:
            raise InputError(f"There is no rule '{selector}'. {suggestion(key, _SELECTORS)}")
        rules.update(_SELECTORS[key])
    return frozenset(rules)
