"""How a contract is written down changes nothing, and no damage to it breaks a scan."""

import re
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

import wsap
from tests.contracts import GOD_OBJECT, VAGUE, declarations, definitions, schema, service, types, write
from tests.support import EXAMPLES
from wsap_metrics.features import measure_features
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading import read_contract

POOL = [
    *GOD_OBJECT,
    *VAGUE,
    *(f"get{name}(customerId:int) -> {name}" for name in ["Name", "City", "Zip", "Fax", "Age"]),
]
services = st.lists(st.sampled_from(POOL), min_size=1, unique=True) | st.just(POOL) | st.just(GOD_OBJECT)
seeded = settings(derandomize=True, deadline=None, max_examples=25, database=None)


def outcome(files):
    with tempfile.TemporaryDirectory() as folder:
        path = write(Path(folder), files)
        [report] = wsap.scan(path, select=["antipatterns", "design"]).contracts
        findings = sorted((finding.rule, finding.fingerprint, finding.groups) for finding in report.findings)
        return measure_features(Interface(read_contract(path))), report.antipatterns, findings


@seeded
@given(services, st.permutations(["", "a", "b", "xsd", "é"]))
def test_prefixes(signatures, prefixes):
    plain = text = service(signatures)
    for old, new in zip(("wsdl", "xs", "soap", "tns"), prefixes, strict=False):
        text = text.replace(f"xmlns:{old}=", f"xmlns:{new}=" if new else "xmlns=")
        text = re.sub(rf'(?<=[</"]){old}:', f"{new}:" if new else "", text)
    assert outcome({"s.wsdl": text}) == outcome({"s.wsdl": plain})


@seeded
@given(services, st.randoms(use_true_random=False))
def test_order_of_declarations(signatures, random):
    components, items = declarations(signatures)
    random.shuffle(components)
    items.append(types("".join(components)))
    random.shuffle(items)
    assert outcome({"s.wsdl": definitions("".join(items))}) == outcome({"s.wsdl": service(signatures)})


@seeded
@given(services, st.randoms(use_true_random=False))
def test_order_of_operations_bears_only_on_the_proposed_parts(signatures, random):
    def without_groups(ordered):
        features, verdicts, findings = outcome({"s.wsdl": service(ordered)})
        return features, verdicts, [finding[:2] for finding in findings]

    assert without_groups(random.sample(signatures, len(signatures))) == without_groups(signatures)


@seeded
@given(services, st.text(" \t\r\n", max_size=4), st.text(" \t\r\n", min_size=1, max_size=3))
def test_white_space(signatures, between, inside):
    plain = service(signatures)
    text = re.sub(r">\s*<", f">{between}<", plain).replace(" ", inside)
    assert outcome({"s.wsdl": text}) == outcome({"s.wsdl": plain})


@seeded
@given(services, st.integers(0, 60), st.integers(0, 60))
def test_splitting_into_files(signatures, schema_cut, wsdl_cut):
    components, items = declarations(signatures)
    imports = '<wsdl:import namespace="urn:test" location="parts/abstract.wsdl"/>'
    own_schema = '<xs:include schemaLocation="parts/more.xsd"/>' + "".join(components[schema_cut:])
    files = {
        "s.wsdl": definitions(imports + types(own_schema) + "".join(items[wsdl_cut:])),
        "parts/abstract.wsdl": definitions("".join(items[:wsdl_cut])),
        "parts/more.xsd": schema("".join(components[:schema_cut])),
    }
    assert outcome(files) == outcome({"s.wsdl": service(signatures)})


AWKWARD = Path(__file__).with_name("awkward")
SAMPLES = [
    path.read_bytes() for path in (EXAMPLES / "legacy-gateway.wsdl", *sorted(AWKWARD.glob("*/service.wsdl")))
]
ODD_VALUES = [
    b'""',
    b'" "',
    b'":"',
    b'"tns:"',
    b'"-1"',
    b'"\xc2\xb2"',
    b'"#any"',
    b'"http://["',
    b'"xs:anyType"',
]


@st.composite
def damaged(draw):
    """Mostly damage that leaves the XML well-formed, since that reaches furthest."""
    data = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 6))):
        pattern = draw(
            st.sampled_from([rb'(?<=[ep"t]=)"[^"]*"', rb' \w+="[^"]*"', rb"<[^<>]*/>", rb"(?s).{1,9}"])
        )
        if matches := list(re.finditer(pattern, data)):
            target = draw(st.sampled_from(matches))
            likely = ODD_VALUES if target[0].startswith(b'"') else [b""]
            new = draw(st.sampled_from(likely) | st.sampled_from(matches).map(lambda match: match[0]))
            data = data[: target.start()] + new + data[target.end() :]
    return data


@settings(seeded, max_examples=400, deadline=10_000)
@given(damaged() | st.binary(max_size=40))
def test_damage_gives_findings_or_a_refusal(data):
    with tempfile.TemporaryDirectory() as folder:
        [contract] = wsap.scan(write(Path(folder), {"s.wsdl": data})).contracts
    if contract.error:
        assert "wsap failed" not in contract.error.message
    else:
        assert all(0 <= verdict.probability <= 1 for verdict in contract.antipatterns.values())
