"""Which files `--fix` may change, and who else uses them."""

import os
import stat
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from wsap.scanning.folders import is_wsdl, root_contracts
from wsap.scanning.schemas import lone_schemas
from wsap.scanning.surroundings import documents_using, scopes_around
from wsap.support.repository import repository_root
from wsap.workspace import Workspace
from wsap_metrics.reading import is_url


class FixableArea:
    """The git repositories of the scanned paths or, outside any, the scanned folders."""

    def __init__(self, paths: Iterable[str], excludes: Callable[[Path], bool]) -> None:
        self._excludes = excludes
        folders = {
            Path(os.path.realpath(path if os.path.isdir(path) else os.path.dirname(path)))
            for path in paths
            if not is_url(path)
        }
        self._repositories = set(filter(None, map(repository_root, folders)))
        self._folders = folders

    def why_left_alone(self, file: str) -> str | None:
        """The reason not to change a file, if there is one."""
        if is_url(file):
            return "it is a download"
        path = Path(os.path.realpath(file))
        if not self._holds(path):
            return "it is outside the project"
        if self._excludes(Path(file)):
            return "it is excluded"
        if not path.is_file():
            return "it is not a regular file"
        if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            return "it is read-only"
        return None

    def _holds(self, path: Path) -> bool:
        # A submodule is a project of its own.
        repository = repository_root(path.parent)
        return repository in self._repositories if repository else not self._folders.isdisjoint(path.parents)


def other_users(
    files: Sequence[str], contracts: Sequence[str], scanned: Sequence[str], workspace: Workspace
) -> list[str]:
    """The contracts of the project that use some of the files, and are not among `contracts`."""
    known = set(map(os.path.realpath, contracts))
    folders = [Path(os.path.abspath(path)) for path in scanned if os.path.isdir(path)]
    homes = dict.fromkeys(Path(os.path.abspath(file)).parent for file in files)
    users = [
        user
        for scope in dict.fromkeys(scopes_around(home)[0] for home in homes)
        if not any(map(scope.is_relative_to, folders))
        for user in documents_using(files, scope, workspace)
        if os.path.realpath(user) not in known and not workspace.excludes(Path(user))
    ]
    wsdl_files = [user for user in users if is_wsdl(Path(user), workspace.files)]
    schema_files = sorted(set(users).difference(wsdl_files))
    roots = root_contracts(wsdl_files, workspace.reader)
    local = [contract for contract in contracts if not is_url(contract)]
    return roots + lone_schemas(schema_files, [*roots, *local], workspace.reader)
