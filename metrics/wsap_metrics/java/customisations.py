"""The JAXB and JAX-WS customisations that apply to a contract, from its own documents and from binding files."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from urllib.parse import unquote

from lxml import etree

from wsap_metrics.contract.namespaces import JAVA_BINDINGS
from wsap_metrics.contract.source import Node, Place, local_name
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError

_TAGS = [f"{{{namespace}}}*" for namespace in JAVA_BINDINGS]
_IN_EACH_NAMESPACE = "/xml/ns/jax"
# How wsimport names the schemas in a WSDL, counted from 1.
INLINE_SCHEMA = "#types?schema"


class Customisations:
    def __init__(self, contract: Contract, binding_files: Mapping[str, Node]) -> None:
        self._contract = contract
        # By the element that they customise, and then by their own local name.
        self._declarations: dict[Node, dict[str, Node]] = defaultdict(dict)
        # An operation may have several of these.
        self._parameters: dict[Node, list[Node]] = defaultdict(list)
        self.global_bindings: dict[str, str] = {}
        for source in contract.sources:
            if source.mentions(_IN_EACH_NAMESPACE):
                for node in source.root.iter(*_TAGS):
                    self._add_embedded(node, source.path)
        for path, root in binding_files.items():
            self._add_bindings(root, [contract.root.place.node], path)

    def __bool__(self) -> bool:
        return bool(self._declarations)

    @property
    def targets(self) -> list[Node]:
        return list(self._declarations)

    def add(self, target: Node, declaration: Node) -> None:
        self._declarations[target][local_name(declaration)] = declaration
        if local_name(declaration) == "globalBindings":
            self.global_bindings |= declaration.items()
        elif local_name(declaration) == "parameter":
            self._parameters[target].append(declaration)

    def find(self, kind: str, *places: Place | None) -> Node | None:
        """The declaration, such as `class`, on the first of these places that has one."""
        for place in filter(None, places) if self._declarations else ():
            if kind in self._declarations.get(place.node, ()):
                return self._declarations[place.node][kind]
        return None

    def value(self, kind: str, attribute: str, *places: Place | None) -> str:
        declaration = self.find(kind, *places)
        return "" if declaration is None else declaration.get(attribute, "").strip()

    def parameter_name(self, operation: Place, message: str, part: str | None, child: str) -> str:
        """The name chosen for a message's part or, if there is no part, for a child of its wrapper."""
        for declaration in self._parameters.get(operation.node, ()):
            named = re.findall(r"""@name\s*=\s*['"]([^'"]*)""", declaration.get("part", ""))
            is_child = declaration.get("childElementName", "").rpartition(":")[2] == child
            if message in named and (part in named[1:] or not named[1:] if part else is_child):
                return declaration.get("name", "")
        return ""

    def _add_embedded(self, node: Node, path: str) -> None:
        parent, *outer = node.iterancestors()
        if local_name(parent) == "appinfo" and len(outer) > 1:
            self.add(outer[1], node)
        elif local_name(node) == "bindings" and local_name(parent) != "bindings":
            self._add_bindings(node, [parent], path)

    def _add_bindings(self, bindings: Node, targets: list[Node], path: str) -> None:
        if location := bindings.get("wsdlLocation") or bindings.get("schemaLocation"):
            targets = self._documents_at(location.strip(), path)
        if bindings.get("node"):
            targets = [node for target in targets for node in _selected(bindings, target, path)]
        for child in bindings.iterchildren(*_TAGS):
            if local_name(child) == "bindings":
                self._add_bindings(child, targets, path)
            else:
                for target in targets:
                    self.add(target, child)

    def _documents_at(self, location: str, binding_file: str) -> list[Node]:
        """None, if it is about another contract."""
        schemas = [document.place for document in self._contract.schema.documents]
        if location == "*":
            return [schema.node for schema in schemas]
        address, _, number = location.partition(INLINE_SCHEMA)
        written = re.sub(r"^file:/+", "/", unquote(address))
        file = os.path.realpath(os.path.join(os.path.dirname(binding_file), written))
        for source in self._contract.sources:
            if source.path == address or os.path.realpath(source.path) == file:
                inline = [schema.node for schema in schemas if schema.source is source]
                return inline[int(number) - 1 : int(number)] if number.isdecimal() else [source.root]
        return []


def _selected(bindings: Node, target: Node, path: str) -> list[Node]:
    expression = bindings.get("node", "").strip()
    if local_name(target) == "definitions" and not expression.startswith(("/", "(")):
        # JAX-WS starts from the document, and lxml from its root.
        expression = f"/{expression}"
    elif local_name(target) == "schema" and expression.startswith("/"):
        # To JAXB, an inline schema is a document of its own.
        expression = f".{expression}" if expression.startswith("//") else f"self::{expression[1:]}"
    try:
        found = target.xpath(expression, namespaces={key: uri for key, uri in bindings.nsmap.items() if key})
    except etree.XPathError as error:
        message = f"In {path}, line {bindings.sourceline}, `node` is no valid XPath: {error}."
        raise InputError(message) from None
    return [node for node in found if isinstance(node, Node)] if isinstance(found, list) else []
