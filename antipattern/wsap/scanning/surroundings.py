"""Where to look for the documents that use a file. Nothing in the file itself tells."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from wsap.config.toml_files import configuration_in
from wsap.scanning.folders import language_of, search_folder
from wsap.support.repository import repository_root
from wsap.workspace import Workspace
from wsap_metrics.errors import InputError
from wsap_metrics.reading.files import Files
from wsap_metrics.reading.locations import relative_path

_OTHER_CHECKOUTS = (".svn", ".hg")
_LEVELS_UP = 3


def project_around(folder: Path) -> Path | None:
    """The git repository, or else the outermost folder that is a checkout or has a configuration."""
    if root := repository_root(folder):
        return root
    for above in reversed(folders_up_from(folder)):
        is_checkout = any(os.path.isdir(above / name) for name in _OTHER_CHECKOUTS)
        if not _holds_many_projects(above) and (is_checkout or configuration_in(os.fspath(above))):
            return above
    return None


def folders_up_from(folder: Path) -> list[Path]:
    """An absolute folder and those above it, as far as a repository's root or one that holds many projects."""
    folders = []
    for above in (folder, *folder.parents):
        folders.append(above)
        if os.path.exists(above / ".git") or _holds_many_projects(above):
            break
    return folders


def scopes_around(folder: Path) -> list[Path]:
    """The folder's project or, if nothing marks one, ever wider guesses at it."""
    if project := project_around(folder):
        return [project]
    return folders_up_from(folder)[1 : _LEVELS_UP + 1] or [folder]


def documents_in(scope: Path, files: Files) -> list[str]:
    """The WSDLs and schemas below a folder. Of one that holds many projects, only its own."""
    if _holds_many_projects(scope) and not os.path.exists(scope / ".git"):
        return documents_directly_in(scope, files)
    found = search_folder(Path(relative_path(scope)), lambda path: False, files)
    return found.wsdl_files + found.schema_files


def documents_using(paths: Sequence[str], scope: Path, workspace: Workspace) -> list[str]:
    """The documents below a folder that are among some files, or depend on one."""
    change = workspace.change_to(paths)

    def uses(document: str) -> bool:
        try:
            return change.affects(document)
        except InputError:
            return False  # Another project's configuration is no concern of this scan.

    return list(filter(uses, documents_in(scope, workspace.files)))


def documents_directly_in(folder: Path, files: Files) -> list[str]:
    shown = Path(relative_path(folder))
    paths = (shown / name for name in sorted(files.names(os.fspath(shown))) if not name.startswith("."))
    return [path.as_posix() for path in paths if files.is_file(os.fspath(path)) and language_of(path, files)]


def _holds_many_projects(folder: Path) -> bool:
    shared = (os.path.expanduser("~"), tempfile.gettempdir())
    return folder == folder.parent or folder in map(Path, (*shared, *map(os.path.realpath, shared)))
