"""What keeps a large comparison linear must not change its result."""

from pathlib import Path

import pytest

import wsap
from tests.antipattern.compatibility.pairs import assert_proves, changes_between, sequence, wsdl_of
from tests.antipattern.compatibility.test_schemas import A, derived, field, optional, wildcard
from tests.contracts import XSD, write
from wsap.compatibility.messages import extensions
from wsap.compatibility.schemas import shared
from wsap.messages.shapes import resolver


def chain(first, middle=""):
    """T is extended 30 times over. `middle` is added to the twentieth."""
    links = (
        derived(
            f"E{n}",
            f"<sequence>{optional(f'e{n}')}{middle * (n == 20)}</sequence>",
            f"E{n - 1}" if n else "T",
        )
        for n in range(30)
    )
    return sequence(first) + "".join(links)


def attribute_chain(first, middle=""):
    """Likewise, but each adds an attribute."""
    links = (
        derived(f"E{n}", attribute(f"e{n}") + middle * (n == 20), f"E{n - 1}" if n else "T")
        for n in range(30)
    )
    return f'<complexType name="T">{first}</complexType>' + "".join(links)


def attribute(name, kind="long", use="optional"):
    return f'<attribute name="{name}" type="{kind}" use="{use}"/>'


M = attribute("m")
CHAINS = {
    "base's attribute retyped": (attribute_chain(M), attribute_chain(attribute("m", "int"))),
    "base's attribute renamed": (attribute_chain(M), attribute_chain(attribute("M"))),
    "attribute required": (attribute_chain("", M), attribute_chain("", attribute("m", use="required"))),
    "attribute added": (attribute_chain(""), attribute_chain("", M)),
    "attribute moved": (attribute_chain(M), attribute_chain("", attribute("m", "int"))),
    "attribute wildcard lost": (attribute_chain(M + "<anyAttribute/>"), attribute_chain("")),
    "base retyped": (chain(A), chain(field("a", "int"))),
    "base reordered": (chain(A + field("b")), chain(field("b") + A)),
    "base renamed": (chain(A), chain(field("b"))),
    "middle retyped": (chain(A, field("m")), chain(A, field("m", "int"))),
    "middle grows": (chain(A), chain(A, field("m"))),
    "moved to the middle": (chain(A + field("m")), chain(A, field("m"))),
    "wildcard lost": (chain(A + wildcard("##other")), chain(A)),
}


@pytest.mark.parametrize("declared", ["T", "E29"])
@pytest.mark.parametrize(("old", "new"), CHAINS.values(), ids=CHAINS)
def test_a_long_chain_of_extensions_has_the_changes_of_its_types_compared_whole(
    monkeypatch, old, new, declared
):
    def changes():
        texts = (wsdl_of(side).replace('type="tns:T"', f'type="tns:{declared}"') for side in (old, new))
        return {
            (change.fingerprint, change.level, bool(change.witness)) for change in changes_between(*texts)
        }

    quick = changes()
    monkeypatch.setattr(extensions, "FEWEST_BASES", 99)
    monkeypatch.setattr(resolver, "FEWEST_BASES", 99)
    assert quick
    assert quick == changes()


@pytest.mark.parametrize("compositor", ["sequence", "choice", "all"])
def test_each_of_many_retyped_fields_has_a_witness(compositor):
    fields = "".join(optional(f"f{n}", "long") for n in range(120))
    old = f'<complexType name="T"><{compositor}>{fields}</{compositor}></complexType>'
    new = old.replace("long", "byte")
    breaks = [change for change in changes_between(wsdl_of(old), wsdl_of(new)) if change.level == "breaking"]
    assert len(breaks) == 120
    for change in breaks[::20]:
        assert_proves(change, old, new)
    assert all(change.witness for change in breaks)


def test_large_witnesses_share_an_allowance():
    old = sequence("".join(field(f"f{n}", "long") for n in range(400)))
    changes = changes_between(wsdl_of(old), wsdl_of(old.replace("long", "byte")))
    assert sum(change.level == "breaking" for change in changes) == 400
    assert sum(bool(change.witness) for change in changes) == 50_000 // 402


def test_lone_schemas_that_share_an_import_have_the_changes_of_each_alone(tmp_path, monkeypatch):
    def schema(namespace, content):
        return f'<schema xmlns="{XSD}" xmlns:tns="urn:common" targetNamespace="urn:{namespace}">{content}</schema>'

    common = "".join(field(name.lower(), f"tns:{name}") for name in ("Plain", "Base", "Open"))
    common += (
        sequence(field("a", "long"), "Plain") + sequence(A, "Base") + sequence(wildcard("##other"), "Open")
    )
    own = {
        "first": field("first"),
        "second": field("second"),
        "heir": field("heir") + derived("Sub", f"<sequence>{field('s', 'long')}</sequence>", "Base"),
        "guest": field("guest", "long"),
    }
    importing = '<import namespace="urn:common" schemaLocation="common.xsd"/>'
    files = {f"{name}.xsd": schema(name, importing + content) for name, content in own.items()}
    files["common.xsd"] = schema("common", common)
    write(tmp_path / "old", files)
    write(tmp_path / "new", {name: text.replace("long", "byte") for name, text in files.items()})

    def changes():
        report = wsap.diff(tmp_path / "old", tmp_path / "new")
        return {(change.message, change.level, change.witness, change.contracts) for change in report.changes}

    quick = changes()
    monkeypatch.setattr(shared, "_imported_files", lambda resolver: frozenset())
    assert quick == changes()
    assert {(message.split()[0], len(contracts)) for message, _, _, contracts in quick} >= {
        ("plain/a", 4),
        ("base(Sub)/s", 1),
        ("guest", 1),
    }


def test_lone_schemas_that_import_rival_definitions_in_another_order_share_no_comparison(tmp_path):
    def file(namespace, content):
        return f'<schema xmlns="{XSD}" targetNamespace="urn:{namespace}">{content}</schema>'

    files = {"x.xsd": file("common", field("sum", "string")), "y.xsd": file("common", field("sum", "long"))}
    for order in ("xy", "yx"):
        imports = (f'<import namespace="urn:common" schemaLocation="{name}.xsd"/>' for name in order)
        files[f"{order}.xsd"] = file(order, "".join(imports))
    write(tmp_path / "old", files)
    write(tmp_path / "new", {name: text.replace("long", "byte") for name, text in files.items()})
    changes = wsap.diff(tmp_path / "old", tmp_path / "new").changes
    assert {Path(contract).name for change in changes for contract in change.contracts} == {"yx.xsd"}
