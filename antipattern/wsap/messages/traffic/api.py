"""`wsap.validate`"""

import os
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wsap.config.levels import FAIL_ON_LEVELS, FailOn
from wsap.config.settings import Options
from wsap.messages.traffic.envelopes import MessageChecker
from wsap.messages.traffic.folding import MismatchTally
from wsap.messages.traffic.kinds import fails
from wsap.messages.traffic.operations import Outcome
from wsap.messages.traffic.reading import ContractAsMessageError, MessageReader, NotAMessageError
from wsap.messages.traffic.results import CheckedMessage, Status, ValidationReport
from wsap.messages.traffic.routes import Routes
from wsap.messages.validators.mismatches import UNCHECKED
from wsap.scanning.discovery import STANDARD_INPUT, find_contracts
from wsap.support.collector import collector_paused
from wsap.support.paths import PathLike, as_strings, given_access
from wsap.workspace import Workspace
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Access, limits
from wsap_metrics.reading.files import DISK


class _Input(NamedTuple):
    path: str
    # Given in place of a file.
    data: bytes | None = None
    is_in_folder: bool = False


def validate(
    messages: PathLike | bytes | Iterable[PathLike | bytes],
    contract: PathLike | Iterable[PathLike],
    *,
    fail_on: FailOn = "warning",
    config: PathLike | None = None,
    catalogs: PathLike | Iterable[PathLike] = (),
    import_paths: PathLike | Iterable[PathLike] = (),
    fetch: bool = False,
    ca_bundle: PathLike | None = None,
    timeout: float = Access().timeout,
) -> ValidationReport:
    """Check messages against a contract, as `wsap validate` does with the options of the same names.

    A message is a file, a folder of them, or its own bytes. One that cannot be read or checked is among the
    report's `errors`. An unusable contract or option raises `InputError`.
    """
    if fail_on not in FAIL_ON_LEVELS:
        raise InputError(f"fail_on cannot be '{fail_on}'. Choose from: {', '.join(FAIL_ON_LEVELS)}.")
    access = given_access(catalogs, import_paths, fetch, ca_bundle, timeout)
    workspace = Workspace(Options.for_reading(config, access))
    tally, reader = MismatchTally(), MessageReader()
    with collector_paused():
        checker = MessageChecker(Routes(_contracts(as_strings(contract), workspace, tally)))
    checked, skipped = [], []
    given = [messages] if isinstance(messages, str | bytes | os.PathLike) else messages
    for path, data, is_in_folder in _inputs(given, tally):
        try:
            message = reader.read(DISK.read(path) if data is None else data, path)
            outcome = checker.check(message)
        except InputError as error:
            if is_in_folder and _is_other_file(error, path):
                skipped.append(path)
            else:
                tally.add_error(error)
                checked.append(CheckedMessage(path, "not-checked"))
            continue
        if outcome.mismatches:
            tally.add(message, outcome)
        checked.append(_checked(path, outcome))
    errors = list(tally.errors())
    if not (checked or errors):
        raise InputError("There is no message to check. Name a saved request or reply, or a folder of them.")
    return ValidationReport(tuple(checked), tuple(tally.mismatches()), tuple(errors), tuple(skipped), fail_on)


def _contracts(paths: tuple[str, ...], workspace: Workspace, tally: MismatchTally) -> list[Contract]:
    """One that cannot be read does not stop the others."""
    contracts, errors = [], []
    for path in find_contracts(paths, workspace.excludes, workspace.reader, schemas=True):
        try:
            contracts.append(workspace.reader(path).read(path, schemas=True))
        except InputError as error:
            errors.append(error)
            tally.add_error(error)
    if not contracts:
        raise errors[0] if errors else InputError("Name the contract: a WSDL, a schema or a folder of them.")
    return contracts


def _inputs(messages: Iterable[PathLike | bytes], tally: MismatchTally) -> Iterator[_Input]:
    for number, given in enumerate(messages, start=1):
        if isinstance(given, bytes):
            yield _Input(f"<message {number}>", given)
        elif (path := os.fspath(given)) == STANDARD_INPUT:
            yield _Input("<stdin>", sys.stdin.buffer.read(limits.DOCUMENT_BYTES + 1))
        elif os.path.isdir(path):
            files = list(_files_in(path, tally, set()))
            if not files:
                tally.add_error(InputError("There is no message to check in this folder.", path))
            yield from (_Input(file, None, True) for file in files)
        else:
            yield _Input(path)


def _files_in(folder: str, tally: MismatchTally, visited: set[str]) -> Iterator[str]:
    """Without hidden files and pipes. Traffic is often ignored by git, so that is not asked."""
    if (real_path := os.path.realpath(folder)) in visited:
        return
    visited.add(real_path)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        tally.add_error(InputError(f"This folder cannot be read: {error.strerror}.", folder))
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        # For a plain file, the listing spares asking the disk again.
        if entry.is_file(follow_symlinks=False):
            yield entry.path
        elif os.path.isdir(entry.path):
            yield from _files_in(entry.path, tally, visited)
        elif os.path.isfile(entry.path) or not os.path.exists(entry.path):
            yield entry.path


def _is_other_file(error: InputError, path: str) -> bool:
    """Whether a file of a folder is there for another reason. One named .xml is taken for a message."""
    if isinstance(error, ContractAsMessageError):
        return True
    return isinstance(error, NotAMessageError) and not path.lower().endswith((".xml", ".xml.gz"))


def _checked(path: str, outcome: Outcome) -> CheckedMessage:
    route, status = outcome.route, _status(outcome)
    if route and route.operation:
        return CheckedMessage(path, status, route.operation, route.direction)
    return CheckedMessage(path, status)


def _status(outcome: Outcome) -> Status:
    kinds = {mismatch.kind for mismatch in outcome.mismatches if fails(mismatch.kind)}
    if not kinds:
        return "valid"
    return "not-checked" if kinds == {UNCHECKED} else "invalid"
