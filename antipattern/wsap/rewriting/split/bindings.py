"""JAX-WS binding files, which give each part's service classes a Java package of their own.

The parts keep the names of the port types and services, so in one package their classes would overwrite each other.
"""

from collections.abc import Mapping
from pathlib import Path

from lxml import etree

from wsap_metrics.contract.namespaces import JAXWS
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.java.binding_files import jaxws_bindings, serialised
from wsap_metrics.java.generator.names import UniqueNames, package_name


def bindings_path(wsdl: Path) -> Path:
    return wsdl.with_suffix(".jaxws.xml")


def binding_files(source: Contract, wsdls: Mapping[str, Path]) -> dict[Path, str]:
    """The text of one for each part, whose WSDLs are given by name. JAX-WS does not read WSDL 2.0."""
    if source.version == "2.0":
        return {}
    parent = _package_of(source)
    packages = UniqueNames(package_name(document.namespace) for document in source.schema.documents)
    return {
        bindings_path(wsdl): _bindings(wsdl, packages.claim(f"{parent}.{package_name(name)}", "_service"))
        for name, wsdl in sorted(wsdls.items())
    }


def _package_of(source: Contract) -> str:
    """The one that the contract's own bindings choose, or else that of its namespace."""
    root = source.definitions[0]
    chosen = root.place.node.find(f"{{{JAXWS}}}bindings/{{{JAXWS}}}package[@name]")
    return package_name(root.namespace) if chosen is None else chosen.get("name", "")


def _bindings(wsdl: Path, package: str) -> str:
    root = jaxws_bindings(wsdl.name)
    etree.SubElement(root, f"{{{JAXWS}}}package", name=package)
    return serialised(root)
