"""The estate's files: what each contract is made of, and what became of the WSDLs that are no contracts."""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from wsap.scanning.folders import searched_once
from wsap.scanning.results import ContractReport
from wsap.workspace import Workspace
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Store


class Checksums(NamedTuple):
    """None where a file could not be read, or was downloaded."""

    own: str | None
    with_imports: str | None


class EstateFiles(NamedTuple):
    # By the contracts' paths.
    checksums: dict[str, Checksums]
    # The paths of the contracts that use each imported file.
    importers: dict[str, list[str]]
    # The folder's WSDL files that are no contracts of their own. Each is among `importers`.
    parts: list[str]


def estate_files(root: Path, contracts: Sequence[ContractReport], workspace: Workspace) -> EstateFiles:
    store = workspace.store
    used = {file for contract in contracts for file in (contract.path, *contract.files)}
    of_file = {file: _checksum_of(file, store) for file in used}
    checksums, importers = {}, dict[str, list[str]]()
    for contract in contracts:
        whole = [of_file[file] or "" for file in contract.files]
        with_imports = checksum("".join(whole).encode()) if whole and all(whole) else None
        checksums[contract.path] = Checksums(of_file[contract.path], with_imports)
        for file in contract.files:
            if file != contract.path:
                importers.setdefault(file, []).append(contract.path)

    listed = searched_once(store, root, workspace.excludes).wsdl_files
    parts = [file for file in listed if file not in checksums]
    if unplaced := [file for file in parts if file not in importers]:
        # A link, or an import, may name the file by another path.
        users = importers | {path: [path] for path in checksums}
        by_real_path = {store.real_path(file): paths for file, paths in users.items()}
        importers |= {file: by_real_path.get(store.real_path(file), []) for file in unplaced}
    return EstateFiles(checksums, importers, parts)


def checksum(data: bytes) -> str:
    return blake2b(data, digest_size=8).hexdigest()


def _checksum_of(file: str, store: Store) -> str | None:
    try:
        return store.of_content(_checksum_of_lines, file) if store.files.is_file(file) else None
    except (InputError, OSError):
        return None


def _checksum_of_lines(data: bytes) -> str:
    """Git may change the line ends from one checkout to another."""
    return checksum(data.replace(b"\r", b""))
