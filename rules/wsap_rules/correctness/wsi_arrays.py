"""An array is declared in the manner of SOAP encoding.

## Why it matters

Toolkits never agreed on what a SOAP-encoded array looks like on the wire, and JAX-WS cannot read one. A
repeated element says the same in plain XML Schema. From the WS-I Basic Profile 1.1:

- R2110: no type extends or restricts `soapenc:Array`.
- R2111: no type uses `wsdl:arrayType`.
- R2112: no element should be named `ArrayOf...`. WCF writes such elements by habit, so this is only advice.

## Bad

```xml
<types>
  <xsd:schema targetNamespace="urn:example">
    <xsd:complexType name="Tags">
      <xsd:complexContent>
        <xsd:restriction base="soapenc:Array">
          <xsd:attribute ref="soapenc:arrayType" wsdl:arrayType="xsd:string[]"/>
        </xsd:restriction>
      </xsd:complexContent>
    </xsd:complexType>
  </xsd:schema>
</types>
```

## Good

```xml
<types>
  <xsd:schema targetNamespace="urn:example">
    <xsd:complexType name="Tags">
      <xsd:sequence>
        <xsd:element name="tag" type="xsd:string" maxOccurs="unbounded"/>
      </xsd:sequence>
    </xsd:complexType>
  </xsd:schema>
</types>
```
"""

from collections.abc import Iterator

from lxml import etree

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.schema import QName, Reference, SchemaDocument
from wsap_metrics.contract.source import Node
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.reading.parsing.scope import resolve_name
from wsap_rules.correctness._profile import breach, profile_rule
from wsap_rules.rule import Violation

_ARRAYS = [QName(ns.SOAP_ENCODING, "Array"), QName(ns.SOAP12_ENCODING, "Array")]
_WITH_ARRAY_TYPE = etree.XPath("descendant::*/@wsdl:arrayType/..", namespaces={"wsdl": ns.WSDL11})
_WORDING = {"R2110": "derives from soapenc:Array", "R2111": "uses wsdl:arrayType"}


def _arrays(contract: Contract) -> Iterator[Violation]:
    # A type that several schemas define is reported in the first.
    first_schemas: dict[tuple[str, str], SchemaDocument] = {}
    for schema in contract.schema.documents:
        for violation in _arrays_in(schema):
            if first_schemas.setdefault((schema.namespace, violation.subject), schema) is schema:
                yield violation


@remembered
def _arrays_in(schema: SchemaDocument) -> list[Violation]:
    return [*_encoded_arrays(schema), *_elements_named_as_arrays(schema)]


def _path(node: Node) -> str:
    """The names from a global component down to an element inside it, such as `Order/lines`."""
    names = []
    for step in (node, *node.iterancestors()):
        if str(step.tag).endswith("}schema"):
            break
        names.append(step.get("name", "").strip())
    return "/".join(filter(None, reversed(names)))


def _encoded_arrays(schema: SchemaDocument) -> Iterator[Violation]:
    root = schema.place.node
    culprits = []
    if any(Reference("type", array) in schema.references for array in _ARRAYS):
        for node in root.iter("{*}restriction", "{*}extension", "{*}complexType"):
            base = node.get("base", "")
            if "Array" in base and resolve_name(node, base) in _ARRAYS:
                culprits.append(("R2110", node))
    if schema.place.source.mentions("arrayType"):
        culprits += [("R2111", node) for node in _WITH_ARRAY_TYPE(root)]
    numbers_by_type: dict[Node, dict[str, None]] = {}
    for number, node in culprits:
        is_type = str(node.tag).endswith("}complexType")
        complex_type = node if is_type else next(node.iterancestors("{*}complexType"), node)
        numbers_by_type.setdefault(complex_type, {})[number] = None
    for node, numbers in numbers_by_type.items():
        path = _path(node)
        message = f"{path} {' and '.join(_WORDING[number] for number in numbers)}"
        yield breach(", ".join(numbers), schema.place.source.place(node), message, path)


def _elements_named_as_arrays(schema: SchemaDocument) -> Iterator[Violation]:
    if not schema.place.source.mentions("ArrayOf"):
        return
    for node in schema.place.node.iter("{*}element"):
        if (name := node.get("name", "")).startswith("ArrayOf"):
            place, message = schema.place.source.place(node), f"The element {name} is named as an array"
            yield breach("R2112", place, message, _path(node), "Name it for what it holds.", "info")


RULE = profile_rule(
    "wsi-arrays",
    "warning",
    __doc__,
    'Declare a sequence of one element with `maxOccurs="unbounded"`.',
    _arrays,
    requirements="R2110 R2111 R2112",
)
