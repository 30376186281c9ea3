"""Rules on how a service divides its work into port types and operations."""

from wsap_rules.design import (
    crudy_interface,
    duplicated_service,
    low_cohesion,
    maybe_not_rpc,
    merge_candidates,
    redundant_port_types,
)

RULES = (
    redundant_port_types.RULE,
    crudy_interface.RULE,
    maybe_not_rpc.RULE,
    low_cohesion.RULE,
    duplicated_service.RULE,
    merge_candidates.RULE,
)
