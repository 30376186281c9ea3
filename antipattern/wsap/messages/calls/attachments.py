"""What a `PolicyAttachment` applies to. It stands apart from its subject, and names it by an address or a URI."""

import re
from collections.abc import Iterator, Sequence

from lxml import etree

from wsap_metrics.contract.source import Node, local_name
from wsap_metrics.contract.wsdl import Contract

# Such as "urn:shop#wsdl11.bindingOperation.input(Orders/Place)". "wsdl." is for WSDL 2.0.
_IDENTIFIER = re.compile(r"wsdl(?:11)?\.([\w.]+)\(([^)]*)\)\s*$")
# The elements that the names in each kind of identifier stand for.
_STEPS = {
    "service": ("service",),
    "port": ("service", "port"),
    "endpoint": ("service", "endpoint"),
    "binding": ("binding",),
    "bindingOperation": ("binding", "operation"),
    "portType": ("portType",),
    "portTypeOperation": ("portType", "operation"),
    "interface": ("interface",),
    "interfaceOperation": ("interface", "operation"),
    "message": ("message",),
}


def attached_from_outside(attachments: Sequence[Node], contract: Contract) -> dict[Node | None, list[Node]]:
    """The attachments by their subjects. Under None are those whose subject cannot be told, and so may be any."""
    subjects: dict[Node | None, list[Node]] = {}
    for attachment in attachments:
        for domain in attachment.iterfind("{*}AppliesTo/*"):
            for subject in list(_subjects(domain, contract)) or [None]:
                subjects.setdefault(subject, []).append(attachment)
    return subjects


def _subjects(domain: Node, contract: Contract) -> Iterator[Node | None]:
    if address := domain.findtext("{*}Address", "").strip():
        ports = (port for service in contract.services for port in service.ports)
        yield from (port.place.node for port in ports if port.address.strip() == address)
    elif identifier := _IDENTIFIER.search(domain.text or ""):
        kind, _, message = identifier[1].partition(".")
        if kind not in _STEPS:
            return
        names = identifier[2].split("/")
        nodes = [definitions.place.node for definitions in contract.definitions]
        for tag, name in zip((*_STEPS[kind], *filter(None, [message])), (*names, None, None), strict=False):
            nodes = [
                child for node in nodes for child in node.iterchildren(etree.Element) if _is(child, tag, name)
            ]
        yield from nodes


def _is(node: Node, tag: str, name: str | None) -> bool:
    own_name = node.get("name") or node.get("ref", "")
    return local_name(node) == tag and (
        name is None or own_name.rpartition(":")[2] == name.rpartition(":")[2]
    )
