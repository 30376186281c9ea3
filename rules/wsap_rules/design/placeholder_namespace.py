"""A target namespace is a tool's placeholder, such as `http://tempuri.org/`.

## Why it matters

A namespace says whose names these are. Two services that keep the same default clash in a client that uses both,
and their classes land in a package such as `org.tempuri`. It is in every message, so it cannot be changed once
there are clients.

The rule knows the defaults of .NET, Axis, Eclipse, NetBeans, WebLogic and XMLSpy, and hosts such as `localhost`
and `mycompany.com`. Tools write `http://www.example.org`; an `https` example or `urn:example` is taken to be meant.
Add your own under `placeholder` in `[vocabulary]`.

## Bad

```xml
<types><xsd:schema targetNamespace="http://tempuri.org/"/></types>
```

## Good

```xml
<types><xsd:schema targetNamespace="urn:northwind:orders:v1"/></types>
```
"""

from collections.abc import Iterator

from wsap_metrics.contract.schema import SchemaDocument
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Definitions
from wsap_metrics.reading.locations import without_credentials
from wsap_rules.design._placeholders import host_of, is_example_host, is_placeholder_host
from wsap_rules.rule import Rule, RuleContext, Violation

_DEFAULTS = {
    "http://tempuri.org": ".NET",
    "http://defaultnamespace": "Axis",
    "http://ws.apache.org/axis2": "Axis2",
    "http://www.openuri.org": "WebLogic",
    "http://j2ee.netbeans.org/wsdl": "NetBeans",
    "http://xml.netbeans.org/schema": "NetBeans",
    "http://new.webservice.namespace": "XMLSpy",
}


def check(context: RuleContext) -> Iterator[Violation]:
    contract = context.contract
    documents: list[Definitions | SchemaDocument] = [*contract.definitions, *contract.schema.documents]
    first_places: dict[str, Place] = {}
    for document in documents:
        if document.namespace not in first_places and context.is_own(document.place, document.namespace):
            first_places[document.namespace] = document.place
    # WCF adds this to a WSDL in the namespace that is already reported.
    first_places.pop("http://tempuri.org/Imports", None)
    for namespace, place in sorted(first_places.items()):
        if reason := _why(namespace.lower(), context.interface.vocabulary.placeholder):
            message = f"The namespace {without_credentials(namespace)} is a placeholder"
            yield Violation(place, message, "targetNamespace", (reason,))


def _why(namespace: str, listed: tuple[str, ...]) -> str | None:
    for start, tool in _DEFAULTS.items():
        if f"{namespace}/".startswith(f"{start}/"):
            return f"{tool} writes it until it is given another"
    if namespace.rstrip("/") == "http://microsoft.com/webservices":
        return "Visual Studio's template has it as an example"
    host = host_of(namespace)
    if is_placeholder_host(host) or (namespace.startswith("http:") and is_example_host(host)):
        return f"{host} does not say whose it is"
    return "your vocabulary lists it" if any(entry.lower() in namespace for entry in listed) else None


RULE = Rule(
    "placeholder-namespace",
    "info",
    __doc__ or "",
    "Before the contract is published, use a URI under a domain that you own. Afterwards a new namespace breaks "
    "every client, so give it to the next version, and serve both for a time.",
    check,
    needs_wsdl=False,
)
