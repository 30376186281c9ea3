"""Schemas that are contracts of their own, and global elements that no message reaches."""

import pytest

import wsap
from tests.antipattern.compatibility.pairs import assert_proves, schema_of, sequence, summary, wsdl_of
from tests.antipattern.compatibility.test_command import OPTIONAL, REQUIRED, commit, git, importing
from tests.contracts import definitions, schema, types, write

B, R, C = "breaking", "risky", "compatible"
TIGHTENED = [("field-made-required", "request", B), ("field-made-required", "response", C)]
LOOSE, TIGHT = schema_of(OPTIONAL), schema_of(REQUIRED)
WSDL = wsdl_of(OPTIONAL)


def event(name="Paid", least=0, kind="element"):
    content = f'<xs:sequence><xs:element name="id" type="xs:int" minOccurs="{least}"/></xs:sequence>'
    if kind != "element":
        return f'<xs:{kind} name="{name}">{content}</xs:{kind}>'
    return f'<xs:element name="{name}"><xs:complexType>{content}</xs:complexType></xs:element>'


def events(*components, namespace="urn:events"):
    return schema("".join(components), namespace)


def imports(location, namespace="urn:events"):
    return f'<xs:import namespace="{namespace}" schemaLocation="{location}"/>'


def wsdl_importing(location):
    return WSDL.replace('<element name="Ask"', imports(location) + '<element name="Ask"')


PAID, PAID_TIGHT, SENT = events(event()), events(event(least=1)), events(event("Sent"))
BOTH = events(event(), event("Sent"))
LIBRARY = events(event("Money", kind="complexType"))
INCLUDE = '<xs:include schemaLocation="part.xsd"/>'
ATTRIBUTES = """<xs:attribute name="lang" type="xs:string"/>
<xs:attributeGroup name="Common"><xs:attribute name="id"/></xs:attributeGroup>"""
REMOVED = [("element-removed", "", B)]
CASES = {
    "an edit": ({"e.xsd": PAID}, {"e.xsd": PAID_TIGHT}, TIGHTENED),
    "its reverse": (
        {"e.xsd": PAID_TIGHT},
        {"e.xsd": PAID},
        [("field-made-optional", "request", C), ("field-made-optional", "response", B)],
    ),
    "a comment": ({"e.xsd": PAID}, {"e.xsd": PAID + "<!-- -->"}, []),
    "an element removed": ({"e.xsd": BOTH}, {"e.xsd": PAID}, REMOVED),
    "an element added": ({"e.xsd": PAID}, {"e.xsd": BOTH}, [("element-added", "", C)]),
    "a new namespace": (
        {"e.xsd": BOTH},
        {"e.xsd": BOTH.replace("urn:events", "urn:v2")},
        [("namespace-changed", "request", B)],
    ),
    "a first namespace": (
        {"e.xsd": events(event(), namespace="")},
        {"e.xsd": PAID},
        [("namespace-changed", "request", B)],
    ),
    "a new error": (
        {"e.xsd": PAID},
        {"e.xsd": PAID.replace("minOccurs", 'typ="a" minOccurs')},
        [("error-added", "", B)],
    ),
    "a type that no element uses": (
        {"e.xsd": events(event(), event("T", kind="complexType"))},
        {"e.xsd": PAID},
        [],
    ),
    "a library's type": ({"e.xsd": LIBRARY}, {"e.xsd": LIBRARY.replace('"0"', '"1"')}, TIGHTENED),
    "a library's group": (
        {"e.xsd": events(event(kind="group"))},
        {"e.xsd": events(event(least=1, kind="group"))},
        TIGHTENED,
    ),
    "a library's attributes": (
        {"e.xsd": events(ATTRIBUTES)},
        {"e.xsd": events(ATTRIBUTES.replace("string", "int").replace('"id"', '"id" use="required"'))},
        [*TIGHTENED, ("type-changed", "request", B), ("type-changed", "response", C)],
    ),
    "a library's type renamed": (
        {"e.xsd": LIBRARY},
        {"e.xsd": LIBRARY.replace("Money", "Cash")},
        [("definition-added", "", C), ("definition-removed", "", B)],
    ),
    "a fragment": (
        {"e.xsd": events(INCLUDE), "part.xsd": events(event(), namespace="")},
        {"e.xsd": events(INCLUDE), "part.xsd": events(event(least=1), namespace="")},
        TIGHTENED,
    ),
    "a fragment deleted": (
        {"e.xsd": events(INCLUDE), "part.xsd": PAID},
        {"e.xsd": events(INCLUDE)},
        [("unresolved", "", B)],
    ),
    "a fragment no longer included": (
        {"e.xsd": events(INCLUDE, event("Sent")), "part.xsd": PAID},
        {"e.xsd": SENT, "part.xsd": PAID},
        REMOVED,
    ),
    "deleted": ({"e.xsd": PAID}, {}, REMOVED),
    "deleted, and its import stays": (
        {"a.xsd": events(imports("e.xsd"), event("Own"), namespace="urn:a"), "e.xsd": PAID},
        {"e.xsd": PAID},
        REMOVED,
    ),
    "deleted with the import of it": (
        {"a.xsd": events(imports("e.xsd"), namespace="urn:a"), "e.xsd": PAID},
        {"a.xsd": events(namespace="urn:a")},
        REMOVED,
    ),
    "added": ({}, {"e.xsd": PAID}, [("element-added", "", C)]),
    "moved": ({"e.xsd": PAID}, {"deep/f.xsd": PAID}, []),
    "moved and edited": ({"e.xsd": PAID}, {"deep/f.xsd": PAID_TIGHT}, TIGHTENED),
    "two versions moved": (
        {"v1/e.xsd": PAID, "v2/e.xsd": PAID_TIGHT},
        {"x/v1/e.xsd": PAID + "\n", "x/v2/e.xsd": PAID_TIGHT + "\n"},
        [],
    ),
    "split": ({"e.xsd": BOTH}, {"e.xsd": PAID, "f.xsd": SENT}, []),
    "split, with a new error": (
        {"e.xsd": BOTH},
        {"e.xsd": PAID, "f.xsd": SENT.replace("minOccurs", 'typ="a" minOccurs')},
        [("error-added", "", B)],
    ),
    "merged": ({"e.xsd": PAID, "f.xsd": SENT}, {"e.xsd": BOTH}, []),
    "a new version beside the old": (
        {"e.xsd": PAID},
        {"e.xsd": PAID_TIGHT.replace("urn:events", "urn:v2"), "e-v1.xsd": PAID},
        [("element-added", "", C)],
    ),
    "a copy": ({"e.xsd": BOTH, "c/e.xsd": BOTH}, {"e.xsd": PAID, "c/e.xsd": BOTH + "\n"}, REMOVED),
    "now imported": ({"s.wsdl": WSDL, "e.xsd": PAID}, {"s.wsdl": wsdl_importing("e.xsd"), "e.xsd": PAID}, []),
    "now imported, and moved": (
        {"s.wsdl": WSDL, "e.xsd": LIBRARY},
        {"s.wsdl": wsdl_importing("f.xsd"), "f.xsd": LIBRARY},
        [],
    ),
    "now imported, and edited": (
        {"s.wsdl": WSDL, "e.xsd": PAID},
        {"s.wsdl": wsdl_importing("e.xsd"), "e.xsd": PAID_TIGHT},
        TIGHTENED,
    ),
    "no longer imported": (
        {"s.wsdl": wsdl_importing("e.xsd"), "e.xsd": PAID},
        {"s.wsdl": WSDL, "e.xsd": PAID},
        [],
    ),
    "no longer imported, and edited": (
        {"s.wsdl": wsdl_importing("e.xsd"), "e.xsd": PAID},
        {"s.wsdl": WSDL, "e.xsd": PAID_TIGHT},
        TIGHTENED,
    ),
    "an element that no message reaches": (
        {"s.wsdl": wsdl_importing("e.xsd"), "e.xsd": PAID},
        {"s.wsdl": wsdl_importing("e.xsd"), "e.xsd": PAID_TIGHT},
        [("field-made-required", "request", R)],
    ),
    "one that is harmless in the chosen direction": (
        {"s.wsdl": wsdl_importing("e.xsd"), "e.xsd": PAID},
        {"s.wsdl": wsdl_importing("e.xsd"), "e.xsd": PAID_TIGHT, "wsap.toml": 'diff.direction = "response"'},
        [("field-made-required", "response", C)],
    ),
    "a WSDL that has only types, deleted": (
        {"t.wsdl": definitions(types(event()))},
        {},
        [("element-removed", "", R)],
    ),
    "a type that only anyType can hold, removed": (
        {"s.wsdl": wsdl_of(sequence('<element name="a"/>') + sequence("", "Known"))},
        {"s.wsdl": wsdl_of(sequence('<element name="a"/>'))},
        [("subtype-removed", "request", R)],
    ),
    "one that is removed": (
        {"s.wsdl": wsdl_importing("e.xsd"), "e.xsd": BOTH},
        {"s.wsdl": wsdl_importing("e.xsd"), "e.xsd": PAID},
        [("element-removed", "", R)],
    ),
    "one that another contract sends": (
        {
            "s.wsdl": importing("t.xsd"),
            "t.xsd": LOOSE,
            "o.wsdl": importing("t.xsd").replace("tns:Ask", "tns:Answer"),
        },
        {
            "s.wsdl": importing("t.xsd"),
            "t.xsd": TIGHT,
            "o.wsdl": importing("t.xsd").replace("tns:Ask", "tns:Answer"),
        },
        TIGHTENED,
    ),
}


@pytest.fixture
def reports(tmp_path, monkeypatch):
    """Compares two sets of files as folders, against git, and as the hook does."""

    def compare(old, new):
        write(tmp_path / "old", old | {"README": ""})
        write(tmp_path / "new", old | {"README": ""})
        monkeypatch.chdir(tmp_path / "new")
        git("init", "-q")
        commit()
        git("rm", "-rq", ".")
        write(tmp_path / "new", new | {"README": ""})
        git("add", "-A")
        return wsap.diff("../old", "."), wsap.diff(against="HEAD"), wsap.diff(against="HEAD", tracked=True)

    return compare


@pytest.mark.parametrize(("old", "new", "expected"), CASES.values(), ids=CASES)
def test_an_edit_among_schemas(reports, old, new, expected):
    for report in reports(old, new):
        assert (summary(report.changes), report.errors) == (expected, ())
    if old.keys() == new.keys() == {"e.xsd"}:
        assert summary(wsap.diff("../old/e.xsd", "e.xsd").changes) == expected
        assert summary(wsap.diff("e.xsd", against="HEAD").changes) == expected


@pytest.mark.parametrize("old", [{"e.xsd": PAID}, {}], ids=["edited", "added"])
@pytest.mark.parametrize("damaged", [PAID + "<oops", "", "<html/>"], ids=["malformed", "empty", "no schema"])
def test_a_schema_that_cannot_be_read_is_status_2(reports, old, damaged):
    assert [report.exit_status for report in reports(old, {"e.xsd": damaged})] == [2, 2, 2]


def test_a_malformed_schema_may_be_mended(reports):
    _, *in_git = reports({"e.xsd": "<oops"}, {"e.xsd": PAID})
    assert [summary(report.changes) for report in in_git] == [[("unresolved", "", R)]] * 2


@pytest.mark.parametrize("path", ["a", "a/e.xsd", "b", "b/e.xsd"])
def test_a_moved_schema_is_followed_from_either_end(reports, path):
    reports({"a/e.xsd": PAID}, {"b/e.xsd": PAID_TIGHT})
    assert summary(wsap.diff(path, against="HEAD").changes) == TIGHTENED


def test_a_break_has_a_witness(tmp_path):
    write(tmp_path, {"a.xsd": LOOSE, "b.xsd": schema_of(sequence('<element name="b" type="int"/>'))})
    proved = wsap.diff(tmp_path / "a.xsd", tmp_path / "b.xsd").failures
    assert [change.message for change in proved] == ["Ask/a was removed", "Ask/b is new, and required"]
    for change in proved:
        assert_proves(change, OPTIONAL, sequence('<element name="b" type="int"/>'))


def test_the_direction_can_be_set_by_path(reports):
    settings = (
        '[diff]\ndirection = "response"\n[[overrides]]\npaths = ["in/"]\ndiff = { direction = "request" }'
    )
    old = {"in/e.xsd": PAID, "out/e.xsd": PAID}
    for report in reports(old, dict.fromkeys(old, PAID_TIGHT) | {"wsap.toml": settings}):
        found = [(change.file, change.direction, change.level) for change in report.changes]
        assert found == [("in/e.xsd", "request", B), ("out/e.xsd", "response", C)]


@pytest.mark.parametrize(
    ("text", "message"),
    [('direction = "reponse"', "response"), ('directon = "both"', "no key 'directon' in diff")],
)
def test_a_mistake_in_the_table_is_named(reports, text, message):
    with pytest.raises(wsap.InputError, match=message):
        reports({"e.xsd": PAID}, {"e.xsd": PAID, "wsap.toml": f"[diff]\n{text}"})


def test_an_import_that_both_sides_lack_is_never_complete(reports):
    files = {"s.wsdl": importing("gone.xsd")}
    folders, against, _ = reports(files, files)
    # Each folder means a file of its own, whereas git knows that no such file has changed.
    assert [(report.complete, report.exit_status) for report in (folders, against)] == [
        (False, 2),
        (False, 0),
    ]
    assert "gone.xsd cannot be read on either side" in folders.errors[0].message


@pytest.mark.parametrize(
    "contract",
    [importing("https://example.org/t.xsd"), wsdl_importing("gone.xsd")],
    ids=["one URL", "unused"],
)
def test_a_missing_import_that_cannot_hide_a_change_passes(reports, contract):
    folders, against, _ = reports({"s.wsdl": contract}, {"s.wsdl": contract})
    assert [(report.complete, report.exit_status) for report in (folders, against)] == [(False, 0)] * 2
