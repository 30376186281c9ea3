"""The one place where bytes become XML. No external entity or DTD is ever loaded."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Literal

from lxml import etree
from msgspec import Struct

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.source import Directive, Node, Source
from wsap_metrics.contract.wsdl import Allowance
from wsap_metrics.errors import InputError
from wsap_metrics.reading import limits
from wsap_metrics.reading.parsing import refusals

Language = Literal["wsdl", "xsd"]

WSDL11_ROOT = f"{{{ns.WSDL11}}}definitions"
SCHEMA_ROOTS = tuple(f"{{{namespace}}}schema" for namespace in (ns.XSD, *ns.XSD_DRAFTS))
LANGUAGES: dict[object, Language] = {
    WSDL11_ROOT: "wsdl",
    f"{{{ns.WSDL20}}}description": "wsdl",
    **dict.fromkeys(SCHEMA_ROOTS, "xsd"),
}
# lxml rejects these although the XML is well-formed, as with a namespace that holds a placeholder.
_HARMLESS = frozenset({"WAR_NS_URI", "WAR_NS_URI_RELATIVE", "DTD_XMLID_VALUE", "DTD_ID_REDEFINED"})
_DIRECTIVE = "wsap:"
# What a declaration may call each encoding that a file's first bytes can reveal.
_ENCODING_NAMES = {"UTF-8": "utf-?8", "UTF-16": "utf-?16|.*ucs-?2|unicode", "UTF-32": "utf-?32|.*ucs-?4"}


class Document(Struct, frozen=True):
    """A WSDL or schema file, parsed."""

    source: Source
    language: Language
    # What was put up with in its XML.
    allowances: tuple[Allowance, ...]

    @property
    def root(self) -> Node:
        return self.source.root

    @property
    def namespace(self) -> str:
        return self.root.get("targetNamespace", "").strip()


def parse_document(data: bytes, path: str, charset: str | None = None) -> Document:
    """A server's `charset` counts for more than the XML declaration, and for less than a byte order mark."""
    if json.detect_encoding(data) != "utf-8":
        charset = None
    root, complaints = parse_xml(data, path, charset)
    source = source_of(root, data, path, charset)
    language = LANGUAGES.get(root.tag)
    if language is None:
        raise InputError(refusals.wrong_root(str(root.tag), path), path, source.place(root).line)
    # In a large file, libxml2's own limit on nesting is lifted along with that on texts.
    if len(data) > limits.LIBXML2_TEXT_BYTES:
        too_deep = root.find("/".join("*" * limits.NESTING))
        if too_deep is not None:
            raise limits.LimitError(refusals.TOO_DEEP, path, source.place(too_deep).line)
    source.directives.extend(_directives(source))
    return Document(
        source, language, (*_declaration_allowances(source, charset), *_invalid_names(source, complaints))
    )


def source_of(root: Node, data: bytes, path: str, charset: str | None) -> Source:
    return Source(path, data, root, _codec(root, data, charset), _entities(root))


def _parser(data: bytes, charset: str | None, recover: bool = False) -> etree.XMLParser:
    # libxml2 refuses a text of 10 MB. Lifting that limit also lifts its guard against entity expansion,
    # so it stays for a file that declares entities.
    huge = len(data) > limits.LIBXML2_TEXT_BYTES and b"<!ENTITY" not in data.replace(b"\0", b"")
    return etree.XMLParser(
        encoding=charset,
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        remove_pis=True,
        recover=recover,
        huge_tree=huge,
    )


def parse_xml(data: bytes, path: str, charset: str | None = None) -> tuple[Node, list[str]]:
    """The root element, and the harmless complaints that libxml2 had."""
    limits.check_document_size(len(data), path)
    limits.check_tags(data, path)
    try:
        parser = _parser(data, charset)
    except LookupError:
        raise InputError(refusals.UNKNOWN_CHARSET, path) from None
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        root = None
    logged = parser.error_log.filter_from_errors()
    errors = [entry for entry in logged if entry.type_name not in _HARMLESS]
    complaints = [entry.message for entry in logged]
    if root is not None and not errors:
        return root, complaints
    if errors and refusals.is_limit(errors[0]):
        raise refusals.past_limit(errors[0], path)
    if (tidy := _tidied(data)) != data:
        return parse_xml(tidy, path, charset)
    if charset and errors and errors[0].type_name == "ERR_INVALID_ENCODING":
        raise InputError(refusals.WRONG_CHARSET.format(charset), path, errors[0].line)
    if errors or not parser.error_log:
        raise refusals.not_well_formed(data, errors[0] if errors else None, path)
    return etree.fromstring(data, _parser(data, charset, recover=True)), complaints


def _tidied(data: bytes) -> bytes:
    """The file with any white space and comments before its declaration moved behind it, and LF for each CR alone.

    Every line keeps its number, and libxml2, which counts only LF, now reports the right one.
    """
    detected = json.detect_encoding(data)
    # Latin-1 carries the bytes of any encoding that extends ASCII there and back.
    carrier = "latin-1" if detected.startswith("utf-8") else detected
    try:
        text = data.decode(carrier)
    except UnicodeError:
        return data
    tidy = re.sub(
        r"\A((?:\xef\xbb\xbf)?)((?:[ \t\r\n]|<!--(?:[^-]|-(?!-))*+-->)++)(<\?xml\s[^>]*>)", r"\1\3\2", text
    )
    tidy = re.sub(r"\r(?!\n)", "\n", tidy)
    return data if tidy == text else tidy.encode(carrier)


def _codec(root: Node, data: bytes, charset: str | None) -> str:
    detected = json.detect_encoding(data)
    if detected in ("utf-16", "utf-32"):
        return f"{detected}-{'le' if data.startswith(codecs.BOM_UTF16_LE) else 'be'}"
    if detected != "utf-8":
        return detected.removesuffix("-sig")
    try:
        return codecs.lookup(charset or root.getroottree().docinfo.encoding or detected).name
    except LookupError:
        # lxml knows a few encodings that Python does not. Their markup is ASCII all the same.
        return "ascii"


def _entities(root: Node) -> dict[str, str]:
    doctype = root.getroottree().docinfo.internalDTD
    declared = doctype.iterentities() if doctype is not None else ()
    return {entity.name or "": entity.content or "" for entity in declared}


def _declaration_allowances(source: Source, charset: str | None) -> Iterator[Allowance]:
    declaration, place = source.declaration, source.place(source.root)
    if declaration is None:
        return
    if not declaration.is_first:
        yield Allowance("blank-before-declaration", place)
    if charset and declaration.encoding and not _reads_alike(source, declaration.encoding):
        yield Allowance("wrong-charset", place, declaration.encoding, charset)
    # Without a byte order mark or wide characters, only the declaration tells the encoding.
    if declaration.encoding and json.detect_encoding(source.data) != "utf-8":
        actual = source.codec.removesuffix("-le").removesuffix("-be").upper()
        if not re.match(_ENCODING_NAMES[actual], declaration.encoding, re.IGNORECASE):
            yield Allowance("wrong-encoding", place, declaration.encoding, actual)


def _reads_alike(source: Source, encoding: str) -> bool:
    try:
        return source.data.decode(encoding, "replace") == source.data.decode(source.codec, "replace")
    except (LookupError, UnicodeError):
        return False


def _invalid_names(source: Source, complaints: list[str]) -> Iterator[Allowance]:
    """Each namespace and `xml:id` that libxml2 complained of, at the first element that has it."""
    namespaces = {name for text in complaints for name in re.findall("'(.*)' is not a valid URI", text)}
    ids = {name for text in complaints for name in re.findall("(?:ID|value) (.*) (?:already|is not)", text)}
    for node in source.root.iter(etree.Element):
        if not namespaces and not ids:
            break
        for namespace in sorted(namespaces.intersection(node.nsmap.values())):
            namespaces.remove(namespace)
            yield Allowance("invalid-namespace", source.place(node), namespace)
        if (identifier := node.get(f"{{{ns.XML}}}id")) in ids:
            ids.remove(identifier)
            yield Allowance("invalid-id", source.place(node), identifier or "")


def _directives(source: Source) -> Iterator[Directive]:
    if not source.mentions(_DIRECTIVE):
        return
    root, markup = source.root, source.markup
    before, after = root.itersiblings(etree.Comment, preceding=True), root.itersiblings(etree.Comment)
    comments = [*reversed(list(before)), *root.iter(etree.Comment), *after]
    marked = [comment for comment in comments if _DIRECTIVE in (comment.text or "")]
    extents = (extent for extent in markup.comments() if _DIRECTIVE in markup.text[extent.start : extent.end])
    for comment, extent in zip(marked, extents, strict=False):
        text = (comment.text or "").strip()
        if text.startswith(_DIRECTIVE):
            instruction = text.removeprefix(_DIRECTIVE).strip()
            yield Directive(source, instruction, markup.span(extent), _covered(comment, source))


def _covered(comment: Node, source: Source) -> range:
    """The numbers of the next element and of all inside it. At the top of a file, that is the root."""
    following = next(comment.itersiblings(etree.Element), None)
    if following is None:
        return range(0)
    first = source.place(following).element
    return range(first, first + sum(1 for _ in following.iter(etree.Element)))
