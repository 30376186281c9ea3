"""Why a name is undefined, and what to do about it."""

from collections import defaultdict
from collections.abc import Collection

from msgspec import Struct

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import local_name
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.names.spelling import closest
from wsap_metrics.reading.missing_imports import WSDL_KINDS
from wsap_metrics.schema.references import Use
from wsap_metrics.schema.values.built_ins import BUILT_IN_TYPES
from wsap_rules.correctness._names import STANDARD_NAMES
from wsap_rules.correctness._prefix_fix import PrefixFixer
from wsap_rules.correctness._profile import in_wsdl20
from wsap_rules.correctness._syntax import mistakes_in
from wsap_rules.rule import Violation

# A search for a near name reads every name, so only this many are made.
_MAX_SPELLING_SEARCHES = 10
# A contract's own names are often much alike, so a suggestion must be closer than a standard's name need be.
_LIKENESS = 0.82
_OTHER_KIND = {"element": ("type", "a type"), "type": ("element", "an element")}
_PART = f"{{{ns.WSDL11}}}part"


class _Cause(Struct, frozen=True):
    topic: str
    # It follows "The type Address".
    predicate: str
    advice: str | None = None


class Diagnosis:
    def __init__(self, contract: Contract) -> None:
        schema = contract.schema
        self._defined: dict[str, Collection[QName]] = {
            **schema.by_kind(),
            "type": {*schema.types, *(QName(ns.XSD, name) for name in BUILT_IN_TYPES)},
            "message": contract.messages,
            "port type": contract.port_types,
            "binding": contract.bindings,
        }
        self._namespaces_with: dict[tuple[str, str], list[str]] = defaultdict(list)
        for kind, names in self._defined.items():
            for name in sorted(names):
                self._namespaces_with[kind, name.local].append(name.namespace)
        self._wsdl_namespaces = {definitions.namespace for definitions in contract.definitions}
        self._schema_namespaces = {ns.XSD, *(document.namespace for document in schema.documents)}
        self._misspelt_declarations = _misspelt_declarations(contract)
        self._misdirected_imports = {
            (xml_import.namespace or "", xml_import.found_namespace)
            for xml_import in contract.imports
            if xml_import.language == xml_import.found == "xsd"
        }
        self._suggestions: dict[tuple[str, QName], str | None] = {}
        self._fixer = PrefixFixer(contract)

    def follows_from_another_fault(self, use: Use) -> bool:
        """Whether the name's declaration is misspelt, or is in a schema imported under the wrong namespace."""
        return use.name in self._misspelt_declarations or any(
            (use.name.namespace, namespace) in self._misdirected_imports
            for namespace in self._namespaces_with[use.kind, use.name.local]
        )

    def violation(self, use: Use) -> Violation:
        subject = f"{use.kind} {use.name.local}"
        targets = self._namespaces_with[use.kind, use.name.local]
        cause = self._cause(use, targets)
        noun = "interface" if use.kind == "port type" and in_wsdl20(use.place) else use.kind
        message = f"The {noun} {use.name.local} {cause.predicate}"
        violation = Violation(use.place, message, subject, advice=cause.advice, topic=cause.topic)
        if cause.topic in ("prefix", "namespace") and len(targets) == 1:
            violation = violation._replace(edits=self._fixer.edits(use, targets[0]))
        if use.kind == "element" and use.place.node.tag == _PART:
            violation = violation._replace(
                message=f"{violation.message} (WS-I R2206)", requirements=("R2206",)
            )
        return violation

    def _cause(self, use: Use, targets: list[str]) -> _Cause:
        kind, (namespace, local) = use.kind, use.name
        if namespace.startswith(ns.UNDECLARED):
            prefix = namespace.removeprefix(ns.UNDECLARED)
            value = targets[0] if targets and targets[0] else "..."
            advice = f'Add xmlns:{prefix}="{value}" to the root element, or correct the prefix.'
            return _Cause("prefix", f"has the prefix {prefix}, which is not declared", advice)
        other, with_article = _OTHER_KIND.get(kind, ("", ""))
        if use.name in self._defined.get(other, ()):
            advice = f"Refer to it as the {other} that it is, or declare the {kind}."
            return _Cause("kind", f"is not defined, though there is {with_article} of that name", advice)
        sought = f"is sought in {namespace or 'no namespace'}"
        if standard := ns.meant_namespace(namespace):
            return _Cause(
                "namespace", f"{sought}; did you mean {standard}?", "Correct the xmlns declaration."
            )
        if targets and targets[0]:
            advice = f"Give the name a prefix that stands for {targets[0]}."
            return _Cause("namespace", f"{sought}, but is defined in {targets[0]}", advice)
        if targets:
            return _Cause("namespace", f"{sought}, but is defined in no namespace")
        present = self._wsdl_namespaces if kind in WSDL_KINDS else self._schema_namespaces
        if namespace not in present and namespace not in STANDARD_NAMES:
            advice = "Import the document that defines it, or correct the prefix."
            return _Cause("import", f"{sought}, where the contract defines nothing", advice)
        if meant := self._suggestion(kind, use.name):
            return _Cause(f"{kind} {local}", f"is not defined; did you mean {meant}?")
        return _Cause(kind, "is not defined")

    def _suggestion(self, kind: str, name: QName) -> str | None:
        if name.namespace in STANDARD_NAMES:
            return closest(name.local, STANDARD_NAMES[name.namespace])
        if (kind, name) not in self._suggestions and len(self._suggestions) < _MAX_SPELLING_SEARCHES:
            peers = (peer.local for peer in self._defined[kind] if peer.namespace == name.namespace)
            self._suggestions[kind, name] = closest(name.local, peers, _LIKENESS)
        return self._suggestions.get((kind, name))


def _misspelt_declarations(contract: Contract) -> set[QName]:
    """The names on top-level elements such as `wsdl:mesage` or `xsd:elemnt`, or in a misspelt namespace."""
    names = set()
    for definitions in contract.definitions:
        source = definitions.place.source
        for mistake in mistakes_in(source):
            node = mistake.node
            if mistake.kind in ("element", "namespace") and node.getparent() is source.root:
                names.add(QName(definitions.namespace, node.get("name", "")))
            elif mistake.kind == "namespace" and local_name(node) == "schema":
                namespace = node.get("targetNamespace", "")
                names.update(QName(namespace, child.get("name", "")) for child in node.iterchildren("{*}*"))
    for document in contract.schema.documents:
        understood = {component.place.node for component in document.components}
        for node in document.place.node.iterchildren(f"{{{ns.XSD}}}*"):
            if node not in understood:
                names.add(QName(document.namespace, node.get("name", "")))
    return names
