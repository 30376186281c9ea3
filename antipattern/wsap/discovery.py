"""From the paths on a command line to the contracts to read."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from wsap.repository import repository_root, walk
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Access, imported_wsdl_files, is_url, read_contract
from wsap_metrics.reading.documents import read_file
from wsap_metrics.reading.locations import file_name

STANDARD_INPUT = "-"
Filter = Callable[[Path], bool]
# These only spare most files a full read.
_MAY_IMPORT_WSDL = re.compile(rb"""i(?:mport|nclude)\s[^<]*?(?:\slocation\s*=|\.(?i:wsdl)["'])""")
_HAS_SERVICE = re.compile(rb"[<:]service\s")
_MAY_IMPORT = re.compile(rb"import|include|redefine|override")


def find_contracts(paths: Sequence[str], excluded: Filter = lambda path: False) -> list[str]:
    """Each file or URL as it is named, and the root contracts of each folder."""
    folders = {
        path: _wsdl_files(Path(path), excluded)
        for path in paths
        if path != STANDARD_INPUT and os.path.isdir(path)
    }
    roots = set(_roots([file for files in folders.values() for file in files]))
    found: dict[str, str] = {}
    for path in paths:
        # A folder with no contract stays, to be reported like any other input that cannot be read.
        for contract in filter(roots.__contains__, folders[path]) if folders.get(path) else [path]:
            found.setdefault(contract if is_url(contract) else os.path.realpath(contract), contract)
    return list(found.values())


def affected_contracts(changed: Sequence[str], excluded: Filter) -> list[str]:
    """The root contracts of the project that are among the changed files, or that use one of them."""
    wanted = {os.path.realpath(path) for path in changed}
    names = {Path(path).name.casefold() for path in changed}
    folders = {Path(path).parent for path in wanted if not _is_wsdl(path)}
    project = Path(os.path.relpath(repository_root(Path.cwd()) or Path.cwd()))
    files = {os.path.realpath(path): path for path in _wsdl_files(project, excluded)}
    named = [path for path in changed if _is_wsdl(path) and os.path.exists(path) and not excluded(Path(path))]
    files |= {os.path.realpath(path): path for path in named}
    access = Access().for_one_run()

    def is_affected(root: str) -> bool:
        if os.path.realpath(root) in wanted:
            return True
        if not _MAY_IMPORT.search(_ascii_of(root)):
            return False
        try:
            contract = read_contract(root, access)
        except InputError as error:
            return os.path.realpath(error.path or root) in wanted
        used = [source.path for source in contract.sources] + [each.tried for each in contract.imports]
        # A change may have broken an import's link: by a new name, or a new namespace in a file beside it.
        missing = [each for each in contract.imports if each.problem]
        return (
            any(path and os.path.realpath(path) in wanted for path in used)
            or any(file_name(each.location or "").casefold() in names for each in missing)
            or any(Path(each.place.file).resolve().parent in folders for each in missing)
        )

    return list(filter(is_affected, _roots(list(files.values()))))


def _is_wsdl(name: str) -> bool:
    return name.lower().endswith((".wsdl", ".wsdl.xml"))


def _roots(files: list[str]) -> list[str]:
    """The files that no other imports. Of some that import each other, the one with the service."""
    access = Access().for_one_run()
    # Of several ways to one file, the first that is no link stands.
    paths = {os.path.realpath(path): path for path in sorted(files, key=os.path.islink)[::-1]}
    imports = {real: _imported(path, access) for real, path in paths.items()}
    importers = (real for real in paths if imports[real])
    with_service = {real for real in importers if _HAS_SERVICE.search(_ascii_of(real))}
    roots: set[str] = set()
    reached: set[str] = set()
    for start in sorted(paths, key=lambda real: (real not in with_service, real)):
        if start in reached:
            continue
        reached.add(start)
        pending = [start]
        while pending:
            file = pending.pop()
            imported = imports[file] if file in imports else _imported(file, access)
            roots -= imported
            pending += imported - reached
            reached |= imported
        roots.add(start)
    kept = {paths[real] for real in roots}
    return [path for path in files if path in kept]


def _imported(path: str, access: Access) -> set[str]:
    try:
        may_import = _MAY_IMPORT_WSDL.search(_ascii_of(path))
        return set(map(os.path.realpath, imported_wsdl_files(path, access))) if may_import else set()
    except InputError:
        return set()


def _ascii_of(path: str) -> bytes:
    """A file's bytes, in which ASCII words can be found even if it is in UTF-16 or UTF-32."""
    try:
        data = read_file(path)
    except InputError:
        return b""
    return data.replace(b"\0", b"") if b"\0" in data[:8] else data


def _wsdl_files(folder: Path, excluded: Filter) -> list[str]:
    return [path.as_posix() for path in walk(folder, _is_wsdl) if not excluded(path)]
