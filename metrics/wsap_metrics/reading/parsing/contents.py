"""What one document declares. The contracts that import a file, or copies of it, share one reading of it."""

from itertools import chain

from msgspec import Struct

from wsap_metrics.contract.memory import Memory, remembered
from wsap_metrics.contract.schema import SchemaDocument
from wsap_metrics.contract.wsdl import Binding, Definitions, Import, Message, PortType, Service
from wsap_metrics.reading.parsing.documents import WSDL11_ROOT, Document
from wsap_metrics.reading.parsing.outlines import SchemaOutline, outline_schema
from wsap_metrics.reading.parsing.wsdl import WsdlReader
from wsap_metrics.reading.parsing.wsdl11 import Wsdl11Reader
from wsap_metrics.reading.parsing.xsd import imports_in, read_schema


class Contents(Struct, frozen=True):
    imports: tuple[Import, ...]
    schemas: tuple[SchemaDocument, ...]
    # In place of the schemas, if only their names were asked for.
    outlines: tuple[SchemaOutline, ...]
    # A schema file has none of the rest.
    definitions: Definitions | None = None
    services: tuple[Service, ...] = ()
    bindings: tuple[Binding, ...] = ()
    port_types: tuple[PortType, ...] = ()
    messages: tuple[Message, ...] = ()


def _wsdl_reader(document: Document) -> WsdlReader:
    if document.root.tag == WSDL11_ROOT:
        return Wsdl11Reader(document)
    from wsap_metrics.reading.parsing.wsdl20 import Wsdl20Reader  # Few contracts need it.

    return Wsdl20Reader(document)


def imports_of(document: Document) -> list[Import]:
    """A document's imports, without the cost of reading the rest."""
    imports, schemas = [], [document.root]
    if document.language == "wsdl":
        reader = _wsdl_reader(document)
        imports, schemas = reader.imports(), reader.schemas()
    for schema in schemas:
        imports += imports_in(document.source, schema, schema.get("targetNamespace", "").strip())
    return imports


class ParsedFile:
    """A document, and its contents once they are asked for."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.memory: Memory = {}
        # The store's notes: the copy that it now stands for, and how many contracts rely on that.
        self.real_path = ""
        self.users = 0

    @remembered
    def contents(self, namespace: str, outline: bool) -> Contents:
        """A schema with no namespace of its own is read once for each namespace that includes it."""
        return _read(self.document, namespace, outline)


def _read(document: Document, namespace: str, outline: bool) -> Contents:
    source = document.source
    reader = _wsdl_reader(document) if document.language == "wsdl" else None
    # A schema inside a WSDL does not take the WSDL's namespace.
    nodes, includer_namespace = (reader.schemas(), "") if reader else ([document.root], namespace)
    schemas = () if outline else tuple(read_schema(source, node, includer_namespace) for node in nodes)
    outlines = tuple(outline_schema(source, node, includer_namespace) for node in nodes) if outline else ()
    imports = tuple(chain(*(schema.imports for schema in schemas), *(schema.imports for schema in outlines)))
    if reader is None:
        return Contents(imports, schemas, outlines)
    return Contents(
        imports=(*reader.imports(), *imports),
        schemas=schemas,
        outlines=outlines,
        definitions=reader.definitions(),
        services=tuple(reader.services()),
        bindings=tuple(reader.bindings()),
        port_types=tuple(reader.port_types()),
        messages=tuple(reader.messages()),
    )
