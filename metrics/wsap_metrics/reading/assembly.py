"""A contract's documents, gathered into one `Contract`."""

from collections.abc import Collection
from typing import Literal

from msgspec.structs import replace

from wsap_metrics.contract.schema import QName, Schema, SchemaDocument
from wsap_metrics.contract.source import Source
from wsap_metrics.contract.wsdl import (
    Allowance,
    Binding,
    Contract,
    Definitions,
    Import,
    Message,
    PortType,
    Service,
)
from wsap_metrics.reading.derived import inherit_substituted_types, redefine
from wsap_metrics.reading.parsing.contents import Contents
from wsap_metrics.reading.parsing.documents import WSDL11_ROOT, Document
from wsap_metrics.reading.parsing.outlines import SchemaOutline
from wsap_metrics.schema.references import (
    is_standard,
    undefined_schema_references,
    undefined_wsdl_references,
)

# Local names, by their language and namespace.
Names = dict[tuple[str, str], set[str]]


class Assembly:
    def __init__(self, root: Document) -> None:
        self._root = root
        self._sources: dict[Source, None] = {}
        self._first_files: dict[tuple[str, str], str] = {}
        self._definitions: list[Definitions] = []
        self._services: list[Service] = []
        self._bindings: dict[QName, Binding] = {}
        self._port_types: dict[QName, PortType] = {}
        self._messages: dict[QName, Message] = {}
        self._schemas: list[SchemaDocument] = []
        self._schema_namespaces: set[str] = set()
        self._unresolved_schemas: list[SchemaDocument | SchemaOutline] = []
        # It grows while missing documents are searched for. Only its names count.
        self._defined = Schema.of([])

    def add(self, document: Document, contents: Contents) -> None:
        """Take in a document's components. Of two with one name, the first stands."""
        self._sources[document.source] = None
        self._first_files.setdefault((document.language, document.namespace), document.source.path)
        if contents.definitions:
            self._definitions.append(contents.definitions)
        self._services += contents.services
        for binding in contents.bindings:
            self._bindings.setdefault(binding.name, binding)
        for message in contents.messages:
            self._messages.setdefault(message.name, message)
        for port_type in contents.port_types:
            if first := self._port_types.get(port_type.name):
                # Two port types may not share a name, but their operations are declared all the same.
                port_type = replace(first, operations=first.operations + port_type.operations)
            self._port_types[port_type.name] = port_type
        self._schemas += contents.schemas
        for schemas in (contents.schemas, contents.outlines):
            self._unresolved_schemas += schemas
            self._schema_namespaces.update(schema.namespace for schema in schemas)

    def has_namespace(self, xml_import: Import) -> bool:
        """Whether a document of the import's namespace has come by another way."""
        if xml_import.language == "xsd":
            return xml_import.namespace in self._schema_namespaces
        others = (wsdl for wsdl in self._definitions if wsdl.place.source is not xml_import.place.source)
        return any(wsdl.namespace == xml_import.namespace for wsdl in others)

    def file_of_namespace(self, xml_import: Import) -> str | None:
        """The first file that was read whose language and target namespace are the import's."""
        return self._first_files.get((xml_import.language, xml_import.namespace or ""))

    def undefined_names(self, languages: Collection[str]) -> Names:
        """The names that are used and not yet defined."""
        names: Names = {}
        contract = self._contract(self._defined)
        if "wsdl" in languages:
            for use in undefined_wsdl_references(contract):
                names.setdefault(("wsdl", use.name.namespace), set()).add(use.name.local)
        if "xsd" not in languages:
            return names
        tables = self._defined.by_kind()
        for kind, table in tables.items():
            for schema in self._unresolved_schemas:
                table.update(schema.definitions[kind])
        # This contract has no schemas, so these are the names in its messages' parts.
        undefined = [use.name for use in undefined_schema_references(contract)]
        schemas, self._unresolved_schemas = self._unresolved_schemas, []
        for schema in schemas:
            uses = schema.outside_references
            # A schema whose names are all defined need not be looked at again.
            if lacked := [
                name for kind, name in uses if not (name in tables[kind] or is_standard(kind, name))
            ]:
                undefined += lacked
                self._unresolved_schemas.append(schema)
        for name in undefined:
            names.setdefault(("xsd", name.namespace), set()).add(name.local)
        return names

    def finish(self, imports: tuple[Import, ...], allowances: tuple[Allowance, ...]) -> Contract:
        schema = Schema.of(self._schemas)
        # The document that is redefined is read after the one that redefines it.
        for document in reversed(self._schemas):
            if document.may_redefine:
                for component in document.components:
                    if component.redefines:
                        redefine(schema, component)
        inherit_substituted_types(schema)
        return replace(self._contract(schema), imports=imports, allowances=allowances)

    def _contract(self, schema: Schema) -> Contract:
        version: Literal["1.1", "2.0"] = "1.1" if self._root.root.tag == WSDL11_ROOT else "2.0"
        return Contract(
            path=self._root.source.path,
            version=version if self._root.language == "wsdl" else None,
            definitions=tuple(self._definitions),
            sources=tuple(self._sources),
            services=tuple(self._services),
            bindings=self._bindings,
            port_types=self._port_types,
            messages=self._messages,
            schema=schema,
            imports=(),
        )
