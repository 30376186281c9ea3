"""Opening what users keep, such as models and baselines: JSON that names its format and version."""

import json
from pathlib import Path
from typing import Any

from wsap_metrics.errors import InputError


def read_stored(path: Path, kind: str, newest: int, remedy: str) -> dict[str, Any]:
    """The content of a file whose "format" is `kind`, such as "wsap-model", at a version up to `newest`."""
    noun = kind.removeprefix("wsap-").replace("-", " ")
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"The {noun} cannot be read: {error.strerror}. {remedy}", path) from None
    except (ValueError, RecursionError) as error:
        message = f"This {noun} is damaged, or is no {noun}: it is not valid JSON. {remedy}"
        raise InputError(message, path, getattr(error, "lineno", 1)) from None
    if (
        not isinstance(content, dict)
        or content.get("format") != kind
        or type(content.get("version")) is not int
    ):
        raise InputError(f"This is not a wsap {noun}. {remedy}", path, 1)
    if content["version"] > newest:
        message = f"This {noun} has format version {content['version']}, from a newer wsap. Upgrade wsap."
        raise InputError(message, path, 1)
    return content
