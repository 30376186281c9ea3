"""The path by which a baseline knows a contract."""

from pathlib import Path
from typing import NamedTuple

from wsap.support.repository import repository_root
from wsap_metrics.reading import is_url
from wsap_metrics.reading.locations import relative_path, without_credentials


class Address(NamedTuple):
    """A contract's path from its project, which is the same in every checkout, or else from the baseline."""

    base: Path
    path: str
    in_project: bool


def address_of(contract: str, configuration_folder: Path | None, baseline: Path) -> Address:
    folder = (Path.cwd() if is_url(contract) else Path(contract).parent).resolve()
    project = repository_root(folder)
    if project is None and configuration_folder and folder.is_relative_to(configuration_folder.resolve()):
        project = configuration_folder.resolve()
    base = project or baseline.parent.resolve()
    if is_url(contract):
        return Address(base, without_credentials(contract), True)
    return Address(base, relative_path(folder / Path(contract).name, base), project is not None)


def is_gone(base: Path, path: str) -> bool:
    if is_url(path):
        return False
    try:
        (base / path).lstat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return True
    except OSError:
        pass  # A file in a folder that cannot be read may well be there.
    return False
