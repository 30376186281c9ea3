"""A contract's schemas, inline: one for each namespace, wherever their defaults allow."""

from collections.abc import Sequence

from lxml import etree

from wsap.rewriting.trees import comments_above, content_of, empty_copy, graft
from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName, SchemaDocument
from wsap_metrics.contract.source import Node
from wsap_metrics.contract.wsdl import Contract, Import
from wsap_metrics.errors import InputError
from wsap_metrics.reading.locations import is_url, without_credentials

# Schemas that differ in one of these stay apart. The form defaults can be stated on each declaration instead.
_DEFAULTS = ("blockDefault", "finalDefault", "defaultAttributes", "xpathDefaultNamespace")
_LINKS = ("import", "include")
# zeep downloads xml.xsd for an import of the plain name, even if the WSDL has that schema inline.
# XML Schema ignores a space after a URI.
PADDED_XML_NAMESPACE = f"{ns.XML} "


class InlineSchemas:
    def __init__(self, contract: Contract) -> None:
        self._documents = contract.schema.documents
        self._links = {link.place.node: link for link in contract.imports}
        self._namespaces = {document.namespace for document in self._documents if document.components}
        self._declared: dict[tuple[str, QName], tuple[SchemaDocument, Node]] = {}

    def add_to(self, types: Node) -> None:
        groups: dict[object, list[SchemaDocument]] = {}
        for document in self._documents:
            node = document.place.node
            key = (document.namespace, *map(node.get, _DEFAULTS), node.find("{*}defaultOpenContent"))
            groups.setdefault(key, []).append(document)
        for documents in groups.values():
            self._add_schema(types, documents)
        _drop_repeated_ids(types)

    def _add_schema(self, types: Node, documents: Sequence[SchemaDocument]) -> None:
        namespace = documents[0].namespace
        imports = self._imports_of(documents)
        # A schema that only led to others has nothing left to say.
        leads_outside = not self._namespaces.issuperset(imports)
        has_notes = any(document.place.node.find(".//{*}annotation") is not None for document in documents)
        if namespace not in self._namespaces and not (leads_outside or has_notes):
            return
        nodes = [document.place.node for document in documents]
        model = max(documents, key=lambda document: len(document.components)).place.node
        # A licence often heads every file.
        headings = (comment.text for node in nodes for comment in reversed(list(comments_above(node))))
        types.extend(map(etree.Comment, dict.fromkeys(headings)))
        prefixes = {prefix: uri for node in nodes for prefix, uri in node.nsmap.items() if prefix}
        schema = empty_copy(model, types, prefixes | model.nsmap)
        _add_jaxb_attributes(schema, nodes)
        if namespace:
            schema.set("targetNamespace", namespace)
        for imported, location in imports.items():
            is_padded = imported == ns.XML and imported in self._namespaces
            spelling = PADDED_XML_NAMESPACE if is_padded else imported
            attributes = {"namespace": spelling, "schemaLocation": location}
            link = etree.SubElement(schema, etree.QName(etree.QName(model).namespace, "import"))
            link.attrib.update({name: value for name, value in attributes.items() if value})
        for document in documents:
            self._add_content(schema, document)

    def _imports_of(self, documents: Sequence[SchemaDocument]) -> dict[str, str]:
        """The location of each namespace. Only a standard one that the contract has no copy of keeps any."""
        imports: dict[str, str] = {}
        for document in documents:
            for written in document.imports:
                link = self._links.get(written.place.node, written)
                if link.kind == "import":
                    namespace = (link.found_namespace if link.found == "xsd" else link.namespace) or ""
                    imports[namespace] = imports.get(namespace) or self._location_of(link, namespace)
        if ns.XML in self._namespaces:
            # No spelling of this import suits every toolkit, so it stays only where it is used.
            imports.pop(ns.XML, None)
        used = {name.namespace for document in documents for _, name in document.references}
        imports |= dict.fromkeys(sorted(used & self._namespaces - {ns.XSD}), "")
        imports.pop(documents[0].namespace, None)
        return imports

    def _location_of(self, link: Import, namespace: str) -> str:
        location = (link.location or "").strip()
        is_standard = namespace in ns.STANDARD and namespace not in self._namespaces
        return without_credentials(location) if is_standard and is_url(location) else ""

    def _add_content(self, schema: Node, document: SchemaDocument) -> None:
        node = document.place.node
        repeated = self._repeated_in(document)
        # In a chameleon, a name with no namespace is in the includer's.
        default_namespace = "" if node.get("targetNamespace") else document.namespace
        for child in node.iterchildren(etree.Element):
            if etree.QName(child).localname in _LINKS:
                for annotation in child.iterchildren("{*}annotation"):
                    graft(schema, annotation)
            elif child not in repeated:
                _state_forms(graft(schema, child, default_namespace), node, schema)

    def _repeated_in(self, document: SchemaDocument) -> set[Node]:
        """The components that an earlier document has too, as when two copies of a schema are imported."""
        repeated = set()
        for component in document.components:
            node = component.place.node
            owner, first = self._declared.setdefault((component.kind, component.name), (document, node))
            if owner is document:
                continue
            if content_of(first) != content_of(node):
                message = (
                    f"{component.name.local} is also defined, differently, in {owner.place.file}. "
                    "One file can hold only one of them, so remove or rename the other."
                )
                raise InputError(message, component.place.file, component.place.line)
            repeated.add(node)
        return repeated


def _add_jaxb_attributes(schema: Node, old_schemas: Sequence[Node]) -> None:
    """wsimport refuses a customisation unless its schema has a `jaxb:version`, and lists the extensions in use."""
    for old_schema in old_schemas:
        for name, value in old_schema.items():
            if name.endswith("jaxb}version"):
                schema.set(name, value)
            elif name.endswith("jaxb}extensionBindingPrefixes"):
                schema.set(name, " ".join(dict.fromkeys([*schema.get(name, "").split(), *value.split()])))


def _state_forms(component: Node, old_schema: Node, schema: Node) -> None:
    """Give each local declaration the form that its old schema gave it."""
    for kind in ("element", "attribute"):
        old, new = (node.get(f"{kind}FormDefault", "unqualified").strip() for node in (old_schema, schema))
        if old != new:
            for declaration in component.iterdescendants(
                etree.QName(etree.QName(schema).namespace, kind).text
            ):
                if "name" in declaration.attrib and "targetNamespace" not in declaration.attrib:
                    declaration.set("form", declaration.get("form", old))


def _drop_repeated_ids(types: Node) -> None:
    """An `id` must be unique in its file, and means nothing for a message."""
    seen = set()
    for node in types.iter(f"{{{ns.XSD}}}*"):
        if (identifier := node.get("id")) in seen:
            del node.attrib["id"]
        elif identifier:
            seen.add(identifier)
