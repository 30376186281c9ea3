"""A contract's WSDL documents, rewritten for another folder, with their inline schemas in files of their own.

In that folder, a part `orders` is `orders.wsdl`. The WSDLs that it imports have their own operations and
messages to leave out, so it has copies of those in `orders/`. Imported schemas stay where they are.
"""

import copy
import os
import secrets
from collections.abc import Collection, Iterable
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from wsap.rewriting.split.plan import file_stem, free_name
from wsap.rewriting.split.template import Template
from wsap.rewriting.trees import comments_above, leading_comments, serialised
from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import SchemaDocument
from wsap_metrics.contract.source import Node, Place, Source
from wsap_metrics.contract.wsdl import Contract, Import
from wsap_metrics.errors import InputError
from wsap_metrics.reading.locations import is_remote, location_of


class SplitDocuments:
    def __init__(self, contract: Contract, folder: Path, optional: Collection[Place]) -> None:
        self._contract = contract
        self._folder = folder
        self._stem = file_stem(Path(contract.path).stem) or "service"
        # It stands for the part's name in paths and locations, until a part is written.
        self._part = secrets.token_hex(16)
        wsdls = [definitions.place.source for definitions in contract.definitions]
        self._wsdl_paths = self._name_wsdls(wsdls)
        self._copies = {source: list(copy.deepcopy(source.root).iter(etree.Element)) for source in wsdls}
        self._schema_paths: dict[SchemaDocument, Path] = {}
        # The file to import for each namespace that has inline schemas.
        self._entries: dict[str, Path] = {}
        # The text of each schema file, by its path.
        self.schemas: dict[Path, str] = {}
        self._name_schemas()
        self._relocate_imports()
        self._relocate_policies()
        self._move_schemas_out()
        self._templates = {
            source: Template(
                nodes[0], {place: nodes[place.element] for place in optional if place.source is source}
            )
            for source, nodes in self._copies.items()
        }

    def wsdls_of(self, part: str, kept: Collection[Place]) -> dict[Path, str]:
        """The text of a part's WSDL documents by their paths, the root first."""
        files = {}
        for source, template in self._templates.items():
            path = Path(str(self._wsdl_paths[source]).replace(self._part, part))
            files[path] = leading_comments(source.root) + template.text(kept).replace(self._part, part)
        return files

    def _node(self, place: Place) -> Node:
        return self._copies[place.source][place.element]

    def _name_wsdls(self, wsdls: list[Source]) -> dict[Source, Path]:
        root, *imported = wsdls
        paths = {root: self._folder / f"{self._part}.wsdl"}
        names: list[str] = []
        for source in imported:
            names.append(free_name(file_stem(Path(source.path).stem) or "imported", names))
            paths[source] = self._folder / self._part / f"{names[-1]}.wsdl"
        return paths

    def _name_schemas(self) -> None:
        by_namespace: dict[str, list[SchemaDocument]] = {}
        for document in self._contract.schema.documents:
            only_imports = not document.components and all(link.kind == "import" for link in document.imports)
            # No toolkit follows an import of XML Schema's own namespace.
            if document.inline and not only_imports and document.namespace != ns.XSD:
                by_namespace.setdefault(document.namespace, []).append(document)
        for number, (namespace, documents) in enumerate(by_namespace.items(), 1):
            stem = f"{self._stem}-types" + (f"-{number}" if len(by_namespace) > 1 else "")
            entry = self._entries[namespace] = self._folder / f"{stem}.xsd"
            if len(documents) == 1:
                self._schema_paths[documents[0]] = entry
                continue
            # Many toolkits read only the first import of a namespace, so one file includes all its schemas.
            paths = [self._folder / f"{stem}-{index}.xsd" for index in range(1, len(documents) + 1)]
            self._schema_paths.update(zip(documents, paths, strict=True))
            self.schemas[entry] = _including_schema(namespace, paths)

    def _relocate_imports(self) -> None:
        moved = {document.place.node: path for document, path in self._schema_paths.items()}
        for link in self._contract.imports:
            if link.place.source not in self._copies:
                _refuse_way_back(link)
                continue
            parent = link.place.node.getparent()
            importer = moved[parent] if parent in moved else self._wsdl_paths[link.place.source]
            if target := self._target(link):
                attribute = "location" if link.language == "wsdl" else "schemaLocation"
                self._node(link.place).set(attribute, _location(target, importer))
        for nodes in self._copies.values():
            # Every location is now relative to its own file.
            etree.strip_attributes(nodes[0], f"{{{ns.XML}}}base")

    def _relocate_policies(self) -> None:
        for source, nodes in self._copies.items():
            for reference in nodes[0].iter("{*}PolicyReference"):
                file, sign, policy = reference.get("URI", "").partition("#")
                if file and os.path.isfile(target := _beside(source, file)):
                    reference.set("URI", _location(target, self._wsdl_paths[source]) + sign + policy)

    def _target(self, link: Import) -> Path | None:
        """The file that an import must name in a part. None leaves the import as it is."""
        if link.source and link.found == "xsd":
            return Path(os.path.realpath(link.source.path))
        if link.source and link.language == "wsdl":
            return self._wsdl_paths[link.source]
        if link.language == "xsd" and link.kind == "import" and (link.namespace or "") in self._entries:
            return self._entries[link.namespace or ""]
        location = (link.location or "").strip()
        # A missing file is still sought where the source sought it.
        is_relative = location[:1] not in ("", "#", "/") and ":" not in location and not is_remote(location)
        return _beside(link.place.source, location) if is_relative else None

    def _move_schemas_out(self) -> None:
        namespaces_in: dict[Node, dict[str, None]] = {}
        importers: dict[Node, Path] = {}
        for document, path in self._schema_paths.items():
            node = self._node(document.place)
            # Inline schemas see each other without imports, in most toolkits. Files do not.
            used = {name.namespace for _, name in document.references}
            unimported = (used & self._entries.keys()) - document.imported_namespaces - {document.namespace}
            for namespace in sorted(unimported, reverse=True):
                node.insert(0, self._add_link(node, namespace, path))
            etree.indent(node)
            self.schemas[path] = leading_comments(node) + serialised(node)
            if (types := node.getparent()) is not None:
                namespaces_in.setdefault(types, {})[document.namespace] = None
                importers[types] = self._wsdl_paths[document.place.source]
                # lxml takes quadratic time to remove a large tree in one piece.
                del node[:]
                for removed in (node, *comments_above(node)):
                    types.remove(removed)
        for types, namespaces in namespaces_in.items():
            self._import_into(types, namespaces, importers[types])

    def _import_into(self, types: Node, namespaces: Iterable[str], importer: Path) -> None:
        # WSDL 2.0 sees only what it imports itself, and WSDL 1.1 allows imports only inside a schema.
        parent = types if self._contract.version == "2.0" else _add_child(types, f"{{{ns.XSD}}}schema")
        for namespace in namespaces:
            self._add_link(parent, namespace, importer)
        root = types.getroottree().getroot()
        step = (root.text or "").rpartition("\n")[2]
        etree.indent(types, space=step if step.isspace() else "  ", level=1)

    def _add_link(self, parent: Node, namespace: str, importer: Path) -> Node:
        """Add an import of an inline namespace. Between two schemas that have none, it must be an include."""
        is_schema = etree.QName(parent).localname == "schema"
        kind = "include" if is_schema and not namespace and not parent.get("targetNamespace") else "import"
        link = _add_child(parent, f"{{{etree.QName(parent).namespace if is_schema else ns.XSD}}}{kind}")
        if namespace:
            link.set("namespace", namespace)
        link.set("schemaLocation", _location(self._entries[namespace], importer))
        return link


def _add_child(parent: Node, tag: str) -> Node:
    has_prefix = etree.QName(tag).namespace in parent.nsmap.values()
    return etree.SubElement(parent, tag, nsmap=None if has_prefix else {"xs": ns.XSD})


def _including_schema(namespace: str, paths: Iterable[Path]) -> str:
    schema = etree.Element(f"{{{ns.XSD}}}schema", nsmap={"xs": ns.XSD})
    if namespace:
        schema.set("targetNamespace", namespace)
    for path in paths:
        etree.SubElement(schema, f"{{{ns.XSD}}}include", schemaLocation=path.name)
    etree.indent(schema)
    return serialised(schema)


def _location(target: Path, importer: Path) -> str:
    return location_of(str(target), str(importer.parent))


def _beside(source: Source, location: str) -> Path:
    return Path(os.path.realpath(Path(source.path).parent / unquote(location)))


def _refuse_way_back(link: Import) -> None:
    if link.found == "wsdl":
        message = (
            "This schema imports a WSDL, which would bring all of its operations back into every part. "
            "Move that WSDL's schema to a file of its own, and import that."
        )
        raise InputError(message, link.place.file, link.place.line)
