"""Whether samples are valid, whether `validate` agrees with xmlschema, and whether zeep's requests pass.

python benchmarks/messages.py [DATA [EVERY_NTH_CONTRACT FIRST]]
"""

import csv
import signal
import sys
import tempfile
import warnings
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from random import Random

import xmlschema
from lxml import etree
from timing import data_folder

import wsap
from wsap.messages.calls.endpoints import endpoints_of
from wsap_metrics.reading import read_contract

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.messages import Oracle, damaged_copies, parts_of, recording_server, zeep_client

# Of each contract, so that the largest do not drown the others.
OPERATIONS_DAMAGED = 3
OPERATIONS_CALLED = 5
PATIENCE_SECONDS = 2
counts = Counter()


class TooSlowError(Exception):
    pass


def count(what, is_good, *details):
    counts[what, bool(is_good)] += 1
    if not is_good:
        print(f"{what}:", *details, file=sys.stderr)


def literal_calls(contract):
    """Of the first SOAP binding of each port type, by the binding's name."""
    first = {}
    for endpoint in endpoints_of(contract):
        if endpoint.protocol in ("soap11", "soap12"):
            first.setdefault(endpoint.names.get("port type"), endpoint)
    return {
        endpoint.names["binding"]: [
            call for call in endpoint.calls.values() if call.request and not call.request.encoded
        ]
        for endpoint in first.values()
    }


def is_accepted(oracle, envelope, message):
    nodes = parts_of(envelope, "Header") + parts_of(envelope)
    roots = message.headers + message.body
    return len(nodes) == len(roots) and all(map(oracle.accepts, nodes, roots))


def verdict_in_time(oracle, envelope, message):
    """None if xmlschema gives none. On a long text, one of its patterns can backtrack for hours."""

    def give_up(*_):
        raise TooSlowError

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE_SECONDS)
    try:
        return is_accepted(oracle, envelope, message)
    except TooSlowError:
        return None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def judge_samples(path, binding, calls, oracle):
    """The messages to validate, each with xmlschema's verdict, and the whole request of each operation."""
    cases, requests, random = [], {}, Random(0)
    damaged = {call.name for call in random.sample(calls, min(len(calls), OPERATIONS_DAMAGED))}
    for reply, minimal in ((False, False), (False, True), (True, False)):
        label = "replies" if reply else f"{'minimal ' * minimal}requests"
        made, errors = wsap.samples(path, port=binding.local, reply=reply, minimal=minimal)
        by_name = {}
        for sample in made:
            if not minimal:
                count(
                    "samples that keep their optional parts",
                    "no valid way" not in sample.xml,
                    path,
                    sample.operation,
                )
            by_name.setdefault(sample.operation, []).append(etree.fromstring(sample.xml.encode()))
        for call in calls:
            message = call.response if reply else call.request
            if message is None or message.encoded:
                continue
            envelope = by_name[call.name].pop(0) if by_name.get(call.name) else None
            is_valid = envelope is not None and is_accepted(oracle, envelope, message)
            reasons = (error.message for error in errors if f" {call.name}:" in error.message)
            count(f"{label} that xmlschema accepts", is_valid, path, call.name, *reasons)
            if envelope is None:
                continue
            cases.append(("samples", call.name, envelope, is_valid))
            if not (reply or minimal):
                requests[call.name] = deepcopy(envelope)
            if call.name in damaged and not minimal:
                for damage, twin in damaged_copies(envelope, random):
                    verdict = verdict_in_time(oracle, twin, message)
                    counts["damaged copies that xmlschema judges in time", verdict is not None] += 1
                    if verdict is None:
                        continue
                    counts["damaged copies that xmlschema refuses", not verdict] += 1
                    cases.append(("damaged copies", f"{call.name} {damage}", twin, verdict))
    return cases, requests


def call_with_zeep(client, binding, requests, address):
    """zeep reads the values of a sample, and writes a request of its own from them."""
    name = f"{{{binding.namespace}}}{binding.local}"
    for operation, envelope in list(requests.items())[:OPERATIONS_CALLED]:
        # zeep cannot read or send every valid message.
        with suppress(Exception):
            etree.strip_tags(envelope, etree.Comment)
            element, parts = client.wsdl.bindings[name].get(operation).input.body, parts_of(envelope)
            values = element.parse(parts[0] if len(parts) == 1 else parts[0].getparent(), client.wsdl.types)
            arguments = {key: values[key] for key in values or ()}
            client.create_service(name, address)[operation](
                **arguments, _soapheaders=parts_of(envelope, "Header")
            )
            yield operation


def measure(path, address, received):
    contract = read_contract(path)
    bindings = {binding: calls for binding, calls in literal_calls(contract).items() if calls}
    sent = [
        one for calls in bindings.values() for call in calls for one in (call.request, call.response) if one
    ]
    roots = [root for message in sent if not message.encoded for root in message.headers + message.body]
    if not bindings:
        return
    with tempfile.TemporaryDirectory() as folder:
        try:
            oracle = Oracle(contract, roots, folder)
        except (xmlschema.XMLSchemaException, etree.XMLSyntaxError) as error:
            count("contracts that xmlschema loads", False, path, str(error)[:150].replace("\n", " "))
            counts["operations in those that it does not", True] += sum(map(len, bindings.values()))
            return
    count("contracts that xmlschema loads", True)
    client = None
    with suppress(Exception):
        client = zeep_client(path)
    for binding, calls in bindings.items():
        cases, requests = judge_samples(path, binding, calls, oracle)
        received.clear()
        called = list(call_with_zeep(client, binding, requests, address)) if client else []
        if not cases:
            continue
        report = wsap.validate(
            [*(etree.tostring(case[2], encoding="utf-8") for case in cases), *received], path
        )
        words = {place.file: one.message for one in report.mismatches for place in one.places}
        for (kind, name, _, is_valid), checked in zip(cases, report.messages, strict=False):
            agrees = checked.status == ("valid" if is_valid else "invalid")
            count(
                f"{kind} on which validate agrees",
                agrees,
                path,
                name,
                checked.status,
                words.get(checked.path, ""),
            )
        for name, request, checked in zip(called, received, report.messages[len(cases) :], strict=False):
            count("requests of zeep that pass", checked.status == "valid", path, name)
            if checked.status != "valid":
                envelope = etree.fromstring(request.partition(b"\r\n\r\n")[2])
                message = next(call.request for call in calls if call.name == name)
                count(
                    "of the others, xmlschema refuses too",
                    not is_accepted(oracle, envelope, message),
                    path,
                    name,
                )


def main():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    warnings.simplefilter("ignore")
    folder = data_folder() / "reviewed"
    every, first = map(int, sys.argv[2:] or (1, 0))
    with (folder / "labels.csv").open(encoding="utf-8") as labels:
        paths = [(folder / row["path"]).resolve() for row in csv.DictReader(labels)][first::every]
    # In a mixed order, so that the figures after Ctrl-C are those of a fair sample.
    Random(0).shuffle(paths)
    with recording_server() as (address, received), suppress(KeyboardInterrupt):
        for path in paths:
            [scanned] = wsap.scan(path, select=["correctness"], jobs=1).contracts
            is_valid = scanned.complete and all(finding.severity != "error" for finding in scanned.findings)
            counts["valid contracts", is_valid] += 1
            if is_valid:
                measure(path, address, received)
    for what in dict.fromkeys(what for what, _ in counts):
        good, total = counts[what, True], counts[what, True] + counts[what, False]
        print(f"{what}: {good:,} of {total:,} ({good / total:.2%})")


if __name__ == "__main__":
    main()
