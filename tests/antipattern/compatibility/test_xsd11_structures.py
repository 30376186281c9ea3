"""The structures of XSD 1.1 in a scan, a diff and its witnesses, against the xmlschema package."""

import os
import warnings
from collections import Counter
from random import Random

import pytest
import xmlschema

from tests.antipattern.compatibility.pairs import SERVICE, changes_between, record, schema_of
from tests.contracts import definitions
from wsap_metrics.reading import read_contract
from wsap_metrics.validation.schemas import schema_problems

SEEDS = int(os.environ.get("WSAP_RANDOM_EDITS", "80"))
VERSION = 'xmlns:vc="http://www.w3.org/2007/XMLSchema-versioning" vc:minVersion="1.1" xmlns:x="urn:x"'
A, B = '<element name="a" type="int"/>', '<element name="b" type="int"/>'
OTHER = '<any namespace="##other" processContents="lax"/>'


def in_xsd11(components, defaults="", attributes=""):
    schema = schema_of(components).replace("<schema ", f"<schema {VERSION} {attributes} ", 1)
    return schema.replace("\n", defaults, 1)


def wsdl(schema):
    return definitions(f"<wsdl:types>{schema}</wsdl:types>{SERVICE}")


def oracle(schema):
    """None if the schema is invalid."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return xmlschema.XMLSchema11(schema)
    except xmlschema.XMLSchemaException:
        return None


def errors(schema):
    problems = schema_problems(read_contract("a.wsdl", data=wsdl(schema).encode()))
    return [problem.message for problem in problems if problem.severity == "error"]


def opened(content, mode="interleave", wildcard=OTHER):
    return f'<openContent mode="{mode}">{wildcard}</openContent><sequence>{content}</sequence>'


def derived(base, content, method="extension"):
    body = f'<complexContent><{method} base="tns:Base">{content}</{method}></complexContent>'
    return record(base, "Base") + record(body)


def all_with(compositor, occurs=""):
    group = f'<group name="G"><{compositor}>{A}</{compositor}></group>'
    return group + record(f'<all><group ref="tns:G" {occurs}/>{B}</all>')


def attribute_wildcard(constraint):
    return f'<anyAttribute {constraint} processContents="lax"/>'


def assert_proven(change, old, new):
    verdicts = old.is_valid(change.witness), new.is_valid(change.witness)
    assert verdicts == ((True, False) if change.direction == "request" else (False, True)), change


@pytest.mark.parametrize(
    ("components", "is_valid"),
    [
        (all_with("all"), True),
        (all_with("sequence"), False),
        (all_with("all", 'minOccurs="0"'), False),
        (record(f'<all>{OTHER}<element name="a" maxOccurs="3"/></all>'), True),
        (derived(f"<all>{A}</all>", f"<all>{B}</all>"), True),
        (derived(f"<all>{A}</all>", f"<all>{A}</all>"), False),
        (derived(f"<all>{A}</all>", f'<all minOccurs="0">{B}</all>'), False),
        (derived(f"<sequence>{A}</sequence>", f"<all>{B}</all>"), False),
        (record('<choice><any notNamespace="urn:x"/><any namespace="urn:x"/></choice>'), True),
        (record('<choice><any notNamespace="urn:x"/><any namespace="urn:y"/></choice>'), False),
        (derived(opened(A, "suffix"), opened(B)), True),
        (derived(opened(A), opened(B, "suffix")), False),
        (derived(opened(A), opened(A, "suffix"), "restriction"), True),
        (derived(opened(A, "suffix"), opened(A), "restriction"), False),
        (derived(f"<sequence>{A}</sequence>", opened(A), "restriction"), False),
        (derived(opened(A), opened(A, wildcard="<any/>"), "restriction"), False),
        (derived(attribute_wildcard(""), attribute_wildcard('notQName="x:a"'), "restriction"), True),
        (derived(attribute_wildcard('notQName="x:a"'), attribute_wildcard(""), "restriction"), False),
        (
            derived(attribute_wildcard('notNamespace="##local"'), '<attribute name="a"/>', "restriction"),
            False,
        ),
    ],
)
def test_a_scan_finds_an_error_exactly_where_the_schema_is_invalid(components, is_valid):
    schema = in_xsd11(components)
    assert (oracle(schema) is not None) == is_valid
    assert (not errors(schema)) == is_valid, errors(schema)


def lax(constraint):
    return f'<sequence>{A}<any {constraint} processContents="lax" minOccurs="0"/></sequence>'


def with_default_attribute(use, applies="true"):
    group = f'<attributeGroup name="D"><attribute name="v" use="{use}"/></attributeGroup>'
    components = f'{group}<complexType name="T" defaultAttributesApply="{applies}"/>'
    return in_xsd11(components, attributes='defaultAttributes="tns:D"')


def with_default_open_content(content, attributes=""):
    return in_xsd11(record(content), f"<defaultOpenContent {attributes}>{OTHER}</defaultOpenContent>")


def types(*contents):
    return tuple(in_xsd11(record(content)) for content in contents)


NARROWINGS = {
    "open content removed": types(opened(A), f"<sequence>{A}</sequence>"),
    "open content made a suffix": types(opened(A + B), opened(A + B, "suffix")),
    "open content made strict": types(opened(A), opened(A, wildcard='<any namespace="##other"/>')),
    "a field required beside open content": types(opened(A), opened(A + B)),
    "a base's open content removed": (
        in_xsd11(derived(opened(A), f"<sequence>{B}</sequence>")),
        in_xsd11(derived(f"<sequence>{A}</sequence>", f"<sequence>{B}</sequence>")),
    ),
    "the default switched off": (
        with_default_open_content(f"<sequence>{A}</sequence>"),
        with_default_open_content(opened(A, "none", "")),
    ),
    "the default kept from empty types": (
        with_default_open_content("", 'appliesToEmpty="true"'),
        with_default_open_content(""),
    ),
    "a default attribute required": (with_default_attribute("optional"), with_default_attribute("required")),
    "default attributes off": (
        with_default_attribute("optional"),
        with_default_attribute("optional", "false"),
    ),
    "notNamespace": types(lax('notNamespace="urn:y"'), lax('notNamespace="urn:x urn:y"')),
    "notQName": types(lax(""), lax('notQName="x:n"')),
    "##defined": types(lax(""), lax('notQName="##defined"')),
    "notQName for attributes": types(attribute_wildcard(""), attribute_wildcard('notQName="x:n"')),
    "a wildcard leaves xs:all": types(
        f'<all>{A}<any namespace="##other" processContents="lax" minOccurs="0"/></all>', f"<all>{A}</all>"
    ),
    "fewer repeats in xs:all": types(
        *(f'<all>{A}<element name="b" maxOccurs="{most}"/></all>' for most in (3, 2))
    ),
    "repeats must now be together": types(
        f'<all><element name="a" minOccurs="2" maxOccurs="2"/>{B}</all>',
        f'<choice><sequence><element name="a" minOccurs="2" maxOccurs="2"/>{B}</sequence>'
        f'<sequence>{B}<element name="a" minOccurs="2" maxOccurs="2"/></sequence></choice>',
    ),
    "an extended xs:all gets an order": (
        in_xsd11(derived(f"<all>{A}</all>", f"<all>{B}</all>")),
        in_xsd11(derived(f"<sequence>{A}</sequence>", f"<sequence>{B}</sequence>")),
    ),
}


@pytest.mark.parametrize(("old", "new"), NARROWINGS.values(), ids=NARROWINGS)
def test_a_narrowing_breaks_requests_and_has_a_witness(old, new):
    changes = changes_between(wsdl(old), wsdl(new))
    [change] = [change for change in changes if (change.direction, change.level) == ("request", "breaking")]
    assert_proven(change, oracle(old), oracle(new))


def test_a_wildcard_that_excludes_its_siblings_knows_those_of_an_extension():
    siblings = derived(lax('notQName="##definedSibling"'), f"<sequence>{B}</sequence>")
    spelt_out = derived(lax('notQName="tns:a tns:b"'), f"<sequence>{B}</sequence>")
    too_few = spelt_out.replace("tns:a tns:b", "tns:a")
    assert not changes_between(wsdl(in_xsd11(siblings)), wsdl(in_xsd11(spelt_out)))
    assert changes_between(wsdl(in_xsd11(siblings)), wsdl(in_xsd11(too_few)))


def test_a_default_that_is_written_out_is_no_change():
    default = with_default_open_content(f"<sequence>{A}</sequence>")
    assert not changes_between(wsdl(default), wsdl(*types(opened(A))))


WILDCARDS = [
    'namespace="##other"',
    'namespace="urn:x"',
    'notNamespace="##targetNamespace urn:x"',
    'notNamespace="##targetNamespace" notQName="x:n"',
]
OCCURS = ["", 'minOccurs="0"', 'maxOccurs="2"', 'minOccurs="0" maxOccurs="2"']
OPTIONS = {
    "compositor": ["sequence", "all"],
    "a": OCCURS,
    "b": OCCURS,
    "is_extension": [False, True],
    "mode": [None, "interleave", "suffix"],
    "is_default": [False, True],
    "elements": WILDCARDS,
    "attributes": [None, *WILDCARDS],
    "default_attribute": [None, "optional", "required"],
}
CHILDREN = ["<a/>", "<a/>", "<b/>", "<b/>", "<x:n/>", "<x:m/>", "<y:n/>"]


def random_schema(choices):
    first, second = (f'<element name="{name}" {choices[name]}/>' for name in "ab")
    group = "<{0}>{{}}</{0}>".format(choices["compositor"]).format
    open_content = defaults = attributes = ""
    if choices["mode"]:
        wildcard = f'<any {choices["elements"]} processContents="lax"/>'
        open_content = f'<openContent mode="{choices["mode"]}">{wildcard}</openContent>'
    if choices["is_default"]:
        open_content, defaults = "", open_content.replace("openContent", "defaultOpenContent")
    any_attribute = attribute_wildcard(choices["attributes"]) if choices["attributes"] else ""
    components = record(open_content + group(first + second) + any_attribute)
    if choices["is_extension"]:
        components = derived(group(first) + any_attribute, open_content + group(second))
    if use := choices["default_attribute"]:
        components += f'<attributeGroup name="D"><attribute name="v" use="{use}"/></attributeGroup>'
        attributes = 'defaultAttributes="tns:D"'
    return in_xsd11(components, defaults, attributes)


def random_message(random):
    children = random.choices(CHILDREN, k=random.randrange(3))
    for name in ("<a/>", "<b/>"):
        children.insert(random.randint(0, len(children)), name)
    attributes = " ".join(random.sample(['v="1"', 'x:n="1"', 'y:n="1"'], random.choice([0, 1, 1, 2])))
    return f'<Ask xmlns="urn:test" xmlns:x="urn:x" xmlns:y="urn:y" {attributes}>{"".join(children)}</Ask>'


def test_random_edits_are_judged_as_the_oracle_judges_random_messages():
    tally = Counter()
    for seed in range(SEEDS):
        random = Random(seed)
        choices = {name: random.choice(options) for name, options in OPTIONS.items()}
        edited = random.choice(list(OPTIONS))
        other = random.choice([option for option in OPTIONS[edited] if option != choices[edited]])
        texts = [random_schema(choices), random_schema(choices | {edited: other})]
        assert not errors(texts[0]), seed
        old, new = map(oracle, texts)
        if not (old and new):
            continue
        changes = changes_between(*map(wsdl, texts))
        messages = (random_message(random) for _ in range(40))
        refused = [message for message in messages if old.is_valid(message) and not new.is_valid(message)]
        levels = {change.level for change in changes if change.direction == "request"}
        assert not refused or "breaking" in levels, (seed, refused[0], texts)
        tally["refused"] += bool(refused)
        tally["passed"] += "breaking" not in levels
        for change in changes:
            tally["breaking"] += change.level == "breaking"
            if change.witness:
                tally["witnessed"] += change.level == "breaking"
                assert_proven(change, old, new)
    print(dict(tally))
    # Both outcomes must be common, or the test would show little.
    assert min(tally["refused"], tally["passed"]) > SEEDS / 8
    assert tally["witnessed"] >= 0.9 * tally["breaking"]
