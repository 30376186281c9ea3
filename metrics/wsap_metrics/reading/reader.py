"""The ways to read a contract."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from msgspec import Struct
from msgspec.structs import replace

from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.reading.loader import Loader
from wsap_metrics.reading.locating.access import Access
from wsap_metrics.reading.store import Store


class Reader(Struct, frozen=True):
    """A store's files, as the contracts with one `Access` see them."""

    store: Store
    access: Access = Access()

    def read(self, path: str, data: bytes | None = None, *, schemas: bool = False) -> Contract:
        """As `read_contract`, for a contract that the caller may keep."""
        return Loader(self.store, self.access, path, data).load(schemas=schemas)

    @contextmanager
    def borrow(
        self, path: str, data: bytes | None = None, *, schemas: bool = False, keep_root: bool = False
    ) -> Iterator[Contract]:
        """A contract for the length of a block. Its files then serve their copies, so keep no `Place` of it.

        A root WSDL serves a copy only with `keep_root`.
        """
        with closing(Loader(self.store, self.access, path, data, keep_root=keep_root)) as loader:
            yield loader.load(schemas=schemas)

    def outline(self, path: str) -> closing[Loader]:
        """For following a contract's imports without modelling its schemas, and without any download."""
        return closing(Loader(self.store, replace(self.access, fetch=False), path, outline=True))


# How to read the contract at a path.
ReaderFor = Callable[[str], Reader]


def read_contract(
    path: str | os.PathLike[str],
    access: Access | None = None,
    data: bytes | None = None,
    *,
    schemas: bool = False,
) -> Contract:
    """Read a WSDL file or URL with its imports. `data`, if given, stands in for the file's content.

    With `schemas`, the file may also be an XML Schema, which is then a contract of its own.

    Raises `InputError` if it is not a contract. An import that cannot be read only makes it incomplete.
    """
    return Reader(Store(), access or Access()).read(os.fspath(path), data, schemas=schemas)
