"""Reading the attribute values that are qualified names."""

from lxml import etree

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Node

_RENAMED_SINCE_DRAFTS = {
    "ur-type": "anyType",
    "binary": "base64Binary",
    "timeInstant": "dateTime",
    "timeDuration": "duration",
    "uriReference": "anyURI",
    "uri-reference": "anyURI",
    "CDATA": "normalizedString",
    "year": "gYear",
    "month": "gYearMonth",
}


def resolve_name(node: Node, value: str, no_namespace: str = "") -> QName:
    """The name that a value such as `tns:Order` stands for at an element.

    `no_namespace` is the includer's namespace, in a schema that has none of its own.
    """
    prefix, _, local = value.strip().rpartition(":")
    if prefix == "xml":
        return QName(ns.XML, local)
    unbound = ns.UNDECLARED + prefix if prefix else ""
    return _qualified(node.nsmap.get(prefix or None, unbound), local, no_namespace)


def _qualified(namespace: str, local: str, no_namespace: str) -> QName:
    if namespace in ns.XSD_DRAFTS:
        return QName(ns.XSD, _RENAMED_SINCE_DRAFTS.get(local, local))
    return QName(namespace.strip() or no_namespace, local)


class Scope:
    """The prefixes in force under one element.

    lxml builds `nsmap` anew for each element, which is slow. Most prefixes mean the same throughout, so
    names that use those are resolved once.
    """

    def __init__(self, root: Node, no_namespace: str = "", without: str | None = None) -> None:
        """It does not serve inside the elements with the tag `without`."""
        self._no_namespace = no_namespace
        self._constant = {prefix or "": uri for prefix, uri in {None: "", **root.nsmap}.items()}
        walk = etree.iterwalk(root, events=("start-ns", "start") if without else ("start-ns",), tag=without)
        for _, found in walk:
            if not isinstance(found, tuple):
                walk.skip_subtree()
            elif self._constant.get(prefix := found[0] or "") != found[1]:
                self._constant.pop(prefix, None)
        # The values so far that mean the same throughout.
        self.resolved: dict[str, QName] = {}

    def resolve(self, node: Node, value: str) -> QName:
        if name := self.resolved.get(value):
            return name
        prefix, _, local = value.strip().rpartition(":")
        if prefix not in self._constant:
            return resolve_name(node, value, self._no_namespace)
        name = self.resolved[value] = _qualified(self._constant[prefix], local, self._no_namespace)
        return name

    def attribute(self, node: Node, attribute: str) -> QName | None:
        value = node.get(attribute)
        return (self.resolved.get(value) or self.resolve(node, value)) if value else None
