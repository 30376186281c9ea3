"""A configuration's file, and the files that it extends."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from wsap.config.values import ConfigError, Table, as_path, as_table, strings_at, with_known_keys
from wsap_metrics.errors import InputError
from wsap_metrics.reading.files import DISK, Files

_MOST_FILES = 32


class TomlFile(Struct, frozen=True):
    path: Path
    table: Table
    # The disk, or a commit.
    source: Files = DISK

    @property
    def folder(self) -> Path:
        return Path(os.path.abspath(self.path)).parent


def configuration_in(folder: str, source: Files = DISK) -> Path | None:
    if source.is_file(own := os.path.join(folder, "wsap.toml")):
        return Path(own)
    shared = os.path.join(folder, "pyproject.toml")
    # Most of these are some other tool's, and need not be parsed, or even be valid.
    if source.is_file(shared) and _mentions_wsap(source.read(shared)):
        tools = read_toml(Path(shared), source=source).get("tool")
        return Path(shared) if isinstance(tools, dict) and "wsap" in tools else None
    return None


def _mentions_wsap(toml: bytes) -> bool:
    return b"wsap" in toml and re.search(rb"tool\W+wsap|\[tool]", toml) is not None


def read_with_bases(path: Path, keys: Collection[str], source: Files = DISK) -> list[TomlFile]:
    """The files that `path` extends, each after its own bases and only once, and last `path` itself."""
    files: dict[str, TomlFile] = {}

    def add(path: Path, extenders: tuple[str, ...]) -> None:
        real_path = os.path.realpath(path)
        with errors_located_in(path, source):
            file = TomlFile(path, _top_table(path, keys, source), source)
            for written in strings_at(file.table, "extend"):
                base = Path(os.path.normpath(as_path(written, "extend", file.folder)))
                if not source.is_file(os.fspath(base)):
                    raise ConfigError(f"extend names {written}, but there is no file {base}.", "extend")
                if os.path.realpath(base) in (*extenders, real_path):
                    raise ConfigError(f"extend goes round in a circle: {written} leads back here.", "extend")
                if len(extenders) >= _MOST_FILES:
                    raise ConfigError(f"extend leads through more than {_MOST_FILES} files.", "extend")
                if os.path.realpath(base) not in files:
                    add(base, (*extenders, real_path))
        files[real_path] = file

    add(path, ())
    return list(files.values())


def _top_table(path: Path, keys: Collection[str], source: Files) -> Table:
    content = read_toml(path, source=source)
    # A section that is moved from pyproject.toml to wsap.toml often keeps its heading.
    if path.name == "pyproject.toml" or list(content) == ["tool"]:
        content = as_table(content.get("tool", {}), "tool").get("wsap", {})
    return with_known_keys(content, keys, "the configuration")


def read_toml(path: Path, noun: str = "configuration", source: Files = DISK) -> Table:
    import tomllib

    try:
        return tomllib.loads(_text_of(path, source))
    except OSError as error:
        raise InputError(f"The {noun} cannot be read: {error.strerror}.", path) from None
    except UnicodeDecodeError:
        raise InputError("This is not UTF-8 text, as TOML must be. Save it as UTF-8.", path) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"This is not valid TOML: {error}.", path) from None


def _text_of(path: Path, source: Files) -> str:
    data = path.read_bytes() if source is DISK else source.read(os.fspath(path))
    return data.decode("utf-8-sig")


@contextmanager
def errors_located_in(path: Path, source: Files = DISK) -> Iterator[None]:
    """tomllib keeps no lines, so an error is placed on the first line that has its word."""
    try:
        yield
    except ConfigError as error:
        lines = _text_of(path, source).splitlines()
        has_word = re.compile(rf"^[^#]*(?<![\w-]){re.escape(error.word)}(?![\w-])").search
        start = next((index for index, line in enumerate(lines) if "tool.wsap" in line), 0)
        numbers = (number for number, line in enumerate(lines[start:], start + 1) if has_word(line))
        raise InputError(error.message, path, next(numbers, None)) from None
