"""A document uses a namespace that it does not import, or an inline schema has none.

## Why it matters

Declaring a prefix does not import its namespace, and an import is not passed on to whoever imports the
importer. A lenient toolkit finds the name anyway, so the fault shows only when a client uses a strict one.
From the WS-I Basic Profile 1.1:

- R2101: a WSDL refers only to namespaces that it defines or imports. Most toolkits pool all the documents
  of a contract, so this is only advice.
- R2102: so does each schema, and a part uses a namespace that a schema in `types` defines or imports.
- R2105: an inline schema has a target namespace, unless it holds only imports and annotations.

R2102 is an error in a schema file, which libxml2 then refuses, and a warning in an inline schema. It is advice
where toolkits cope: for a part, for SOAP encoding, and between schemas that stand side by side in `types`.
`--fix` adds the import.

## Bad

```xml
<types>
  <xsd:schema targetNamespace="urn:money">
    <xsd:complexType name="Amount"/>
  </xsd:schema>
  <xsd:schema targetNamespace="urn:example" xmlns:money="urn:money">
    <xsd:element name="Price" type="money:Amount"/>
  </xsd:schema>
</types>
```

## Good

```xml
<types>
  <xsd:schema targetNamespace="urn:money">
    <xsd:complexType name="Amount"/>
  </xsd:schema>
  <xsd:schema targetNamespace="urn:example" xmlns:money="urn:money">
    <xsd:import namespace="urn:money"/>
    <xsd:element name="Price" type="money:Amount"/>
  </xsd:schema>
</types>
```
"""

from collections.abc import Iterator

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.schema import QName, Reference, SchemaDocument
from wsap_metrics.contract.source import Place, Source
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.reading.missing_imports import lacks_wsdl
from wsap_metrics.schema.references import wsdl_references
from wsap_rules.correctness._names import is_known_to_toolkits
from wsap_rules.correctness._profile import breach, profile_rule
from wsap_rules.correctness._schema_fixes import import_into_schema, import_into_types, location_for
from wsap_rules.editing import NotEditableError, fix
from wsap_rules.edits import Edit
from wsap_rules.rule import Severity, Violation

# The toolkits that read SOAP encoding have these built in.
_ENCODING = (ns.SOAP_ENCODING, ns.SOAP12_ENCODING, ns.WSDL11)


def _not_imported(
    number: str, user: str, kind: str, name: QName, place: Place, severity: Severity
) -> Violation:
    namespace = name.namespace or "no namespace"
    message = f"The {kind} {name.local} is in {namespace}, which this {user} does not import"
    return breach(number, place, message, f"{kind} {name.local}", severity=severity)


def _is_defined(contract: Contract, kind: str, name: QName) -> bool:
    """If it is not, `unresolved-reference` or `missing-import` has the error."""
    return name in contract.schema.by_kind()[kind] or is_known_to_toolkits(kind, name)


def _from_wsdl(contract: Contract) -> Iterator[Violation]:
    if len(contract.definitions) == 1:
        return
    visible = {(wsdl.place.source, wsdl.namespace) for wsdl in contract.definitions}
    for xml_import in contract.imports:
        if xml_import.language == "wsdl":
            # An import under the wrong namespace is a fault of its own.
            for namespace in filter(None, (xml_import.namespace, xml_import.found_namespace)):
                visible.add((xml_import.place.source, namespace.strip()))
    for use in wsdl_references(contract):
        if use.defined and use.name.namespace and (use.place.source, use.name.namespace) not in visible:
            yield _not_imported("R2101", "WSDL", use.kind, use.name, use.place, "info")


def _from_parts(contract: Contract) -> Iterator[Violation]:
    """Toolkits pool the schemas of all WSDLs, so a part may use any of theirs."""
    if lacks_wsdl(contract):
        return
    wsdls = {wsdl.place.source for wsdl in contract.definitions}
    visible = {ns.XSD, *(schema.namespace for schema in contract.schema.documents if schema.inline)}
    for xml_import in contract.imports:
        if xml_import.place.source in wsdls:
            visible.update(
                (xml_import.namespace or "", xml_import.found_namespace or xml_import.namespace or "")
            )
    fixes: dict[tuple[Source, str], tuple[Edit, ...]] = {}
    for message in contract.messages.values():
        for part in message.parts:
            kind, name = ("element", part.element) if part.element else ("type", part.type)
            if name is None or name.namespace in visible or not _is_defined(contract, kind, name):
                continue
            key = (part.place.source, name.namespace)
            if key not in fixes:
                fixes[key] = _importing_for_part(contract, *key)
            violation = _not_imported("R2102", "WSDL", kind, name, part.place, "info")
            # Stored baselines know it by the number R2101.
            yield violation._replace(subject=f"R2101 {kind} {name.local}", edits=fixes[key])


@fix
def _importing_for_part(contract: Contract, source: Source, namespace: str) -> list[Edit]:
    if not namespace:
        # A schema with no namespace cannot import another such.
        raise NotEditableError
    for schema in contract.schema.documents:
        # A schema that lacks the same import serves the part too, once it is fixed.
        lacked = (reference.name.namespace for reference, _ in _foreign_references(schema))
        if schema.place.source is source and namespace in lacked:
            return import_into_schema(contract, schema, namespace)
    return import_into_types(source, [(namespace, location_for(contract, namespace, source))])


@remembered
def _foreign_references(schema: SchemaDocument) -> list[tuple[Reference, Place]]:
    visible = {ns.XSD, schema.namespace, *schema.imported_namespaces}
    return [
        (reference, place)
        for reference, place in schema.references.items()
        if reference.name.namespace not in visible
    ]


def _from_schemas(contract: Contract) -> Iterator[Violation]:
    schemas = contract.schema.documents
    inline = {(schema.place.source, schema.namespace) for schema in schemas if schema.inline}
    for schema in schemas:
        fixes: dict[str, tuple[Edit, ...]] = {}
        for (kind, name), place in _foreign_references(schema):
            if not _is_defined(contract, kind, name):
                continue
            namespace = name.namespace
            severity: Severity = "warning" if schema.inline or namespace in ns.STANDARD else "error"
            if namespace in _ENCODING or (place.source, namespace) in inline:
                severity = "info"
            if namespace not in fixes:
                fixes[namespace] = fix(import_into_schema)(contract, schema, namespace)
            yield _not_imported("R2102", "schema", kind, name, place, severity)._replace(
                edits=fixes[namespace]
            )


def _schemas_without_namespace(contract: Contract) -> Iterator[Violation]:
    advice = "Give the schema a targetNamespace."
    for schema in contract.schema.documents:
        if not schema.inline or schema.namespace:
            continue
        if schema.declares_components:
            message = "This schema declares elements or types, but has no target namespace"
            yield breach("R2105", schema.place, message, "schema", advice)
        elif any(xml_import.kind != "import" for xml_import in schema.imports):
            message = "This schema includes another, but has no target namespace"
            yield breach("R2105", schema.place, message, "including schema", advice)


RULE = profile_rule(
    "wsi-namespaces",
    "warning",
    __doc__,
    "Import the namespace in the WSDL or schema that uses it.",
    _from_wsdl,
    _from_parts,
    _from_schemas,
    _schemas_without_namespace,
    requirements="R2101 R2102 R2105",
    needs_wsdl=False,
)
