"""From a contract and a plan to parts that have been read back and compared with their source."""

from pathlib import Path
from typing import NamedTuple

from wsap.compatibility import compare_contracts
from wsap.rewriting.split.bindings import binding_files, bindings_path
from wsap.rewriting.split.documents import SplitDocuments
from wsap.rewriting.split.folder import Folder
from wsap.rewriting.split.plan import Labels, Plan, declared_by_part
from wsap.rewriting.split.selection import ElementSelection
from wsap_metrics.contract.schema import ComplexType, QName
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Reader
from wsap_metrics.schema.declarations import reachable
from wsap_rules.phrases import listed


class SplitPart(NamedTuple):
    name: str
    path: Path
    # With the housekeeping.
    operations: tuple[str, ...]
    messages: int
    # The named complex types that its messages lead to.
    types: frozenset[QName]
    # Its binding file for wsimport. WSDL 2.0 has none.
    bindings: Path | None = None


class WrittenSplit(NamedTuple):
    parts: list[SplitPart]
    # The files that hold the source's inline schemas.
    schemas: list[Path]
    files: dict[Path, bytes]


def build_parts(source: Contract, plan: Plan, labels: Labels, folder: Folder, reader: Reader) -> WrittenSplit:
    """Nothing is written. Raises InputError if a client of the source could tell a difference."""
    selection = ElementSelection(source)
    documents = SplitDocuments(source, folder.path, selection.optional)
    texts, roots = dict(documents.schemas), {}
    for name, own in declared_by_part(plan, labels).items():
        wsdls = documents.wsdls_of(name, selection.places_for(own))
        roots[name] = next(iter(wsdls))
        texts.update(wsdls)
    texts.update(binding_files(source, roots))
    files = {path: folder.stamped(path, text) for path, text in texts.items()}
    with_parts = reader.store.with_edits({str(path): data for path, data in files.items()})
    contracts = {name: Reader(with_parts, reader.access).read(str(path)) for name, path in roots.items()}
    for contract in contracts.values():
        _check_schemas_are_reached(source, contract)
    _check_no_client_breaks(source, list(contracts.values()))
    parts = []
    for name, contract in contracts.items():
        operations = tuple(dict.fromkeys((*plan.parts[name], *plan.housekeeping)))
        bindings = path if (path := bindings_path(roots[name])) in files else None
        parts.append(
            SplitPart(name, roots[name], operations, len(contract.messages), _types_used(contract), bindings)
        )
    return WrittenSplit(parts, list(documents.schemas), files)


def _check_schemas_are_reached(source: Contract, part: Contract) -> None:
    """An imported schema may import others through a catalog or a neighbour that only the source has near it."""
    tables = part.schema.by_kind()
    for kind, table in source.schema.by_kind().items():
        if lost := table.keys() - tables[kind].keys():
            file = table[min(lost)].place.file
            message = (
                f"Nothing was written, since a part in that folder would not find {file}. "
                "Choose a folder in the contract's project, or give --catalog or --import-path."
            )
            raise InputError(message, source.path)


def _check_no_client_breaks(source: Contract, parts: list[Contract]) -> None:
    # A schema that the source lacks is sought by another location in the parts, which diff calls unresolved.
    changes = [
        change.message
        for change in compare_contracts([source], parts)
        if change.level != "compatible" and (source.complete or change.kind != "unresolved")
    ]
    if changes:
        raise InputError(
            f"Nothing was written, since wsap diff finds that the parts would differ from it: {listed(changes, 3)}. "
            "Mend what wsap scan reports as errors, and try again.",
            source.path,
        )


def _types_used(contract: Contract) -> frozenset[QName]:
    sent = (part for message in contract.messages.values() for part in message.parts)
    reached = (declaration for _, declaration in reachable(contract.schema, sent))
    return frozenset(found.name for found in reached if isinstance(found, ComplexType) and found.name)
