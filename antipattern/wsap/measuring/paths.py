"""Finding the contracts and the Java source among paths, and measuring them."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from wsap.config.settings import Options
from wsap.parallel import Crashed, run_tasks
from wsap.scanning.discovery import find_contracts
from wsap.support.collector import collector_paused
from wsap.support.repository import list_files
from wsap.workspace import Workspace
from wsap_metrics.ck import ClassMetrics
from wsap_metrics.class_metrics import measure_source, measure_stubs
from wsap_metrics.errors import InputError
from wsap_metrics.features import measure_features
from wsap_metrics.interface.metrics import INTERFACE_METRICS
from wsap_metrics.interface.view import Interface
from wsap_metrics.java.omissions import describe_gaps
from wsap_metrics.reading import Access, Reader, Store


class Measured(NamedTuple):
    """A contract, or a body of Java source."""

    path: str
    classes: list[ClassMetrics]
    interface: dict[str, float] | None = None
    # What a contract's stubs lack.
    notes: Sequence[str] = ()
    complete: bool = True


def measure_paths(
    paths: list[str], *, with_interface: bool, access: Access | None = None
) -> Iterator[Measured | InputError]:
    """The metrics of each contract and each body of Java, and an error for each input that cannot be used."""
    workspace = Workspace(Options(access=access or Access()))
    # Files that are named one by one, as by a shell's *.java, are coupled like those of a folder.
    named = [path for path in dict.fromkeys(paths) if _is_java(path) and not Path(path).is_dir()]
    if named:
        files = list(map(Path, named))
        yield from _measure_source(_common_path(files).as_posix(), files)
    for is_folder, group in groupby(dict.fromkeys(paths), os.path.isdir):
        if is_folder:
            for folder in group:
                yield from _measure_folder(folder, workspace, with_interface)
        else:
            yield from _measure_contracts(
                [path for path in group if not _is_java(path)], workspace, with_interface
            )


def _measure_folder(
    folder: str, workspace: Workspace, with_interface: bool
) -> Iterator[Measured | InputError]:
    java = list_files(Path(folder), _is_java)
    yield from java.unreadable
    if java.files:
        yield from _measure_source(folder, java.files)
    contracts = [
        path for path in find_contracts([folder], reader_for=workspace.reader) if not Path(path).is_dir()
    ]
    yield from _measure_contracts(contracts, workspace, with_interface)
    if not (java.files or java.unreadable or contracts):
        message = "There is no .java or .wsdl file in this folder, apart from any that are ignored."
        yield InputError(message, folder)


def _common_path(files: list[Path]) -> Path:
    for candidate in (files[0], *files[0].parents):
        if all(file.is_relative_to(candidate) for file in files):
            return candidate
    return Path()


def _is_java(name: str) -> bool:
    return name.lower().endswith(".java")


def _measure_source(path: str, files: list[Path]) -> Iterator[Measured | InputError]:
    with collector_paused():
        classes, problems = measure_source(file for file in files if file.name != "module-info.java")
    yield from problems
    if classes or not problems:
        yield Measured(path, classes)


def _measure_contracts(
    paths: list[str], workspace: Workspace, with_interface: bool
) -> Iterator[Measured | InputError]:
    tasks = [(path, workspace.reader(path).access) for path in paths]
    for outcome in run_tasks(
        partial(_measure_contract, workspace.store, with_interface), tasks, label="Measuring", brief=True
    ):
        yield InputError(outcome.reason) if isinstance(outcome, Crashed) else outcome


@collector_paused()
def _measure_contract(store: Store, with_interface: bool, task: tuple[str, Access]) -> Measured:
    path, access = task
    with Reader(store, access).borrow(path) as contract:
        interface = measure_features(Interface(contract), INTERFACE_METRICS) if with_interface else None
        classes = measure_stubs(contract)
        return Measured(contract.path, classes, interface, describe_gaps(contract), contract.complete)
