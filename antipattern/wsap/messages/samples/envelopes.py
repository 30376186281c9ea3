"""The text of a sample: a whole envelope, after a comment that tells where to send it."""

import re
from hashlib import blake2b

from lxml import etree
from msgspec.structs import replace

from wsap.messages.calls.binding import HTTP_HEADER
from wsap.messages.calls.wire import Endpoint, WireCall, WireMessage
from wsap.messages.instances.xml import Instance, comment
from wsap.messages.samples.builders import sample_element
from wsap.messages.shapes.resolver import ShapeResolver
from wsap.messages.soap import SOAP11, SOAP12, VERSIONS
from wsap.messages.validators.elements import ElementValidator
from wsap.messages.validators.mismatches import UNCHECKED
from wsap.support.escaping import printable
from wsap_metrics.contract.schema import Element
from wsap_metrics.errors import InputError
from wsap_metrics.reading.locations import without_credentials
from wsap_metrics.reading.parsing.documents import parse_xml
from wsap_rules.phrases import listed

_LEFT_OUT = "shown with only what is required, since wsap found no valid way to add the optional parts"
_STAMP = "Written by wsap sample, checksum "


class EnvelopeWriter:
    def __init__(self, resolver: ShapeResolver, minimal: bool) -> None:
        self._resolver = resolver
        self._minimal = minimal
        self._validator = ElementValidator(resolver)

    def envelope(self, endpoint: Endpoint, call: WireCall, reply: bool) -> str:
        """Raises `InputError` if no valid message can be written."""
        message = call.response if reply else call.request
        try:
            if message is None:
                raise InputError(f"it has no {'reply' if reply else 'request'}")
            xml = self._xml(endpoint, message)
        except InputError as error:
            reason = f"There is no sample of {call.name}: {error.message}."
            raise InputError(reason, call.place.file, call.place.line) from None
        facts = "".join(f"  {printable(line)}\n" for line in _facts(endpoint, call, message, reply))
        heading = comment(f"\n{facts}  {_STAMP}\n")
        text = f'<?xml version="1.0" encoding="UTF-8"?>\n{heading}\n{xml}\n'
        return text.replace(f"{_STAMP}\n", f"{_STAMP}{_checksum(text.encode())}\n", 1)

    def _xml(self, endpoint: Endpoint, message: WireMessage) -> str:
        if message.encoded:
            raise InputError("it uses SOAP encoding, whose messages a schema does not describe")
        if message.undefined:
            raise InputError(f"the contract does not define the message {min(message.undefined).local}")
        headers = [
            self._part(header) if header.min_occurs else self._part(header)._replace(note="optional")
            for header in message.headers
            if header.place.node.tag != HTTP_HEADER and (header.min_occurs or not self._minimal)
        ]
        body = [self._part(part) for part in message.body]
        namespace = VERSIONS.get(endpoint.protocol, SOAP11).namespace
        content = "".join(
            f"<soap:{name}>{''.join(part.to_xml({}) for part in parts)}</soap:{name}>"
            for name, parts in (("Header", headers), ("Body", body))
            if parts or name == "Body"
        )
        root = _parsed(f'<soap:Envelope xmlns:soap="{namespace}">{content}</soap:Envelope>')
        etree.indent(root)
        return etree.tostring(root, encoding=str)

    def _part(self, part: Element) -> Instance:
        """It is validated. Where the optional parts break a key or the like, they are left out."""
        field = self._resolver.alternatives(part, "")[0]
        reason = f"the contract allows no `{field.name.local}`, or none of a reasonable size"
        for minimal in (True,) if self._minimal else (False, True):
            if instance := sample_element(self._resolver, field, minimal):
                found = self._validator.walk(_parsed(instance.to_xml({})), replace(part, name=field.name))
                if not found:
                    return instance._replace(note=_LEFT_OUT) if minimal and not self._minimal else instance
                reason = (
                    found[0].words
                    if found[0].kind == UNCHECKED
                    else f"in the one that wsap built, {found[0].words}"
                )
        raise InputError(reason)


def is_unedited_sample(data: bytes) -> bool:
    """People fill samples in, and such a file is theirs."""
    text = data.replace(b"\r\n", b"\n")
    stamp = re.search(rf"(?<={_STAMP})\w+".encode(), text)
    return stamp is not None and stamp[0].decode() == _checksum(text[: stamp.start()] + text[stamp.end() :])


def _checksum(data: bytes) -> str:
    return blake2b(data, digest_size=4).hexdigest()


def _parsed(xml: str) -> etree._Element:
    try:
        return parse_xml(xml.encode(), "")[0]
    except InputError:
        raise InputError("a name in its schema cannot be written as XML. `wsap scan` tells which") from None


def _facts(endpoint: Endpoint, call: WireCall, message: WireMessage, reply: bool) -> list[str]:
    facts = [f"{'Reply' if reply else 'Request'} of {call.name}, for the {endpoint.title}"]
    if endpoint.address:
        facts.append(f"Address: {without_credentials(endpoint.address)}")
    if endpoint.protocol == SOAP12.protocol:
        action = f'; action="{call.soap_action}"' if call.soap_action and not reply else ""
        facts.append(f"Content-Type: application/soap+xml; charset=utf-8{action}")
    else:
        facts.append("Content-Type: text/xml; charset=utf-8")
        facts += [] if reply else [f'SOAPAction: "{call.soap_action}"']
    if call.uses_addressing:
        facts.append(f"WS-Addressing action: {message.action}")
    if message.attachments:
        facts.append(f"Add as MIME attachments: {listed(part.name.local for part in message.attachments)}")
    demands = [{assertion.name for assertion in alternative} for alternative in endpoint.policy]
    if required := sorted(set.intersection(*demands) if demands else ()):
        facts.append(f"The policy may call for further headers: {listed(required)}")
    if any("--" in fact for fact in facts):
        facts.append("A comment cannot hold two hyphens in a row: take out the spaces between those above.")
    return facts
