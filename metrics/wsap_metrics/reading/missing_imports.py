"""What the documents that a contract is missing could hold."""

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.imports import Import
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.schema.references import Use

WSDL_KINDS = ("message", "port type", "binding")


def lacks_wsdl(contract: Contract) -> bool:
    """Whether there may be operations, messages or bindings that are not known."""
    return any(xml_import.problem and xml_import.language == "wsdl" for xml_import in contract.imports)


def missing_namespaces(contract: Contract) -> set[str]:
    return {namespace_added_by(xml_import) for xml_import in contract.imports if xml_import.problem}


def namespace_added_by(xml_import: Import) -> str:
    """For an include, that is the including schema's."""
    schema = xml_import.place.node.getparent()
    if xml_import.kind != "import" and schema is not None:
        return schema.get("targetNamespace", "")
    return xml_import.namespace or ""


class MissingImports:
    def __init__(self, contract: Contract) -> None:
        self._lacks_wsdl = lacks_wsdl(contract)
        self._missing = {xml_import.namespace or "" for xml_import in contract.imports if xml_import.problem}
        self._read = {document.namespace for document in contract.schema.documents}

    def could_define(self, use: Use) -> bool:
        namespace = use.name.namespace
        if not self._missing or namespace in (ns.XSD, ns.WSDL11) or namespace.startswith(ns.UNDECLARED):
            return False
        # A WSDL may bring schemas and other WSDLs of any namespace.
        if self._lacks_wsdl or use.kind in WSDL_KINDS:
            return self._lacks_wsdl
        # A missing schema may in turn import a namespace that has not been seen.
        return namespace in self._missing or namespace not in self._read
