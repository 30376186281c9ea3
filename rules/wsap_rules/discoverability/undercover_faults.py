"""An operation reports failure in its ordinary response, and declares no fault.

## Why it matters

A declared fault becomes an exception that a client cannot overlook. An error field is a success as far as
the toolkit, the gateway and the monitoring can tell, and a client that forgets to check it carries on with
empty data.

The rule looks for names such as `errorCode`, `exception` and `stackTrace` among the outputs and their own
fields. It passes over the items of a list, where each may fail alone, and operations that ask for errors by
name. ASMX cannot declare faults, so this is only advice.

## Bad

```xml
<message name="CancelOrderResponse">
  <part name="refund" type="xsd:decimal"/>
  <part name="errorMessage" type="xsd:string"/>
</message>
<portType name="Orders">
  <operation name="CancelOrder">
    <output message="tns:CancelOrderResponse"/>
  </operation>
</portType>
```

## Good

```xml
<message name="CancelOrderResponse">
  <part name="refund" type="xsd:decimal"/>
</message>
<portType name="Orders">
  <operation name="CancelOrder">
    <output message="tns:CancelOrderResponse"/>
    <fault name="AlreadyShipped" message="tns:AlreadyShipped"/>
  </operation>
</portType>
```
"""

from collections.abc import Iterator
from functools import cache

from wsap_metrics.schema import ComplexType, QName
from wsap_metrics.signatures import Parameter, Unwrapper
from wsap_metrics.words import split_words, word_set
from wsap_rules.phrases import listed
from wsap_rules.rule import Case, Fault, Rule

_FAILURE = word_set("""
    err errcode errmsg errno error errorcode errormessage errors exception exceptions fault faultcode faults
    faultstring stacktrace
""")
# `errorCode` tells of a failure; `errorMargin` and `standardError` are data.
_QUALIFIERS = word_set("""
    an code codes desc description detail details flag has id info inner is last list message messages msg no
    num number occurred out reason response result return s status str string text type
""")


def check(case: Case) -> Iterator[Fault]:
    types = case.contract.schema.types
    unwrapper = Unwrapper(case.contract)

    @cache
    def inside(name: QName) -> list[str]:
        definition = types.get(name)
        fields = unwrapper.fields(definition) if isinstance(definition, ComplexType) else ()
        return [field.name for field in fields if _tells_of_failure(field.name)]

    def failure_fields(output: Parameter) -> list[str]:
        if _tells_of_failure(output.name):
            return [output.name]
        return inside(output.type) if output.type and not output.repeated else []

    for each in case.interface.operations:
        if each.operation.faults or not _FAILURE.isdisjoint(split_words(each.name)):
            continue
        if fields := sorted({name for output in each.outputs for name in failure_fields(output)}):
            message = f"{each.name} returns failures in {listed(fields, most=3)}, and declares no fault"
            yield Fault(each.operation.place, message, each.name)


def _tells_of_failure(name: str) -> bool:
    words = split_words(name)
    if words[-2:] == ("stack", "trace"):
        return True
    return not _FAILURE.isdisjoint(words) and all(word in _FAILURE or word in _QUALIFIERS for word in words)


RULE = Rule(
    "undercover-faults",
    "info",
    __doc__ or "",
    "Declare a `fault` for each way in which the operation can fail, and drop the error fields.",
    check,
)
