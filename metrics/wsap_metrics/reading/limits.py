"""How much wsap reads. Each limit is far above what real contracts need."""

from wsap_metrics.errors import InputError

MIB = 1 << 20
DOCUMENT_BYTES = 64 * MIB
DOCUMENT_TAGS = 3_000_000
DOWNLOADED_BYTES = 128 * MIB
CONTRACT_DOCUMENTS = 2000
REDIRECTS = 5
# The size of the imported files that a store keeps parsed. Parsing makes a file up to 30 times as large.
SHARED_BYTES = 16 * MIB
# Of those, the ones that only one contract has used so far.
UNSHARED_BYTES = MIB
# libxml2 has these two built in.
NESTING = 256
LIBXML2_TEXT_BYTES = 10_000_000


class LimitError(InputError):
    """Past a limit the whole contract is refused, whichever of its documents is at fault."""


def check_document_size(size: int, path: str) -> None:
    if size > DOCUMENT_BYTES:
        raise LimitError(
            f"The document is larger than the limit of {DOCUMENT_BYTES // MIB} MiB. "
            "If it is a contract, split its schemas into files of their own.",
            path,
        )


def check_tags(data: bytes, path: str) -> None:
    """A tag costs far more memory than its bytes, so a flood of tiny ones is refused before parsing."""
    if len(data) > DOCUMENT_TAGS and data.count(b"<") > DOCUMENT_TAGS:
        raise LimitError(f"The document has more than the limit of {DOCUMENT_TAGS:,} tags. Split it.", path)


def check_documents(documents: int, path: str) -> None:
    if documents > CONTRACT_DOCUMENTS:
        message = f"The contract is past the limit of {CONTRACT_DOCUMENTS:,} documents."
        raise LimitError(f"{message} Remove the imports that it does not need.", path)


def check_downloaded(size: int, path: str) -> None:
    if size > DOWNLOADED_BYTES:
        message = f"The contract's downloads are past the limit of {DOWNLOADED_BYTES // MIB} MiB."
        raise LimitError(f"{message} Save its files, and scan those.", path)
