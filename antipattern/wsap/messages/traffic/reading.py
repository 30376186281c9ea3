"""From a saved message to its tree. Nothing here quotes the message, or opens anything that it names."""

import base64
import codecs
import json
import re
from functools import cached_property

from lxml import etree

from wsap.messages.traffic.wrappers import Unwrapped, attachment_id, unwrap
from wsap.messages.validators.walk import XOP_INCLUDE
from wsap_metrics.contract.source import Node, Source, Span
from wsap_metrics.errors import InputError
from wsap_metrics.reading import limits
from wsap_metrics.reading.parsing.documents import LANGUAGES, parse_xml, source_of

_DOCTYPE = "SOAP allows no DOCTYPE in a message, and wsap expands none of its entities. Remove it."
# By the type of libxml2's error, whose own words may quote the message.
_CAUSES = {
    "ERR_INVALID_ENCODING": "some bytes are not valid in its encoding, which is UTF-8 unless it declares another",
    "ERR_UNSUPPORTED_ENCODING": "its encoding is not supported",
    "NS_ERR_UNDEFINED_NAMESPACE": "a namespace prefix is not declared",
    "ERR_DOCUMENT_END": "something follows the root element. Save each message in a file of its own",
    "ERR_RESERVED_XML_NAME": "an XML declaration is not at the start. Save each message in a file of its own",
    "ERR_TAG_NOT_FINISHED": "it ends before its elements are closed",
    "ERR_TAG_NAME_MISMATCH": "an end tag does not match its start tag",
    "ERR_UNDECLARED_ENTITY": "an entity is not declared. Write a literal & as &amp;",
    "ERR_ENTITYREF_SEMICOL_MISSING": "a bare ampersand is not allowed. Write it as &amp;",
    "ERR_RESOURCE_LIMIT": f"it is past a limit, such as that of {limits.NESTING} levels of nesting",
}


class NotAMessageError(InputError):
    """The file is something else, as opposed to a message that is damaged."""


class ContractAsMessageError(NotAMessageError):
    """The file is a WSDL or a schema."""


class SavedMessage:
    def __init__(self, path: str, wrapping: Unwrapped, root: Node) -> None:
        self.path = path
        self.wrapping = wrapping
        self.root = root

    @cached_property
    def _source(self) -> Source:
        return source_of(self.root, self.wrapping.xml, self.path, self.wrapping.charset)

    def span(self, node: Node) -> Span:
        """Of an element's start tag, in the saved file."""
        span, before = self._source.place(node).span, self.wrapping.lines_before
        return span._replace(line=span.line + before, end_line=span.end_line + before)

    def inline_attachments(self) -> None:
        """Give each element of an MTOM message the text that its attachment stands for."""
        # The elements must be numbered while they are all there.
        self.span(self.root)
        room = 2 * limits.DOCUMENT_BYTES
        for include in list(self.root.iter(XOP_INCLUDE)):
            content = self.wrapping.attachments.get(attachment_id(include.get("href", "")))
            # One attachment may be named any number of times.
            if content is not None and (parent := include.getparent()) is not None and len(content) < room:
                room -= len(content)
                before, after = (parent.text or "").strip(), (include.tail or "").strip()
                parent.remove(include)
                parent.text = before + base64.b64encode(content).decode() + after


class MessageReader:
    """It keeps one parser, since making one takes as long as parsing a small message."""

    def __init__(self) -> None:
        self._parser = _parser(None)

    def read(self, data: bytes, path: str) -> SavedMessage:
        wrapping = Unwrapped(data) if data.startswith(b"<") else unwrap(data, path)
        if wrapping.charset and json.detect_encoding(wrapping.xml) != "utf-8":
            wrapping = wrapping._replace(charset=None)
        if max(len(data), len(wrapping.xml)) > limits.DOCUMENT_BYTES:
            limit = limits.DOCUMENT_BYTES // limits.MIB
            raise InputError(f"The message is larger than the limit of {limit} MiB.", path)
        limits.check_tags(wrapping.xml, path)
        root = self._root(wrapping, path)
        if root.tag in LANGUAGES:
            noun = "a WSDL" if LANGUAGES[root.tag] == "wsdl" else "an XML Schema"
            raise ContractAsMessageError(
                f"This is {noun}, not a message. To check the contract itself, use `wsap scan`.", path
            )
        if root.getroottree().docinfo.internalDTD is not None:
            raise _refusal(wrapping, path, _DOCTYPE, 1)
        message = SavedMessage(path, wrapping, root)
        if wrapping.attachments:
            message.inline_attachments()
        return message

    def _root(self, wrapping: Unwrapped, path: str) -> Node:
        xml, charset = wrapping.xml, wrapping.charset
        try:
            parser = _parser(charset) if charset else self._parser
            return etree.fromstring(xml, parser)
        except LookupError:
            raise InputError("Content-Type names a charset that is not supported.", path) from None
        except etree.XMLSyntaxError as error:
            kinds, line = [entry.type_name for entry in parser.error_log.filter_from_errors()], error.lineno
        if b"<!DOCTYPE" in xml.replace(b"\0", b""):
            raise _refusal(wrapping, path, _DOCTYPE, 1)
        try:
            # It puts up with more, such as a blank line before the declaration or a text of over 10 MB.
            return parse_xml(xml, path, charset)[0]
        except InputError as error:
            line = error.line or line
        cause = next((f": {_CAUSES[kind]}" for kind in kinds[:1] if kind in _CAUSES), "")
        raise _refusal(wrapping, path, f"The message is not well-formed XML{cause}.", line or 1)


def _parser(charset: str | None) -> etree.XMLParser:
    return etree.XMLParser(
        encoding=charset, resolve_entities=False, load_dtd=False, no_network=True, collect_ids=False
    )


def _refusal(wrapping: Unwrapped, path: str, otherwise: str, line: int) -> InputError:
    head = wrapping.xml.removeprefix(codecs.BOM_UTF8)[:4096]
    text = head.decode(json.detect_encoding(head), "replace").lstrip()
    # What came over HTTP was meant to be a message.
    error = InputError if wrapping.direction else NotAMessageError
    if not text:
        return error("There is no message here: the file, or its HTTP body, is empty.", path)
    if re.match(r"(?is)(<[?!][^>]*>\s*)*<(!doctype\s+html|html)\b", text):
        return error("This is an HTML page, not a SOAP message. It may be an error or sign-in page.", path)
    if text.startswith("<"):
        return InputError(otherwise, path, line + wrapping.lines_before)
    if re.search(rb"<([\w.-]{1,50}:)?Envelope\b", wrapping.xml.replace(b"\0", b"")):
        return InputError("Text that is no HTTP header comes before the envelope. Remove it.", path, 1)
    return error("This is not a message: it is neither XML nor XML with HTTP or MIME headers.", path)
