"""The rules that a scan can run, and the names by which users choose them."""

from collections.abc import ItemsView, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from wsap_rules.rule import Rule


class RuleSet(Mapping[str, Rule]):
    """Rules by name, in the order of their families.

    What users choose is a set of checks. A rule is one check, and each numbered requirement that it cites is
    another, such as "wsi-imports/R2001".
    """

    def __init__(self, families: Mapping[str, Sequence[Rule]], aliases: Mapping[str, Sequence[Rule]]) -> None:
        self.families = families
        self._aliases = aliases
        self._rules = {rule.name: rule for rules in families.values() for rule in rules}
        # Each name that a user may write, in lower case, with the checks that it stands for.
        self.selectors = {name: _checks_of([rule]) for name, rule in self._rules.items()}
        for group, rules in {**families, **aliases, "all": tuple(self._rules.values())}.items():
            self.selectors[group] = _checks_of(rule for rule in rules if not rule.opt_in)
        for rule in self._rules.values():
            for number in rule.requirements:
                earlier = self.selectors.get(number.lower(), frozenset())
                self.selectors[number.lower()] = earlier.union(rule.checks([number]))

    def __getitem__(self, name: str) -> Rule:
        return self._rules[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)

    def items(self) -> ItemsView[str, Rule]:
        # The inherited one is many times slower, and a scan asks for each contract.
        return self._rules.items()

    def family_of(self, name: str) -> str:
        return next(family for family, rules in self.families.items() if self[name] in rules)

    def rules_with(self, checks: frozenset[str]) -> list[Rule]:
        """The rules that must run to make these checks."""
        return [rule for name, rule in self._rules.items() if not checks.isdisjoint(self.selectors[name])]

    @cached_property
    def schema_checks(self) -> frozenset[str]:
        """The checks that need no WSDL."""
        return _checks_of(rule for rule in self._rules.values() if not rule.needs_wsdl)

    def with_family(self, family: str, rules: Sequence[Rule]) -> "RuleSet":
        """With a team's own rules, which `conventions` then stands for too."""
        conventions = (*self._aliases.get("conventions", self.families["conventions"]), *rules)
        aliases = {**self._aliases, "conventions": conventions, family: rules}
        return RuleSet({**self.families, family: rules}, aliases)


def _checks_of(rules: Iterable[Rule]) -> frozenset[str]:
    return frozenset(check for rule in rules for check in (rule.name, *rule.checks(rule.requirements)))
