"""An import, a message or a type in a WSDL's own schema is reached by nothing.

## Why it matters

Readers study it and toolkits generate classes for it, though it is never sent. An unused import is one more
file that must be found before a client can be built.

A global element is never unused, since it may be sent on its own. Nor are the types of a schema file or of a WSDL
that has no port type, which are libraries, or a subtype of a type in use. No type is reported where an `anyType`
could carry it, and nothing while an import is missing.

`--fix` removes what is reported, once `wsap diff` finds that no message changes. It leaves a message that a binding
in another file may use as a header, a type that a wildcard may carry, and an import that a library passes on.

## Bad

```xml
<message name="PlaceOrder"><part name="article" type="xsd:string"/></message>
<message name="PlaceOrderByFax"><part name="number" type="xsd:string"/></message>
<portType name="Orders"><operation name="PlaceOrder"><input message="tns:PlaceOrder"/></operation></portType>
```

## Good

```xml
<message name="PlaceOrder"><part name="article" type="xsd:string"/></message>
<portType name="Orders"><operation name="PlaceOrder"><input message="tns:PlaceOrder"/></operation></portType>
```
"""

from collections.abc import Iterator

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import ComplexType, Component, QName, SchemaDocument
from wsap_metrics.contract.source import Place, Source
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.reading.locations import file_name
from wsap_metrics.schema.fields import fields_of
from wsap_metrics.schema.references import undefined_schema_references
from wsap_rules.design._unused_imports import has_any_type, unused_imports
from wsap_rules.editing import removing
from wsap_rules.rule import Rule, RuleContext, Violation

_NAMING_MESSAGES = ("{*}header", "{*}headerfault", "{*}propertyAlias")


def check(context: RuleContext) -> Iterator[Violation]:
    contract = context.contract
    if not contract.complete:
        return
    # A lone schema with no elements offers its importers all that it imports.
    passes_on = contract.is_schema and all(
        name.namespace != contract.root.namespace for name in contract.schema.elements
    )
    for xml_import, namespace in unused_imports(contract):
        if context.is_own(xml_import.place, namespace):
            name = file_name(xml_import.location) if xml_import.location else xml_import.namespace
            message = f"The import of {name or 'no namespace'} is not used"
            evidence = "its document uses no name of that namespace, and no message depends on it"
            violation = _violation(xml_import.place, "import", "", message, evidence, not passes_on)
            yield violation._replace(subject=f"import {name}" if xml_import.location else "import")
    judged = {port_type.place.source for port_type in contract.port_types.values() if port_type.operations}
    if not judged:
        return
    judged.add(contract.sources[0])
    for name_of_message, place in _unused_messages(contract, judged):
        if context.is_own(place, name_of_message.namespace):
            local = name_of_message.local
            message, evidence = f"The message {local} is not used", "no operation or header names it"
            yield _violation(place, "message", local, message, evidence, bool(contract.bindings))
    unused = _unused_types(contract, judged)
    has_wildcard = bool(unused) and any(map(_has_wildcard, contract.schema.documents))
    for component in unused:
        if context.is_own(component.place, component.name.namespace):
            local = component.name.local
            message, evidence = f"The type {local} is not used", "no message or global element leads to it"
            yield _violation(component.place, "type", local, message, evidence, not has_wildcard)


def _violation(place: Place, kind: str, name: str, message: str, evidence: str, is_safe: bool) -> Violation:
    edits = removing(place) if is_safe else ()
    return Violation(place, message, f"{kind} {name}", (evidence,), topic=kind, edits=edits)


def _has_wildcard(document: SchemaDocument) -> bool:
    return document.place.node.find(".//{*}any") is not None


def _unused_messages(contract: Contract, judged: set[Source]) -> list[tuple[QName, Place]]:
    """Names are compared without their namespaces, so that a wrong prefix does not make a message unused."""
    if contract.version != "1.1":
        return []
    used = {
        use.message.local
        for port_type in contract.port_types.values()
        for operation in port_type.operations
        for use in (operation.input, operation.output, *operation.faults)
        if use and use.message
    }
    others = [message for name, message in contract.messages.items() if name.local not in used]
    if not others:
        return []
    for definitions in contract.definitions:
        # Headers, also inside MIME parts, and BPEL's aliases.
        sections = definitions.place.node.iterchildren("{*}binding", "{*}propertyAlias")
        nodes = (node for section in sections for node in section.iter(*_NAMING_MESSAGES))
        written = {node.get("message") or node.get("messageType", "") for node in nodes}
        used.update(name.strip().rpartition(":")[2] for name in written)
    return [
        (message.name, message.place)
        for message in others
        if message.name.local not in used and message.place.source in judged
    ]


def _unused_types(contract: Contract, judged: set[Source]) -> list[Component]:
    """Names are compared without their namespaces, as those of messages are."""
    documents = contract.schema.documents
    inline = [document for document in documents if document.inline and document.place.source in judged]
    if not any(document.definitions["type"] for document in inline) or has_any_type(contract):
        return []
    pending = [
        part.type.local for message in contract.messages.values() for part in message.parts if part.type
    ]
    # For each type that is not yet reached, the types that it leads to.
    leads_to: dict[str, list[str]] = {}
    candidates = []
    for document in documents:
        if not (document.inline and document.place.source in judged):
            pending += (name.local for _, name in document.references)
            continue
        for component, named in zip(document.components, fields_of(document).types_named, strict=True):
            if component.kind != "type" or component.redefines:
                pending += named
            else:
                candidates.append(component)
                leads_to.setdefault(component.name.local, []).extend(named)
    for _, name, definition, _, _ in candidates:
        if (
            isinstance(definition, ComplexType)
            and (base := definition.base)
            and base.namespace not in ns.STANDARD
        ):
            # A subtype may stand in for its base, and a library's type counts as reached.
            leads_to.get(base.local, pending).append(name.local)
    _follow(pending, leads_to)
    if not leads_to or _may_name_any_type(contract):
        return []
    # A type may be named by mistake where an element belongs.
    _follow([use.name.local for use in undefined_schema_references(contract)], leads_to)
    return [component for component in candidates if component.name.local in leads_to]


def _follow(names: list[str], leads_to: dict[str, list[str]]) -> None:
    """Take out all that these names reach."""
    while reached := leads_to.keys() & names:
        names = [name for local in reached for name in leads_to.pop(local)]


def _may_name_any_type(contract: Contract) -> bool:
    """Through what the model does not follow: a bare SOAP array, or the type alternatives of XSD 1.1."""
    array = QName(ns.SOAP_ENCODING, "Array")
    parts = (part for message in contract.messages.values() for part in message.parts)
    return any(part.type == array for part in parts) or any(
        source.mentions("alternative ") for source in contract.sources
    )


RULE = Rule(
    "unused-definition",
    "info",
    __doc__ or "",
    "Remove it. No message changes, though clients that are generated again lose its classes.",
    check,
    needs_wsdl=False,
)
