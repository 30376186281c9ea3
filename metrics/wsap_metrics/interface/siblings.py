"""The small services in a contract's folder that have its owner and its subject.

They are looked for on disk and not among the contracts of a run, so a scan of one file finds the same ones as
a scan of its folder.
"""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.interface.calls import Call, is_slight
from wsap_metrics.interface.port_types import port_type_views
from wsap_metrics.interface.signatures import Unwrapper, distinct_operations
from wsap_metrics.names.verbs import is_business_name
from wsap_metrics.names.vocabulary import Vocabulary
from wsap_metrics.names.words import stem
from wsap_metrics.reading import Access, is_url, read_contract
from wsap_metrics.reading.access import once_per_run

_MOST_OPERATIONS = 3
_MOST_INPUTS = 3
# A file of so few operations is small. Larger ones are not even opened.
_MOST_BYTES = 40_000
_MOST_SIBLINGS = 50
_TARGET_NAMESPACE = re.compile(rb"""targetNamespace\s*=\s*["']([^"']*)""")
_HOST = re.compile(r"\w+://([^/:?#]*)")


class Sibling(NamedTuple):
    name: str
    file_name: str
    operations: tuple[str, ...]
    documents: tuple[str, ...]


def find_siblings(
    contract: Contract, tasks: Sequence[Call], vocabulary: Vocabulary, access: Access
) -> list[Sibling]:
    if is_url(contract.path):
        return []
    folder, own_file = os.path.split(os.path.abspath(contract.path))
    access = access.offline()
    owner = owner_of(contract.definitions[0].namespace)
    if set(_files_by_owner(folder, access).get(owner, ())) <= {own_file}:
        return []
    by_trait = _small_services(folder, owner, vocabulary, access)
    found = {
        sibling for trait in _traits(contract, tasks) for sibling in by_trait.get(trait, ())[:_MOST_SIBLINGS]
    }
    # A service with the same name or operations is a copy or another version, of this one or of a sibling.
    offered = {call.name for call in tasks}
    siblings = []
    for sibling in sorted(found):
        is_separate = sibling.name != contract.name and set(sibling.documents).isdisjoint(
            _documents(contract)
        )
        if is_separate and offered.isdisjoint(sibling.operations):
            offered.update(sibling.operations)
            siblings.append(sibling)
    return siblings


def _documents(contract: Contract) -> tuple[str, ...]:
    """Its WSDL files. One that a contract imports is a part of it, and no sibling."""
    return tuple(os.path.abspath(definitions.place.file) for definitions in contract.definitions)


def owner_of(namespace: str) -> str:
    """The host in a namespace or, in `urn:acme:orders`, all but its last part."""
    host = _HOST.match(namespace.strip())
    return (host[1] if host else namespace.strip().rpartition(":")[0]).lower()


def _traits(contract: Contract, tasks: Sequence[Call]) -> set[tuple[str, str]]:
    """Each noun and key of a service, with each host that it runs on."""
    addresses = (_HOST.match(port.address.strip()) for service in contract.services for port in service.ports)
    hosts = {address[1].lower() for address in addresses if address} or {""}
    keys = (key.name for call in tasks for key in call.payload.inputs)
    subjects = {stem(noun) for call in tasks for noun in call.nouns}
    subjects.update(key.lower() for key in keys if is_business_name(key))
    return {(host, subject) for host in hosts for subject in subjects}


@once_per_run
def _files_by_owner(folder: str, access: Access) -> dict[str, list[str]]:
    """A folder's small contracts, by a glance at their text, since parsing all would slow the scan of one."""
    files: dict[str, list[str]] = {}
    for name in sorted(name for name in access.files.names(folder) if name.lower().endswith(".wsdl")):
        if declared := _TARGET_NAMESPACE.search(_text_if_small(os.path.join(folder, name))):
            files.setdefault(owner_of(declared[1].decode(errors="replace")), []).append(name)
    return files


def _text_if_small(path: str) -> bytes:
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > _MOST_BYTES:
            return b""
        with open(path, "rb") as stream:
            # Without its zero bytes, UTF-16 can be searched like the other encodings.
            return stream.read().replace(b"\0", b"")
    except OSError:
        return b""


@once_per_run
def _small_services(
    folder: str, owner: str, vocabulary: Vocabulary, access: Access
) -> dict[tuple[str, str], list[Sibling]]:
    by_trait: dict[tuple[str, str], list[Sibling]] = {}
    for file_name in _files_by_owner(folder, access)[owner]:
        try:
            contract = read_contract(os.path.join(folder, file_name), access)
            unwrapper = Unwrapper(contract)
            operations = distinct_operations(contract, unwrapper)
        except InputError:
            # Scanning that file reports what is wrong with it.
            continue
        views = port_type_views(contract, operations, unwrapper, vocabulary)
        tasks = [call for view in views for call in view.tasks]
        if is_slight(tasks, _MOST_OPERATIONS, _MOST_INPUTS):
            sibling = Sibling(
                contract.name, file_name, tuple(call.name for call in tasks), _documents(contract)
            )
            for trait in _traits(contract, tasks):
                by_trait.setdefault(trait, []).append(sibling)
    return by_trait
