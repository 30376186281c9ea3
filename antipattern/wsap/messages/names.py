"""The names in a message."""

from collections.abc import Mapping

from wsap_metrics.contract.namespaces import XSD
from wsap_metrics.contract.schema import QName

# From each namespace to the one that takes its place, as in another version of a contract.
Moves = Mapping[str, str]
# It starts a DataSet of .NET. Contracts refer to it without supplying its declaration.
INLINE_SCHEMA = QName(XSD, "schema")


def parsed(tag: object) -> QName:
    """An lxml tag or attribute name. lxml's own QName refuses a namespace with a placeholder in braces."""
    namespace, _, local = str(tag).rpartition("}")
    return QName(namespace.removeprefix("{"), local)


def moved(name: QName, moves: Moves) -> QName:
    return QName(moves[name.namespace], name.local) if name.namespace in moves else name
