"""Taking a message out of what it was saved with: HTTP headers, chunks, compression and MIME parts."""

import json
import re
import zlib
from collections.abc import Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from wsap_metrics.errors import InputError
from wsap_metrics.reading import limits

if TYPE_CHECKING:
    from email.message import Message

_START_LINE = re.compile(rb"\s*(?:(HTTP/[\d.]+ +\d{3}.*)|[A-Z]+ +\S+ +HTTP/[\d.]+[ \r]*)\n")
_HEADERS = re.compile(rb"\s*((?:[\w-]+:.*\n(?:[ \t]+[^<\s].*\n)*)*)(?:[ \t\r]*\n)?")
_BOUNDARY = re.compile(rb"\s*--(\S[^\r\n]*?) *\r?\n")
_CHUNK = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})(?:;.*| *)\r?\n")
_GZIP = b"\x1f\x8b"
_SIGN_OF_MESSAGE = re.compile(rb"<|HTTP/\d|" + _GZIP)


class Unwrapped(NamedTuple):
    xml: bytes
    # How many lines of the file come before it.
    lines_before: int = 0
    charset: str | None = None
    # What HTTP tells: "request" or "response", and the SOAP action.
    direction: str = ""
    action: str = ""
    # By Content-ID.
    attachments: Mapping[str, bytes] = {}


def unwrap(data: bytes, path: str) -> Unwrapped:
    """Data that has no wrapping is given back as it is."""
    if data.startswith(_GZIP):
        data = _decompressed(data, path)
    encoding = json.detect_encoding(data)
    # PowerShell saves a whole exchange as UTF-16, whatever its headers say.
    text = data if encoding == "utf-8" else data.decode(encoding, "replace").encode()
    if b"\n" not in text:
        text = text.replace(b"\r", b"\n")
    position, direction, header_lines = _head(text)
    if not (direction or header_lines or _BOUNDARY.match(text)):
        return Unwrapped(data)
    headers = _parsed(header_lines)
    body = _decoded(text[position:], headers, path)
    action = _parameter(headers, "action") or str(headers.get("SOAPAction", ""))
    message = Unwrapped(body, text.count(b"\n", 0, position), None, direction, action.strip().strip('"'))
    boundary = headers.get_boundary() or ((first := _BOUNDARY.match(body)) and first[1].decode("latin-1"))
    if boundary:
        message = _root_part(message, boundary, _content_id(_parameter(headers, "start")), path)
    else:
        message = message._replace(charset=headers.get_content_charset())
    return message if encoding == "utf-8" else message._replace(charset="utf-8")


def attachment_id(href: str) -> str:
    return unquote(href.strip().removeprefix("cid:"))


def _head(text: bytes) -> tuple[int, str, bytes]:
    """Where the body starts, the direction, and the last block of headers. One of `100 Continue` may come first."""
    position, direction, header_lines = 0, "", b""
    while (start := _START_LINE.match(text, position)) or not position:
        if start:
            position, direction = start.end(), "response" if start[1] else "request"
        block = _HEADERS.match(text, position)
        if not block or not (start or block[1]):
            break
        position, header_lines = block.end(), block[1]
    return position, direction, header_lines


def _parsed(header_lines: bytes) -> "Message":
    from email.parser import BytesHeaderParser  # Most messages are plain XML.

    return BytesHeaderParser().parsebytes(header_lines)


def _parameter(headers: "Message", name: str) -> str:
    value = headers.get_param(name, "")
    return value if isinstance(value, str) else value[2]


def _content_id(written: str) -> str:
    return unquote(written.strip().strip("<>"))


def _decoded(body: bytes, headers: "Message", path: str) -> bytes:
    """Most tools undo chunks and compression when they save a message, and yet keep the headers that name them."""
    if "chunked" in str(headers.get("Transfer-Encoding", "")).lower() and _CHUNK.match(body):
        chunks, position = [], 0
        while (chunk := _CHUNK.match(body, position)) and (size := int(chunk[1], 16)):
            position = chunk.end() + size
            chunks.append(body[chunk.end() : position])
        if chunk:
            _check_end(body[chunk.end() :], path)
        body = b"".join(chunks)
    is_deflated = "deflate" in str(headers.get("Content-Encoding")) and body.startswith(b"x")
    return _decompressed(body, path) if is_deflated or body.startswith(_GZIP) else body


def _decompressed(data: bytes, path: str) -> bytes:
    try:
        # With 32 added, zlib reads the header of either format.
        stream = zlib.decompressobj(zlib.MAX_WBITS + 32)
        content = stream.decompress(data, limits.DOCUMENT_BYTES + 1)
    except zlib.error:
        raise InputError("The compressed data is damaged. Save the message decoded.", path) from None
    _check_end(stream.unused_data, path)
    return content


def _check_end(rest: bytes, path: str) -> None:
    """Raise InputError if a second message, such as the reply, follows. It would otherwise go unchecked."""
    if _SIGN_OF_MESSAGE.search(rest):
        raise InputError("Something follows the end of the message. Save each in a file of its own.", path)


def _root_part(package: Unwrapped, boundary: str, start: str, path: str) -> Unwrapped:
    """The part that `start` names, or else the first, with the others as its attachments."""
    literal = re.escape(boundary.encode("latin-1", "replace"))
    edges = list(re.finditer(rb"(?:\A|\r?\n)--%b(?:(?P<last>--)|[ \t]*(?:\r?\n|\Z))" % literal, package.xml))
    if edges:
        last = next((edge for edge in edges if edge["last"]), edges[-1])
        if not last["last"] and package.xml[last.end() :].strip():
            raise InputError("The last MIME part has no closing boundary. Save the whole message.", path)
        _check_end(package.xml[last.end() :], path)
        del edges[edges.index(last) + 1 :]
    root, attachments = None, {}
    for edge, following in pairwise(edges):
        part = package.xml[edge.end() : following.start()]
        position, _, header_lines = _head(part)
        headers = _parsed(header_lines)
        headers.set_payload(part[position:].decode("ascii", "surrogateescape"))
        content, name = headers.get_payload(decode=True), _content_id(str(headers.get("Content-ID", "")))
        attachments[name] = content = content if isinstance(content, bytes) else b""
        if root is None or (start and name == start):
            lines_before = package.lines_before + package.xml.count(b"\n", 0, edge.end() + position)
            root = package._replace(
                xml=content, lines_before=lines_before, charset=headers.get_content_charset()
            )
    if root is None:
        raise InputError(
            "No MIME part starts with the boundary that Content-Type names. Save the whole message.", path
        )
    return root._replace(attachments=attachments)
