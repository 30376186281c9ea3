"""Running one item so that its failure costs no other."""

from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct

from wsap_metrics.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")


class Crashed(Struct, frozen=True):
    """Stands in for the result of an item that raised an exception or killed its worker."""

    reason: str


def attempt(function: Callable[[Item], Result], item: Item) -> Result | Crashed:
    try:
        return function(item)
    except InputError as error:
        return Crashed(str(error))
    except (Exception, SystemExit) as error:
        return Crashed(describe_error(error))


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")
