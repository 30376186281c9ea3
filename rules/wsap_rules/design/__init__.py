from wsap_rules.design import duplicated_service

RULES = (duplicated_service.RULE,)
