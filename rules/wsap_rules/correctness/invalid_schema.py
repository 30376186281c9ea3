"""A schema breaks a rule of XML Schema 1.0.

## Why it matters

A toolkit refuses the contract, or drops what it does not understand: a misspelt `minOccurs` makes a field
required. wsap checks inline and imported schemas for misspelt and misplaced elements and attributes, duplicates,
occurrence bounds, facets and patterns, default values, derivations, ambiguous content, keys, and imports of the
wrong namespace.

What needs XSD 1.1, or is written in the 1999 and 2000 drafts, is a warning. So is what toolkits read differently:
one namespace imported from two files, `^` and `$` as anchors in a pattern, and an escape such as `\\/`. The
`s:schema` of a .NET DataSet is advice, which says whether wsimport will stop at it. `xsd-version = "1.1"` in
`wsap.toml` allows XSD 1.1. For a name that nothing defines, see `unresolved-reference`.

The WS-I Basic Profile 1.1 forbids the drafts of XML Schema, and other type systems, in R2801. `--fix` moves an
import or an annotation that comes too late.

## Bad

```xml
<types><xsd:schema targetNamespace="urn:example">
  <xsd:complexType name="Order">
    <xsd:sequence>
      <xsd:element name="line" type="xsd:string" minoccurs="0" maxOccurs="unbound"/>
    </xsd:sequence>
  </xsd:complexType>
</xsd:schema></types>
```

## Good

```xml
<types><xsd:schema targetNamespace="urn:example">
  <xsd:complexType name="Order">
    <xsd:sequence>
      <xsd:element name="line" type="xsd:string" minOccurs="0" maxOccurs="unbounded"/>
    </xsd:sequence>
  </xsd:complexType>
</xsd:schema></types>
```
"""

from collections.abc import Iterator

from msgspec.structs import replace

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.source import local_name
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.validation.schemas import schema_problems
from wsap_metrics.validation.syntax.wsdl_grammar import CLOSED_NAMESPACES
from wsap_rules.correctness._profile import breach
from wsap_rules.correctness._schema_fixes import moving_forward
from wsap_rules.editing import namespace_of
from wsap_rules.rule import Location, Rule, RuleContext, Violation

_ONLY_XML_SCHEMA = "R2801"
_NO_OTHER_TYPE_SYSTEM = {ns.XSD, *ns.XSD_DRAFTS, *ns.JAVA_BINDINGS, *CLOSED_NAMESPACES}


def check(context: RuleContext) -> Iterator[Violation]:
    for problem in schema_problems(context.contract, context.is_xsd11):
        location = Location.of(problem.place)
        if problem.attribute and (span := problem.place.attribute_span(problem.attribute)):
            location = replace(location, span=span)
        is_draft = problem.kind == "draft"
        yield Violation(
            location,
            f"{problem.message} (WS-I {_ONLY_XML_SCHEMA})" if is_draft else problem.message,
            problem.subject,
            advice=problem.advice,
            severity=problem.severity,
            # Only what has one cause and one remedy is folded.
            topic=f"{problem.kind} {problem.detail} {problem.advice}",
            requirements=(_ONLY_XML_SCHEMA,) if is_draft else (),
            edits=moving_forward(problem.place) if problem.kind == "misplaced" else (),
        )
    yield from _other_type_systems(context.contract)


def _other_type_systems(contract: Contract) -> Iterator[Violation]:
    for definitions in contract.definitions:
        for node in definitions.place.node.iterfind(f"{{{ns.WSDL11}}}types/*"):
            namespace = namespace_of(node)
            # `invalid-wsdl` reports a namespace that is only misspelt.
            is_known = namespace in _NO_OTHER_TYPE_SYSTEM or ns.meant_namespace(namespace)
            if not (is_known or "policy" in namespace.lower()):
                message = f"The types are described in {namespace}, which is not XML Schema"
                advice = "Describe them in XML Schema. Toolkits pass over any other type system."
                place = definitions.place.source.place(node)
                yield breach(_ONLY_XML_SCHEMA, place, message, local_name(node), advice, "warning")


RULE = Rule(
    "invalid-schema",
    "error",
    __doc__ or "",
    "Correct the schema.",
    check,
    requirements=(_ONLY_XML_SCHEMA,),
    needs_every_import=True,
    needs_wsdl=False,
)
