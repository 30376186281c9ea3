"""What WSDL 2.0 asks of a whole description: its IRIs, imports and extensions, and its attributes in schemas."""

from collections.abc import Iterator

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.source import Place, Source, local_name
from wsap_metrics.contract.wsdl import Contract, Import
from wsap_metrics.reading.locations import file_name, without_credentials
from wsap_metrics.reading.missing_imports import lacks_wsdl
from wsap_metrics.reading.parsing.scope import resolve_name
from wsap_rules.correctness._profile import in_wsdl20, is_absolute
from wsap_rules.correctness._syntax import described
from wsap_rules.editing import namespace_of
from wsap_rules.rule import Severity, Violation

_WSDL = f"{{{ns.WSDL20}}}"
_LOCATION = f"{{{ns.WSDL20_INSTANCE}}}wsdlLocation"
_INTERFACE, _BINDING = (f"{{{ns.WSDL20_EXTENSIONS}}}{name}" for name in ("interface", "binding"))
# The attributes that hold absolute IRIs, by their element.
_IRIS = {
    "description": ("targetNamespace",),
    "interface": ("styleDefault",),
    "operation": ("pattern", "style"),
    "binding": ("type",),
    "endpoint": ("address",),
}


def violation_of(
    place: Place, topic: str, subject: str, message: str, advice: str, severity: Severity = "error"
) -> Violation:
    return Violation(place, message, f"{topic} {subject}", advice=advice, severity=severity, topic=topic)


def description_violations(contract: Contract) -> Iterator[Violation]:
    for definitions in contract.definitions:
        yield from _relative_iris(definitions.place.source)
        yield from _required_extensions(definitions.place.source)
    for xml_import in contract.imports:
        if mistake := _import_mistake(xml_import):
            name = file_name(without_credentials(xml_import.location or ""))
            message, advice = mistake
            yield violation_of(xml_import.place, "import", name, f"{name or 'The import'} {message}", advice)
    yield from _hidden_elements(contract)


def _relative_iris(source: Source) -> Iterator[Violation]:
    for node in source.root.iter(*(_WSDL + name for name in _IRIS)):
        for attribute in filter(node.attrib.__contains__, _IRIS[local_name(node)]):
            value = node.get(attribute, "")
            if not all(map(is_absolute, value.split() if attribute.startswith("style") else [value])):
                message = f"The {attribute} of {described(node)} is not an absolute IRI"
                subject, advice = f"{node.get('name', '')}/{attribute}", "Write it whole, with its scheme."
                yield violation_of(source.place(node), "relative", subject, message, advice)


def _required_extensions(source: Source) -> Iterator[Violation]:
    for node in source.root.iterfind(f".//*[@{_WSDL}required]"):
        is_required = node.get(f"{_WSDL}required", "").strip() in ("true", "1")
        if is_required and not namespace_of(node).startswith(
            ("http://www.w3.org/", "http://schemas.xmlsoap.org/")
        ):
            message = (
                f"{described(node)} is required, so a processor that does not know it refuses the description"
            )
            advice = "Remove wsdl:required, unless every client knows the extension."
            yield violation_of(source.place(node), "extension", local_name(node), message, advice, "warning")


def _import_mistake(xml_import: Import) -> tuple[str, str] | None:
    """The mistake and the advice."""
    namespace, found = (xml_import.namespace or "").strip(), xml_import.found_namespace
    if xml_import.language == "wsdl" and xml_import.found == "xsd":
        return "is a schema, and not a description", "Import it with xs:import, directly in types."
    if xml_import.language == "xsd" and not xml_import.stray:
        return None
    own = xml_import.place.source.root.get("targetNamespace", "").strip()
    if (xml_import.language, xml_import.kind, namespace) == ("wsdl", "import", own):
        return "is imported under the description's own namespace", "Use include."
    if xml_import.found and (found or "") != namespace and (found or xml_import.kind == "import"):
        message = (
            f"is taken to be in {namespace or 'no namespace'}, but its target namespace is {found or 'none'}"
        )
        return message, "Make the two namespaces the same."
    return None


def _hidden_elements(contract: Contract) -> Iterator[Violation]:
    """An import inside an inline schema serves that schema alone."""
    visible = {
        (schema.place.source, schema.namespace) for schema in contract.schema.documents if schema.inline
    }
    for xml_import in contract.imports:
        if xml_import.stray or (xml_import.language, xml_import.found) == ("wsdl", "xsd"):
            namespaces = (xml_import.namespace or "", xml_import.found_namespace or "")
            visible.update((xml_import.place.source, namespace) for namespace in namespaces)
    for message in contract.messages.values():
        for part in message.parts:
            element, place = part.element, part.place
            if element in contract.schema.elements and (place.source, element.namespace) not in visible:
                text = f"The element {element.local} is in {element.namespace}, which this description does not import"
                advice = "Add an xs:import of that namespace, directly in types."
                yield violation_of(place, "not imported", element.local, text, advice)


def annotation_violations(contract: Contract) -> Iterator[Violation]:
    """The attributes by which a schema speaks of descriptions."""
    for source in contract.sources:
        if source.mentions("wsdlLocation"):
            yield from _location_hints(source)
        if source.mentions(ns.WSDL20_EXTENSIONS) and not lacks_wsdl(contract):
            for node in source.root.iter(f"{{{ns.XSD}}}*"):
                if _INTERFACE in node.attrib or _BINDING in node.attrib:
                    yield from _service_reference(contract, source.place(node))


def _location_hints(source: Source) -> Iterator[Violation]:
    for node in filter(lambda node: _LOCATION in node.attrib, source.nodes):
        place, words = source.place(node), node.get(_LOCATION, "").split()
        if in_wsdl20(place):
            message, advice = (
                "wsdli:wsdlLocation may not stand inside a description",
                "Use import or include.",
            )
        elif len(words) % 2 or not all(map(is_absolute, words[::2])):
            message = "wsdli:wsdlLocation is not a list of pairs"
            advice = "Write an absolute namespace and then a location, for each description."
        else:
            continue
        yield violation_of(place, "location", local_name(node), message, advice)


def _service_reference(contract: Contract, place: Place) -> Iterator[Violation]:
    node = place.node
    interface, binding = (resolve_name(node, node.get(key, "")) for key in (_INTERFACE, _BINDING))
    # A schema may also speak of a description that this contract does not import.
    known = {"", *(definitions.namespace for definitions in contract.definitions)}
    bound = contract.bindings[binding].port_type if binding in contract.bindings else None
    if interface.local and interface.namespace in known and interface not in contract.port_types:
        mistake = f"refers to the interface {interface.local}, which is not defined"
    elif binding.local and binding.namespace in known and binding not in contract.bindings:
        mistake = f"refers to the binding {binding.local}, which is not defined"
    elif interface.local and bound and bound != interface:
        mistake = f"refers to the interface {interface.local}, but to a binding of {bound.local}"
    else:
        return
    advice = "Correct wsdlx:interface or wsdlx:binding."
    yield violation_of(
        place, "service reference", node.get("name", ""), f"{described(node)} {mistake}", advice
    )
