"""Keeping a result with what it was worked out from, so that the two are forgotten together."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

Memory = dict[Hashable, Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])
_UNKNOWN = object()


def remembered(function: _Function) -> _Function:
    """Keep each result in the `memory` of the first argument. It must depend on the arguments alone.

    The copies of a file share one `Source` and one `SchemaDocument`, so their results must hold no path.
    """

    @wraps(function)
    def recall(owner: Any, *arguments: Hashable) -> Any:
        memory, key = owner.memory, (function, arguments)
        result = memory.get(key, _UNKNOWN)
        if result is _UNKNOWN:
            result = memory[key] = function(owner, *arguments)
        return result

    return cast(_Function, recall)
