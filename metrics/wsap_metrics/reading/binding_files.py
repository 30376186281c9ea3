"""Reading JAXB and JAX-WS binding files."""

from collections.abc import Iterable

from wsap_metrics.contract.namespaces import JAVA_BINDINGS
from wsap_metrics.contract.source import Node
from wsap_metrics.errors import InputError
from wsap_metrics.reading.parsing.documents import parse_xml
from wsap_metrics.reading.store import Store, per_file


def read_binding_files(store: Store, paths: Iterable[str]) -> dict[str, Node]:
    """The root of each, by its path."""
    return {path: _root(store, path) for path in paths}


@per_file
def _root(store: Store, path: str) -> Node:
    try:
        root = parse_xml(store.files.read(path), path)[0]
    except InputError as error:
        raise InputError(f"The binding file {path} cannot be read. {error.message}") from None
    if root.tag not in [f"{{{namespace}}}bindings" for namespace in JAVA_BINDINGS]:
        raise InputError(f"{path} is no binding file: its root is not jaxb:bindings or jaxws:bindings.")
    return root
