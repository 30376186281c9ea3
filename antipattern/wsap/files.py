"""Writing files so that an interrupted run leaves the old ones whole."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from wsap_metrics.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream that takes the place of `path` when the block ends without an error."""
    if path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/stdout, must not be replaced.
        with path.open("w", encoding="utf-8", errors="replace", newline="") as stream:
            yield stream
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("w", encoding="utf-8", errors="replace", newline="") as stream:
            yield stream
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text)


def refuse_to_replace(output: Path, inputs: Iterable[str | Path]) -> None:
    """A slip of the hand must not cost the user an input."""
    if output.is_file() and output.suffix.lower() in (".wsdl", ".xsd", ".toml"):
        raise InputError(
            "The output would replace a contract or a configuration. Choose another file.", output
        )
    if output.is_file() and any(os.path.isfile(each) and output.samefile(each) for each in inputs):
        raise InputError("This is one of the inputs. Choose another file for the output.", output)
