"""What a read may reach, and where it looks for imports."""

import time
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, NamedTuple, TypeVar, cast

from wsap_metrics.reading.files import DISK, Files

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Access(NamedTuple):
    # Download imports from any origin. Without it, only the origin of a contract that is itself a URL.
    fetch: bool = False
    ca_bundle: str | None = None
    # For all the downloads of one contract, in seconds.
    timeout: float = 60.0
    # Reads with the same number here take the folders and catalogs to be unchanged. None is a run of its own.
    run: int | None = None
    files: Files = DISK
    # OASIS XML catalogs, which are asked before those that are found in the project.
    catalogs: tuple[str, ...] = ()
    # Folders that hold imported documents, such as another module or checkout.
    import_paths: tuple[str, ...] = ()

    def for_one_run(self) -> "Access":
        """The same, for reads that list each folder and parse each catalog once between them."""
        return self._replace(run=time.perf_counter_ns())

    def offline(self) -> "Access":
        """The same, for a look at contracts that the user did not ask for, which must download nothing."""
        return (self if self.run else self.for_one_run())._replace(fetch=False)


@lru_cache(maxsize=16)
def _results_of(access: Access) -> dict[object, Any]:
    return {}


def once_per_run(function: _Function) -> _Function:
    """Remember a function's results for the last few runs. Its last argument is the run's `Access`."""

    @wraps(function)
    def remembered(*arguments: Any) -> Any:
        results, key = _results_of(arguments[-1]), (function, arguments[:-1])
        try:
            return results[key]
        except KeyError:
            pass
        result = results[key] = function(*arguments)
        return result

    return cast(_Function, remembered)
