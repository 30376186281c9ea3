from wsap_rules.correctness import missing_import

RULES = (missing_import.RULE,)
