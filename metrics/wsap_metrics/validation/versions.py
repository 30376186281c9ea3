"""What belongs to another edition of XML Schema than 1.0, or to one toolkit's dialect."""

from collections.abc import Iterator

from msgspec.structs import replace

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName, Reference, SchemaDocument
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.schema.values.built_ins import XSD11_TYPES
from wsap_metrics.validation.problems import Problem

_XSD11_TYPES = [Reference("type", QName(ns.XSD, name)) for name in XSD11_TYPES]
_DATASET_SCHEMA = Reference("element", QName(ns.XSD, "schema"))
_XSD11_ADVICE = (
    "JAX-WS, .NET and most other toolkits read only XSD 1.0. Say it in 1.0, unless no client uses them."
)


def uses_xsd11(place: Place, feature: str, detail: str, attribute: str | None = None) -> Problem:
    message = f"{feature} is XSD 1.1, and not in XSD 1.0"
    return Problem(place, "xsd11", message, _XSD11_ADVICE, detail, attribute, "warning")


def needs_xsd11(problem: Problem) -> bool:
    """Whether it is a problem only in XSD 1.0."""
    return problem.kind == "xsd11" or problem.allowed_in_xsd11


def as_xsd11(problem: Problem) -> Problem:
    """A problem as it stands in a schema that is written in XSD 1.1."""
    if not problem.allowed_in_xsd11:
        return problem
    message = f"{problem.message}; only XSD 1.1 allows that"
    return replace(problem, message=message, advice=_XSD11_ADVICE, severity="warning")


def draft_problem(document: SchemaDocument) -> Problem | None:
    """A schema in the namespace of a draft has another grammar, and is not checked further."""
    namespace = str(document.place.node.tag)[1:].partition("}")[0]
    if namespace == ns.XSD:
        return None
    message = f"This schema is written in a draft of XML Schema, {namespace}, and is not validated"
    advice = f"Rewrite it in {ns.XSD}. Only old toolkits, such as Axis 1, read the drafts."
    return Problem(document.place, "draft", message, advice, severity="warning")


def dialect_problems(document: SchemaDocument) -> Iterator[Problem]:
    for reference in _XSD11_TYPES:
        if place := document.references.get(reference):
            name = reference.name.local
            yield uses_xsd11(place, f"The type xs:{name}", name)


def dataset_problems(contract: Contract) -> Iterator[Problem]:
    """wsimport knows the element only if it is given the schema for schemas."""
    for document in contract.schema.documents:
        if (place := document.references.get(_DATASET_SCHEMA)) and not draft_problem(document):
            message = (
                "A .NET DataSet refers to xs:schema as an element, which XML Schema does not provide for"
            )
            advice = (
                "Outside .NET, clients need a custom binding for it. Return a declared type in its place."
            )
            if not any(imported.namespace == ns.XSD and imported.location for imported in contract.imports):
                message += "; wsimport will stop here"
                advice += " Until then, give wsimport a copy of XMLSchema.xsd with -b."
            yield Problem(place, "dataset", message, advice, attribute="ref", severity="info")
