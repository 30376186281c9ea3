"""The files that a read can see."""

import os
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from stat import S_ISREG
from typing import BinaryIO

from wsap_metrics.errors import InputError
from wsap_metrics.reading import limits


class Files:
    """The disk. Files are read only through this, so a subclass can show others, such as a commit's."""

    def is_file(self, path: str) -> bool:
        return os.path.isfile(path)

    def names(self, folder: str) -> list[str]:
        """The files and folders in a folder. There are none if it cannot be listed."""
        try:
            return os.listdir(folder)
        except OSError:
            return []

    def why_missing(self, path: str) -> str:
        """What to tell the user about a path for which `is_file` is false."""
        return "There is no such file."

    def open(self, path: str) -> BinaryIO:
        """For reading just the start of a file."""
        return open(path, "rb", buffering=0)

    def read(self, path: str) -> bytes:
        try:
            with open(path, "rb") as stream:
                status = os.fstat(stream.fileno())
                limits.check_document_size(status.st_size, path)
                # A pipe or a device has no size to check beforehand.
                return stream.read() if S_ISREG(status.st_mode) else stream.read(limits.DOCUMENT_BYTES + 1)
        except FileNotFoundError:
            raise InputError("There is no such file. Check the path.", path) from None
        except OSError as error:
            if os.path.isdir(path):
                raise InputError(_why_folder_gave_nothing(path), path) from None
            raise InputError(f"The file cannot be read: {error.strerror}.", path) from None


def _why_folder_gave_nothing(path: str) -> str:
    try:
        os.scandir(path).close()
    except OSError as error:
        return f"This folder cannot be read: {error.strerror}."
    return "There is no WSDL file in this folder, apart from any that are ignored or excluded."


DISK = Files()


class EditedFiles(Files):
    """Files as they would be if some were written, whether those exist yet or not."""

    def __init__(self, contents: Mapping[str, bytes], beneath: Files = DISK) -> None:
        self._contents = {os.path.realpath(path): data for path, data in contents.items()}
        self._beneath = beneath

    def is_file(self, path: str) -> bool:
        return os.path.realpath(path) in self._contents or self._beneath.is_file(path)

    def names(self, folder: str) -> list[str]:
        prefix = os.path.join(os.path.realpath(folder), "")
        below = (path.removeprefix(prefix) for path in self._contents if path.startswith(prefix))
        return list({*self._beneath.names(folder), *(Path(path).parts[0] for path in below)})

    def why_missing(self, path: str) -> str:
        return self._beneath.why_missing(path)

    def open(self, path: str) -> BinaryIO:
        data = self._contents.get(os.path.realpath(path))
        return self._beneath.open(path) if data is None else BytesIO(data)

    def new_files_in(self, folder: Path) -> list[Path]:
        """The files below a folder that have not been saved yet."""
        top = os.path.realpath(folder)
        new = (Path(path) for path in self._contents if not self._beneath.is_file(path))
        return [folder / path.relative_to(top) for path in new if path.is_relative_to(top)]

    def read(self, path: str) -> bytes:
        data = self._contents.get(os.path.realpath(path))
        return self._beneath.read(path) if data is None else data
