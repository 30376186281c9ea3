"""An import, a message or a type in a WSDL's own schema is reached by nothing.

## Why it matters

Readers study it and toolkits generate classes for it, though it is never sent. An unused import is one more
file that must be found before a client can be built.

A global element is never unused, since it may be sent on its own. Nor are the types of a schema file or of a WSDL
that has no port type, which are libraries, or a subtype of a type in use. No type is reported where an `anyType`
could carry it, and nothing while an import is missing.

`--fix` removes what is reported, once `wsap diff` finds that no message changes. It leaves a message that a binding
in another file may use as a header, types that a wildcard may carry, an import that a library passes on, and
whatever a Java binding file in the settings customises.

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
from functools import cached_property

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import Component, QName
from wsap_metrics.contract.source import Node, Place, Source
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.reading.locations import file_name, without_credentials
from wsap_metrics.schema.fields import fields_of
from wsap_metrics.schema.references import undefined_schema_references
from wsap_rules.design._unused_imports import declared_base, has_any_type, unused_imports
from wsap_rules.editing import removing
from wsap_rules.rule import Rule, RuleContext, Violation

_NAMING_MESSAGES = ("{*}header", "{*}headerfault", "{*}propertyAlias")


class _OtherUses:
    """The ways of needing a definition without naming it. They withhold the fix."""

    def __init__(self, context: RuleContext) -> None:
        self._context = context
        self._contract = context.contract

    @cached_property
    def has_wildcard(self) -> bool:
        return any(document.has_element_wildcard for document in self._contract.schema.documents)

    @cached_property
    def customised(self) -> set[Node]:
        """The elements that a binding file customises, and all around them. wsimport fails if one is gone."""
        from wsap_metrics.java.customisations import Customisations  # Most contracts have nothing unused.

        files = self._context.binding_files()
        targets = Customisations(self._contract, files).targets if files else ()
        return {node for target in targets for node in (target, *target.iterancestors())}

    @cached_property
    def may_need_imported_files(self) -> bool:
        return self.has_wildcard or any(
            source.root in self.customised for source in self._contract.sources[1:]
        )


def check(context: RuleContext) -> Iterator[Violation]:
    if context.contract.complete:
        other_uses = _OtherUses(context)
        yield from _check_imports(context, other_uses)
        yield from _check_messages_and_types(context, other_uses)


def _check_imports(context: RuleContext, other_uses: _OtherUses) -> Iterator[Violation]:
    contract = context.contract
    # A lone schema with no elements offers its importers all that it imports.
    passes_on = contract.is_schema and all(
        name.namespace != contract.root.namespace for name in contract.schema.elements
    )
    for xml_import, namespace in unused_imports(contract):
        if context.is_own(xml_import.place, namespace):
            name = without_credentials(xml_import.namespace or "")
            if xml_import.location:
                name = file_name(without_credentials(xml_import.location))
            is_needed = passes_on or (xml_import.source is not None and other_uses.may_need_imported_files)
            yield Violation(
                xml_import.place,
                f"The import of {name or 'no namespace'} is not used",
                f"import {name}" if xml_import.location else "import",
                ("its document uses no name of that namespace, and no message depends on it",),
                topic="import",
                edits=() if is_needed else removing(xml_import.place),
            )


def _check_messages_and_types(context: RuleContext, other_uses: _OtherUses) -> Iterator[Violation]:
    contract = context.contract
    judged = {port_type.place.source for port_type in contract.port_types.values() if port_type.operations}
    if not judged:
        return
    judged.add(contract.sources[0])
    for name, place in _unused_messages(contract, judged):
        if context.is_own(place, name.namespace):
            is_needed = not contract.bindings or place.node in other_uses.customised
            yield _violation(place, "message", name, "no operation or header names it", is_needed)
    for component in _unused_types(contract, judged):
        name, place = component.name, component.place
        if context.is_own(place, name.namespace):
            is_needed = other_uses.has_wildcard or place.node in other_uses.customised
            yield _violation(place, "type", name, "no message or global element leads to it", is_needed)


def _violation(place: Place, kind: str, name: QName, evidence: str, is_needed: bool) -> Violation:
    subject = f"{kind} {name.local}"
    edits = () if is_needed else removing(place)
    return Violation(place, f"The {subject} is not used", subject, (evidence,), topic=kind, edits=edits)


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
    for component in candidates:
        if base := declared_base(component.definition):
            # A subtype may stand in for its base, and a library's type counts as reached.
            leads_to.get(base.local, pending).append(component.name.local)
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
