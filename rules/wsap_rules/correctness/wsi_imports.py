"""An import is of the wrong kind, in the wrong place, or under the wrong namespace.

## Why it matters

Some toolkits take a schema through `wsdl:import`, or a document under any namespace. Others refuse the
contract, or skip the import and then miss its names. The WS-I Basic Profile 1.1 allows one way:

- R2001, R2002: `wsdl:import` is for WSDL, and `xsd:import` for schemas.
- R2003: `xsd:import` stands only inside a schema in `types`.
- R2004: `xsd:import` leads to a schema, not to a WSDL that holds one.
- R2005: a WSDL is imported under its own target namespace.
- R2007, R2803: `wsdl:import` has a location, and its namespace is not a relative URI.

`--fix` moves the import of a schema into `types`.

## Bad

```xml orders.wsdl
<import namespace="urn:orders" location="orders.xsd"/>
```

```xml orders.xsd
<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:orders"/>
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
<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:orders"/>
```
"""

from collections.abc import Iterable, Iterator

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.source import Place, Source
from wsap_metrics.contract.wsdl import Contract, Import
from wsap_metrics.reading.locations import file_name, without_credentials
from wsap_rules.correctness._profile import breach, is_absolute, profile_rule
from wsap_rules.correctness._schema_fixes import import_into_types
from wsap_rules.editing import Editor, fix
from wsap_rules.edits import Edit
from wsap_rules.rule import Violation

_IN_A_SCHEMA = "Import it with xsd:import, from inside a schema in types."


def _name(location: str | None) -> str:
    return file_name(without_credentials((location or "").strip()).rstrip("/")) or "a document"


def _imports(contract: Contract) -> Iterator[Violation]:
    # A schema that is included in two namespaces is read twice.
    imports = {xml_import.place: xml_import for xml_import in contract.imports}
    fixes = _fixes(imports.values())
    for place, xml_import in imports.items():
        edits = fixes.get(place, ())
        if xml_import.language == "wsdl":
            yield from _wsdl_import(xml_import, edits)
            continue
        kind = xml_import.kind
        if xml_import.stray:
            name = _name(xml_import.location)
            message = f"The xsd:{kind} of {name} stands outside any schema"
            yield breach("R2003", place, message, name, _IN_A_SCHEMA, edits=edits)
        if xml_import.found == "wsdl":
            name = _name(xml_import.location)
            message = f"xsd:{kind} leads to {name}, which is a WSDL and not a schema"
            yield breach("R2004", place, message, name, "Move the schema to a file of its own.")


def _wsdl_import(xml_import: Import, edits: tuple[Edit, ...]) -> Iterator[Violation]:
    place, name = xml_import.place, _name(xml_import.location)
    namespace, actual = (xml_import.namespace or "").strip(), xml_import.found_namespace
    if xml_import.found == "xsd":
        message = f"The schema {name} is imported with wsdl:import"
        yield breach("R2001, R2002", place, message, name, _IN_A_SCHEMA, edits=edits)
    elif xml_import.found == "wsdl" and xml_import.namespace is not None and (actual or "") != namespace:
        under = namespace or "an empty namespace"
        message = f"{name} is imported under {under}, but its target namespace is {actual or 'none'}"
        yield breach("R2005", place, message, name, "Make the two namespaces the same.")
    # If the document is needed and is not at hand, `missing-import` says so.
    if not (xml_import.location or "").strip() and not xml_import.problem:
        message = f"The wsdl:import of {namespace or name} has no location"
        yield breach("R2007", place, message, name, "Give the document's location.")
    if namespace and not is_absolute(namespace):
        message = f"The imported namespace {namespace} is a relative URI"
        yield breach("R2803", place, message, name, "Use an absolute URI, such as urn:example:orders.")


def _can_move(xml_import: Import) -> bool:
    """Whether it is a misplaced import of a schema, with nothing in it that moving would lose."""
    is_misplaced = xml_import.language == "wsdl" or xml_import.stray
    if not (is_misplaced and xml_import.kind == "import" and xml_import.found == "xsd"):
        return False
    node = xml_import.place.node
    is_plain = not len(node) and set(node.keys()) <= {"namespace", "location", "schemaLocation"}
    return is_plain and bool(xml_import.found_namespace)


def _fixes(imports: Iterable[Import]) -> dict[Place, tuple[Edit, ...]]:
    """The edits for each import that can be moved into `types`."""
    batches: dict[Source | Place, list[Import]] = {}
    for xml_import in filter(_can_move, imports):
        source = xml_import.place.source
        # There may be only one `types`, so the fix that adds it moves them all.
        has_types = source.root.find(f"{{{ns.WSDL11}}}types") is not None
        batches.setdefault(xml_import.place if has_types else source, []).append(xml_import)
    fixes: dict[Place, tuple[Edit, ...]] = {}
    for batch in batches.values():
        fixes |= dict.fromkeys((xml_import.place for xml_import in batch), _moving_into_types(batch))
    return fixes


@fix
def _moving_into_types(imports: list[Import]) -> list[Edit]:
    source = imports[0].place.source
    removals = [edit for moved in imports for edit in Editor(source).remove(moved.place.node)]
    return removals + import_into_types(
        source, [(moved.found_namespace or "", moved.location) for moved in imports]
    )


RULE = profile_rule(
    "wsi-imports",
    "warning",
    __doc__,
    "Import a WSDL with `wsdl:import`, and a schema with `xsd:import` from inside a schema in `types`, each "
    "under its own target namespace.",
    _imports,
    requirements="R2001 R2002 R2003 R2004 R2005 R2007 R2803",
    needs_wsdl=False,
)
