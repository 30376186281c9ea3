"""Two classes, properties, factory methods or parameters get one name in Java.

## Why it matters

XML tells `quote` from `Quote`, an element from a type, and an attribute from an element. Java's names for them
are the same, so wsimport refuses the contract, and so do other generators that build on JAXB. Every Java client
then has to write a binding file before it can make one call. wsimport also refuses a method or parameter that is named
after a keyword, such as `class`, and a class whose name would start with a digit.

A clash is not reported if a customisation resolves it, in the contract or in a file that `bindings` in
`wsap.toml` names. Nor is it in a contract that wsimport could not read anyway: WSDL 2.0, or SOAP encoding.

## Bad

```xml
<types><xsd:schema targetNamespace="urn:example">
  <xsd:complexType name="Berth">
    <xsd:sequence><xsd:element name="id" type="xsd:string"/></xsd:sequence>
    <xsd:attribute name="id" type="xsd:ID"/>
  </xsd:complexType>
</xsd:schema></types>
```

## Good

```xml
<types><xsd:schema targetNamespace="urn:example" xmlns:jaxb="http://java.sun.com/xml/ns/jaxb" jaxb:version="2.1">
  <xsd:complexType name="Berth">
    <xsd:sequence><xsd:element name="id" type="xsd:string"/></xsd:sequence>
    <xsd:attribute name="id" type="xsd:ID">
      <xsd:annotation><xsd:appinfo><jaxb:property name="xmlId"/></xsd:appinfo></xsd:annotation>
    </xsd:attribute>
  </xsd:complexType>
</xsd:schema></types>
```
"""

from collections.abc import Iterator

from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.validation.problems import position
from wsap_rules.rule import Rule, RuleContext, Violation


def check(context: RuleContext) -> Iterator[Violation]:
    from wsap_metrics.java.clashes import find_clashes  # Other scans need not load the generator.
    from wsap_metrics.java.customisations import Customisations

    contract = context.contract
    if contract.version != "1.1":
        return
    clashes = find_clashes(
        contract, context.interface.stubs, Customisations(contract, context.binding_files())
    )
    if not clashes or _is_encoded(contract):
        return
    for clash in clashes:
        evidence = (f"The other is at {position(clash.other, clash.place)}.",) if clash.other else ()
        subject = f"{clash.kind} {clash.owner}/{clash.name}" if clash.owner else f"{clash.kind} {clash.name}"
        yield Violation(clash.place, clash.message, subject, evidence, topic=clash.kind)


def _is_encoded(contract: Contract) -> bool:
    return any(
        use.use == "encoded"
        for binding in contract.bindings.values()
        for operation in binding.operations
        for use in (operation.input.soap if operation.input else ())
    )


RULE = Rule(
    "java-name-clash",
    "warning",
    __doc__ or "",
    "`wsap stubs WSDL --bindings FILE` writes a binding file that renames one of the two in Java alone. Publish it, "
    "and name it under `bindings` in wsap.toml. Or rename a type, which is on the wire only in xsi:type.",
    check,
    unfolded=3,
)
