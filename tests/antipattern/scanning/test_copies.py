"""Work on a content is done once, and a contract's results do not depend on what was scanned before it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wsap
from tests.contracts import definitions, schema, types, write
from tests.orders import WSDL11
from wsap.scanning import assessment
from wsap_metrics.aggregates import COLUMNS
from wsap_metrics.ck import ClassGroup, _System, measure_metrics
from wsap_metrics.class_metrics import aggregate_stubs
from wsap_metrics.java.compiled import compiled_classes
from wsap_metrics.java.generator import generate_stubs
from wsap_metrics.java.generator.layers import _circles
from wsap_metrics.java.printer import print_stubs
from wsap_metrics.reading import Reader, Store, read_contract
from wsap_metrics.validation.schemas import schema_problems

COMMON = """
<xs:simpleType name="Size"><xs:restriction base="xs:string"><xs:enumeration value="S"/></xs:restriction></xs:simpleType>
<xs:complexType name="Party"><xs:sequence><xs:element ref="tns:note"/></xs:sequence></xs:complexType>
<xs:complexType name="Text" mixed="true"/>
<xs:element name="note" type="xs:string"/>
<xs:group name="Lines"><xs:sequence><xs:element name="line"><xs:complexType/></xs:element></xs:sequence></xs:group>
"""
FIELD = '<xs:sequence><xs:element name="note" type="c:Size"/></xs:sequence>'
USES = {
    "field": f'<xs:complexType name="T">{FIELD}</xs:complexType>',
    "extension": f'<xs:complexType name="T"><xs:complexContent><xs:extension base="c:Party">{FIELD}'
    "</xs:extension></xs:complexContent></xs:complexType>",
    "mixed parent": f'<xs:complexType name="T"><xs:complexContent><xs:extension base="c:Text">{FIELD}'
    "</xs:extension></xs:complexContent></xs:complexType>",
    "restriction": '<xs:simpleType name="T"><xs:restriction base="c:Size"/></xs:simpleType>',
    "substitute": '<xs:element name="memo" substitutionGroup="c:note"/>',
    "group": '<xs:complexType name="T"><xs:group ref="c:Lines"/></xs:complexType>',
}


def module(folder, body, namespace="urn:test"):
    importing = '<xs:import namespace="urn:common" schemaLocation="common.xsd"/>'
    wsdl = definitions(types(importing + body, namespace)).replace(
        " xmlns:", ' xmlns:c="urn:common" xmlns:', 1
    )
    return str(write(folder, {"s.wsdl": wsdl, "common.xsd": schema(COMMON, "urn:common")}))


def stubs_in_turn(*paths):
    reader = Reader(Store())
    for path in paths:
        with reader.borrow(path) as contract:
            yield generate_stubs(contract)


def test_copies_of_a_schema_share_their_classes(tmp_path):
    first, second = stubs_in_turn(*(module(tmp_path / use, USES[use]) for use in ("field", "extension")))
    assert [package.name for package in second.packages] == ["common", "test"]
    assert first.packages[0] is second.packages[0]
    assert second.packages[1].beans[0].parent in first.packages[0].beans


@pytest.mark.parametrize("namespace", ["urn:test", "http://common"])
def test_stubs_and_their_metrics_do_not_depend_on_earlier_contracts(tmp_path, namespace):
    paths = [
        module(tmp_path / "plain", ""),
        *(module(tmp_path / use, USES[use], namespace) for use in USES),
    ] * 2
    for path, shared in zip(paths, stubs_in_turn(*paths), strict=True):
        alone = generate_stubs(read_contract(path))
        assert aggregate_stubs(shared, COLUMNS) == aggregate_stubs(alone, COLUMNS)
        assert print_stubs(shared, "s.wsdl") == print_stubs(alone, "s.wsdl")


@settings(derandomize=True, max_examples=100)
@given(st.fixed_dictionaries({name: st.sets(st.sampled_from("abcdef"), max_size=2) for name in "abcdef"}))
def test_a_layer_is_a_circle_and_follows_all_that_it_needs(needs):
    reach = {name: {name} for name in needs}
    for _ in needs:
        reach = {name: reached.union(*map(needs.get, reached)) for name, reached in reach.items()}
    done = set()
    for circle in _circles(needs):
        assert set(circle) == {name for name in reach[circle[0]] if circle[0] in reach[name]}
        done.update(circle)
        assert reach[circle[0]] <= done
    assert done == set(needs)


def test_a_copied_contract_is_assessed_once_for_each_configuration(tmp_path, monkeypatch):
    files = {f"{folder}/s.wsdl": WSDL11 for folder in "abc"}
    write(tmp_path, files | {"c/wsap.toml": 'select = ["invalid-schema"]'})
    alone = [wsap.scan(tmp_path / name).contracts[0] for name in files]
    assessed, original = [], assessment._assessed
    monkeypatch.setattr(assessment, "_assessed", lambda *args: assessed.append(args) or original(*args))
    together = wsap.scan(tmp_path, jobs=1).contracts
    assert len(assessed) == 2
    for copy, by_itself in zip(together, alone, strict=True):
        own = tuple(finding for finding in copy.findings if finding.rule != "duplicated-service")
        assert copy._replace(findings=own) == by_itself


def test_a_copied_wsdl_with_another_schema_is_assessed_again(tmp_path):
    module(tmp_path / "a", USES["field"])
    module(tmp_path / "b", USES["field"])
    write(tmp_path, {"b/common.xsd": schema(COMMON.replace("enumeration", "pattern    "), "urn:common")})
    first, second = wsap.scan(tmp_path, jobs=1).contracts
    assert first.class_metrics != second.class_metrics


def test_a_group_that_two_threads_measure_counts_each_client_once(tmp_path):
    classes = compiled_classes(generate_stubs(read_contract(module(tmp_path, USES["field"]))))
    once, twice = ClassGroup(classes), ClassGroup(classes)
    for _ in range(2):
        _System([twice]).measure(twice)
    assert measure_metrics([twice], ["ca"]) == measure_metrics([once], ["ca"])


def simple(name, base):
    return f'<xs:simpleType name="{name}"><xs:restriction base="{base}"/></xs:simpleType>'


def including(*files):
    return "".join(f'<xs:include schemaLocation="{file}"/>' for file in files)


def problems_in_turn(folder, *modules):
    """Each module is its schemas by name, in the order in which they are included."""
    reader = Reader(Store())
    for number, bodies in enumerate(modules):
        files = {name: schema(body) for name, body in bodies.items()}
        path = write(folder / str(number), {"s.wsdl": definitions(types(including(*files)))} | files)
        with reader.borrow(str(path)) as contract:
            yield sorted(problem.kind for problem in schema_problems(contract))


FIRST, SECOND = simple("A", "tns:B"), simple("B", "tns:A")
NUMBER, TEXT = simple("T", "xs:int") + simple("N", "xs:int"), simple("T", "xs:string") + simple("S", "xs:int")
USER = '<xs:element name="e" type="tns:T" default="x"/>' + simple("U", "tns:N") + simple("V", "tns:S")
MEMBER = '<xs:element name="head" type="xs:int"/><xs:element name="member" substitutionGroup="tns:head"/>'
OTHER_MEMBER = '<xs:element name="member"/>'
REDEFINER = (
    '<xs:redefine schemaLocation="original.xsd"><xs:simpleType name="T"><xs:restriction base="tns:T">'
    '<xs:maxLength value="5"/></xs:restriction></xs:simpleType></xs:redefine>'
)
ALIKE_BUT_FOR = {
    "the original of a redefinition": (
        {"new.xsd": REDEFINER, "original.xsd": TEXT},
        {"new.xsd": REDEFINER, "original.xsd": NUMBER},
    ),
    "the names that decide where a cycle is reported": (
        {"a.xsd": FIRST, "b.xsd": SECOND},
        {"b.xsd": FIRST, "a.xsd": SECOND},
    ),
    "the order of two definitions": (
        {"text.xsd": TEXT, "number.xsd": NUMBER, "user.xsd": USER},
        {"number.xsd": NUMBER, "text.xsd": TEXT, "user.xsd": USER},
    ),
    "an earlier definition of its own name": (
        {"other.xsd": OTHER_MEMBER, "member.xsd": MEMBER},
        {"member.xsd": MEMBER, "other.xsd": OTHER_MEMBER},
    ),
}


@pytest.mark.parametrize("difference", ALIKE_BUT_FOR)
def test_a_schemas_problems_do_not_depend_on_an_earlier_copy(tmp_path, difference):
    earlier, later = ALIKE_BUT_FOR[difference]
    [alone] = problems_in_turn(tmp_path / "alone", later)
    _, after_a_copy = problems_in_turn(tmp_path / "together", earlier, later)
    assert alone
    assert after_a_copy == alone
