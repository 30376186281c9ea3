"""WS-Policy in its normal form: the alternatives that a client may choose from, each a set of assertions.

An extension of WSDL that clients must understand counts as an assertion too.
"""

import re
from collections.abc import Iterable
from hashlib import blake2b
from itertools import product
from typing import NamedTuple

from lxml import etree

from wsap.messages.calls.attachments import attached_from_outside
from wsap.messages.names import parsed
from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract

_POLICY_NAMESPACES = (
    "http://www.w3.org/ns/ws-policy",
    "http://www.w3.org/2006/07/ws-policy",
    "http://schemas.xmlsoap.org/ws/2004/09/policy",
    "http://schemas.xmlsoap.org/ws/2002/12/policy",
)
_OPERATORS: dict[object, str] = {
    f"{{{namespace}}}{name}": name
    for namespace in _POLICY_NAMESPACES
    for name in ("Policy", "All", "ExactlyOne", "PolicyReference")
}
_POLICY_TAGS = [f"{{{namespace}}}Policy" for namespace in _POLICY_NAMESPACES]
_ATTACHMENT_TAGS = [f"{{{namespace}}}PolicyAttachment" for namespace in _POLICY_NAMESPACES]
_USING_ADDRESSING = "{*}UsingAddressing"
_ADDRESSING_1_0 = re.compile(r"http://www\.w3\.org/.*/addressing/(wsdl|metadata)")
_REPLY_ADDRESSES = ("AnonymousResponses", "NonAnonymousResponses")
# What the values of an operation's `wsaw:Anonymous` leave of them.
_ANONYMOUS = {"required": _REPLY_ADDRESSES[:1], "prohibited": _REPLY_ADDRESSES[1:]}
_SOAP_MODULE = f"{{{ns.WSDL20_SOAP}}}module"
_AUTHENTICATION = f"{{{ns.WSDL20_HTTP}}}authenticationScheme"
_REQUIRED = (f"{{{ns.WSDL11}}}required", f"{{{ns.WSDL20}}}required")
# Their elements are compared by what they mean, whether or not they are marked as required.
_UNDERSTOOD = (
    *(ns.WSDL11, ns.WSDL20, ns.XSD, *_POLICY_NAMESPACES),
    *(ns.SOAP11_BINDING, ns.SOAP12_BINDING, ns.HTTP_BINDING, ns.MIME_BINDING, ns.WSDL20_SOAP, ns.WSDL20_HTTP),
)
_MARKED_AS_REQUIRED = etree.XPath(
    "*[not(self::wsdl:types)]/descendant-or-self::*[@wsdl:required]", namespaces={"wsdl": ns.WSDL11}
)
_TRUE = ("true", "1")
# Each optional assertion doubles the alternatives.
_MOST_ALTERNATIVES = 4096


class Assertion(NamedTuple):
    name: str
    # Stands for its namespace, parameters and nested assertions, whatever their prefixes and order.
    content: str
    # For a report: the names and values within it, such as "RequireClientCertificate=true".
    terms: tuple[str, ...] = ()
    # For an assertion of WS-Addressing 1.0, the kinds of reply address that it allows.
    reply_addresses: tuple[str, ...] = ()


Policy = frozenset[frozenset[Assertion]]
NO_POLICY: Policy = frozenset({frozenset()})
# The name of an assertion that stands for a policy which cannot be found or normalised.
UNREAD = "a policy that wsap cannot read"


def merged(policies: Iterable[Policy]) -> Policy:
    result = NO_POLICY
    for policy in policies:
        if len(result) * len(policy) > _MOST_ALTERNATIVES:
            summary = sorted({assertion.content for alternative in policy for assertion in alternative})
            policy = _requiring(Assertion(UNREAD, f"{len(policy)} of {summary}"))
        if policy != NO_POLICY:
            result = frozenset(first | second for first, second in product(result, policy))
    return result


def with_plain_addressing(policy: Policy) -> Policy:
    """WS-Addressing in one spelling: an alternative for each kind of reply address that a client may give."""
    alternatives = set()
    for alternative in policy:
        addressing = {assertion for assertion in alternative if assertion.reply_addresses}
        others = alternative - addressing
        if all(assertion.name == "Anonymous" for assertion in addressing):
            alternatives.add(others)
            continue
        for kind in _REPLY_ADDRESSES:
            if all(kind in assertion.reply_addresses for assertion in addressing):
                alternatives.add(others | {Assertion("Addressing", kind, (kind,))})
    return frozenset(alternatives)


def _requiring(assertion: Assertion) -> Policy:
    return frozenset({frozenset({assertion})})


class Policies:
    def __init__(self, contract: Contract) -> None:
        roots = [definitions.place.node for definitions in contract.definitions]
        declared = [node for root in roots for node in root.iter(*_POLICY_TAGS)]
        self._by_name = {
            value: node
            for node in declared
            for name, value in node.items()
            if parsed(name).local in ("Id", "id", "Name")
        }
        self._referenced: dict[str, Policy] = {}
        self.are_used = contract.version == "2.0" or any(map(_mentions_policy, roots))
        # A policy directly in a document is only declared there, but an extension holds for all of it.
        self._of_documents = merged(policy for root in roots for policy in self._extensions(root))
        attachments = [node for root in roots for node in root.iter(*_ATTACHMENT_TAGS)]
        self._external = attached_from_outside(attachments, contract)
        self._of_documents = merged((self._of_documents, *self._policies_in(self._external.get(None, ()))))

    def of_endpoint(self, places: Iterable[Place]) -> Policy:
        return merged((self._of_documents, self.attached(places)))

    def attached(self, places: Iterable[Place], scope: str = "") -> Policy:
        """The policy of some WSDL elements together. `scope` tells a request's from a reply's."""
        if not self.are_used:
            return NO_POLICY
        policy = merged(policy for place in places for policy in self._attachments(place.node))
        return frozenset(
            frozenset(one._replace(name=one.name + scope, content=one.content + scope) for one in alternative)
            for alternative in policy
        )

    def reference_parameters(self, port: Place) -> frozenset[Assertion]:
        """Each is compared as an assertion is. The 2004 draft of WS-Addressing also has properties."""
        nodes = (
            node
            for name in ("ReferenceParameters", "ReferenceProperties")
            for node in port.node.iterfind(f"{{*}}EndpointReference/{{*}}{name}/*")
        )
        return frozenset(
            assertion for node in nodes for choice in self._assertion(node) for assertion in choice
        )

    def _attachments(self, subject: etree._Element) -> Iterable[Policy]:
        for namespace in _POLICY_NAMESPACES:
            yield from map(self._reference, subject.get(f"{{{namespace}}}PolicyURIs", "").split())
        yield from self._policies_in([subject, *self._external.get(subject, ())])
        yield from self._extensions(subject)

    def _policies_in(self, parents: Iterable[etree._Element]) -> Iterable[Policy]:
        return (self._normalised(node) for parent in parents for node in parent if node.tag in _OPERATORS)

    def _extensions(self, subject: etree._Element) -> Iterable[Policy]:
        if scheme := subject.get(_AUTHENTICATION, "").strip():
            yield _requiring(Assertion(f"HTTP {scheme} authentication", scheme))
        for node in subject.iterchildren(etree.Element):
            namespace, name = parsed(node.tag)
            if name == "UsingAddressing":
                policy = _requiring(Assertion(name, str(node.tag), (), _reply_addresses(node, set())))
                yield policy if _is_required(node) else policy | NO_POLICY
            elif name == "Anonymous" and _ADDRESSING_1_0.fullmatch(namespace):
                if kinds := _ANONYMOUS.get((node.text or "").strip()):
                    yield _requiring(Assertion(name, kinds[0], (), kinds))
            elif node.tag == _SOAP_MODULE and node.get("required", "").strip() in _TRUE:
                module = f"SOAP module {node.get('ref', '').strip()}"
                yield _requiring(Assertion(module, module))
            elif namespace not in _UNDERSTOOD and _is_required(node):
                yield self._assertion(node)

    def _reference(self, uri: str) -> Policy:
        if uri not in self._referenced:
            # A policy that refers to itself finds this.
            self._referenced[uri] = _requiring(Assertion(UNREAD, uri))
            node = self._by_name.get(uri, self._by_name.get(uri.rpartition("#")[2]))
            if node is not None:
                self._referenced[uri] = self._normalised(node)
        return self._referenced[uri]

    def _normalised(self, node: etree._Element) -> Policy:
        operator = _OPERATORS.get(node.tag)
        if operator == "PolicyReference":
            return self._reference(node.get("URI", "").strip())
        if operator == "ExactlyOne":
            return frozenset().union(*map(self._normalised, node.iterchildren(etree.Element)))
        if operator:
            return merged(map(self._normalised, node.iterchildren(etree.Element)))
        return self._assertion(node)

    def _assertion(self, node: etree._Element) -> Policy:
        """An assertion whose nested policy has several alternatives makes one for each."""
        nested = merged(self._normalised(child) for child in node if child.tag in _OPERATORS)
        parameters = [
            self._assertion(child)
            for child in node.iterchildren(etree.Element)
            if child.tag not in _OPERATORS
        ]
        policy = frozenset(
            frozenset({_assertion_of(node, parameters, alternative)}) for alternative in nested
        )
        flags = (
            node.get(f"{{{space}}}{flag}")
            for space in _POLICY_NAMESPACES
            for flag in ("Optional", "Ignorable")
        )
        return policy | NO_POLICY if any(flag in _TRUE for flag in flags) else policy


def _assertion_of(node: etree._Element, parameters: list[Policy], nested: frozenset[Assertion]) -> Assertion:
    """`parameters` holds what each child element allows, and `nested` one alternative of its nested policy."""
    attributes = sorted(
        (name, value)
        for name, value in node.items()
        if parsed(name).namespace not in _POLICY_NAMESPACES and name not in _REQUIRED
    )
    text = " ".join((node.text or "").split())
    content = (node.tag, attributes, text, sorted(map(_contents, parameters)), _contents([nested]))
    inner = nested.union(*(alternative for parameter in parameters for alternative in parameter))
    terms = {text, *(f"{parsed(name).local}={value}" for name, value in attributes)}
    terms.update(term for assertion in inner for term in (assertion.name, *assertion.terms))
    digest = blake2b(repr(content).encode(), digest_size=16).hexdigest()
    return Assertion(
        parsed(node.tag).local, digest, tuple(sorted(terms - {""})), _reply_addresses(node, terms)
    )


def _reply_addresses(node: etree._Element, terms: set[str]) -> tuple[str, ...]:
    namespace, name = parsed(node.tag)
    is_addressing = name in ("Addressing", "UsingAddressing") and _ADDRESSING_1_0.fullmatch(namespace)
    if not (is_addressing and terms <= {"", *_REPLY_ADDRESSES}):
        return ()
    return tuple(kind for kind in _REPLY_ADDRESSES if kind in terms) or _REPLY_ADDRESSES


def _contents(alternatives: Iterable[frozenset[Assertion]]) -> list[list[str]]:
    return sorted(sorted(assertion.content for assertion in alternative) for alternative in alternatives)


def _is_required(extension: etree._Element) -> bool:
    return any(extension.get(name, "").strip() in _TRUE for name in _REQUIRED)


def _mentions_policy(root: etree._Element) -> bool:
    if next(root.iter(*map(str, _OPERATORS), _USING_ADDRESSING), None) is not None:
        return True
    return any(namespace in _POLICY_NAMESPACES for namespace in root.nsmap.values()) or bool(
        _MARKED_AS_REQUIRED(root)
    )
