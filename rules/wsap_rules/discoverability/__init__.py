"""Rules on whether a stranger can understand a service from its contract."""

from wsap_rules.discoverability import (
    enclosed_data_model,
    missing_documentation,
    redundant_types,
    undercover_faults,
    whatever_types,
)

RULES = (
    missing_documentation.RULE,
    enclosed_data_model.RULE,
    redundant_types.RULE,
    whatever_types.RULE,
    undercover_faults.RULE,
)
