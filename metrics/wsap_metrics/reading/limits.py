"""How much wsap reads. Each limit is far above what real contracts need."""

from wsap_metrics.errors import InputError

MIB = 1 << 20
DOCUMENT_BYTES = 64 * MIB
CONTRACT_BYTES = 256 * MIB
CONTRACT_DOCUMENTS = 2000
REDIRECTS = 5


class LimitError(InputError):
    """Past a limit the whole contract is refused, whichever of its documents is at fault."""


def check_document_size(size: int, path: str) -> None:
    if size > DOCUMENT_BYTES:
        raise LimitError(
            f"The document is larger than the limit of {DOCUMENT_BYTES // MIB} MiB. "
            "If it is a contract, split its schemas into files of their own.",
            path,
        )


def check_contract_size(documents: int, size: int, path: str) -> None:
    if documents > CONTRACT_DOCUMENTS or size > CONTRACT_BYTES:
        raise LimitError(
            f"The contract is past the limit of {CONTRACT_DOCUMENTS:,} documents or "
            f"{CONTRACT_BYTES // MIB} MiB in all. Remove the imports that it does not need.",
            path,
        )
