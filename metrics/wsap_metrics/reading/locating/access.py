"""What a read may reach, and where it looks for imports."""

import os

from msgspec import Struct

from wsap_metrics.errors import InputError
from wsap_metrics.reading.locating.catalogs import catalogs_of
from wsap_metrics.reading.store import Store


class Access(Struct, frozen=True):
    # Download imports from any origin. Without it, only the origin of a contract that is itself a URL.
    fetch: bool = False
    ca_bundle: str | None = None
    # For all the downloads of one contract, in seconds.
    timeout: float = 60.0
    # OASIS XML catalogs, which are asked before those that are found in the project.
    catalogs: tuple[str, ...] = ()
    # Folders that hold imported documents, such as another module or checkout.
    import_paths: tuple[str, ...] = ()


def check_access(store: Store, access: Access) -> None:
    """Raise `InputError` for a catalog or an import path that the user named and that cannot be used."""
    for folder in access.import_paths:
        if not (os.path.isdir(folder) or store.files.names(folder)):
            raise InputError("This import path is not a folder. Check the path.", folder)
    if errors := catalogs_of(store, access.catalogs, ()).errors:
        raise errors[0]
