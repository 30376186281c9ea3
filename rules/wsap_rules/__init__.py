"""Judging a contract: one rule a file, each with its manual."""

from wsap_rules import antipatterns, correctness, design, discoverability, unused_suppression

FAMILIES = {
    "antipatterns": antipatterns.RULES,
    "design": design.RULES,
    "discoverability": discoverability.RULES,
    "correctness": correctness.RULES,
    "comments": (unused_suppression.RULE,),
}
RULES = {rule.name: rule for family in FAMILIES.values() for rule in family}
