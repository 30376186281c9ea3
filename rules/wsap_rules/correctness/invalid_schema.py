"""A schema breaks a rule of XML Schema 1.0.

## Why it matters

A toolkit refuses the contract, or drops what it does not understand: a misspelt `minOccurs` makes a field
required. wsap checks inline and imported schemas for misspelt and misplaced elements and attributes, duplicates,
occurrence bounds, facets and patterns, default values, derivations, ambiguous content, keys, and imports of the
wrong namespace.

What needs XSD 1.1, or is written in the 1999 and 2000 drafts, is a warning. The `s:schema` of a .NET DataSet is
advice. `xsd-version = "1.1"` in `wsap.toml` allows XSD 1.1. For a name that nothing defines, see
`unresolved-reference`.

The WS-I Basic Profile 1.1 forbids the drafts of XML Schema in R2801. `--fix` moves an import or an annotation
that comes too late.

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

from wsap_metrics.validation.schemas import schema_problems
from wsap_rules.correctness._schema_fixes import moving_forward
from wsap_rules.rule import Location, Rule, RuleContext, Violation

_DRAFTS_REQUIREMENT = "R2801"


def check(context: RuleContext) -> Iterator[Violation]:
    for problem in schema_problems(context.contract, context.is_xsd11):
        location = Location.of(problem.place)
        if problem.attribute and (span := problem.place.attribute_span(problem.attribute)):
            location = location._replace(span=span)
        is_draft = problem.kind == "draft"
        yield Violation(
            location,
            f"{problem.message} (WS-I {_DRAFTS_REQUIREMENT})" if is_draft else problem.message,
            problem.subject,
            advice=problem.advice,
            severity=problem.severity,
            # Only what has one cause and one remedy is folded.
            topic=f"{problem.kind} {problem.detail} {problem.advice}",
            requirements=(_DRAFTS_REQUIREMENT,) if is_draft else (),
            edits=moving_forward(problem.place) if problem.kind == "misplaced" else (),
        )


RULE = Rule(
    "invalid-schema",
    "error",
    __doc__ or "",
    "Correct the schema.",
    check,
    requirements=(_DRAFTS_REQUIREMENT,),
    needs_every_import=True,
    needs_wsdl=False,
)
