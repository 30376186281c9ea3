"""Scans and `diff` share one model of simple types. The xmlschema package is the oracle for it."""

from itertools import permutations
from random import Random

import pytest
import xmlschema

from tests.antipattern.compatibility.pairs import changes_between, schema_of, sequence, summary, wsdl_of
from tests.contracts import XSD
from wsap_metrics.contract.schema import QName
from wsap_metrics.java.generator import simple_types
from wsap_metrics.reading import read_contract
from wsap_metrics.schema.values.datatypes import built_in
from wsap_metrics.schema.values.verdicts import accepts
from wsap_metrics.validation.schemas import schema_problems

BREAKS_REQUESTS = [("request", "breaking"), ("response", "compatible")]
# For each family of types: its built-in types, facets to draw from, and texts to try.
FAMILIES = [
    (
        "dateTime dateTimeStamp",
        "explicitTimezone=required explicitTimezone=prohibited explicitTimezone=optional pattern=2.* "
        "minInclusive=2001-01-01T00:00:00Z enumeration=2005-01-01T00:00:00Z",
        "2006-01-01T00:00:00 2005-01-01T00:00:00Z 2005-01-01T01:00:00+01:00 1999-01-01T00:00:00.5-05:00 x",
    ),
    (
        "date time gYear gYearMonth gMonth gMonthDay gDay",
        "explicitTimezone=required explicitTimezone=prohibited pattern=[^3]*",
        "2003-01-01 2000-01-01Z 2000-01-01-05:00 10:00:00 10:00:00.5 10:00:00-05:00 2000 2000+01:00 "
        "-2000 2000-01 2000-01Z --01 --01Z --01-05 --01-05:00 ---01 ---01Z",
    ),
    (
        "duration dayTimeDuration yearMonthDuration",
        "minInclusive=P1D maxInclusive=P2Y enumeration=P1Y pattern=P.*",
        "P1D P1Y P12M PT1M P1MT1M -P1D P3Y P1DT1H",
    ),
    (
        "anyAtomicType string token Name NCName NMTOKEN NMTOKENS language",
        "length=2 minLength=1 maxLength=3 enumeration=ab whiteSpace=collapse pattern=a.*",
        "ab a:b 1 en-GB abcd a,b",
    ),
    (
        "decimal integer byte positiveInteger double boolean",
        "minExclusive=1 maxInclusive=10 totalDigits=1 fractionDigits=1 enumeration=1",
        "1 01 1.0 0 -1 10 200 1.25 1E1 true",
    ),
]


def restriction(base, *facets, name="T"):
    """Each facet is written as name=value."""
    written = "".join('<{} value="{}"/>'.format(*facet.split("=", 1)) for facet in facets)
    return f'<simpleType name="{name}"><restriction base="{base}">{written}</restriction></simpleType>'


def changes(old, new):
    return changes_between(wsdl_of(old), wsdl_of(new))


def levels(old, new):
    return [(direction, level) for _, direction, level in summary(changes(old, new))]


def errors(components):
    contract = read_contract("a.wsdl", data=wsdl_of(components).encode())
    return [problem.message for problem in schema_problems(contract, is_xsd11=lambda file: True)]


def oracle(components):
    try:
        return xmlschema.XMLSchema11(schema_of(components))
    except xmlschema.XMLSchemaParseError:
        return None


def message(text):
    return f'<Ask xmlns="urn:test">{text}</Ask>'


def random_types(family, count):
    """Restrictions in two steps, so that one facet meets another that it inherits."""
    bases, facets = family[0].split(), family[1].split()
    random = Random(family[0])
    for _ in range(count):
        base = random.choice(bases)
        first, second = (random.sample(facets, random.randrange(2)) for _ in range(2))
        yield base, restriction(base, *first, name="Base") + restriction("tns:Base", *second)


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family[0].split()[0])
def test_types_and_their_values_are_judged_as_the_oracle_does(family):
    valid = 0
    for base, components in random_types(family, 40):
        expected = oracle(components)
        assert bool(errors(components)) == (expected is None), components
        if expected:
            valid += 1
            types = read_contract("a.wsdl", data=wsdl_of(components).encode()).schema.types
            datatype = built_in(base)
            for name in ("Base", "T"):
                datatype = datatype.restricted(types[QName("urn:test", name)])
            for text in family[2].split():
                assert accepts(datatype, text) == expected.is_valid(message(text)), (components, text)
    assert valid > 10


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family[0].split()[0])
def test_diff_misses_no_break_that_the_oracle_sees_and_its_witnesses_hold(family):
    schemas = {components: oracle(components) for _, components in random_types(family, 14)}
    witnesses = 0
    for old, new in permutations([components for components in schemas if schemas[components]], 2):
        in_requests = [change for change in changes(old, new) if change.direction == "request"]
        for text in map(message, family[2].split()):
            if schemas[old].is_valid(text) and not schemas[new].is_valid(text):
                assert {change.level for change in in_requests} - {"compatible"}, (old, new, text)
        for witness in filter(None, (change.witness for change in in_requests)):
            witnesses += 1
            assert schemas[old].is_valid(witness), (old, witness)
            assert not schemas[new].is_valid(witness), (new, witness)
    assert witnesses


@pytest.mark.parametrize("base", ["ENTITY", "ENTITIES", "ID", "IDREF", "IDREFS", "NMTOKENS", "QName"])
def test_a_value_that_leaves_an_enumeration_breaks_requests(base):
    old, new = restriction(base, "enumeration=a", "enumeration=b"), restriction(base, "enumeration=a")
    assert levels(old, new) == BREAKS_REQUESTS


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        (("dateTime",), ("dateTimeStamp",), "type-changed"),
        (("duration",), ("dayTimeDuration",), "type-changed"),
        (("duration",), ("yearMonthDuration",), "type-changed"),
        (("gDay",), ("gDay", "explicitTimezone=required"), "timezone-changed"),
        (("gMonth",), ("gMonth", "explicitTimezone=prohibited"), "timezone-changed"),
        (("date", "pattern=2.*"), ("date", "pattern=2.*", "explicitTimezone=required"), "timezone-changed"),
        (("dateTimeStamp",), ("dateTimeStamp", "minInclusive=2001-01-01T00:00:00Z"), "range-changed"),
    ],
)
def test_narrower_types_of_xsd11_break_requests_with_a_witness(old, new, kind):
    old, new = restriction(*old), restriction(*new)
    assert levels(old, new) == BREAKS_REQUESTS
    breaking = changes(old, new)[0]
    assert breaking.kind == kind
    assert (oracle(old).is_valid(breaking.witness), oracle(new).is_valid(breaking.witness)) == (True, False)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (restriction("dateTime", "explicitTimezone=required"), restriction("dateTimeStamp")),
        (restriction("date"), restriction("date", "explicitTimezone=optional")),
        (restriction("date", "enumeration= 2020-01-01 "), restriction("date", "enumeration=2020-01-01")),
        (
            sequence('<element name="a" type="boolean" default="true"/>'),
            sequence('<element name="a" type="boolean" default="1"/>'),
        ),
        (
            sequence('<element name="a" type="boolean" fixed="false"/>'),
            sequence('<element name="a" type="boolean" fixed="0"/>'),
        ),
        (
            sequence('<element name="a" type="time" default="10:00:00"/>'),
            sequence('<element name="a" type="time" default=" 10:00:00 "/>'),
        ),
        (restriction("NMTOKENS"), restriction("NMTOKENS", "minLength=1")),
    ],
)
def test_another_way_to_say_the_same_harms_no_client(old, new):
    assert errors(old) == errors(new) == []
    assert {level for _, level in levels(old, new) + levels(new, old)} <= {"compatible"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (restriction("NMTOKEN"), restriction("NMTOKENS")),
        (restriction("IDREFS"), restriction("NMTOKENS")),
        (restriction("NMTOKENS"), '<simpleType name="T"><list itemType="NMTOKEN"/></simpleType>'),
    ],
)
def test_the_built_in_lists_are_lists(old, new):
    assert ("request", "compatible") in levels(old, new)
    assert ("request", "breaking") in levels(new, old)


@pytest.mark.parametrize(
    ("pattern", "text", "fits"), [(r"\w+\d", "a1", True), (r"\d{1,3}|\d\w", "111a", False)]
)
def test_a_text_that_libxml2_misjudges_is_matched_rightly(pattern, text, fits):
    listed, patterned = (
        restriction("string", f"enumeration={text}"),
        restriction("string", f"pattern={pattern}"),
    )
    assert (("request", "breaking") not in levels(listed, patterned)) == fits
    assert (not errors(f'{patterned}<element name="e" type="tns:T" default="{text}"/>')) == fits


def test_an_exact_length_beside_an_inherited_limit_has_its_values():
    base = restriction("hexBinary", "maxLength=4", name="Base")
    old, new = (base + restriction("tns:Base", *facets) for facets in ((), ("length=2",)))
    assert changes(old, new)[0].witness


@pytest.mark.parametrize(
    ("base", "value", "is_valid"),
    [
        ("dateTimeStamp", "2000-01-01T00:00:00Z", True),
        ("dateTimeStamp", "2000-01-01T00:00:00", False),
        ("dayTimeDuration", "P1Y", False),
        ("NMTOKENS", "", False),
        ("QName", "tns:a", True),
        ("QName", "tns:a:b", False),
        ("double", "+INF", True),
        ("date", "0000-02-29", True),
        ("date", "0000-02-30", False),
    ],
)
def test_a_scan_judges_default_values_as_the_oracle_does(base, value, is_valid):
    components = sequence(f'<element name="a" type="{base}" default="{value}"/>')
    assert (not errors(components)) == (oracle(components) is not None) == is_valid


def test_where_the_oracle_is_more_lenient_than_the_standard():
    assert accepts(built_in("yearMonthDuration"), "P1Y0D") is False
    assert accepts(built_in("dayTimeDuration"), "P0Y1D") is False
    assert accepts(built_in("dateTime").limited_to("2005-01-01T00:00:00Z"), "2005-01-01T00:00:00") is False


@pytest.mark.parametrize(
    ("newer", "base"),
    [("dateTimeStamp", "dateTime"), ("dayTimeDuration", "duration"), ("yearMonthDuration", "duration")],
)
def test_the_stubs_give_a_type_of_xsd11_the_java_type_of_its_base(newer, base):
    values = [simple_types.built_in(QName(XSD, name)) for name in (newer, base)]
    assert values[0].type == values[1].type != simple_types.ANYTHING.type
