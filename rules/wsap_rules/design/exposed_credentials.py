"""A password or a key is sent over plain HTTP, or in a URL.

## Why it matters

Anyone on the path can read a request to an `http://` address. A GET binding puts its inputs in the URL, which
servers, proxies and browsers log even under TLS.

The rule looks in requests and their headers for strings such as `password`, `apiKey`, `Kennwort` and `senha`, and in
policies for a plain `UsernameToken` or Basic authentication. It passes over a placeholder address such as
`localhost` or `example.com`, and a port whose policy asks for TLS or encryption, or cannot be found. Add your own
words under `credential` in `[vocabulary]`.

## Bad

```xml
<message name="Login"><part name="password" type="xsd:string"/></message>
<portType name="Accounts"><operation name="Login"><input message="tns:Login"/></operation></portType>
<binding name="Soap" type="tns:Accounts"><soap:binding style="rpc"/></binding>
<service name="Bank">
  <port name="Soap" binding="tns:Soap"><soap:address location="http://soap.northwind.internal/bank"/></port>
</service>
```

## Good

```xml
<message name="Login"><part name="password" type="xsd:string"/></message>
<portType name="Accounts"><operation name="Login"><input message="tns:Login"/></operation></portType>
<binding name="Soap" type="tns:Accounts"><soap:binding style="rpc"/></binding>
<service name="Bank">
  <port name="Soap" binding="tns:Soap"><soap:address location="https://soap.northwind.internal/bank"/></port>
</service>
```
"""

from collections.abc import Iterator
from functools import cached_property

from lxml import etree

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import ComplexType, Element
from wsap_metrics.contract.source import Node, Place, local_name
from wsap_metrics.contract.wsdl import Binding, Contract, Operation, Part, Port
from wsap_metrics.schema.attributes import own_attributes
from wsap_metrics.schema.declarations import reachable
from wsap_rules.design._fields import named_fields
from wsap_rules.design._placeholders import host_of, is_example_host, is_placeholder_host
from wsap_rules.phrases import listed
from wsap_rules.rule import Rule, RuleContext, Violation

_UNKNOWN = "a policy that cannot be found"
_PROTECTS_ALL = {"TransportBinding", "HttpsToken", "SslTransportSecurity", _UNKNOWN}
_PROTECTS_FIELDS = {"Confidentiality", "ContentEncryptedElements", "EncryptedElements", "EncryptedParts"}
_PROTECTS_TOKENS = {
    "EncryptedSupportingTokens", "HashPassword", "NoPassword", "SignedEncryptedSupportingTokens", "SymmetricBinding",
    "AsymmetricBinding",
}  # fmt: skip
_TOKENS = {"BasicAuthentication", "HttpBasicAuthentication", "UsernameToken"}
_NOT_IN_URL = (
    "Offer these operations by POST or SOAP at an `https://` address. Withdraw the GET binding once its clients "
    "have moved, and then change the passwords and keys that were logged."
)


def check(context: RuleContext) -> Iterator[Violation]:
    contract = context.contract
    credentials, policies = _Credentials(context), _Policies(contract)
    in_urls = set()
    for binding in contract.bindings.values():
        if binding.protocol == "http" and (
            names := credentials.sent(binding, _sent_by_get(contract, binding))
        ):
            in_urls.add(binding.name)
            if context.is_own(binding.place, binding.name.namespace):
                name = binding.name.local
                message = f"The binding {name} puts {listed(names, most=3)} in the URL"
                evidence = "it uses HTTP GET, and servers and proxies log URLs"
                yield Violation(binding.place, message, name, (evidence,), _NOT_IN_URL, topic="GET")
    ports = [(service.name, port) for service in contract.services for port in service.ports]
    # The ports of one host are mended together.
    hosts = set()
    for service, port in sorted(ports, key=lambda pair: (pair[0], len(pair[1].name), pair[1].name)):
        host, bound = _plain_host(port, context), port.binding and contract.bindings.get(port.binding)
        if not host or host in hosts or not bound or bound.name in in_urls:
            continue
        names = credentials.sent(bound, _operations(contract, bound))
        if not names and not policies.mention_tokens:
            continue
        assertions = policies.assertions(port, bound)
        if assertions & _PROTECTS_FIELDS:
            names = []
        if assertions & _TOKENS and not assertions & _PROTECTS_TOKENS:
            names = [*names, f"the password of its {min(assertions & _TOKENS)} policy"]
        if names and not assertions & _PROTECTS_ALL and context.is_own(port.place, service.namespace):
            hosts.add(host)
            message = f"The port {port.name} takes {listed(names, most=3)} over plain HTTP"
            evidence = f"its address at {host} is not https, and no policy asks for TLS or encryption"
            yield Violation(port.place, message, f"{service.local}/{port.name}", (evidence,))


def _plain_host(port: Port, context: RuleContext) -> str | None:
    """The host of an `http://` address that is no placeholder."""
    address = port.address.strip().lower()
    if not address.startswith("http://"):
        return None
    host = host_of(address)
    is_template = any(char in host for char in "${}[]<>%@*") and ":" not in host
    is_listed = any(entry.lower() in address for entry in context.interface.vocabulary.placeholder)
    words = host.replace("-", "_").split("_")
    is_blank = is_template or is_listed or words[0] in ("replace", "your")
    return None if is_blank or is_placeholder_host(host) or is_example_host(host) else host


def _operations(contract: Contract, binding: Binding) -> list[Operation]:
    port_type = binding.port_type and contract.port_types.get(binding.port_type)
    return contract.operations_of(port_type) if port_type else []


def _sent_by_get(contract: Contract, binding: Binding) -> list[Operation]:
    node = binding.place.node
    verb = next((child.get("verb") for child in node.iterchildren(f"{{{ns.HTTP_BINDING}}}binding")), None)
    if verb:
        return _operations(contract, binding) if verb.strip().upper() == "GET" else []
    default = node.get(f"{{{ns.WSDL20_HTTP}}}methodDefault", "")
    methods = {
        bound.name: bound.place.node.get(f"{{{ns.WSDL20_HTTP}}}method") for bound in binding.operations
    }
    operations = _operations(contract, binding)
    return [op for op in operations if (methods.get(op.name) or default).strip().upper() == "GET"]


class _Credentials:
    def __init__(self, context: RuleContext) -> None:
        self._contract = context.contract
        self._interface = context.interface

    @cached_property
    def _names(self) -> dict[Place, str]:
        fields = named_fields(self._interface)
        return {field.place: field.name for field in fields if field.meaning == "credential"}

    def sent(self, binding: Binding, operations: list[Operation]) -> list[str]:
        """The names of the credentials in these operations' requests, and in the binding's headers."""
        if not operations or not self._names:
            return []
        parts = [part for operation in operations for part in self._contract.parts_of(operation.input)]
        for bound in binding.operations:
            for use in bound.input.soap if bound.input else ():
                if use.message and use.message in self._contract.messages:
                    parts += (
                        part for part in self._contract.messages[use.message].parts if part.name == use.part
                    )
        declared, sent = set(self._names.values()), set()
        for place in filter(self._names.__contains__, self._places(parts)):
            sent.add(self._names[place])
            if sent == declared:
                break
        return sorted(sent)

    def _places(self, parts: list[Part]) -> Iterator[Place]:
        yield from (part.place for part in parts)
        schema = self._contract.schema
        structured = [part for part in parts if not (part.type and part.type.namespace == ns.XSD)]
        for _, item in reachable(schema, structured) if structured else ():
            if isinstance(item, Element):
                yield item.place
            elif isinstance(item, ComplexType) and item.attributes.members:
                for use in own_attributes(schema, item.attributes).allowed():
                    yield (schema.attributes.get(use.name, use) if use.type is None else use).place


class _Policies:
    """The assertions that are mentioned for a port, in whichever alternative."""

    def __init__(self, contract: Contract) -> None:
        self._contract = contract

    @cached_property
    def _roots(self) -> list[Node]:
        places = (definitions.place for definitions in self._contract.definitions)
        return [place.node for place in places if place.source.mentions("Policy")]

    @cached_property
    def mention_tokens(self) -> bool:
        tags = [f"{{*}}{token}" for token in _TOKENS]
        return any(next(root.iter(*tags), None) is not None for root in self._roots)

    @cached_property
    def _by_name(self) -> dict[str, Node]:
        policies = (policy for root in self._roots for policy in root.iter("{*}Policy"))
        return {value: policy for policy in policies for value in policy.values()}

    def assertions(self, port: Port, binding: Binding) -> set[str]:
        if not self._roots:
            return set()
        subjects = [port.place.node, binding.place.node]
        subjects += (node for root in self._roots for node in root.iterchildren("{*}PolicyAttachment"))
        service = port.place.node.getparent()
        subjects += service.iterchildren("{*}Policy", "{*}PolicyReference") if service is not None else ()
        names: set[str] = set()
        followed: set[str] = set()
        for subject in subjects:
            for node in subject.iter(etree.Element):
                names.add(name := local_name(node))
                uris = [
                    uri for key, value in node.items() if key.endswith("PolicyURIs") for uri in value.split()
                ]
                for uri in (
                    {*uris, node.get("URI", "") if name == "PolicyReference" else ""} - followed - {""}
                ):
                    followed.add(uri)
                    policy = self._by_name.get(uri, self._by_name.get(uri.rpartition("#")[2]))
                    if policy is None:
                        names.add(_UNKNOWN)
                    else:
                        subjects.append(policy)
        return names


RULE = Rule(
    "exposed-credentials",
    "warning",
    __doc__ or "",
    "Publish an `https://` address. Keep answering at the old one until its clients have moved, and then change "
    "the passwords and keys that were sent to it.",
    check,
)
