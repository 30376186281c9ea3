"""An imported document cannot be read.

## Why it matters

No toolkit can build a client from part of a contract. wsap still judges the part that it has, marks the
contract as incomplete, and holds back each finding that the missing document could overturn.

Before it gives up, wsap asks the project's XML catalogs, tries the class path and the import paths, and looks
beside the contract for a file of the right namespace. It downloads nothing unless asked.

XML Schema lets a schema's location lead nowhere, though most toolkits do not. So if an imported or included
schema is absent and the contract uses no name from it, this is a warning.

## Bad

```xml orders.wsdl
<types>
  <xsd:schema>
    <xsd:import namespace="urn:orders" schemaLocation="../old/orders.xsd"/>
  </xsd:schema>
</types>
```

## Good

```xml orders.wsdl
<types>
  <xsd:schema>
    <xsd:import namespace="urn:orders" schemaLocation="orders.xsd"/>
  </xsd:schema>
</types>
```

```xml orders.xsd
<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:orders">
  <element name="OrderNumber" type="string"/>
</schema>
```
"""

import os
from collections.abc import Iterator
from urllib.parse import unquote

from wsap_metrics.contract.wsdl import Import
from wsap_metrics.reading.locations import is_remote, is_url, resource_name, without_credentials
from wsap_metrics.schema.references import undefined_schema_references
from wsap_rules.phrases import counted
from wsap_rules.rule import Rule, RuleContext, Violation


def check(context: RuleContext) -> Iterator[Violation]:
    def root_first(xml_import: Import) -> tuple[bool, str, str]:
        return xml_import.place.file != context.contract.path, xml_import.place.file, _location(xml_import)

    missing = [xml_import for xml_import in context.contract.imports if xml_import.problem]
    located = {(xml_import.language, xml_import.namespace) for xml_import in missing if _location(xml_import)}
    documents: dict[object, list[Import]] = {}
    for xml_import in sorted(missing, key=root_first):
        # An import without a location asks for the document that another import locates.
        if _location(xml_import) or (xml_import.language, xml_import.namespace) not in located:
            documents.setdefault(_document(xml_import), []).append(xml_import)
    lacks_names = bool(documents) and any(undefined_schema_references(context.contract))
    for imports in documents.values():
        violation = _violation(imports[0], len(imports))
        is_needed = lacks_names or not all(map(_is_optional, imports))
        yield violation if is_needed else violation._replace(severity="warning")


def _is_optional(xml_import: Import) -> bool:
    """Whether XML Schema allows for the document's absence. It does not allow for a broken one."""
    return xml_import.language == "xsd" and xml_import.kind in ("import", "include") and not xml_import.tried


def _location(xml_import: Import) -> str:
    location = without_credentials((xml_import.location or "").strip())
    return "" if location.startswith("#") else location


def _document(xml_import: Import) -> object:
    """What all spellings of one document have in common."""
    location = _location(xml_import)
    if not location:
        return xml_import.language, xml_import.namespace
    if is_url(location):
        return location
    path = os.path.join(os.path.dirname(xml_import.place.file), unquote(location).replace("\\", "/"))
    return os.path.normpath(path).casefold()


def _advice(xml_import: Import) -> str | None:
    location = _location(xml_import)
    if xml_import.tried and not is_url(xml_import.tried):
        return "Correct the imported file."
    if resource_name(location) is not None:
        return "Correct the location or, if the file is in another module, name that with `--import-path`."
    if not location:
        return (
            "Give the import a location, map its namespace to a file in an XML catalog (`--catalog`), or name "
            "the folder that holds the file with `--import-path`."
        )
    if is_remote(location):
        download = " `--fetch` downloads it." if is_url(location) and not xml_import.tried else ""
        return (
            "Save the document beside the contract. For a copy elsewhere, name an XML catalog that maps to it "
            f"with `--catalog`, or its folder with `--import-path`.{download}"
        )
    return None


def _violation(xml_import: Import, times: int) -> Violation:
    location, namespace = _location(xml_import), without_credentials(xml_import.namespace or "")
    kind = "document" if xml_import.language == "wsdl" else "schema"
    named = location or (f"for {namespace}" if namespace else "with no namespace")
    evidence = [without_credentials(xml_import.problem or "")]
    if location and namespace:
        evidence.append(f"It should define the namespace {namespace}.")
    if times > 1:
        evidence.append(f"It is imported in {counted(times, 'place')}.")
    return Violation(
        xml_import.place,
        f"The imported {kind} {named} cannot be read",
        # The host differs from one environment to the next.
        (location.split("/", 3)[-1] if is_url(location) else location) or kind,
        tuple(evidence),
        advice=_advice(xml_import),
        topic=f"{kind} {named}",
    )


RULE = Rule(
    "missing-import",
    "error",
    __doc__ or "",
    "Correct the location. If the file is in another module or checkout, name that with `--import-path`, or "
    "map the location in an XML catalog (`--catalog`).",
    check,
    needs_wsdl=False,
)
