"""The exceptions for input that cannot be used."""

import os


class InputError(Exception):
    """A file or option that cannot be used. The message names the cause and, if there is one, the remedy."""

    def __init__(
        self, message: str, path: str | os.PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(message, path, line)
        self.message = message
        self.path = None if path is None else os.fspath(path)
        self.line = line

    def __str__(self) -> str:
        if self.path is None:
            return self.message
        return f"{self.path}:{self.line}: {self.message}" if self.line else f"{self.path}: {self.message}"


class UnavailableError(InputError):
    """A file exists, but its content is not on this machine. Nothing may stand in for it."""


class StubLimitError(InputError):
    """The contract can be read, but its stubs would be too large to build."""
