"""From a contract and a plan to parts that have been read back and compared with their source."""

from pathlib import Path
from typing import NamedTuple

from wsap.rewriting.proof import check_no_client_breaks, lost_component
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
    # Parts with the same schemas are checked once. A schema that only imports is each part's own, and is left out.
    by_schemas = {
        frozenset(document for document in contract.schema.documents if document.components): contract
        for contract in contracts.values()
    }
    for contract in by_schemas.values():
        _check_schemas_are_reached(source, contract)
    remedy = "Mend what wsap scan reports as errors, and try again."
    check_no_client_breaks(source, list(contracts.values()), "the parts", remedy)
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
    if lost := lost_component(source, part):
        message = (
            f"Nothing was written, since a part in that folder would not find {lost.file}. "
            "Choose a folder in the contract's project, or give --catalog or --import-path."
        )
        raise InputError(message, source.path)


def _types_used(contract: Contract) -> frozenset[QName]:
    sent = (part for message in contract.messages.values() for part in message.parts)
    reached = (declaration for _, declaration in reachable(contract.schema, sent))
    return frozenset(found.name for found in reached if isinstance(found, ComplexType) and found.name)
