"""Writing JAXB and JAX-WS binding files.

wsimport lets a JAX-WS file customise one WSDL with its inline schemas, and a JAXB file any schemas but no WSDL.
"""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from lxml import etree
from msgspec import Struct

from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.namespaces import JAVA_BINDINGS, JAXB, JAXWS, WSDL11, XSD
from wsap_metrics.contract.source import Node, Place, Source, local_name
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.java.customisations import INLINE_SCHEMA

NOTICE = " Written by wsap stubs, to resolve name clashes in Java"
_PREFIXES = {"jaxws": JAXWS, "jaxb": JAXB, "wsdl": WSDL11, "xs": XSD}
_PREFIX_OF = {namespace: prefix for prefix, namespace in _PREFIXES.items()}


class Remedy(Struct, frozen=True):
    """A customisation, and the element that it is for."""

    target: Place
    # Such as "jaxb:class".
    kind: str
    attributes: Mapping[str, str]
    text: str | None = None

    def declaration(self) -> Node:
        prefix, _, name = self.kind.partition(":")
        node = etree.Element(f"{{{_PREFIXES[prefix]}}}{name}", self.attributes, {prefix: _PREFIXES[prefix]})
        node.text = self.text
        return node


def jaxws_bindings(wsdl_location: str, prefixes: Mapping[str, str] = {"jaxws": JAXWS}) -> Node:
    return etree.Element(f"{{{JAXWS}}}bindings", nsmap=prefixes, wsdlLocation=wsdl_location)


def serialised(root: Node) -> str:
    etree.indent(root)
    return etree.tostring(root, encoding="unicode") + "\n"


def binding_files(
    contract: Contract, remedies: Sequence[Remedy], path: Path, *, jakarta: bool = False
) -> dict[Path, str]:
    """One file at `path` if one can hold them all. Any further ones are numbered: a.xml, a.2.xml."""
    by_source: dict[Source, list[Remedy]] = defaultdict(list)
    for remedy in remedies:
        by_source[remedy.target.source].append(remedy)
    locations = {source: _location(contract, source, path) for source in by_source}
    wsdls = [source for source in by_source if local_name(source.root) != "schema"]
    with_schemas = {document.place.source for document in contract.schema.documents if document.inline}
    # JAXB reaches an inline schema by its number, which is certain only if one WSDL has them all.
    is_all_jaxb = all(remedy.kind.startswith("jaxb:") for remedy in remedies) and len(with_schemas) == 1
    if is_all_jaxb and len(by_source) > 1:
        wsdls = []
    roots = [_jaxws_file(locations[source], by_source.pop(source)) for source in wsdls]
    if by_source or not roots:
        roots.append(_jaxb_file(by_source, locations, "3.0" if jakarta else "2.1"))
    files = {}
    for number, root in enumerate(roots, 1):
        text = f"<!--{NOTICE}. The messages stay as they are. -->\n{serialised(root)}"
        if jakarta:
            text = text.replace(JAXB, JAVA_BINDINGS[2]).replace(JAXWS, JAVA_BINDINGS[3])
        files[path.with_suffix(f".{number}{path.suffix}") if number > 1 else path] = text
    return files


def is_one_of(path: Path, other: str) -> bool:
    """Whether `other` is a file that `binding_files` may write for `path`."""
    stem, suffix = map(re.escape, os.path.splitext(os.path.realpath(path)))
    return re.fullmatch(rf"{stem}(\.\d+)?{suffix}", os.path.realpath(other)) is not None


def _jaxws_file(location: str, remedies: list[Remedy]) -> Node:
    root = jaxws_bindings(location, _PREFIXES)
    by_target: dict[Place, Node] = {}
    for remedy in remedies:
        if remedy.target not in by_target:
            by_target[remedy.target] = etree.SubElement(root, root.tag, node=xpath(remedy.target))
        by_target[remedy.target].append(remedy.declaration())
    return root


def _jaxb_file(
    by_source: Mapping[Source, list[Remedy]], locations: Mapping[Source, str], version: str
) -> Node:
    root = etree.Element(f"{{{JAXB}}}bindings", nsmap={"jaxb": JAXB, "xs": XSD}, version=version)
    by_schema: dict[Node, Node] = {}
    for source, remedies in by_source.items():
        for remedy in remedies:
            schema = next(remedy.target.node.iterancestors("{*}schema"))
            if schema not in by_schema:
                number = 1 + len(list(schema.itersiblings("{*}schema", preceding=True)))
                fragment = "" if schema is source.root else f"{INLINE_SCHEMA}{number}"
                location = locations[source] + fragment
                by_schema[schema] = etree.SubElement(root, root.tag, schemaLocation=location)
            bindings = etree.SubElement(by_schema[schema], root.tag, node=xpath(remedy.target, schema))
            bindings.append(remedy.declaration())
    return root


def _location(contract: Contract, source: Source, binding_file: Path) -> str:
    """wsimport compares locations as text. It leaves a letter such as é as it is, unless an import escapes it."""
    if re.match(r"(?i)https?://", source.path):
        return re.sub(r"(?<=://)[^/?#]*@", "", source.path)
    path = Path(os.path.relpath(source.path, binding_file.parent)).as_posix()
    written = next((link.location for link in contract.imports if link.source is source), None) or ""
    escaped = set(unquote(written)) - set(written)
    return "".join(
        quote(char, safe="/+,;=@&$!'()")
        if char.isascii() or not char.isprintable() or char in escaped
        else char
        for char in path
    )


def xpath(place: Place, start: Node | None = None) -> str:
    """From the document, or from an element around the place. It goes by names where it can."""
    steps = []
    node: Node | None = place.node
    while node is not None and node is not start:
        steps.append(_steps_to_siblings(place.source, node.getparent(), str(node.tag))[node])
        node = node.getparent()
    return "/".join(reversed(steps))


@remembered
def _steps_to_siblings(source: Source, parent: Node | None, tag: str) -> dict[Node, str]:
    siblings = [source.root] if parent is None else list(parent.iterchildren(tag))
    name = etree.QName(tag)
    prefix = _PREFIX_OF.get(name.namespace or "")
    step = f"{prefix}:{name.localname}" if prefix else f"*[local-name()='{name.localname}']"
    by_test: dict[str, list[Node]] = defaultdict(list)
    for sibling in siblings if parent is not None else ():
        for key in ("name", "ref", "targetNamespace"):
            if "'" not in sibling.get(key, "'"):
                by_test[f"[@{key}='{sibling.get(key)}']"].append(sibling)
    steps = {node: f"{step}[{number}]" if siblings[1:] else step for number, node in enumerate(siblings, 1)}
    return steps | {nodes[0]: step + test for test, nodes in by_test.items() if len(nodes) == 1}
