"""Small edits whose level is easy to get wrong, and what the report says of them."""

import csv
from pathlib import Path

import pytest

import wsap
from tests.antipattern.compatibility.pairs import (
    changes_between,
    is_valid,
    record,
    schema_of,
    sequence,
    summary,
    wsdl_of,
)
from tests.antipattern.compatibility.test_schemas import A, B, C, R, field, list_of, one, optional
from tests.contracts import write

CHANGES = Path(__file__).with_name("changes")
with (CHANGES / "expected.csv").open(encoding="utf-8") as table:
    WORST_LEVELS = {row["case"]: row["worst_level"].split("|") for row in csv.DictReader(table)}
ANY = '<any processContents="lax" minOccurs="0" maxOccurs="unbounded"/>'
ACCEPTED = Path(__file__).with_name("accepted_by_0.2.0")


def changes_in(case):
    report = wsap.diff(CHANGES / case / "old", CHANGES / case / "new")
    assert not report.errors
    return report.changes


@pytest.mark.parametrize("case", WORST_LEVELS)
def test_each_case_has_its_worst_level(case):
    levels = [change.level for change in changes_in(case)]
    assert [*levels, "none"][0] in WORST_LEVELS[case]


@pytest.mark.parametrize(
    ("case", "expected"),
    {
        "reply-list-item-renamed": [("field-renamed", "response", B)],
        "field-swallowed-by-wildcard": [("optional-field-added", "response", R)],
        "field-far-from-wildcard": [
            ("optional-field-added", "request", C),
            ("optional-field-added", "response", R),
        ],
        "field-before-trailing-any": [
            ("ambiguity-added", "", R),
            ("optional-field-added", "request", R),
            ("optional-field-added", "response", C),
        ],
        "encoded-array-retyped": [("type-changed", "response", C), ("type-changed", "response", R)],
        "binding-loses-output": [("exchange-changed", "", B)] * 2,
        "lax-wildcard-constrained": [("wildcard-changed", "request", R)],
    }.items(),
)
def test_a_case_has_these_changes_and_no_others(case, expected):
    assert summary(changes_in(case)) == expected


@pytest.mark.parametrize(
    "new",
    [
        A + optional("email", "int"),
        A + field("email"),
        optional("email") + A,
        A + optional("email") + optional("web"),
    ],
    ids=["type", "count", "place", "two candidates"],
)
def test_a_field_that_is_unlike_the_removed_one_is_no_rename(new):
    changes = changes_between(wsdl_of(sequence(A + optional("fax"))), wsdl_of(sequence(new)))
    assert {change.subject for change in changes if change.kind == "field-removed"} == {
        "Ask/fax",
        "Answer/fax",
    }


def test_among_sorted_fields_only_a_similar_name_makes_a_rename():
    def kinds_with(name):
        old, new = ("".join(map(optional, ["a", "b", middle, "y", "z"])) for middle in ("mailAddress", name))
        return {change.kind for change in changes_between(wsdl_of(sequence(old)), wsdl_of(sequence(new)))}

    assert kinds_with("mobile") == {"field-removed", "optional-field-added"}
    assert kinds_with("emailAddress") == {"field-renamed"}


def renames(old, new):
    changes = changes_between(wsdl_of(old), wsdl_of(new))
    renamed = [
        change for change in changes if (change.kind, change.direction) == ("field-renamed", "response")
    ]
    assert all(change.level == B and change.witness for change in renamed)
    return [change.message for change in renamed]


MANY = 'minOccurs="0" maxOccurs="unbounded"'


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (A + optional("zipCode", "int"), A + optional("zip_code", "long"), "zipCode is now called zip_code"),
        (A + optional("zip"), A + field("Zip"), "zip is now called Zip"),
        (A + optional("tel"), A + optional("web") + optional("telNumber"), "tel is now called telNumber"),
        (A + optional("адрес"), optional("адресДоставки") + A, "адрес is now called адресДоставки"),
        (A + optional("colour"), optional("color") + A, "colour is now called color"),
        (A + optional("fax"), A + optional("email"), "fax was replaced by email"),
        (field("string", "string", MANY), field("long", "long", MANY), "string was replaced by long"),
    ],
)
def test_a_reply_whose_value_old_clients_no_longer_find_is_breaking(old, new, message):
    assert renames(sequence(old), sequence(new)) == [f"Answer/{message}"]


def test_an_element_that_becomes_an_attribute_is_renamed():
    new = record(f'<sequence>{A}</sequence><attribute name="id" type="string"/>')
    assert renames(sequence(A + optional("id")), new) == ["Answer/id is now called @id"]


@pytest.mark.parametrize(("old", "new"), [("enableCardPayment", "enableCashPayment"), ("line1", "line2")])
def test_shared_words_alone_make_no_rename(old, new):
    assert renames(sequence(A + optional(old)), sequence(optional(new) + A)) == []


@pytest.mark.parametrize(
    ("wildcard", "kind", "expected"),
    [
        ('processContents="lax"', "int", [("wildcard-changed", "request", R)]),
        ('processContents="lax"', "string", []),
        ('processContents="skip"', "int", []),
        ('processContents="lax" namespace="##other"', "int", []),
    ],
)
def test_a_new_global_attribute_under_a_wildcard(wildcard, kind, expected):
    old = record(f"<anyAttribute {wildcard}/>")
    new = f'{old}<attribute name="rank" type="{kind}"/>'
    message = '<Ask xmlns="urn:test" xmlns:t="urn:test" t:rank="first"/>'
    assert (is_valid(message, old) and not is_valid(message, new)) == bool(expected)
    changes = changes_between(wsdl_of(old), wsdl_of(new))
    assert summary(change for change in changes if change.level != C) == expected


def test_two_declarations_that_compete_are_still_an_error():
    changes = changes_between(wsdl_of(sequence(A)), wsdl_of(sequence(optional() + A)), strict=True)
    assert ("error-added", "", B) in summary(changes)


def test_an_element_with_no_name_is_an_error_and_no_field():
    changes = changes_between(wsdl_of(one()), wsdl_of(sequence(A + '<element type="int"/>')), strict=True)
    assert summary(changes) == [("error-added", "", B)]


def with_import(components, location=""):
    xml_import = f'<import namespace="urn:far" {location}/>'
    return wsdl_of(components).replace('"qualified">', f'"qualified" xmlns:far="urn:far">{xml_import}')


def test_a_type_that_moves_is_named(tmp_path):
    definition = sequence(field(more='form="unqualified"'))
    far = schema_of(definition).replace("urn:test", "urn:far")
    new = with_import("", 'schemaLocation="far.xsd"').replace("tns:T", "far:T")
    write(tmp_path, {"old.wsdl": wsdl_of(definition), "new.wsdl": new, "far.xsd": far})
    (change,) = wsap.diff(tmp_path / "old.wsdl", tmp_path / "new.wsdl").changes
    assert change.message == "Ask has the type T, which moved from the namespace urn:test to urn:far"


def test_a_field_with_another_type_from_a_missing_import_is_named():
    location = 'schemaLocation="https://example.org/far.xsd"'
    old, new = (with_import(one(kind), location) for kind in ("far:Price", "far:Amount"))
    changes = changes_between(old, new, strict=True)
    assert summary(changes) == [
        ("type-changed", "request", R),
        ("type-changed", "response", R),
        ("unresolved", "", R),
    ]
    assert any(
        change.message.startswith("Ask/a had the type Price, and now has the type Amount")
        for change in changes
    )


# 0.2.0 reported each of these otherwise, and wrote the file of its name with `--fail-on risky --accept`.
REPORTED_OTHERWISE = {
    "renamed": (sequence(A + field("b")), sequence(A + field("c"))),
    "list": (list_of("x", "y"), list_of("x", "z")),
    "trailing-wildcard": (sequence(A + ANY), sequence(A + optional("b") + ANY)),
    "far-wildcard": (sequence(A + ANY), sequence(optional("b") + A + ANY)),
}


@pytest.mark.parametrize("name", REPORTED_OTHERWISE)
def test_what_was_accepted_under_another_kind_stays_accepted(tmp_path, name):
    write(tmp_path, dict(zip(("old.wsdl", "new.wsdl"), map(wsdl_of, REPORTED_OTHERWISE[name]), strict=True)))
    sides = tmp_path / "old.wsdl", tmp_path / "new.wsdl"
    assert wsap.diff(*sides, fail_on="risky").failures
    assert wsap.diff(*sides, fail_on="risky", accepted=ACCEPTED / f"{name}.toml").failures == []


@pytest.mark.parametrize(
    ("name", "case", "before", "after"),
    [
        ("fault", "fault-renamed", "Denied", "AccessDenied"),
        ("media-type", "attachment-types-swapped", "image/png", "image/gif"),
        ("addressing", "addressing-loosened", "<wsam:AnonymousResponses/>", ""),
    ],
)
def test_a_released_acceptance_still_covers_a_change_to_a_call(tmp_path, name, case, before, after):
    text = next((CHANGES / case / "old").iterdir()).read_text(encoding="utf-8")
    write(tmp_path, {"a.wsdl": text, "b.wsdl": text.replace(before, after)})
    # The way back from looser addressing is the break.
    sides = sorted(tmp_path.iterdir(), reverse=name == "addressing")
    report = wsap.diff(*sides, accepted=ACCEPTED / f"{name}.toml")
    assert [(change.level, change.accepted) for change in report.changes] == [(B, "Agreed")]
