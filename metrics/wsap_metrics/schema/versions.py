"""Which version of XML Schema a document is written in."""

from wsap_metrics.contract.schema import SchemaDocument

_MIN_VERSION = "{http://www.w3.org/2007/XMLSchema-versioning}minVersion"


def declares_xsd11(document: SchemaDocument) -> bool:
    """Whether the document itself says so.

    The setting `xsd-version` changes no meaning, only what is reported: a check marks what XSD 1.1 allows
    as `allowed_in_xsd11`, and `schema_problems` leaves that out for the files that the setting covers.
    """
    return document.place.node.get(_MIN_VERSION, "").strip() == "1.1"
