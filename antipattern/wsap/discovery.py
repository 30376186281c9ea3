"""From the paths on a command line to the contracts to read."""

import os
import re
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from wsap.repository import repository_root, walk
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Access, is_url, read_contract, wsdl_documents
from wsap_metrics.reading.documents import read_file

STANDARD_INPUT = "-"
Filter = Callable[[Path], bool]
# Only a quick first look. NUL bytes mean UTF-16 or UTF-32, in which anything may be hiding.
_MAY_IMPORT_WSDL = re.compile(rb"\0|(?:import|include)\s[^<]*?(?<![a-zA-Z])location\s*=")
_MAY_IMPORT = re.compile(rb"\0|import|include|redefine|override")


def find_contracts(paths: Sequence[str], excluded: Filter = lambda path: False) -> list[str]:
    """Each file or URL as it is named, and the root contracts of each folder."""
    found: dict[str, str] = {}
    for path in paths:
        if is_url(path) or path == STANDARD_INPUT or not Path(path).is_dir():
            contracts = [path]
        elif not (contracts := _roots(_wsdl_files(Path(path), excluded))):
            raise InputError("There is no .wsdl file in this folder, apart from any that are ignored.", path)
        for contract in contracts:
            found.setdefault(contract if is_url(contract) else os.path.realpath(contract), contract)
    return list(found.values())


def affected_contracts(changed: Sequence[str], excluded: Filter) -> list[str]:
    """The root contracts of the project that are among the changed files, or that use one of them."""
    wanted = {os.path.realpath(path) for path in changed}
    project = Path(os.path.relpath(repository_root(Path.cwd()) or Path.cwd()))
    files = {os.path.realpath(path): path for path in _wsdl_files(project, excluded)}
    named = [path for path in changed if _is_wsdl(path) and not excluded(Path(path))]
    files |= {os.path.realpath(path): path for path in named}
    access = Access(run=time.perf_counter_ns())

    def is_affected(root: str) -> bool:
        if os.path.realpath(root) in wanted:
            return True
        try:
            if not _MAY_IMPORT.search(read_file(root)):
                return False
            contract = read_contract(root, access)
        except InputError:
            return False
        used = [source.path for source in contract.sources] + [each.tried for each in contract.imports]
        return any(path and os.path.realpath(path) in wanted for path in used)

    return list(filter(is_affected, _roots(list(files.values()))))


def _is_wsdl(name: str) -> bool:
    return name.lower().endswith((".wsdl", ".wsdl2", ".wsdl.xml"))


def _roots(files: list[str]) -> list[str]:
    """The files that no other imports. Of those that import each other, the first stands for all."""
    access = Access(run=time.perf_counter_ns())
    roots: dict[str, str] = {}
    imported: set[str] = set()
    for path in files:
        real = os.path.realpath(path)
        if real not in imported:
            roots.setdefault(real, path)
            imported |= set(map(os.path.realpath, _imported_wsdls(path, access))) - {real}
    return [path for real, path in roots.items() if real not in imported]


def _imported_wsdls(path: str, access: Access) -> Iterable[str]:
    try:
        return wsdl_documents(path, access) if _MAY_IMPORT_WSDL.search(read_file(path)) else ()
    except InputError:
        return ()


def _wsdl_files(folder: Path, excluded: Filter) -> list[str]:
    return [path.as_posix() for path in walk(folder, _is_wsdl) if not excluded(path)]
