"""Which version of XML Schema a document is written in."""

from wsap_metrics.contract.namespaces import XSD
from wsap_metrics.contract.schema import SchemaDocument

_MIN_VERSION = "{http://www.w3.org/2007/XMLSchema-versioning}minVersion"
_XSD11_STRUCTURES = """boolean(
    @defaultAttributes | xs:defaultOpenContent | .//xs:openContent
    | .//xs:*[@notNamespace or @notQName] | .//xs:all/xs:any | .//xs:all/xs:group
    | .//xs:all/xs:element[@maxOccurs > 1 or @maxOccurs = 'unbounded'] | .//xs:extension/xs:all
)"""


def declares_xsd11(document: SchemaDocument) -> bool:
    """Whether the document itself says so.

    The setting `xsd-version` changes no meaning, only what is reported: a check marks what XSD 1.1 allows
    as `allowed_in_xsd11`, and `schema_problems` leaves that out for the files that the setting covers.
    """
    return document.place.node.get(_MIN_VERSION, "").strip() == "1.1"


def may_have_xsd11_structures(document: SchemaDocument) -> bool:
    """Whether a processor of XSD 1.0 might misread which elements and attributes the document allows."""
    node = document.place.node
    return declares_xsd11(document) or bool(node.xpath(_XSD11_STRUCTURES, namespaces={"xs": XSD}))
