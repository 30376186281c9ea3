"""The operations that would replace a chatty service's accessors, as WSDL and schema to paste beside them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import chain, count
from typing import Any
from urllib.parse import quote, unquote

from lxml import etree

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Node, Place
from wsap_metrics.contract.wsdl import BoundOperation, Contract
from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.merges import Merge
from wsap_metrics.interface.port_types import PortTypeView
from wsap_metrics.interface.signatures import Parameter, Signature
from wsap_metrics.names.families import is_syllabic
from wsap_metrics.names.verbs import is_business_name
from wsap_metrics.names.words import split_words

_MOST_SHOWN = 2
_NAMING_ATTRIBUTES = ("name", "ref", "soapAction", "location", f"{{{ns.WSDL20_SOAP}}}action")
_DECLARATION = re.compile(r'( xmlns(?::[^ =]+)?=)"([^"]*)"')
_STRING = QName(ns.XSD, "string")

# A name, a type, and whether it may be left out.
_Field = tuple[str, QName, bool]


def merged_names(port_type: PortTypeView) -> list[str]:
    """A new name for each of its merges, in the contract's own style."""
    taken = {operation.name.lower() for operation in port_type.operations}
    names = []
    for merge in port_type.merges:
        model = merge.accessors[0].call.name
        words = _merged_words(merge, port_type)
        wanted, fallback = _in_style_of(model, words), _in_style_of(model, [*words, "details"])
        if merge.accessors[0].call.holder and (held := _up_to_verb(merge.accessors[0].call)):
            wanted, fallback = held, f"{held}Details"
        candidates = chain((wanted, fallback), (f"{fallback}{number}" for number in count(2)))
        names.append(next(name for name in candidates if name.lower() not in taken))
        taken.add(names[-1].lower())
    return names


def _up_to_verb(call: Call) -> str:
    """`Invoice_Get`, from `Invoice_GetDate`."""
    match = re.match(f"(?i).*?{re.escape(call.holder[-1])}.*?{re.escape(call.verb)}", call.name)
    return match[0] if match else ""


def _merged_words(merge: Merge, port_type: PortTypeView) -> list[str]:
    """The words that the accessors share. If that is just their verb, their key or their service names them."""
    calls = [accessor.call for accessor in merge.accessors]
    first = calls[0]
    shared = [word for word in first.words if all(word in call.words for call in calls)]
    if any(word in first.nouns for word in shared):
        return shared
    keys = [split_words(key.name) for key in merge.accessors[0].keys if is_business_name(key.name)]
    nouns = (
        word for words in (*keys, split_words(port_type.name)) for word in words if is_business_name(word)
    )
    record = [next(nouns, "details")]
    # `customerId` finds a customer, but `GetYear(year)` would seem to return its own key.
    if tuple(record) in keys:
        record.append("details")
    verb = first.verb or ("set" if merge.writes else "get")
    return [*record, verb] if first.words[-1:] == (verb,) else [verb, *record]


def _in_style_of(model: str, words: Sequence[str]) -> str:
    if "_" in model.strip("_") and (model.islower() or model.isupper()):
        name = "_".join(words)
    elif model.islower() or is_syllabic(model):
        name = "".join(words)
    else:
        name = "".join(word.capitalize() for word in words)
    if model.isupper():
        return name.upper()
    return name if model[0].isupper() else name[0].lower() + name[1:]


def merged_operations(contract: Contract, merges: Mapping[str, Merge]) -> str:
    """The largest merges, in pieces that each follow a comment on where it goes."""
    pieces: dict[str, list[str]] = {}
    for name, merge in list(merges.items())[:_MOST_SHOWN]:
        for where, xml in _MergedOperationWriter(contract, name, merge).pieces():
            pieces.setdefault(where, []).append(xml)
    return "\n".join(line for where, texts in pieces.items() for line in (_comment(where), *texts))


def _comment(text: str) -> str:
    """Two hyphens in a namespace must not end it."""
    return f"<!-- {re.sub('-(?=-)', '- ', text)} -->"


def _values(merge: Merge) -> Iterator[_Field]:
    """A field for each accessor, named by the words that set it apart from the others."""
    calls = [accessor.call for accessor in merge.accessors]
    shared = set.intersection(*(set(call.words) for call in calls))
    used = {key.name for key in merge.accessors[0].keys}
    clashes: Counter[str] = Counter()
    for accessor in merge.accessors:
        own = [word for word in accessor.call.words if word not in shared and word != accessor.call.verb]
        wanted = own[0] + "".join(word.capitalize() for word in own[1:]) if own else "value"
        name = wanted
        while name in used:
            clashes[wanted] += 1
            name = f"{wanted}{clashes[wanted] + 1}"
        used.add(name)
        yield name, _type_of(accessor.value), merge.writes


def _type_of(parameter: Parameter | None) -> QName:
    return (parameter and parameter.type) or _STRING


class _MergedOperationWriter:
    """Writes one merged operation the way that the first of its accessors is written."""

    def __init__(self, contract: Contract, name: str, merge: Merge) -> None:
        self._contract = contract
        self._name = name
        self._model: Signature = merge.accessors[0].call.signature
        self._namespace = self._model.port_type.name.namespace
        keys: list[_Field] = [(key.name, _type_of(key), False) for key in merge.accessors[0].keys]
        values = list(_values(merge))
        request, response = (keys + values, []) if merge.writes else (keys, values)
        self._messages = {"input": (name, request), "output": (f"{name}Response", response)}
        # The rpc style has no wrapper elements.
        parts = contract.parts_of(self._model.operation.input) + contract.parts_of(
            self._model.operation.output
        )
        elements = contract.schema.elements
        self._wrapper = next((elements[part.element] for part in parts if part.element in elements), None)

    def pieces(self) -> Iterator[tuple[str, str]]:
        port_type = self._model.port_type
        if self._wrapper:
            yield (
                f"in the schema of {self._wrapper.name.namespace or 'no namespace'}",
                self._elements(self._wrapper.place),
            )
        if self._contract.version == "1.1":
            yield "beside the other messages", self._wsdl_messages()
        yield f"in {port_type.name.local}", self._operation()
        for binding in self._contract.bindings.values():
            bound = next((bound for bound in binding.operations if bound.name == self._model.name), None)
            if bound and binding.port_type == port_type.name:
                yield f"in the binding {binding.name.local}", self._bound_operation(bound)

    def _elements(self, beside: Place) -> str:
        holder = _holder_like(beside)
        for name, fields in self._messages.values():
            element = etree.SubElement(holder, f"{{{ns.XSD}}}element", name=name)
            sequence = etree.SubElement(
                etree.SubElement(element, f"{{{ns.XSD}}}complexType"), f"{{{ns.XSD}}}sequence"
            )
            for field, field_type, is_optional in fields:
                child = _add_reference(sequence, f"{{{ns.XSD}}}element", {"name": field}, "type", field_type)
                if is_optional:
                    child.set("minOccurs", "0")
        return _content_of(holder)

    def _wsdl_messages(self) -> str:
        holder = _holder_like(self._model.port_type.place)
        for name, fields in self._messages.values():
            message = etree.SubElement(holder, f"{{{ns.WSDL11}}}message", name=name)
            tag = f"{{{ns.WSDL11}}}part"
            if self._wrapper:
                _add_reference(
                    message, tag, {"name": "parameters"}, "element", self._wrapper.name._replace(local=name)
                )
            else:
                for field, field_type, _ in fields:
                    _add_reference(message, tag, {"name": field}, "type", field_type)
        return _content_of(holder)

    def _operation(self) -> str:
        model = self._model.operation.place
        holder, wsdl = _holder_like(model), etree.QName(model.node).namespace
        operation = etree.SubElement(holder, f"{{{wsdl}}}operation", name=self._name)
        for direction, (name, _) in self._messages.items():
            if self._wrapper and self._contract.version == "2.0":
                attribute, target = "element", self._wrapper.name._replace(local=name)
            else:
                attribute, target = "message", QName(self._namespace, name)
            _add_reference(operation, f"{{{wsdl}}}{direction}", {}, attribute, target)
        return _content_of(holder)

    def _bound_operation(self, model: BoundOperation) -> str:
        """A copy of the accessor's, with the new name in place of the old."""
        holder = _holder_like(model.place)
        pending = [(holder, model.place.node)]
        for parent, original in pending:
            tag = etree.QName(original).localname
            if tag in ("documentation", "fault"):
                continue
            attributes = {
                _escaped_name(key): self._renamed(value) if key in _NAMING_ATTRIBUTES else value
                for key, value in original.items()
                if key != "parts" and not (key == "name" and tag in self._messages)
            }
            copy = etree.SubElement(
                parent, _escaped_name(original.tag), attributes, _escaped_prefixes(original)
            )
            pending += [(copy, child) for child in original.iterchildren(etree.Element)]
        return _content_of(holder)

    def _renamed(self, value: str) -> str:
        """An action or a location must not stay the old operation's, even if it does not hold that one's name."""
        if not value or self._model.name in value:
            return value.replace(self._model.name, self._name)
        return re.sub("[^/:#]*$", "", value, count=1) + self._name


def _holder_like(place: Place) -> Node:
    """An element with the prefixes that apply beside a place, so that pasted text can use them."""
    parent = place.node.getparent()
    return etree.Element("holder", nsmap=_escaped_prefixes(place.node if parent is None else parent))


def _escaped(namespace: str) -> str:
    """lxml reads any namespace, but builds only with a valid URI. `_content_of` undoes this."""
    return quote(namespace, safe=":/")


def _escaped_name(name: Any) -> str:
    parts = etree.QName(name)
    return f"{{{_escaped(parts.namespace)}}}{parts.localname}" if parts.namespace else parts.localname


def _escaped_prefixes(node: Node) -> dict[str | None, str]:
    return {prefix: _escaped(namespace) for prefix, namespace in node.nsmap.items()}


def _add_reference(parent: Node, tag: str, attributes: dict[str, str], key: str, target: QName) -> Node:
    """Add a child with an attribute that names `target`, and declare a prefix for that if there is none."""
    prefixes = {uri: prefix for prefix, uri in parent.nsmap.items()}
    namespace = _escaped(target.namespace)
    prefix = prefixes.get(namespace, "merged") if namespace else None
    declared = {prefix: namespace} if namespace and namespace not in prefixes else None
    reference = f"{prefix}:{target.local}" if prefix else target.local
    return etree.SubElement(parent, tag, {**attributes, key: reference}, declared)


def _content_of(holder: Node) -> str:
    etree.indent(holder)
    lines = etree.tostring(holder, encoding="unicode").split("\n")[1:-1]
    text = "\n".join(line.removeprefix("  ") for line in lines)
    return _DECLARATION.sub(lambda match: f'{match[1]}"{escape(unquote(match[2]))}"', text)
