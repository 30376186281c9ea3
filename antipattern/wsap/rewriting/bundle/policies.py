"""The policies that a contract refers to by file."""

import os
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from wsap.rewriting.trees import content_of
from wsap_metrics.contract.source import Node
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.reading.files import Files
from wsap_metrics.reading.locations import is_url
from wsap_metrics.reading.parsing.documents import parse_xml


def policies_in_other_files(contract: Contract, files: Files) -> list[Node]:
    """Those that a relative URI leads to, and that are not in one of the contract's WSDL documents."""
    # Each document or policy whose references are to be followed, with its file and whether the bundle has it all.
    pending = [(definitions.place.node, definitions.place.file, True) for definitions in contract.definitions]
    documents = {os.path.normpath(file): node for node, file, _ in pending}
    policies: dict[str, Node] = {}
    for node, file, _ in pending:
        for policy in node.iter("{*}Policy"):
            _claim(policies, policy, file)
    for node, file, is_bundled in pending:
        for uri in (uri for holder, name in _references(node) for uri in holder.attrib[name].split()):
            location, sign, identifier = uri.partition("#")
            is_at_hand = not location or (is_url(file) and identifier in policies)
            if ":" in location or (is_bundled and is_at_hand):
                continue
            path = os.path.normpath(
                os.path.join(os.path.dirname(file), unquote(location)) if location else file
            )
            if not sign and not files.is_file(path):
                continue  # It is a policy's name.
            if path not in documents and not is_url(file) and files.is_file(path):
                documents[path] = parse_xml(files.read(path), path)[0]
            candidates = documents[path].iter("{*}Policy") if path in documents else ()
            found = next((policy for policy in candidates if _identifier(policy) == identifier), None)
            if found is None:
                raise InputError(
                    f"The policy {uri} was not found, so a bundle would lack it. It needs a local file and an #Id.",
                    file,
                )
            if _claim(policies, found, path):
                pending.append((found, path, False))
    return [node for node, _, is_bundled in pending if not is_bundled]


def localise_references(root: Node) -> None:
    """Make each reference to a file's policy one to the bundle's own copy. An absolute URI is left as it is."""
    bundled = set(map(_identifier, root.iter("{*}Policy")))

    def localised(uri: str) -> str:
        location, _, identifier = uri.partition("#")
        return f"#{identifier}" if ":" not in location and identifier in bundled else uri

    for holder, name in _references(root):
        holder.set(name, " ".join(map(localised, holder.attrib[name].split())))


def _references(node: Node) -> Iterator[tuple[Node, str]]:
    """Each element and attribute that holds the URIs of policies."""
    for holder in node.iter(etree.Element):
        for name in holder.attrib:
            if name.endswith("}PolicyURIs") or (
                name == "URI" and str(holder.tag).endswith("}PolicyReference")
            ):
                yield holder, name


def _identifier(policy: Node) -> str | None:
    return next((value for name, value in policy.items() if name.endswith(("}Id", "}id"))), None)


def _claim(policies: dict[str, Node], policy: Node, file: str) -> bool:
    """Tell whether the policy is new to the bundle."""
    identifier = _identifier(policy)
    if identifier is None:
        return False
    if identifier not in policies:
        policies[identifier] = policy
        return True
    if content_of(policies[identifier]) != content_of(policy):
        raise InputError(
            f"Two policies have the Id {identifier}, and one file cannot hold both. Rename one.", file
        )
    return False
