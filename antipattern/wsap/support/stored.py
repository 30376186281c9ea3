"""What users keep, such as models and baselines: JSON that names its format and version."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct

from wsap.support.files import write_text
from wsap_metrics.errors import InputError

Parsed = TypeVar("Parsed")

_CONFLICT_MARKER = rb"(?m)^<{7} "
# What a parser raises when a part of the JSON is missing, or has the wrong type or value.
_SIGNS_OF_DAMAGE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class StoredFormat(Struct, frozen=True):
    # Such as "wsap-trust-model".
    name: str
    # The version that is written. Earlier ones are read too.
    version: int
    # A sentence on how to make such a file.
    remedy: str

    def read(
        self, path: Path, parse: Callable[[dict[str, Any]], Parsed], data: bytes | None = None
    ) -> Parsed:
        """What `parse` makes of the file. It may assume the right shape, and `require` what else must hold."""
        noun = self.name.removeprefix("wsap-").replace("-", " ")

        def parse_if_known(content: Any) -> Parsed:
            is_ours = isinstance(content, dict) and content.get("format") == self.name
            if not is_ours or type(content.get("version")) is not int:
                raise InputError(f"This is not a wsap {noun}. Name another file. {self.remedy}", path, 1)
            if content["version"] > self.version:
                message = f"This {noun} has format version {content['version']}, from a newer wsap."
                raise InputError(f"{message} Upgrade wsap.", path, 1)
            return parse(content)

        return read_json(path, parse_if_known, noun, self.remedy, data)

    def dumps(self, content: Mapping[str, Any], *, one_a_line: str | None = None) -> str:
        """Compact JSON. With `one_a_line`, each item of that list has a line, for git to compare and merge."""
        document = {"format": self.name, "version": self.version, **content}
        if one_a_line is None:
            return json.dumps(document, separators=(",", ":"), allow_nan=False) + "\n"
        lines = ",\n".join(f"  {json.dumps(item, allow_nan=False)}" for item in document.pop(one_a_line))
        head = json.dumps(document, allow_nan=False).removesuffix("}")
        return f'{head}, "{one_a_line}": [\n{lines}\n]}}\n'

    def write(self, path: Path, content: Mapping[str, Any], *, one_a_line: str | None = None) -> None:
        write_text(path, self.dumps(content, one_a_line=one_a_line))


def require(condition: object) -> None:
    """In a parser: the file is damaged unless this holds."""
    if not condition:
        raise ValueError


def read_json(
    path: Path, parse: Callable[[Any], Parsed], noun: str, remedy: str, data: bytes | None = None
) -> Parsed:
    """What `parse` makes of a JSON file, or of `data` in its place. Whatever is wrong becomes an InputError."""
    advice = f"Restore it, or name another file. {remedy}"
    try:
        data = path.read_bytes() if data is None else data
        content = json.loads(data)
    except OSError as error:
        raise InputError(f"The {noun} cannot be read: {error.strerror}. {remedy}", path) from None
    except (ValueError, RecursionError) as error:
        if conflict := re.search(_CONFLICT_MARKER, data := data or b""):
            message = (
                f"This {noun} has a merge conflict. First keep one side, with `git checkout --ours FILE` "
                f"or `--theirs`, or delete the file. {remedy}"
            )
            raise InputError(message, path, data.count(b"\n", 0, conflict.start()) + 1) from None
        message = f"This {noun} is damaged, or is no {noun}: it is not valid JSON. {advice}"
        raise InputError(message, path, getattr(error, "lineno", 1)) from None
    try:
        return parse(content)
    except _SIGNS_OF_DAMAGE:
        raise InputError(
            f"The {noun} is damaged: a part is missing or malformed. {advice}", path, 1
        ) from None
