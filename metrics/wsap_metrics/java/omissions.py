"""What the stubs of a contract lack."""

from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.schema.references import schema_references, wsdl_references

_EXAMPLES = 3


def describe_gaps(contract: Contract) -> list[str]:
    unread = {
        xml_import.location or xml_import.namespace or ""
        for xml_import in contract.imports
        if xml_import.problem
    }
    uses = (*wsdl_references(contract), *schema_references(contract))
    undefined = {use.name.local for use in uses if not use.defined}
    return [
        f"{contract.path}: {gap}: {_listed(names)}"
        for gap, names in (
            ("there are no classes for imports that cannot be read", unread),
            ("names that nothing defines are left out or taken as Object", undefined),
        )
        if names
    ]


def _listed(names: set[str]) -> str:
    more = f" and {len(names) - _EXAMPLES} more" if len(names) > _EXAMPLES else ""
    return ", ".join(sorted(names)[:_EXAMPLES]) + more
