"""Rules on how a service divides its work, and on what its operations exchange."""

from wsap_rules.design import (
    crudy_interface,
    date_as_string,
    duplicated_service,
    exposed_credentials,
    low_cohesion,
    maybe_not_rpc,
    merge_candidates,
    money_as_float,
    placeholder_namespace,
    redundant_port_types,
    tunnelled_document,
    unbounded_result,
    unused_definition,
    versioned_operation,
)

RULES = (
    redundant_port_types.RULE,
    crudy_interface.RULE,
    maybe_not_rpc.RULE,
    low_cohesion.RULE,
    duplicated_service.RULE,
    merge_candidates.RULE,
    exposed_credentials.RULE,
    date_as_string.RULE,
    money_as_float.RULE,
    tunnelled_document.RULE,
    versioned_operation.RULE,
    unbounded_result.RULE,
    placeholder_namespace.RULE,
    unused_definition.RULE,
)
