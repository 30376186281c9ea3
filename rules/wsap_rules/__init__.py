"""Judging a contract: one rule a file, each with its manual."""

from wsap_rules import antipatterns, correctness, design, discoverability

FAMILIES = {
    "antipatterns": antipatterns.RULES,
    "design": design.RULES,
    "discoverability": discoverability.RULES,
    "correctness": correctness.RULES,
}
RULES = {rule.name: rule for family in FAMILIES.values() for rule in family}
