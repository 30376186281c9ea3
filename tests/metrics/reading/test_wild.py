"""Real contracts from many toolkits, against their manifest and against zeep."""

import csv
import warnings
from pathlib import Path

import pytest
import zeep
from msgspec.structs import replace

import wsap
from tests.support import DATA, EXAMPLES, needs_data
from wsap_metrics.interface.signatures import Unwrapper
from wsap_metrics.reading import read_contract

WILD = DATA / "wild"


def manifest():
    return list(csv.DictReader((WILD / "manifest.csv").read_text("utf-8").splitlines()))


@needs_data
def test_every_root_is_analysed_or_clearly_refused():
    rows = manifest()
    report = wsap.scan([WILD / row["path"] for row in rows])
    for row, contract in zip(rows, report.contracts, strict=True):
        if not row["operations"]:
            assert contract.error.line and "wsap failed" not in contract.error.message, row["path"]
        elif row["unresolved_imports"] == "0":
            assert contract.declared_operations == int(row["operations"]), row["path"]
        else:
            assert contract.error is None and contract.declared_operations >= int(row["operations"]), row[
                "path"
            ]


class Offline(zeep.Transport):
    def load(self, url):
        if "://" in url:
            raise OSError("the tests stay offline")
        return Path(url).read_bytes()


def zeep_parameters(message):
    """As a designer sees them: a lone element part stands for its children."""
    parts = list(message.parts.items())
    if len(parts) == 1 and (element := parts[0][1].element) is not None:
        if not isinstance(element.type, zeep.xsd.ComplexType):
            return [element.name]
        members = (*element.type.elements, *element.type.attributes)
        names = ["any" if isinstance(member, zeep.xsd.Any) else member.name for _, member in members]
        # zeep gives simple content, repeated groups and wildcard attributes names of its own.
        return None if any(not name or name.startswith("_value_") for name in names) else names
    return [part.element.name if part.element is not None else name for name, part in parts]


def compare_with_zeep(path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        document = zeep.wsdl.Document(str(path), Offline())
    contract = read_contract(path)
    # With no bindings, no part is set aside as a header; zeep's abstract messages keep those too.
    unwrapper = Unwrapper(replace(contract, bindings={}))
    theirs = {
        (port_type.name.namespace or "", port_type.name.localname, name): operation
        for definition in document._definitions.values()
        for port_type in definition.port_types.values()
        for name, operation in port_type.operations.items()
    }
    ours = {
        (*port_type.name, operation.name): operation
        for port_type in contract.port_types.values()
        for operation in port_type.operations
    }
    assert ours.keys() == theirs.keys(), path
    compared = 0
    for key, operation in ours.items():
        for use, message in (
            (operation.input, theirs[key].input_message),
            (operation.output, theirs[key].output_message),
        ):
            if message is not None and (expected := zeep_parameters(message)) is not None:
                assert sorted(parameter.name for parameter in unwrapper.parameters(use)) == sorted(
                    expected
                ), (
                    path,
                    key,
                )
                compared += 1
    return compared


def test_the_examples_agree_with_zeep():
    assert sum(map(compare_with_zeep, EXAMPLES.glob("*.wsdl"))) > 100


@needs_data
@pytest.mark.parametrize("half", [0, 1])
def test_operations_and_parameters_agree_with_zeep(half):
    loadable = [row["path"] for row in manifest() if row["zeep"] == "ok" and row["wsdl_version"] == "1.1"]
    assert sum(compare_with_zeep(WILD / path) for path in loadable[half::2]) > 1000
