"""Which of the names that a contract uses are defined."""

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.names.words import word_set
from wsap_metrics.schema.references import (
    Use,
    is_standard,
    undefined_schema_references,
    undefined_wsdl_references,
)
from wsap_metrics.schema.values.built_ins import BUILT_IN_TYPES

# The names in the standard namespaces that are small and closed. Any name passes in the others.
STANDARD_NAMES = {
    ns.XML: word_set("base id lang space specialAttrs"),
    ns.XMLMIME: word_set("base64Binary contentType expectedContentTypes hexBinary"),
    ns.SOAP_ENCODING: BUILT_IN_TYPES
    | word_set("""
        Array arrayAttributes arrayCoordinate arrayMemberAttributes arrayType base64 commonAttributes offset
        position root Struct
    """),
    "http://www.w3.org/2001/XMLSchema-instance": word_set(
        "nil noNamespaceSchemaLocation schemaLocation type"
    ),
    "http://www.w3.org/2004/08/xop/include": word_set("Include"),
    "http://ws-i.org/profiles/basic/1.1/xsd": word_set("swaRef"),
}


def is_known_to_toolkits(kind: str, name: QName) -> bool:
    """Whether a name is defined by a standard whose schema a contract need not supply."""
    names = STANDARD_NAMES.get(name.namespace)
    return is_standard(kind, name) if names is None else name.local in names


def undefined_uses(contract: Contract) -> list[Use]:
    """Each use of an undefined name in a WSDL, and the first in each schema."""
    return [
        *undefined_wsdl_references(contract),
        *undefined_schema_references(contract, is_known_to_toolkits),
    ]
