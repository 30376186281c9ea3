"""A content that several contracts import is read once."""

import os
import weakref

import wsap
from tests.contracts import definitions, schema, types, write
from tests.metrics.reading.projects import ORDERS, importing
from tests.orders import WSDL11
from wsap.scanning import analysis
from wsap.scanning.analysis import judge
from wsap.support.collector import collector_paused
from wsap_metrics.reading import Reader, Store, limits, read_contract


def test_contracts_share_a_schema_until_its_bytes_change(tmp_path):
    write(tmp_path, {"a/s.wsdl": importing("../o.xsd"), "b/s.wsdl": importing("../o.xsd"), "o.xsd": ORDERS})
    reader = Reader(Store())
    first, second = (reader.read(str(tmp_path / folder / "s.wsdl")).schema for folder in "ab")
    assert first.documents[1] is second.documents[1]
    before = os.stat(tmp_path / "o.xsd")
    write(tmp_path, {"o.xsd": ORDERS.replace("Order", "Offer")})
    os.utime(tmp_path / "o.xsd", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert list(reader.read(str(tmp_path / "a/s.wsdl")).schema.elements) == [("urn:orders", "Offer")]


def test_one_contracts_redefinition_or_namespace_does_not_reach_another(tmp_path):
    redefined = '<xs:simpleType name="T"><xs:restriction base="tns:T"/></xs:simpleType>'
    files = {
        "a.wsdl": definitions(types(f'<xs:redefine schemaLocation="t.xsd">{redefined}</xs:redefine>')),
        "b.wsdl": definitions(types('<xs:include schemaLocation="t.xsd"/>')),
        "c.wsdl": definitions(types('<xs:include schemaLocation="t.xsd"/>', "urn:c")),
        "t.xsd": schema('<xs:simpleType name="T"/>', ""),
    }
    write(tmp_path, files)
    reader = Reader(Store())
    names = [set(reader.read(str(tmp_path / f"{name}.wsdl")).schema.types) for name in "abc"]
    assert names == [{("urn:test", "T"), ("urn:test", "_T")}, {("urn:test", "T")}, {("urn:c", "T")}]


def test_the_file_that_was_used_longest_ago_makes_room(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SHARED_BYTES", 2 * (len(ORDERS) + 1))
    for name in "abc":
        write(
            tmp_path,
            {
                f"{name}.wsdl": importing(f"{name}.xsd"),
                f"{name}.xsd": ORDERS.replace("Order", f"Order{name}", 1),
            },
        )
    read = Reader(Store()).read
    a, b, a_again, _, a_last, b_again = (read(str(tmp_path / f"{n}.wsdl")).sources[1] for n in "abacab")
    assert a is a_again is a_last and b is not b_again


def test_a_file_is_kept_long_only_once_a_second_contract_wants_it(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNSHARED_BYTES", 1)
    for name in "abc":
        own = ORDERS.replace("Order", f"Order{name}", 1)
        write(tmp_path, {f"{name}.wsdl": importing(f"{name}.xsd"), f"{name}.xsd": own})
    reader = Reader(Store())

    def schema_of(name):
        with reader.borrow(str(tmp_path / f"{name}.wsdl")) as contract:
            return contract.sources[1]

    a, a_next, b, _, b_later, _, b_last, a_last = map(schema_of, "aabcbcba")
    assert a is a_next is a_last
    assert b is not b_later and b_later is b_last


def test_of_two_definitions_of_a_name_the_first_stands(tmp_path):
    includes = '<xs:include schemaLocation="a.xsd"/><xs:include schemaLocation="b.xsd"/>'
    files = {
        "s.wsdl": definitions(types(includes)),
        "a.xsd": schema('<xs:simpleType name="T"/>'),
        "b.xsd": schema('<xs:simpleType name="U"/><xs:complexType name="T"/>'),
    }
    defined = read_contract(write(tmp_path, files)).schema.types
    files_by_name = [(name.local, os.path.basename(found.place.file)) for name, found in defined.items()]
    assert files_by_name == [("T", "a.xsd"), ("U", "b.xsd")]


def test_a_scanned_contract_is_freed_without_the_garbage_collector(tmp_path, monkeypatch):
    roots = []

    def judge_and_watch(store, job, contract):
        roots.append(weakref.ref(contract.sources[0]))
        return judge(store, job, contract)

    monkeypatch.setattr(analysis, "judge", judge_and_watch)
    with collector_paused():
        wsap.scan(write(tmp_path, {"s.wsdl": WSDL11}), jobs=1)
        assert [root() for root in roots] == [None]


def test_edited_files_are_read_without_being_written(tmp_path):
    root = write(tmp_path, {"s.wsdl": importing("gone.xsd")})
    edits = {str(root): importing("new/O.xsd").encode(), str(tmp_path / "new/o.xsd"): ORDERS.encode()}
    assert Reader(Store().with_edits(edits)).read(str(root)).complete
    assert not read_contract(root).complete
