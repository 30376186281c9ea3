"""A file's XML version, encoding or extensions are not ones that every toolkit reads.

## Why it matters

From the WS-I Basic Profile 1.1:

- R4004, R2011: a WSDL, and each schema that it imports, is XML 1.0. .NET refuses XML 1.1.
- R4003, R2010: each is saved as UTF-8 or UTF-16, the only encodings that every parser must read.
- R4005: the prefix `xml` should not be declared. It always is, and old parsers refuse a declaration.
- R2026: a binding, port type or message should have no extension with `wsdl:required="true"`, since a
  toolkit that does not know the extension must then give up.

Few of today's toolkits mind the last three, so those are only advice.

## Bad

```xml
<portType name="Orders">
  <acme:audit xmlns:acme="urn:acme" wsdl:required="true"/>
</portType>
```

## Good

```xml
<portType name="Orders">
  <acme:audit xmlns:acme="urn:acme"/>
</portType>
```
"""

import re
from collections.abc import Iterator
from itertools import islice

from lxml import etree

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.source import Place, Source, local_name
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.reading.locations import file_name, without_credentials
from wsap_metrics.validation.syntax.wsdl_grammar import SOAP_BINDINGS
from wsap_rules.correctness._profile import breach, profile_rule
from wsap_rules.editing import namespace_of, removing_attribute, written_name
from wsap_rules.rule import Violation

_XML_PREFIX = "xmlns:xml"
_REQUIRED_EXTENSIONS = etree.XPath("*/*/@wsdl:required", namespaces={"wsdl": ns.WSDL11})


def _name(source: Source) -> str:
    return file_name(without_credentials(source.path))


def _declarations(contract: Contract) -> Iterator[Violation]:
    wsdls = {definitions.place.source for definitions in contract.definitions}
    for source in contract.sources:
        declaration = source.declaration
        if declaration is None:
            continue
        is_wsdl, root = source in wsdls, source.place(source.root)
        # A baseline follows a contract that is renamed.
        subject = "document" if source is contract.sources[0] else _name(source)
        if declaration.version != "1.0":
            message = f"{_name(source)} is XML {declaration.version}"
            yield breach("R4004" if is_wsdl else "R2011", root, message, subject, 'Declare version="1.0".')
        if not source.codec.startswith(("utf-8", "utf-16")):
            message = f"{_name(source)} is saved as {declaration.encoding or source.codec}"
            advice = "Save it as UTF-8, and declare that."
            yield breach("R4003" if is_wsdl else "R2010", root, message, subject, advice, "info")


def _xml_prefixes(contract: Contract) -> Iterator[Violation]:
    for definitions in contract.definitions:
        for place in _declaring_xml_prefix(definitions.place.source):
            message = f"{written_name(place.node)} declares the prefix xml"
            edits = removing_attribute(place, _XML_PREFIX)
            yield breach("R4005", place, message, local_name(place.node), "Remove xmlns:xml.", "info", edits)


def _declaring_xml_prefix(source: Source) -> Iterator[Place]:
    """lxml drops this declaration, so it is sought in the text."""
    if not source.mentions(ns.XML):
        return iter(())
    written = len(re.findall(rf"{_XML_PREFIX}\s*=", source.markup.text))
    places = map(source.place, source.nodes)
    return islice((place for place in places if place.attribute_span(_XML_PREFIX)), written)


def _required_extensions(contract: Contract) -> Iterator[Violation]:
    for definitions in contract.definitions:
        source = definitions.place.source
        for value in _REQUIRED_EXTENSIONS(source.root):
            extension = value.getparent()
            section = extension.getparent()
            is_covered = local_name(section) in ("binding", "portType", "message", "types", "import")
            if value.strip() in ("true", "1") and is_covered and namespace_of(extension) not in SOAP_BINDINGS:
                owner = section.get("name") or local_name(section)
                message = f"{owner} requires the extension {written_name(extension)}"
                advice = "Remove wsdl:required, unless no client can work without the extension."
                subject = f"{owner}/{local_name(extension)}"
                yield breach("R2026", source.place(extension), message, subject, advice, "info")


RULE = profile_rule(
    "wsi-documents",
    "warning",
    __doc__,
    "Save each file as XML 1.0 in UTF-8, and require no extension that a client can do without.",
    _declarations,
    _xml_prefixes,
    _required_extensions,
    requirements="R2010 R2011 R2026 R4003 R4004 R4005",
)
