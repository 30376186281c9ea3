"""`wsap.sample` and `wsap.samples`"""

import os
import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from wsap.config.settings import Options
from wsap.messages.calls.endpoints import endpoints_of
from wsap.messages.calls.wire import Endpoint, WireCall
from wsap.messages.samples.envelopes import EnvelopeWriter, is_unedited_sample
from wsap.messages.shapes.resolver import ShapeResolver
from wsap.support.collector import collector_paused
from wsap.support.files import OutputKind, check_output, write_files
from wsap.support.paths import PathLike, given_access
from wsap.workspace import Workspace
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.names.spelling import closest
from wsap_metrics.reading import Access
from wsap_metrics.reading.locations import without_credentials
from wsap_rules.phrases import listed

_LONGEST_FILE_NAME = 60
_NAMES_LISTED = 20
_ANY_FILE, _NO_FILE = "", "(?!)"


class SampleMessage(NamedTuple):
    operation: str
    # The whole envelope.
    xml: str
    action: str
    address: str
    # Its name in an output folder.
    file_name: str


class SampleSet(NamedTuple):
    samples: tuple[SampleMessage, ...]
    # For each operation that has no sample, the reason.
    errors: tuple[InputError, ...]


@collector_paused()
def samples(
    wsdl: PathLike,
    operation: str | None = None,
    *,
    reply: bool = False,
    minimal: bool = False,
    port: str | None = None,
    output: PathLike | None = None,
    config: PathLike | None = None,
    catalogs: PathLike | Iterable[PathLike] = (),
    import_paths: PathLike | Iterable[PathLike] = (),
    fetch: bool = False,
    ca_bundle: PathLike | None = None,
    timeout: float = Access().timeout,
) -> SampleSet:
    """A sample of each operation, or of those with one name, as `wsap sample` gives with the same options.

    They are written only if `output` names a folder. An unusable contract or option raises `InputError`.
    """
    path = os.fspath(wsdl)
    access = given_access(catalogs, import_paths, fetch, ca_bundle, timeout)
    workspace = Workspace(Options.for_reading(config, access))
    contract = workspace.reader(path).read(path)
    writer = EnvelopeWriter(ShapeResolver([contract], {}), minimal)
    calls = _chosen_calls(contract, operation, port, reply)
    made, errors, taken = [], [], set[str]()
    for endpoint, call in calls:
        name = _file_name(call.name, reply, taken)
        try:
            xml = writer.envelope(endpoint, call, reply)
            made.append(
                SampleMessage(call.name, xml, call.soap_action, without_credentials(endpoint.address), name)
            )
        except InputError as error:
            errors.append(error)
    if output is not None:
        _write(made, Path(output))
    return SampleSet(tuple(made), tuple(errors))


def sample(wsdl: PathLike, operation: str, **options: Any) -> SampleMessage:
    """One operation's sample. It takes the options of `samples`, and raises `InputError` if there is none."""
    made, errors = samples(wsdl, operation, **options)
    if not made:
        raise errors[0]
    return made[0]


def _chosen_calls(
    contract: Contract, operation: str | None, port: str | None, reply: bool
) -> list[tuple[Endpoint, WireCall]]:
    """Each operation once, at the endpoint that suits a sample best."""
    endpoints = [endpoint for endpoint in endpoints_of(contract) if endpoint.protocol != "http"]
    if port is not None:
        known = [name.local for endpoint in endpoints for name in endpoint.names.values()]
        _check_name(port, known, "SOAP port or binding", contract)
        endpoints = [
            endpoint for endpoint in endpoints if port in (name.local for name in endpoint.names.values())
        ]
    calls: dict[object, tuple[Endpoint, WireCall]] = {}
    offers = ((endpoint, call) for endpoint in endpoints for call in endpoint.calls.values())
    for endpoint, call in sorted(offers, key=lambda offer: _drawbacks(*offer)):
        calls.setdefault(call.place, (endpoint, call))
    if not calls:
        cause = "" if contract.complete else " An import is missing: `wsap scan` tells which."
        raise InputError(f"The contract has no SOAP operation.{cause}", contract.path)
    if operation is not None:
        _check_name(operation, [call.name for _, call in calls.values()], "SOAP operation", contract)
        return [(endpoint, call) for endpoint, call in calls.values() if call.name == operation]
    sent = [
        (endpoint, call) for endpoint, call in calls.values() if (call.response if reply else call.request)
    ]
    # With nothing to write, each call tells why.
    return sent or list(calls.values())


def _drawbacks(endpoint: Endpoint, call: WireCall) -> tuple[bool, ...]:
    return bool(call.request and call.request.encoded), not endpoint.address, endpoint.protocol != "soap11"


def _check_name(name: str, known: list[str], noun: str, contract: Contract) -> None:
    if name not in known:
        near = closest(name, known)
        advice = (
            f"Did you mean '{near}'?"
            if near
            else f"It has {listed(dict.fromkeys(known), _NAMES_LISTED) or 'none'}."
        )
        raise InputError(f"The contract has no {noun} '{name}'. {advice}", contract.path)


def _file_name(operation: str, reply: bool, taken: set[str]) -> str:
    """It differs from all others even where letter case does not count."""
    stem = re.sub(r"[^\w-]", "_", operation)[:_LONGEST_FILE_NAME] or "_"
    suffix = ".reply.xml" if reply else ".xml"
    names = (f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}" for number in count(1))
    name = next(name for name in names if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def _write(made: list[SampleMessage], folder: Path) -> None:
    files = {folder / one.file_name: one.xml for one in made}
    for path in files:
        # A signature cannot test a checksum, so it is given the answer.
        is_ours = path.is_file() and is_unedited_sample(path.read_bytes())
        check_output(path, OutputKind("a sample as wsap wrote it", _ANY_FILE if is_ours else _NO_FILE))
    write_files(files)
