"""The namespaces of the standards that contracts are written in."""

import re
from functools import lru_cache

WSDL11 = "http://schemas.xmlsoap.org/wsdl/"
WSDL20 = "http://www.w3.org/ns/wsdl"
SOAP11_BINDING = "http://schemas.xmlsoap.org/wsdl/soap/"
SOAP12_BINDING = "http://schemas.xmlsoap.org/wsdl/soap12/"
HTTP_BINDING = "http://schemas.xmlsoap.org/wsdl/http/"
MIME_BINDING = "http://schemas.xmlsoap.org/wsdl/mime/"
WSDL20_SOAP = "http://www.w3.org/ns/wsdl/soap"
WSDL20_HTTP = "http://www.w3.org/ns/wsdl/http"
WSDL20_INSTANCE = "http://www.w3.org/ns/wsdl-instance"
WSDL20_EXTENSIONS = "http://www.w3.org/ns/wsdl-extensions"
SOAP_OVER_HTTP = "http://schemas.xmlsoap.org/soap/http"

# A name whose prefix is not declared gets this, followed by the prefix, as its namespace.
UNDECLARED = "undeclared-prefix:"

XSD = "http://www.w3.org/2001/XMLSchema"
XSD_DRAFTS = frozenset({"http://www.w3.org/1999/XMLSchema", "http://www.w3.org/2000/10/XMLSchema"})
SOAP_ENCODING = "http://schemas.xmlsoap.org/soap/encoding/"
SOAP12_ENCODING = "http://www.w3.org/2003/05/soap-encoding"
XML = "http://www.w3.org/XML/1998/namespace"
XMLMIME = "http://www.w3.org/2005/05/xmlmime"
ADDRESSING = "http://www.w3.org/2005/08/addressing"
JAXB = "http://java.sun.com/xml/ns/jaxb"
JAXWS = "http://java.sun.com/xml/ns/jaxws"
# Of customisations, before Jakarta EE 9 and since.
JAVA_BINDINGS = (JAXB, JAXWS, "https://jakarta.ee/xml/ns/jaxb", "https://jakarta.ee/xml/ns/jaxws")

# Toolkits know these by heart, so a contract may use them without supplying their schemas.
STANDARD = XSD_DRAFTS | {
    XSD,
    XML,
    WSDL11,
    WSDL20_INSTANCE,
    WSDL20_EXTENSIONS,
    SOAP_ENCODING,
    SOAP12_ENCODING,
    XMLMIME,
    ADDRESSING,
    "http://www.w3.org/2004/06/xmlmime",
    "http://www.w3.org/2004/11/xmlmime",
    "http://schemas.xmlsoap.org/ws/2003/03/addressing",
    "http://schemas.xmlsoap.org/ws/2004/03/addressing",
    "http://schemas.xmlsoap.org/ws/2004/08/addressing",
    "http://www.w3.org/2006/05/addressing/wsdl",
    "http://www.w3.org/2007/05/addressing/metadata",
    "http://schemas.xmlsoap.org/soap/envelope/",
    "http://www.w3.org/2003/05/soap-envelope",
    "http://www.w3.org/2001/XMLSchema-instance",
    "http://www.w3.org/2004/08/xop/include",
    "http://www.w3.org/1999/xlink",
    "http://ws-i.org/profiles/basic/1.1/xsd",
}

# Those that hold the elements and types of a contract's own markup.
_MARKUP = (
    WSDL11, WSDL20, SOAP11_BINDING, SOAP12_BINDING, HTTP_BINDING, MIME_BINDING, WSDL20_SOAP, WSDL20_HTTP, XSD,
    SOAP_ENCODING,
)  # fmt: skip


def meant_namespace(written: str) -> str | None:
    """The standard namespace that this one would be, but for its scheme, letter case, last slash or the like."""
    if written in _MARKUP:
        return None
    essence = _essence(written)
    return next((standard for standard in _MARKUP if _essence(standard) == essence), None)


@lru_cache(maxsize=256)
def _essence(namespace: str) -> str:
    return re.sub(r"^(https?:/*)?(www\.)?|(\.xsd|[/#]+)$", "", namespace.strip().lower())
