"""What the readers of WSDL 1.1 and WSDL 2.0 share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Node
from wsap_metrics.contract.wsdl import Binding, Definitions, Import, Message, Port, PortType, Service
from wsap_metrics.reading.locations import xml_base
from wsap_metrics.reading.parsing.documents import SCHEMA_ROOTS, Document
from wsap_metrics.reading.parsing.scope import Scope
from wsap_metrics.reading.parsing.xsd import imports_in


def name_of(node: Node) -> str:
    return node.get("name", "").strip()


class WsdlReader(ABC):
    NAMESPACE: ClassVar[str]

    def __init__(self, document: Document) -> None:
        self._source = document.source
        self._root = document.root
        self._namespace = document.namespace
        self._place = document.source.place
        self._prefix = f"{{{self.NAMESPACE}}}"
        self._scope = Scope(document.root, without=self._prefix + "types")

    @abstractmethod
    def messages(self) -> list[Message]: ...

    @abstractmethod
    def port_types(self) -> list[PortType]: ...

    @abstractmethod
    def bindings(self) -> list[Binding]: ...

    @abstractmethod
    def _ports(self, service: Node) -> Iterator[Port]: ...

    def definitions(self) -> Definitions:
        root = self._root
        sections = tuple(
            (str(node.tag).removeprefix(self._prefix), self._place(node))
            for node in self._children(root, "*")
        )
        return Definitions(
            name_of(root), self._namespace, self._documentation(root), sections, self._place(root)
        )

    def services(self) -> list[Service]:
        return [
            Service(self._name(node), tuple(self._ports(node)), self._documentation(node), self._place(node))
            for node in self._children(self._root, "service")
        ]

    def schemas(self) -> list[Node]:
        return [
            node
            for types in self._children(self._root, "types")
            for node in types.iterchildren(*SCHEMA_ROOTS)
        ]

    def imports(self) -> list[Import]:
        imports = []
        for kind, default_namespace in (("import", None), ("include", self._namespace)):
            for node in self._children(self._root, kind):
                namespace, location = node.get("namespace", default_namespace), node.get("location")
                imports.append(
                    Import("wsdl", kind, namespace, location, self._place(node), base=xml_base(node))
                )
        for parent in (self._root, *self._children(self._root, "types")):
            stray = imports_in(self._source, parent, self._namespace)
            imports += (replace(xml_import, stray=True) for xml_import in stray)
        return imports

    def _children(self, parent: Node, local: str) -> Iterator[Node]:
        return parent.iterchildren(self._prefix + local)

    def _name(self, node: Node) -> QName:
        return QName(self._namespace, name_of(node))

    def _documentation(self, parent: Node) -> str:
        tag, words = self._prefix + "documentation", []
        for node in parent[:]:
            if node.tag == tag:
                text = " ".join(node.itertext()) if len(node) else node.text or ""
                words += text.split()
        return " ".join(words)
