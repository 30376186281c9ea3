"""The services that a command is given: contracts, or a table of their paths or descriptions."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wsap.parallel import Crashed, run_tasks
from wsap.scanning.discovery import find_contracts
from wsap.workspace import Workspace
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Access, Reader, Store
from wsap_metrics.text.service_words import ServiceWords, contract_words, description_words

_TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
_NAME_COLUMNS = ("name", "service", "service_name")
# Below this, starting workers takes longer than the reading.
_WORTH_WORKERS = 2000


class Estate(NamedTuple):
    """The services that could be read, in the input's order, and why each of the others could not."""

    ids: list[str]
    services: list[ServiceWords]
    # The values of each column that was asked for.
    columns: dict[str, list[str]]
    problems: list[str]
    # The contracts, whether they could be read or not.
    files: Sequence[str] = ()
    # The contracts that were read without an import, and so without its words.
    incomplete: Sequence[str] = ()

    @property
    def repeats(self) -> list[str] | None:
        """If a service is listed twice, groups that keep it from being tested on itself."""
        pairs = zip(self.ids, self.services, strict=True)
        keys = [service.summary + (os.path.normpath(name) if self.files else "") for name, service in pairs]
        return keys if len(set(keys)) < len(keys) else None


def read_estate(paths: Sequence[str]) -> Estate:
    """The services of one table, or of contracts and folders of them."""
    tables = [path for path in paths if is_table(path)]
    if tables and len(paths) > 1:
        raise InputError("Give one table alone, or else contracts and folders.", tables[0])
    if tables:
        return read_service_table(Path(tables[0]))
    return read_contracts(paths)


def read_contracts(paths: Sequence[str]) -> Estate:
    """The services of contracts, and of folders of them."""
    workspace = Workspace()
    contracts = find_contracts(paths, reader_for=workspace.reader)
    return _read_contracts(contracts, contracts, {}, workspace)


def is_table(path: str) -> bool:
    return path.lower().endswith(_TABLE_SUFFIXES) and not Path(path).is_dir()


def read_service_table(path: Path, labels: Sequence[str] = ()) -> Estate:
    """A table with the columns in `labels`, and either `path` or `name` and `description`."""
    from wsap.tables import read_table  # It loads NumPy, which contracts do not need.

    table = read_table(path, labels, hints=("path", "description", *_NAME_COLUMNS))
    columns = {label: one_spelling(table.text(label)) for label in labels}
    name = table.first_of(*_NAME_COLUMNS) if "description" in table else None
    # In a catalogue of descriptions, a path may be an address, or lead to files that are not here.
    if "path" in table and (not name or any(map(os.path.isfile, table.paths("path", allow_missing=True)))):
        files = list(map(str, table.paths("path")))
        return _read_contracts(table.text("path"), files, columns, Workspace())
    if not name:
        raise InputError(
            "The table needs a column 'path', or the columns 'name' and 'description'. "
            f"The header has: {', '.join(table.header)[:200]}.",
            path,
            table.header_line,
        )
    names, descriptions = (table.text(column, allow_missing=True) for column in (name, "description"))
    ids = table.text("id", allow_missing=True) if "id" in table else names
    return Estate(ids, list(map(description_words, names, descriptions)), columns, [])


def one_spelling(labels: Sequence[str]) -> list[str]:
    """`Finance` and `finance` are one label, spelled as it first was."""
    first: dict[str, str] = {}
    return [first.setdefault(" ".join(label.casefold().split()), label) for label in labels]


def _read_contracts(
    ids: Sequence[str], paths: Sequence[str], columns: dict[str, list[str]], workspace: Workspace
) -> Estate:
    estate = Estate([], [], {label: [] for label in columns}, [], paths)
    tasks = [(path, workspace.reader(path).access) for path in paths]
    jobs = None if len(paths) > _WORTH_WORKERS else 1
    incomplete = []
    outcomes = run_tasks(partial(_words_of, workspace.store), tasks, jobs=jobs, label="Reading", brief=True)
    for row, outcome in enumerate(outcomes):
        if isinstance(outcome, Crashed):
            named = paths[row] in outcome.reason
            estate.problems.append(outcome.reason if named else f"{paths[row]}: {outcome.reason}")
            continue
        words, is_complete = outcome
        if not is_complete:
            incomplete.append(paths[row])
        estate.ids.append(ids[row])
        estate.services.append(words)
        for label, values in columns.items():
            estate.columns[label].append(values[row])
    return estate._replace(incomplete=incomplete)


def _words_of(store: Store, task: tuple[str, Access]) -> tuple[ServiceWords, bool]:
    """And whether every import could be read."""
    path, access = task
    with Reader(store, access).borrow(path) as contract:
        return contract_words(contract), contract.complete
