"""What the dispatcher needs of any kind of workers."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol


class Workers(Protocol):
    count: int

    def submit(self, function: Callable[..., Any], *arguments: object) -> Future[Any]: ...

    def failure(self, future: Future[Any]) -> str | None:
        """Why a finished task has no result, or None if it has one."""

    def check(self) -> None:
        """Raises if waiting any longer would be in vain."""

    def close(self) -> None: ...


def described(error: BaseException | None) -> str | None:
    return None if error is None else f"{type(error).__name__}: {error}"
