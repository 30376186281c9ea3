from wsap_rules.rule import Rule

RULES: tuple[Rule, ...] = ()
