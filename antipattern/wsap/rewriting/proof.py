"""What rewritten contracts must pass before they are written."""

from collections.abc import Sequence

from wsap.compatibility import compare_contracts
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_rules.phrases import listed


def lost_component(source: Contract, result: Contract) -> Place | None:
    """Where the source has a schema's global declaration or definition that the result lacks."""
    tables = result.schema.by_kind()
    for kind, table in source.schema.by_kind().items():
        if lost := table.keys() - tables[kind].keys():
            place: Place = table[min(lost)].place
            return place
    return None


def check_no_client_breaks(source: Contract, results: Sequence[Contract], noun: str, remedy: str) -> None:
    # A schema that the source lacks is sought by another location in the results, which diff calls unresolved.
    changes = [
        change.message
        for change in compare_contracts([source], results)
        if change.level != "compatible" and (source.complete or change.kind != "unresolved")
    ]
    if changes:
        raise InputError(
            f"Nothing was written, since wsap diff finds that {noun} would differ from it: {listed(changes, 3)}. "
            + remedy,
            source.path,
        )
