"""Why a file is not a contract, and what to do. Nothing here quotes a file that does not claim to be one."""

import json
import re

from lxml import etree

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.errors import InputError
from wsap_metrics.reading.limits import NESTING, LimitError
from wsap_metrics.reading.locations import SCHEMA_SUFFIXES

BARE_SCHEMA = "This is an XML Schema, not a WSDL. Name the WSDL that imports it."
TOO_DEEP = f"Elements are nested past the limit of {NESTING} levels. Give the inner types names of their own."
UNKNOWN_CHARSET = (
    "The server's Content-Type names a charset that is not supported. Save the file, and scan that."
)
WRONG_CHARSET = (
    "Some bytes are not valid in {}, which the server's Content-Type gives as the charset. "
    "Correct the server, or save the file and scan that."
)
_HTML = (
    "This is an HTML page, not a WSDL. It may be a sign-in, help or error page: "
    "download the contract itself, usually from the service's address with ?wsdl."
)
_SAVE_THE_SOURCE = "Download the file again, or copy it from the browser's View Source."
_CUT_OFF = "The file is cut off: it ends before its elements are closed. Download or export it again."
_ARCHIVES = {
    b"PK\x03\x04": "a zip archive",
    b"PK\x05\x06": "a zip archive",
    b"\x1f\x8b": "a gzip archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!": "a RAR archive",
}


def wrong_root(tag: str, path: str) -> str:
    namespace, _, local = tag.lstrip("{").rpartition("}")
    if _noun(path) == "schema" and local not in ("definitions", "description"):
        found = "an HTML page" if local.lower() == "html" else "XML"
        return f"This is {found} but not a schema: its root must be <schema>, in the namespace {ns.XSD}."
    if local.lower() == "html":
        return _HTML
    if local in ("definitions", "description"):
        expected = ns.WSDL11 if local == "definitions" else ns.WSDL20
        found = "another namespace, such as a draft's" if namespace else "no namespace"
        return f"This is not a WSDL: its root <{local}> is in {found}. Declare it in {expected}."
    if local == "schema":
        return f"This is not a WSDL, and its root <schema> is not in the namespace of XML Schema, {ns.XSD}."
    if local == "Envelope":
        return (
            "This is a SOAP message, not a WSDL. Download the contract, usually from the address with ?wsdl."
        )
    return (
        "This is XML but not a WSDL: its root is neither <definitions> (WSDL 1.1) nor <description> "
        "(WSDL 2.0). Scan the service's WSDL instead."
    )


def _noun(path: str) -> str:
    return "schema" if path.lower().endswith(SCHEMA_SUFFIXES) else "WSDL"


def is_limit(error: etree._LogEntry) -> bool:
    return error.type_name in ("ERR_RESOURCE_LIMIT", "ERR_ENTITY_LOOP", "ERR_NAME_TOO_LONG")


def past_limit(error: etree._LogEntry, path: str) -> LimitError:
    if "entit" in error.message.lower():
        cause = "Entities expand past the limit. Write their text out in place."
    elif "depth" in error.message:
        cause = TOO_DEEP
    else:
        cause = (
            "A name is past the limit of 50,000 bytes or, beside entities, a text is past 10 MB. Shorten it."
        )
    return LimitError(cause, path, error.line)


def not_well_formed(data: bytes, error: etree._LogEntry | None, path: str) -> InputError:
    noun = _noun(path)
    for signature, archive in _ARCHIVES.items():
        if data.startswith(signature):
            return InputError(f"This is {archive}, not a {noun}. Unpack it, and scan what it holds.", path, 1)
    text = data.decode(json.detect_encoding(data), "replace")
    head = text[:4096].lstrip()
    if error is None or not text.strip():
        return InputError(f"The file is empty. Download or export the {noun} again.", path, 1)
    if re.match(r"(?is)(<[?!][^>]*>\s*)*<(!doctype\s+html|html|head|body)\b", head):
        return InputError(wrong_root("html", path), path, 1)
    root = re.search(r"<((?:[\w.-]+:)?(?:definitions|description|schema))\s", text)
    claims_contract = bool(root) and any(
        namespace in text for namespace in (ns.WSDL11, ns.WSDL20, ns.XSD, *ns.XSD_DRAFTS)
    )
    if not head.startswith("<") and error.type_name != "ERR_UNSUPPORTED_ENCODING":
        cause = (
            "Text comes before the XML, as when a browser's view of a file is saved. " + _SAVE_THE_SOURCE
            if claims_contract
            else f"This is not XML, so it is not a {noun}. Scan the service's {noun} instead."
        )
        return InputError(cause, path, 1)
    cut_off = root is not None and f"</{root[1]}" not in text
    return InputError(_cause(text, error, claims_contract, cut_off), path, error.line)


def _cause(text: str, error: etree._LogEntry, claims_contract: bool, cut_off: bool) -> str:
    kind = error.type_name
    detail = f" ({error.message.strip()[:200]})" if claims_contract else ""
    if kind == "ERR_INVALID_ENCODING":
        return (
            "Some bytes are not valid in the file's encoding, which is UTF-8 unless it declares another. "
            'Save it as UTF-8, or declare the real one: <?xml version="1.0" encoding="windows-1252"?>.'
        )
    if kind == "ERR_UNSUPPORTED_ENCODING":
        return f"The file's encoding is not supported{detail}. Save it as UTF-8, and declare that."
    declares_wide = re.match(r"""(?i)\s*<\?xml[^>]*encoding\s*=\s*["']utf-?(16|32)""", text)
    if declares_wide and error.line == 1 and kind in ("ERR_SPACE_REQUIRED", "ERR_XMLDECL_NOT_FINISHED"):
        return "The file declares a UTF-16 or UTF-32 encoding but is not saved so. Declare the real one."
    if kind == "ERR_ENTITYREF_SEMICOL_MISSING" or "EntityRef" in error.message:
        return "A bare ampersand is not allowed in XML. Write & as &amp;."
    if kind.endswith("UNDECLARED_ENTITY"):
        return (
            f"An entity is not declared in this file{detail}, and external ones are never loaded. "
            "Write its text in place, or a literal & as &amp;."
        )
    if kind == "NS_ERR_UNDEFINED_NAMESPACE":
        return f"A namespace prefix is not declared{detail}. Add its xmlns attribute to the root element."
    if kind == "ERR_RESERVED_XML_NAME":
        return "Something comes before the XML declaration. Move <?xml ...?> to the very start of the file."
    if kind == "ERR_DOCUMENT_EMPTY":
        if re.search(r"(?m)^\s*[-+] ?<", text):
            return f"Fold markers come before the elements, as in a browser's view of XML. {_SAVE_THE_SOURCE}"
        return "The file is empty but for its prologue, or text comes before the root. Export it again."
    if kind == "ERR_DOCUMENT_END":
        return "The XML is not well-formed: something follows the end of the root element. Remove it."
    if re.search(r"(?m)^<{7} ", text):
        return "The XML is not well-formed: it holds the markers of a merge conflict. Resolve the conflict."
    if cut_off:
        return _CUT_OFF
    return f"The XML is not well-formed{detail}. Correct the markup at this line."
