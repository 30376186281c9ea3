"""Writing files safely: a command replaces only its own earlier output, and all of it or none."""

import mmap
import os
import re
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from msgspec import Struct

from wsap_metrics.errors import InputError

_INTERRUPTIONS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")


class OutputKind(Struct, frozen=True):
    """How a command recognises a file that it wrote, in this release or an earlier one."""

    # Completes "This file is not ...".
    description: str
    # A regular expression that matches from the file's first byte. In it, `.` matches line ends too.
    signature: str


def stored_kind(format_name: str) -> OutputKind:
    """JSON with a "format", such as "wsap-model". A formatter may have reordered its keys."""
    return OutputKind(f"a {format_name.replace('-', ' ')}", rf'\s*\{{.*?"format"\s*:\s*"{format_name}"')


def csv_kind(description: str, first_columns: Sequence[str], other_columns: Sequence[str] = ()) -> OutputKind:
    """A table with only the columns that wsap gives it. One to which the user added a column is theirs."""
    return OutputKind(description, rf"{','.join(first_columns)}(,({'|'.join(other_columns)}))*\r?\n")


def page_kind(description: str, title_start: str) -> OutputKind:
    return OutputKind(
        description, rf'<!DOCTYPE html>.*?<meta name="generator" content="wsap .*?<title>{title_start}'
    )


def check_output(path: Path, kind: OutputKind, inputs: Iterable[str | Path] = ()) -> None:
    """Raise InputError if `path` cannot be written, is an input, or holds anything but output of this kind.

    Call it before the work, so that a refusal costs no time.
    """
    if path.is_dir():
        raise InputError("This is a folder, where the output would be a file.", path)
    if _is_stream(path):
        return
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir():
        raise InputError("This is a file, and --output needs a folder.", folder)
    if not os.access(folder, os.W_OK):
        raise InputError("This folder cannot be written to. Choose another for the output.", folder)
    if not path.exists():
        return
    if any(os.path.isfile(source) and path.samefile(source) for source in inputs):
        raise InputError("This is one of the inputs. Choose another place for the output.", path)
    if path.stat().st_size and not _is_of_kind(path, kind):
        raise InputError(
            f"The output would replace this file, which is not {kind.description}. "
            "Move or delete it, or choose another place for the output.",
            path,
        )


def _is_stream(path: Path) -> bool:
    """A device or a pipe, such as /dev/stdout, is written to and never replaced."""
    return path.exists() and not path.is_file()


def _is_of_kind(path: Path, kind: OutputKind) -> bool:
    with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return re.match(kind.signature.encode(), content, re.DOTALL) is not None


def write_text(path: Path, text: str) -> None:
    write_files({path: text})


def write_files(files: Mapping[Path, str | bytes]) -> None:
    """Write all the files, or leave them all as they were. Text is written as UTF-8.

    A replaced file keeps its owner, permissions and links. If the process is killed, each path holds its old
    file or its new one.
    """
    from wsap.support.drafts import Drafts  # Most scans write nothing.

    contents = {}
    for path, content in files.items():
        data = content.encode(errors="replace") if isinstance(content, str) else content
        with naming_failures(path):
            if _is_stream(path):
                path.write_bytes(data)
            else:
                contents[path] = data
    with _interruptions_postponed() as interruptions, ExitStack() as cleanup, ExitStack() as undo:
        drafts, ready = Drafts(cleanup), {}
        for path, data in contents.items():
            with naming_failures(path):
                ready[path] = drafts.write(path.resolve(), data)
            if interruptions:
                raise KeyboardInterrupt
        # If one fails, as on Windows for a file that is open in Excel, the others are undone.
        for path, draft in ready.items():
            with naming_failures(path):
                draft.put_in_place(undo)
        undo.pop_all()


@contextmanager
def naming_failures(path: Path) -> Iterator[None]:
    """The system's error names a draft, or no file at all. The user knows only `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        advice = " If another program has it open, close it." if isinstance(error, PermissionError) else ""
        raise InputError(f"This file could not be written: {error.strerror}.{advice}", path) from None


@contextmanager
def _interruptions_postponed() -> Iterator[list[int]]:
    """Ctrl-C, `kill` and a closed terminal take effect after the block. Only the main thread can handle signals."""
    received: list[int] = []
    try:
        with ExitStack() as handlers:
            if threading.current_thread() is threading.main_thread():
                for number in signal.Signals:
                    if number.name in _INTERRUPTIONS and signal.getsignal(number) != signal.SIG_IGN:
                        previous = signal.signal(number, lambda caught, frame: received.append(caught))
                        handlers.callback(signal.signal, number, previous)
            yield received
    finally:
        for caught in received:
            signal.raise_signal(caught)
