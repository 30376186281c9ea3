"""A bundle from start to end: read, merge, check and write."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wsap.compatibility.defects import missing_imports
from wsap.config.settings import Options
from wsap.rewriting import stamps
from wsap.rewriting.bundle.definitions import merged_definitions
from wsap.rewriting.bundle.policies import localise_references, policies_in_other_files
from wsap.rewriting.bundle.schemas import PADDED_XML_NAMESPACE
from wsap.rewriting.proof import check_no_client_breaks, lost_component
from wsap.rewriting.trees import indent_around_documentation, leading_comments, text_of_copy
from wsap.support.collector import collector_paused
from wsap.support.files import check_output, write_files
from wsap.support.paths import PathLike, given_access
from wsap.workspace import Workspace
from wsap_metrics.contract.source import Node
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Access, read_contract
from wsap_metrics.reading.locations import file_name, without_credentials
from wsap_rules.phrases import listed


class Bundle(NamedTuple):
    # The WSDL, in UTF-8.
    data: bytes
    # Those that went into it, the root first.
    files: Sequence[str]
    notes: Sequence[str] = ()


@collector_paused()
def bundle(
    wsdl: PathLike,
    output: PathLike | None = None,
    *,
    config: PathLike | None = None,
    catalogs: PathLike | Iterable[PathLike] = (),
    import_paths: PathLike | Iterable[PathLike] = (),
    fetch: bool = False,
    ca_bundle: PathLike | None = None,
    timeout: float = Access().timeout,
) -> Bundle:
    """One WSDL with every import inlined. It is written to `output`, if that is given.

    Raises `InputError` if one file cannot say the same, or if it would replace a file of the user's.
    """
    path = os.fspath(wsdl)
    access = given_access(catalogs, import_paths, fetch, ca_bundle, timeout)
    workspace = Workspace(Options.for_reading(config, access))
    source = workspace.reader(path).read(path)
    files = [without_credentials(document.path) for document in source.sources]
    # The file goes to other people, so it names no folder.
    heading = stamps.opening("bundle", file_name(files[0]))
    if output:
        is_own = stamps.is_unedited(Path(output).resolve(), heading)
        check_output(Path(output), stamps.stamped_kind("bundle", is_own=is_own), files)
    _check_can_be_inlined(source)
    policies = policies_in_other_files(source, workspace.files)
    root = _proven_root(source)
    namespace = root.get("targetNamespace", "")
    if policies:
        # diff does not read a policy in a file of its own, so these come after the proof.
        root = merged_definitions(source, namespace, policies)
    localise_references(root)
    indent_around_documentation(root)
    comments = dict.fromkeys(leading_comments(document.place.node) for document in source.definitions)
    data = stamps.stamped(heading, "".join((*comments, text_of_copy(root))).encode())
    if output:
        write_files({Path(output): data})
    return Bundle(data, files, list(_notes(source, root)))


def _check_can_be_inlined(source: Contract) -> None:
    for name, link in missing_imports(source).items():
        message = f"The import {name} is missing, so a bundle would be incomplete. {link.problem}"
        raise InputError(message, link.place.file, link.place.line)
    for link in source.imports:
        if link.kind in ("redefine", "override"):
            message = (
                f"xs:{link.kind} changes what another file defines, so one file cannot say the same. "
                "Put the final definitions in one schema, and try again."
            )
            raise InputError(message, link.place.file, link.place.line)
    first = source.definitions[0]
    for other in source.definitions[1:]:
        if other.place.node.tag != first.place.node.tag:
            raise InputError("It is of another version of WSDL than the contract.", other.place.file)
        if other.namespace != first.namespace and (source.version == "2.0" or not first.namespace):
            message = (
                f"Its namespace, {other.namespace}, is not the contract's, and one file can have only one."
            )
            raise InputError(message, other.place.file)


def _proven_root(source: Contract) -> Node:
    """The service keeps its namespace if it can. A port type's may be in the messages, as in a default action."""
    namespaces = dict.fromkeys((source.root.namespace, *(name.namespace for name in source.port_types)))
    remedy = "Mend what wsap scan reports as errors, and try again."
    if len({document.namespace for document in source.definitions}) > 1:
        remedy = "Its WSDL files have several target namespaces, and one file can have only one."
    refusals = []
    for namespace in namespaces:
        root = merged_definitions(source, namespace)
        # No file is beside this path, so nothing can stand in for what the bundle lacks.
        result = read_contract(os.path.join(os.devnull, "bundle.wsdl"), data=text_of_copy(root).encode())
        if lost := lost_component(source, result):
            raise InputError("Nothing was written, since the bundle would lack this.", lost.file, lost.line)
        try:
            check_no_client_breaks(source, [result], "a bundle", remedy)
        except InputError as refusal:
            refusals.append(refusal)
        else:
            return root
    raise refusals[0]


def _notes(source: Contract, root: Node) -> Iterator[str]:
    namespace = root.get("targetNamespace", "")
    moved = dict.fromkeys(
        document.namespace for document in source.definitions if document.namespace != namespace
    )
    if moved:
        yield (
            f"One WSDL has one target namespace, so what was in {listed(moved)} is now in {namespace}. "
            "The messages stay the same, but generated code may get other package names."
        )
    if any(link.get("namespace") == PADDED_XML_NAMESPACE for link in root.iter("{*}import")):
        yield (
            "Each import of the xml: namespace ends in a space, which keeps zeep from downloading xml.xsd. "
            "Remove it for a receiver that compiles the schemas with libxml2."
        )
