"""Which attributes and children each element of WSDL and of its SOAP bindings may have, as a table.

What a requirement of the Basic Profile asks for by its own number, such as `transport`, is optional here.
"""

from msgspec.structs import replace

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.validation.syntax.attribute_values import TEXT
from wsap_metrics.validation.syntax.grammar import Construct, GrammarTable

SOAP_BINDINGS = (ns.SOAP11_BINDING, ns.SOAP12_BINDING)
STYLES = ("document", "rpc")
USES = ("literal", "encoded")
# An element of any other namespace is an extension, which may stand anywhere.
CLOSED_NAMESPACES = frozenset({"", ns.WSDL11, ns.WSDL20, ns.WSDL20_SOAP, *SOAP_BINDINGS})

_PREFIXES = {"soap": SOAP_BINDINGS, "http": (ns.HTTP_BINDING,), "wsoap": (ns.WSDL20_SOAP,)}
_WSOAP = f"{{{ns.WSDL20_SOAP}}}"


def _unchecked(required: str = "", optional: str = "", single: bool = False) -> Construct:
    """An element with these attributes, and any content."""
    attributes = f"{required} {optional}".replace("wsoap:", _WSOAP).split()
    return Construct(dict.fromkeys(attributes, TEXT), None, tuple(required.split()), single=single)


def _element(required: str, optional: str = "", *slots: str, single: bool = False) -> Construct:
    """An element that may begin with documentation."""
    return replace(_unchecked(required, optional, single), slots=("documentation*", *slots))


_ENCODING = "use namespace encodingStyle"
_WSDL11 = {
    "definitions": _element("", "name targetNamespace", "import|types|message|portType|binding|service*"),
    "documentation": _unchecked(single=True),
    "import": _element("namespace", "location"),
    "types": _element("", single=True),
    "message": _element("name", "", "part*"),
    "part": _element("name", "element type"),
    "portType": _element("name", "", "operation*"),
    "operation": _element("name", "parameterOrder", "input|output*", "fault*"),
    **dict.fromkeys(("input", "output"), _element("message", "name", single=True)),
    "fault": _element("name message"),
    "binding": _element("name type", "", "soap:binding|http:binding*", "bound operation*"),
    "soap:binding": _unchecked("", "transport style", single=True),
    "http:binding": _unchecked("verb", single=True),
    "bound operation": _element(
        "name", "", "soap:operation|http:operation*", "bound input|bound output*", "bound fault*"
    ),
    "soap:operation": _unchecked("", "soapAction soapActionRequired style", single=True),
    "http:operation": _unchecked("location", single=True),
    **dict.fromkeys(
        ("bound input", "bound output"), _element("", "name", "soap:body|soap:header*", single=True)
    ),
    "soap:body": _unchecked("", f"parts {_ENCODING}", single=True),
    "soap:header": _element("message", f"part parts {_ENCODING}", "soap:headerfault*"),
    "soap:headerfault": _unchecked("message", f"part parts {_ENCODING}"),
    "bound fault": _element("name", "", "soap:fault*"),
    "soap:fault": _unchecked("", f"name {_ENCODING}", single=True),
    "service": _element("name", "", "port*"),
    "port": _element("name binding", "", "soap:address|http:address*"),
    **dict.fromkeys(("soap:address", "http:address"), _unchecked("location", single=True)),
}

_SOAP = "wsoap:module|wsoap:header"
_WSDL20 = {
    "description": _element("targetNamespace", "", "import|include*", "types", "interface|binding|service*"),
    "documentation": _unchecked(),
    "import": _element("namespace", "location"),
    "include": _element("location"),
    "types": _element(""),
    "interface": _element("name", "extends styleDefault", "fault|operation*"),
    "fault": _element("name", "element"),
    "operation": _element("name", "pattern safe style", "input|output|infault|outfault*"),
    **dict.fromkeys(("input", "output"), _element("", "messageLabel element")),
    **dict.fromkeys(("infault", "outfault"), _element("ref", "messageLabel")),
    "binding": _element(
        "name type",
        "interface wsoap:mepDefault wsoap:protocol wsoap:version",
        f"{_SOAP}|bound fault|bound operation*",
    ),
    "bound fault": _element("ref", "wsoap:code wsoap:subcodes", f"{_SOAP}*"),
    "bound operation": _element(
        "ref", "wsoap:action wsoap:mep", f"bound input|bound output|bound infault|bound outfault|{_SOAP}*"
    ),
    **dict.fromkeys(("bound input", "bound output"), _element("", "messageLabel", f"{_SOAP}*")),
    **dict.fromkeys(("bound infault", "bound outfault"), _element("ref", "messageLabel", f"{_SOAP}*")),
    "wsoap:module": _unchecked("ref", "required"),
    "wsoap:header": _unchecked("element", "mustUnderstand required"),
    "service": _element("name interface", "", "endpoint*"),
    "endpoint": _element("name binding", "address"),
}


def _grammar(constructs: dict[str, Construct], namespace: str) -> GrammarTable:
    def tags_named(name: str) -> list[str]:
        prefix, _, local = name.rpartition(":")
        return [f"{{{uri}}}{local}" for uri in _PREFIXES.get(prefix, (namespace,))]

    return GrammarTable(constructs, tags_named, (_WSOAP, "wsoap:"))


# By the name of the root.
WSDL_GRAMMARS = {"definitions": _grammar(_WSDL11, ns.WSDL11), "description": _grammar(_WSDL20, ns.WSDL20)}
