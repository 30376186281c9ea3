"""What one document declares. The contracts that import the same file share one reading of it."""

import threading
from typing import NamedTuple

from wsap_metrics.contract.schema import SchemaDocument
from wsap_metrics.contract.wsdl import Binding, Definitions, Import, Message, PortType, Service
from wsap_metrics.reading import limits
from wsap_metrics.reading.parsing.documents import WSDL11_ROOT, Document, parse_document
from wsap_metrics.reading.parsing.wsdl import WsdlReader
from wsap_metrics.reading.parsing.wsdl11 import Wsdl11Reader
from wsap_metrics.reading.parsing.xsd import imports_in, read_schema


class Contents(NamedTuple):
    imports: tuple[Import, ...]
    schemas: tuple[SchemaDocument, ...]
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
        self._contents: dict[str, Contents] = {}

    def contents(self, includer_namespace: str) -> Contents:
        """A schema with no namespace of its own is read once for each namespace that includes it."""
        namespace = self.document.namespace or includer_namespace
        if namespace not in self._contents:
            self._contents[namespace] = _read(self.document, includer_namespace)
        return self._contents[namespace]


def _read(document: Document, includer_namespace: str) -> Contents:
    if document.language == "xsd":
        schema = read_schema(document.source, document.root, includer_namespace)
        return Contents(schema.imports, (schema,))
    reader = _wsdl_reader(document)
    schemas = tuple(read_schema(document.source, node) for node in reader.schemas())
    return Contents(
        imports=(*reader.imports(), *(xml_import for schema in schemas for xml_import in schema.imports)),
        schemas=schemas,
        definitions=reader.definitions(),
        services=tuple(reader.services()),
        bindings=tuple(reader.bindings()),
        port_types=tuple(reader.port_types()),
        messages=tuple(reader.messages()),
    )


class SharedFiles:
    """The imported files that this process read last, up to a limit on their total size.

    A file is reused only while its bytes are the same, so no result depends on what was read before.
    """

    def __init__(self) -> None:
        # The one that was used last comes last.
        self._files: dict[str, ParsedFile] = {}
        self._size = 0
        self._lock = threading.Lock()

    def parse(self, data: bytes, path: str) -> ParsedFile:
        with self._lock:
            file = self._remove(path) if path in self._files else None
            if file is None or file.document.source.data != data:
                file = ParsedFile(parse_document(data, path))
            if len(data) <= limits.SHARED_BYTES:
                self._files[path] = file
                self._size += len(data)
            while self._size > limits.SHARED_BYTES:
                self._remove(next(iter(self._files)))
            return file

    def _remove(self, path: str) -> ParsedFile:
        file = self._files.pop(path)
        self._size -= len(file.document.source.data)
        return file


SHARED_FILES = SharedFiles()
