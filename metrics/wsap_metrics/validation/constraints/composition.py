"""How a contract's schemas fit together: imports, includes, redefinitions, and names that are defined twice."""

from collections import defaultdict
from collections.abc import Iterator

from wsap_metrics.contract.schema import (
    Attributes,
    ComplexType,
    Component,
    Group,
    GroupRef,
    Schema,
    SchemaDocument,
    SimpleType,
)
from wsap_metrics.contract.source import Place, Source, local_name
from wsap_metrics.contract.wsdl import Contract, Import
from wsap_metrics.reading.locations import file_name, without_credentials
from wsap_metrics.schema.components import Components
from wsap_metrics.validation.constraints.complex_types import attribute_mismatch
from wsap_metrics.validation.constraints.restrictions import content_mismatch
from wsap_metrics.validation.problems import Problem, describe, is_in_wsdl, position, sentence, way_to


def import_problems(contract: Contract) -> Iterator[Problem]:
    for xml_import in contract.imports:
        if xml_import.language == "xsd" and not xml_import.stray and (problem := _import_problem(xml_import)):
            yield problem
    yield from _second_files(contract)


def _second_files(contract: Contract) -> Iterator[Problem]:
    """Xerces and libxml2 follow only the first import of a namespace, as the standard allows."""
    included: dict[Source, list[Source]] = defaultdict(list)
    imports: dict[str, dict[Source, Import]] = defaultdict(dict)
    for xml_import in contract.imports:
        if xml_import.source and xml_import.language == xml_import.found == "xsd":
            if xml_import.kind != "import":
                included[xml_import.place.source].append(xml_import.source)
            elif xml_import.location and (xml_import.namespace or "") == xml_import.found_namespace:
                imports[xml_import.found_namespace or ""].setdefault(xml_import.source, xml_import)
    for namespace, by_file in imports.items():
        first, *others = by_file
        read = [first] if others else []
        contents = {first.data} if others else set()
        for source in read:
            read += (file for file in included[source] if file.data not in contents)
            contents.update(file.data for file in included[source])
        for source in others:
            if source.data not in contents:
                place = by_file[source].place
                name, first_name = way_to(source.path, place.file), way_to(first.path, place.file)
                message = f"Both {first_name} and {name} are imported for {_shown(namespace)}"
                advice = "Xerces and libxml2 skip the second. Import one schema that includes both."
                yield Problem(place, "second import", message, advice, file_name(name), severity="warning")


def _import_problem(xml_import: Import) -> Problem | None:
    place, expected, found = xml_import.place, xml_import.namespace or "", xml_import.found_namespace or ""
    name = file_name(without_credentials((xml_import.location or "").strip())) or "The schema"
    if xml_import.found == "xsd" and found != expected and (found or xml_import.kind == "import"):
        if xml_import.kind == "import":
            message = (
                f"{name} is imported under {_shown(expected)}, but its target namespace is {found or 'none'}"
            )
            advice = (
                "Make the two namespaces the same." if found else "Use xs:include, or give it that namespace."
            )
        else:
            message = f"{name} has the target namespace {found}, and cannot be included in {_shown(expected)}"
            advice = f'Use xs:import with namespace="{found}", or make the two namespaces the same.'
        return Problem(place, "import", message, advice, name)
    schema = place.node.getparent()
    if xml_import.kind != "import" or schema is None or schema.get("targetNamespace", "").strip() != expected:
        return None
    advice = "Use xs:include for a schema of the same namespace."
    if expected:
        return Problem(place, "import", f"This schema imports {expected}, its own namespace", advice, name)
    message = "This xs:import names no namespace, in a schema that has none either"
    # JAX-WS writes this in a WSDL, for types that have no namespace.
    return Problem(
        place, "import", message, advice, name, severity="warning" if is_in_wsdl(place) else "error"
    )


def _shown(namespace: str) -> str:
    return namespace or "no namespace"


def duplicate_problems(schema: Schema) -> Iterator[Problem]:
    declared = sum(len(document.components) for document in schema.documents)
    has_redefinitions = any(
        xml_import.kind == "redefine" for document in schema.documents for xml_import in document.imports
    )
    if declared == sum(map(len, schema.by_kind().values())) and not has_redefinitions:
        return
    first_of: dict[object, Place] = {}
    for document in schema.documents:
        for component in document.components:
            place = component.place
            first = first_of.setdefault(
                (component.kind, component.name, component.redefines and document), place
            )
            if first != place and not _is_conditional(place):
                yield duplicate(place, first)


def duplicate(place: Place, first: Place) -> Problem:
    message = sentence(f"{describe(place)} is already defined, at {position(first, place)}")
    return Problem(
        place, "duplicate", message, "Remove one of the two, or rename it.", local_name(place.node), "name"
    )


def _is_conditional(place: Place) -> bool:
    """Whether it is one of several versions, of which a processor reads only its own."""
    return any("XMLSchema-versioning}" in str(name) for name in place.node.attrib)


def redefinition_problems(
    document: SchemaDocument, components: Components, complete: bool
) -> Iterator[Problem]:
    if not any(xml_import.kind == "redefine" for xml_import in document.imports):
        return
    originals = {
        (component.kind, component.name): component
        for other in components.schema.documents
        for component in other.components
        if not component.redefines and other is not document
    }
    for component in document.components:
        parent = component.place.node.getparent()
        if not component.redefines or parent is None or local_name(parent) != "redefine":
            continue
        if original := originals.get((component.kind, component.name)):
            mistake = _redefinition_mistake(component, original, components)
        else:
            mistake = "but the other schema does not define it" if complete else None
        if mistake:
            message = sentence(f"{describe(component.place)} is redefined, {mistake}")
            advice = "A redefinition extends or restricts what the other schema defines under that name."
            yield Problem(component.place, "redefine", message, advice)


def _redefinition_mistake(component: Component, original: Component, components: Components) -> str | None:
    name, new, old = component.name, component.definition, original.definition
    if isinstance(new, ComplexType):
        return None if new.base == name else "but is not derived from itself"
    if isinstance(new, SimpleType):
        return (
            None if (new.variety, new.bases) == ("restriction", (name,)) else "but does not restrict itself"
        )
    if isinstance(new, Attributes) and isinstance(old, Attributes):
        if name in new.members:
            return "and refers to itself twice" if new.members.count(name) > 1 else None
        own, inherited = (
            components.complex_types.own_attributes(new),
            components.complex_types.own_attributes(old),
        )
        required = {name for name, use in inherited.uses.items() if use.use == "required"}
        for use in own.uses.values():
            if mistake := attribute_mismatch(use, inherited, components):
                return f"but {mistake}"
        return "but leaves out a required attribute" if own.known and required - own.uses.keys() else None
    if isinstance(new, Group) and isinstance(old, Group):
        if own_references := [reference for reference in _group_references(new) if reference.name == name]:
            once = [(reference.min_occurs, reference.max_occurs) for reference in own_references] == [(1, 1)]
            return None if once else "but does not refer to itself exactly once"
        new_content, old_content = components.contents.groups(new), components.contents.groups(old)
        mismatch = new_content and old_content and content_mismatch(new_content, old_content, components)
        return f"but {mismatch.reason}" if mismatch else None
    return None


def _group_references(group: Group) -> Iterator[GroupRef]:
    for particle in group.particles:
        if isinstance(particle, GroupRef):
            yield particle
        elif isinstance(particle, Group):
            yield from _group_references(particle)
