"""Identity constraints and notations, whose names the schema model does not index."""

from collections.abc import Iterator

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.schema import QName, SchemaDocument
from wsap_metrics.contract.source import Place, local_name
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.reading.parsing.scope import resolve_name
from wsap_metrics.validation.constraints.composition import duplicate
from wsap_metrics.validation.problems import Problem, describe, sentence
from wsap_metrics.validation.syntax.xsd import is_free_content

_TAGS = [f"{{{ns.XSD}}}{tag}" for tag in ("key", "keyref", "unique", "notation")]


@remembered
def _declared_in(document: SchemaDocument) -> list[tuple[QName, Place]]:
    return [
        (QName(document.namespace, name.strip()), document.place.source.place(node))
        for node in document.place.node.iter(*_TAGS)
        if (name := node.get("name")) and not is_free_content(node)
    ]


def key_problems(contract: Contract) -> Iterator[Problem]:
    constraints: dict[QName, Place] = {}
    notations: dict[QName, Place] = {}
    references = []
    for document in contract.schema.documents:
        for name, place in _declared_in(document):
            kind = local_name(place.node)
            first = (notations if kind == "notation" else constraints).setdefault(name, place)
            if first != place:
                yield duplicate(place, first)
            if kind == "keyref" and (refer := place.node.get("refer")):
                is_chameleon = not document.place.node.get("targetNamespace")
                references.append(
                    (place, resolve_name(place.node, refer, document.namespace if is_chameleon else ""))
                )
    for place, name in references:
        if mistake := _reference_mistake(place, constraints.get(name), contract.complete):
            message = sentence(f"{describe(place)} refers to {name.local}, {mistake}")
            advice = "Refer to an xs:key or xs:unique with as many fields, by its name and prefix."
            yield Problem(place, "keyref", message, advice, attribute="refer")


def _reference_mistake(keyref: Place, key: Place | None, complete: bool) -> str | None:
    if key is None:
        return "which is not defined" if complete else None
    if local_name(key.node) == "keyref":
        return "which is a keyref too"
    own_fields, key_fields = (len(place.node.findall("{*}field")) for place in (keyref, key))
    return (
        "which has another number of fields"
        if own_fields and key_fields and own_fields != key_fields
        else None
    )
