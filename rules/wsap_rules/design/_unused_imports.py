"""The imports that bring a contract nothing."""

from collections.abc import Iterable, Mapping

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.schema import ANY_TYPE, ComplexType, QName, SchemaDocument, SimpleType
from wsap_metrics.contract.source import Place, Source
from wsap_metrics.contract.wsdl import Contract, Import
from wsap_metrics.schema.references import wsdl_references

_PASSIVE_SECTIONS = ("documentation", "import", "message", "types")


@remembered
def _namespaces_used(document: SchemaDocument) -> frozenset[str]:
    return frozenset(name.namespace for _, name in document.outside_references)


def has_any_type(contract: Contract) -> bool:
    """Whether a message may name any type at all, with `xsi:type`."""
    parts = (part for message in contract.messages.values() for part in message.parts)
    in_schemas = any(("type", ANY_TYPE) in document.references for document in contract.schema.documents)
    return in_schemas or any(part.type == ANY_TYPE for part in parts)


def declared_base(definition: object) -> QName | None:
    """The named type that a type derives from, unless it is built in."""
    base: object = None
    if isinstance(definition, ComplexType):
        base = definition.base
    elif isinstance(definition, SimpleType) and definition.variety == "restriction" and definition.bases:
        base = definition.bases[0]
    return base if isinstance(base, QName) and base.namespace not in ns.STANDARD else None


def unused_imports(contract: Contract) -> list[tuple[Import, str]]:
    """Each with the target namespace of the document that it stands in."""
    if not contract.imports:
        return []
    parts = (part for message in contract.messages.values() for part in message.parts)
    in_parts = {name.namespace for part in parts if (name := part.element or part.type)}
    unnamed = _unnamed(contract, in_parts)
    doubtful = [xml_import for xml_import in contract.imports if xml_import.place in unnamed]
    if not doubtful:
        return []
    kept, needed = _sources_in_use(contract, unnamed, in_parts)
    # WCF and others list all of a contract's files in the WSDL, which is no mistake.
    wsdl_files = {definitions.place.source for definitions in contract.definitions}
    return [
        (xml_import, unnamed[xml_import.place])
        for xml_import in doubtful
        if xml_import.source not in needed
        and not (xml_import.location and xml_import.source in kept and xml_import.place.source in wsdl_files)
    ]


def _unnamed(contract: Contract, in_parts: set[str]) -> dict[Place, str]:
    """The imports of namespaces from which their documents use no name."""
    documents = contract.schema.documents
    # A schema that forgot an import of its own leans on another's.
    leaned_on = set(ns.STANDARD)
    for document in documents:
        leaned_on |= _namespaces_used(document) - document.imported_namespaces - {document.namespace}
    unnamed = {}
    for document in documents:
        # A file that only gathers imports is there to pass them on.
        if document.imports and (document.inline or document.declares_components):
            used = leaned_on | _namespaces_used(document) | (in_parts if document.inline else set())
            for xml_import in document.imports:
                if xml_import.kind == "import" and xml_import.namespace not in used:
                    unnamed[xml_import.place] = document.namespace
    if len(contract.definitions) > 1 and contract.port_types:
        used = in_parts | {use.name.namespace for use in wsdl_references(contract)}
        namespaces = {definitions.place.source: definitions.namespace for definitions in contract.definitions}
        for xml_import in contract.imports:
            if xml_import.found == "wsdl" and xml_import.found_namespace not in used:
                unnamed[xml_import.place] = namespaces.get(xml_import.place.source, "")
    return unnamed


def _sources_in_use(
    contract: Contract, unnamed: Mapping[Place, str], in_parts: set[str]
) -> tuple[set[Source], set[Source]]:
    """The files that come without those imports, and the others that add to the contract or lead to one that does."""
    followed: dict[Source, list[Source]] = {}
    importers: dict[Source, list[Source]] = {}
    for xml_import in contract.imports:
        if xml_import.source:
            importers.setdefault(xml_import.source, []).append(xml_import.place.source)
            if xml_import.place not in unnamed:
                followed.setdefault(xml_import.place.source, []).append(xml_import.source)
    kept = _closure(contract.sources[:1], followed)
    documents = contract.schema.documents
    used = in_parts.union(*(_namespaces_used(doc) for doc in documents if doc.place.source in kept))
    is_open = has_any_type(contract)
    useful = [
        document.place.source
        for document in documents
        if is_open or document.namespace in used or _adds_to_messages(document)
    ]
    useful += (
        definitions.place.source
        for definitions in contract.definitions
        if definitions.place.source.mentions("Policy")
        or any(section not in _PASSIVE_SECTIONS for section, _ in definitions.sections)
    )
    return kept, _closure((source for source in useful if source not in kept), importers) - kept


def _adds_to_messages(document: SchemaDocument) -> bool:
    """Whether it has what may be sent without being named: a global element, or a subtype of another's type."""
    types = document.definitions["type"]
    extends = any(base and base not in types for base in map(declared_base, types.values()))
    return extends or bool(document.definitions["element"] or document.definitions["attribute"])


def _closure(starts: Iterable[Source], links: Mapping[Source, list[Source]]) -> set[Source]:
    found = set(starts)
    pending = list(found)
    for source in pending:
        new = set(links.get(source, ())) - found
        found |= new
        pending += new
    return found
