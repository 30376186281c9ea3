"""Each kind of edit to a schema, with its level in a request and in a reply."""

import pytest

from tests.antipattern.compatibility.pairs import (
    assert_proves,
    changes_between,
    record,
    sequence,
    summary,
    wsdl_of,
)

B, R, C = "breaking", "risky", "compatible"


def field(name="a", kind="string", more=""):
    return f'<element name="{name}" type="{kind}" {more}/>'


def optional(name="a", kind="string"):
    return field(name, kind, 'minOccurs="0"')


def one(kind="string", more=""):
    return sequence(field("a", kind, more))


def simple(base, **facets):
    stated = "".join(
        f'<{name} value="{value}"/>' for name, values in facets.items() for value in str(values).split()
    )
    return (
        one("tns:S") + f'<simpleType name="S"><restriction base="{base}">{stated}</restriction></simpleType>'
    )


def made_by(derivation):
    return one("tns:S") + f'<simpleType name="S">{derivation}</simpleType>'


def list_of(*values):
    listed = "".join(f'<enumeration value="{value}"/>' for value in values)
    return made_by(f'<list><simpleType><restriction base="string">{listed}</restriction></simpleType></list>')


def attribute(more="", kind="string"):
    return record(f'<attribute name="a" type="{kind}" {more}/>')


def derived(name, content, base="T", how="extension"):
    return record(f'<complexContent><{how} base="tns:{base}">{content}</{how}></complexContent>', name)


def wildcard(namespace, process="lax"):
    return f'<any namespace="{namespace}" processContents="{process}" minOccurs="0"/>'


def priced(facet):
    amount = record(
        '<simpleContent><extension base="decimal"><attribute name="unit"/></extension></simpleContent>', "A"
    )
    return amount + record(f'<simpleContent><restriction base="tns:A">{facet}</restriction></simpleContent>')


A, AB, BA = field("a"), field("a") + field("b"), field("b") + field("a")
HEAD = sequence('<element ref="tns:head"/>') + field("head")
MEMBER = field("member", more='substitutionGroup="tns:head"')
SUBTYPE = derived("Sub", f"<sequence>{field('s')}</sequence>", "Base")
BASE = one("tns:Base") + sequence(A, "Base")
UNIQUE = '<unique name="u"><selector xpath="tns:b"/><field xpath="."/></unique>'
LISTED = '<element name="a"><complexType><sequence><element name="b" maxOccurs="9"/></sequence></complexType>'

# The old and new schema; the change's kind, and its level in a request and in a reply; then the same
# for the edit undone.
EDITS = {
    "required field": (sequence(A), sequence(AB), ("required-field-added", B, R), ("field-removed", B, B)),
    "optional field": (
        sequence(A),
        sequence(A + optional("b")),
        ("optional-field-added", C, R),
        ("field-removed", B, R),
    ),
    "required": (sequence(optional()), one(), ("field-made-required", B, C), ("field-made-optional", C, B)),
    "repeats": (
        one(),
        one(more='maxOccurs="unbounded"'),
        ("max-occurs-changed", C, B),
        ("max-occurs-changed", B, C),
    ),
    "more repeats": (
        one(more='maxOccurs="5"'),
        one(more='maxOccurs="9"'),
        ("max-occurs-changed", C, R),
        ("max-occurs-changed", B, C),
    ),
    "least repeats": (
        one(more='maxOccurs="9"'),
        one(more='minOccurs="2" maxOccurs="9"'),
        ("min-occurs-changed", B, C),
        ("min-occurs-changed", C, B),
    ),
    "order": (sequence(AB), sequence(BA), ("order-changed", B, B), ("order-changed", B, B)),
    "any order": (sequence(AB), record(f"<all>{AB}</all>"), ("order-changed", C, B), ("order-changed", B, C)),
    "branch": (
        record(f"<choice>{AB}</choice>"),
        record(f"<choice>{AB}{field('c')}</choice>"),
        ("choice-changed", C, B),
        ("field-removed", B, R),
    ),
    "branch of a repeated choice": (
        record(f'<choice maxOccurs="9">{AB}</choice>'),
        record(f'<choice maxOccurs="9">{AB}{field("c")}</choice>'),
        ("choice-changed", C, B),
        ("field-removed", B, R),
    ),
    "branch of an optional choice": (
        record(f'<choice minOccurs="0">{AB}</choice>'),
        record(f'<choice minOccurs="0">{AB}{field("c")}</choice>'),
        ("optional-field-added", C, R),
        ("field-removed", B, R),
    ),
    "field beside a choice": (
        sequence(f"<choice>{AB}</choice>"),
        sequence(f"<choice>{AB}</choice>{optional('c')}"),
        ("optional-field-added", C, R),
        ("field-removed", B, R),
    ),
    "optional choice": (
        record(f"<choice>{AB}</choice>"),
        record(f'<choice minOccurs="0">{AB}</choice>'),
        ("choice-changed", C, B),
        ("choice-changed", B, C),
    ),
    "both branches": (
        record(f'<choice minOccurs="0">{AB}</choice>'),
        sequence(optional("a") + optional("b")),
        ("choice-changed", C, R),
        ("choice-changed", B, C),
    ),
    "nil": (one(), one(more='nillable="true"'), ("nillable-added", C, B), ("nillable-removed", B, C)),
    "wider integer": (one("int"), one("long"), ("type-changed", C, B), ("type-changed", B, C)),
    "fraction": (one("integer"), one("decimal"), ("type-changed", C, B), ("type-changed", B, C)),
    "number to text": (one("int"), one(), ("type-changed", C, B), ("type-changed", B, C)),
    "date to time": (one("date"), one("dateTime"), ("type-changed", B, B), ("type-changed", B, B)),
    "double": (one("float"), one("double"), ("type-changed", C, R), ("type-changed", R, C)),
    "any type": (one("int"), one("anyType"), ("type-changed", C, B), ("type-changed", B, C)),
    "text to record": (
        one(),
        one("tns:R") + sequence(A, "R"),
        ("type-changed", B, B),
        ("type-changed", B, B),
    ),
    "value": (
        simple("string", enumeration="x y"),
        simple("string", enumeration="x y z"),
        ("enumeration-value-added", C, R),
        ("enumeration-value-removed", B, C),
    ),
    "enumeration": (
        simple("string"),
        simple("string", enumeration="a y"),
        ("enumeration-added", B, C),
        ("enumeration-removed", C, R),
    ),
    "longer": (
        simple("string", maxLength=5),
        simple("string", maxLength=9),
        ("length-changed", C, R),
        ("length-changed", B, C),
    ),
    "bytes": (
        simple("base64Binary", maxLength=5),
        simple("base64Binary"),
        ("length-changed", C, R),
        ("length-changed", B, C),
    ),
    "range": (
        simple("decimal", maxExclusive=5),
        simple("decimal", maxInclusive=5),
        ("range-changed", C, R),
        ("range-changed", B, C),
    ),
    "dates": (
        simple("date", minInclusive="2020-01-01"),
        simple("date", minInclusive="2010-01-01"),
        ("range-changed", C, R),
        ("range-changed", B, C),
    ),
    "digits": (
        simple("decimal", fractionDigits=2),
        simple("decimal", fractionDigits=4),
        ("digits-changed", C, R),
        ("digits-changed", B, C),
    ),
    "pattern": (
        simple("string"),
        simple("string", pattern=r"\d+"),
        ("pattern-changed", B, C),
        ("pattern-changed", C, R),
    ),
    "second pattern": (
        simple("string", pattern=r"\d{3}"),
        simple("string", pattern=r"\d{3} [A-Z-[AEIOU]]\p{Lu}"),
        ("pattern-changed", C, R),
        ("pattern-changed", B, C),
    ),
    "another script": (
        simple("string", pattern=r"\p{IsHiragana}{2}"),
        simple("string", pattern=r"\p{IsHiragana}{2} \p{IsThai}+"),
        ("pattern-changed", C, R),
        ("pattern-changed", B, C),
    ),
    "a pattern that bans a few characters": (
        simple("string"),
        simple("string", pattern="[^&lt;>]*"),
        ("pattern-changed", B, C),
        ("pattern-changed", C, R),
    ),
    "a class that loses a character": (
        simple("token", pattern=r"[A-Z]{2}[\w/+]{9,30}"),
        simple("token", pattern=r"[A-Z]{2}[\w+]{9,30}"),
        ("pattern-changed", B, C),
        ("pattern-changed", C, R),
    ),
    "patterns too intricate to compare": (
        simple("string", pattern="[ab]*a[ab]{30}"),
        simple("string", pattern="(a|b)*a(a|b){30}"),
        ("pattern-changed", R, R),
        ("pattern-changed", R, R),
    ),
    "a value in a list": (
        list_of("x", "y"),
        list_of("x", "y", "z"),
        ("enumeration-value-added", C, R),
        ("enumeration-value-removed", B, C),
    ),
    "optional field's name": (
        sequence(A + optional("b")),
        sequence(A + optional("c")),
        ("field-renamed", B, B),
        ("field-renamed", B, B),
    ),
    "name, among sorted fields": (
        sequence(optional("postcode") + field("street")),
        sequence(field("street") + optional("zipPostCode")),
        ("field-renamed", B, B),
        ("field-renamed", B, B),
    ),
    "list item's name and its type's": (
        sequence(field("Stop", "tns:Stop", 'minOccurs="0" maxOccurs="9"')) + sequence(A, "Stop"),
        sequence(field("Halt", "tns:Halt", 'minOccurs="0" maxOccurs="9"')) + sequence(A, "Halt"),
        ("field-renamed", B, B),
        ("field-renamed", B, B),
    ),
    "attribute's name": (
        attribute(),
        attribute().replace('"a"', '"b"'),
        ("field-renamed", B, B),
        ("field-renamed", B, B),
    ),
    "spaces": (
        simple("string", enumeration="x"),
        simple("string", enumeration="x", whiteSpace="collapse"),
        ("whitespace-changed", C, R),
        ("whitespace-changed", R, C),
    ),
    "list": (
        made_by('<list itemType="int"/>'),
        made_by('<list itemType="long"/>'),
        ("type-changed", C, B),
        ("type-changed", B, C),
    ),
    "union": (
        made_by('<union memberTypes="int date"/>'),
        made_by('<union memberTypes="date int boolean"/>'),
        ("type-changed", C, R),
        ("type-changed", B, C),
    ),
    "simple content": (
        priced('<maxInclusive value="5"/>'),
        priced('<maxInclusive value="9"/>'),
        ("range-changed", C, R),
        ("range-changed", B, C),
    ),
    "fixed": (
        one("int", 'fixed="1"'),
        one("int", 'fixed="2"'),
        ("fixed-value-changed", B, B),
        ("fixed-value-changed", B, B),
    ),
    "default": (
        attribute('default="x"'),
        attribute('default="y"'),
        ("default-changed", R, R),
        ("default-changed", R, R),
    ),
    "empty by default": (
        one("int"),
        one("int", 'default="1"'),
        ("default-changed", C, B),
        ("default-changed", B, C),
    ),
    "attribute": (record(""), attribute(), ("optional-field-added", C, R), ("field-removed", B, R)),
    "required attribute": (
        attribute(),
        attribute('use="required"'),
        ("field-made-required", B, C),
        ("field-made-optional", C, B),
    ),
    "attribute's type": (
        attribute(kind="short"),
        attribute(kind="int"),
        ("type-changed", C, B),
        ("type-changed", B, C),
    ),
    "any attribute": (
        record(""),
        record('<anyAttribute processContents="lax"/>'),
        ("wildcard-changed", C, R),
        ("wildcard-changed", B, C),
    ),
    "wildcard": (
        sequence(A),
        sequence(A + wildcard("##other")),
        ("wildcard-changed", C, R),
        ("wildcard-changed", B, C),
    ),
    "wider wildcard": (
        sequence(wildcard("urn:a")),
        sequence(wildcard("##any")),
        ("wildcard-changed", C, R),
        ("wildcard-changed", B, C),
    ),
    "strict wildcard": (
        sequence(wildcard("##other")),
        sequence(wildcard("##other", "strict")),
        ("wildcard-changed", B, C),
        ("wildcard-changed", C, R),
    ),
    "mixed": (
        one(),
        one().replace('name="T"', 'name="T" mixed="true"'),
        ("mixed-changed", C, R),
        ("mixed-changed", B, C),
    ),
    "subtype": (BASE, BASE + SUBTYPE, ("subtype-added", C, R), ("subtype-removed", B, C)),
    "blocked subtype": (
        BASE + SUBTYPE,
        BASE.replace('name="Base"', 'name="Base" block="extension"') + SUBTYPE,
        ("subtype-removed", B, C),
        ("subtype-added", C, R),
    ),
    "in a subtype": (
        BASE + SUBTYPE,
        BASE + SUBTYPE.replace("string", "int"),
        ("type-changed", B, C),
        ("type-changed", C, B),
    ),
    "abstract": (
        BASE + SUBTYPE,
        BASE.replace('name="Base"', 'name="Base" abstract="true"') + SUBTYPE,
        ("abstract-changed", B, C),
        ("abstract-changed", C, R),
    ),
    "restriction": (
        sequence(optional(), "Base")
        + derived("T", f"<sequence>{optional()}</sequence>", "Base", "restriction"),
        sequence(optional(), "Base") + derived("T", f"<sequence>{A}</sequence>", "Base", "restriction"),
        ("field-made-required", B, C),
        ("field-made-optional", C, B),
    ),
    "recursion": (
        sequence(optional("next", "tns:T") + field("n", "int")),
        sequence(optional("next", "tns:T") + field("n", "long")),
        ("type-changed", C, B),
        ("type-changed", B, C),
    ),
    "unique": (
        sequence(f"{LISTED}</element>"),
        sequence(f"{LISTED}{UNIQUE}</element>"),
        ("constraint-changed", R, C),
        ("constraint-changed", C, R),
    ),
}
CASES = {name: (old, new, expected) for name, (old, new, expected, _) in EDITS.items()}
CASES |= {f"{name}, undone": (new, old, expected) for name, (old, new, _, expected) in EDITS.items()}


@pytest.mark.parametrize(("old", "new", "expected"), CASES.values(), ids=CASES)
def test_an_edit_has_a_level_in_each_direction_and_each_break_a_witness(old, new, expected):
    kind, in_request, in_reply = expected
    changes = changes_between(wsdl_of(old), wsdl_of(new))
    changes = [change for change in changes if change.kind != "type-renamed"]
    assert summary(changes) == [(kind, "request", in_request), (kind, "response", in_reply)]
    for change in changes:
        assert change.operations == ("Ask",)
        if change.level == B:
            assert_proves(change, old, new)
        else:
            assert change.witness is None


GROUP = f'<group name="G"><sequence>{AB}</sequence></group>'
SAME_ON_THE_WIRE = {
    "nested sequences": (
        sequence(AB + field("c")),
        sequence(f"<sequence>{AB}</sequence><choice>{field('c')}</choice>"),
    ),
    "two spellings of a pattern": (
        simple("string", pattern="[0-9]+"),
        simple("string", pattern="[0-9][0-9]*"),
    ),
    "a pattern that the length implies": (
        simple("string", pattern="[a-z]*", maxLength=5),
        simple("string", pattern="[a-z]{0,5}", maxLength=5),
    ),
    "a pattern that the type implies": (simple("int"), simple("int", pattern=r"[+\-]?\d+")),
    "a group": (sequence(AB), record('<group ref="tns:G"/>') + GROUP),
    "a base type": (
        sequence(AB),
        sequence(A, "Base") + derived("T", f"<sequence>{field('b')}</sequence>", "Base"),
    ),
    "a reference": (one(), sequence('<element ref="tns:a"/>') + A),
    "an attribute group": (
        attribute(),
        record('<attributeGroup ref="tns:G"/>')
        + '<attributeGroup name="G"><attribute name="a" type="string"/></attributeGroup>',
    ),
    "the order of branches": (record(f"<choice>{AB}</choice>"), record(f"<choice>{BA}</choice>")),
    "the order in all": (record(f"<all>{AB}</all>"), record(f"<all>{BA}</all>")),
    "a repeated sequence": (
        one(more='maxOccurs="unbounded"'),
        record(f'<sequence maxOccurs="unbounded">{A}</sequence>'),
    ),
    "a factored choice": (
        sequence(f"{A}{optional('b')}"),
        sequence(f"{A}<choice><sequence/>{field('b')}</choice>"),
    ),
    "the order of values": (simple("string", enumeration="x y"), simple("string", enumeration="y x")),
    "another spelling of a value": (simple("int", enumeration="1 2"), simple("int", enumeration="01 +2")),
    "another form of a bound": (simple("int", minInclusive=1), simple("int", minExclusive=0)),
    "a named built-in type": (one("int"), simple("int")),
    "the prefix of a value": tuple(
        made_by(
            f'<restriction base="QName" xmlns:{prefix}="urn:a"><enumeration value="{prefix}:x"/></restriction>'
        )
        for prefix in ("p", "q")
    ),
    "an unused type": (one(), one() + sequence(A, "Unused")),
}


@pytest.mark.parametrize(("old", "new"), SAME_ON_THE_WIRE.values(), ids=SAME_ON_THE_WIRE)
def test_another_way_to_write_the_same_messages_is_no_change(old, new):
    assert changes_between(wsdl_of(old), wsdl_of(new)) == []
    assert changes_between(wsdl_of(new), wsdl_of(old)) == []


def test_a_renamed_or_inlined_type_only_changes_generated_code():
    named = one("tns:R") + sequence(A, "R")
    inlined = sequence(f'<element name="a"><complexType><sequence>{A}</sequence></complexType></element>')
    for new in (named.replace("R", "Record"), inlined):
        (change,) = changes_between(wsdl_of(named), wsdl_of(new))
        assert (change.kind, change.level, change.regenerates) == ("type-renamed", C, True)


def test_a_renamed_subtype_breaks_the_requests_that_name_it():
    changes = changes_between(wsdl_of(BASE + SUBTYPE), wsdl_of(BASE + SUBTYPE.replace("Sub", "Child")))
    (broken,) = (change for change in changes if change.level == B)
    assert (broken.kind, broken.direction) == ("subtype-removed", "request")
    assert ':Sub"' in broken.witness


def test_a_member_of_a_substitution_group_is_a_field_wherever_its_head_is():
    old, new = HEAD + MEMBER + MEMBER.replace("member", "other"), HEAD + MEMBER
    changes = changes_between(wsdl_of(old), wsdl_of(new))
    assert summary(changes) == [("field-removed", "request", B), ("field-removed", "response", R)]
    assert_proves(changes[0], old, new)


def test_a_new_alternative_is_found_beside_other_changes():
    old = sequence(f"{field('id')}<choice>{AB}</choice>")
    new = sequence(f"{optional('id')}{optional('note')}<choice>{field('a')}{field('c')}{field('d')}</choice>")
    changes = changes_between(wsdl_of(old), wsdl_of(new))
    in_replies = {change.message: change.level for change in changes if change.direction == "response"}
    assert in_replies == {
        "Answer/id is now optional": B,
        "Answer has the new alternatives c and d": B,
        "Answer/note is new, and optional": R,
        "Answer/b was removed": R,
    }


@pytest.mark.parametrize("compositor", ["sequence", "choice"])
def test_a_field_that_may_never_occur_is_removed(compositor):
    def version(occurs):
        return wsdl_of(record(f"<{compositor}>{A}{field('c', more=occurs)}{field('d')}</{compositor}>"))

    changes = changes_between(version(""), version('minOccurs="0" maxOccurs="0"'))
    assert {change.kind for change in changes} == {"field-removed"}
    assert "<c>" in next(change.witness for change in changes if change.direction == "request")


def test_a_block_default_has_a_witness_among_anonymous_types():
    holder = f'<element name="a"><complexType><sequence>{field("b", "tns:Base")}</sequence></complexType></element>'
    old = wsdl_of(sequence(holder) + sequence("", "Base") + derived("Sub", "", "Base"))
    broken = changes_between(old, old.replace("<schema ", '<schema blockDefault="#all" '))[0]
    assert (broken.kind, ':Sub"' in broken.witness) == ("subtype-removed", True)


def test_a_new_form_is_one_change():
    old = sequence(AB)
    new = old.replace("/>", ' form="unqualified"/>')
    (change,) = changes_between(wsdl_of(old), wsdl_of(new))
    assert (change.kind, change.level) == ("namespace-changed", B)
    assert_proves(change, old, new)


def test_a_new_namespace_is_one_change_and_hides_no_other():
    old = wsdl_of(sequence(optional("a") + wildcard("##other")))
    new = wsdl_of(sequence(A + wildcard("##other"))).replace("urn:test", "urn:test:v2")
    assert summary(changes_between(old, new)) == [
        ("field-made-required", "request", B),
        ("field-made-required", "response", C),
        ("namespace-changed", "request", B),
    ]


def test_a_field_in_the_place_of_a_wildcard_is_safe_in_a_reply():
    old = sequence(A + wildcard("##any").replace("/>", ' maxOccurs="unbounded"/>'))
    changes = changes_between(wsdl_of(old), wsdl_of(sequence(A + optional("b"))))
    assert {change.level for change in changes if change.direction == "response"} == {C}


def test_a_type_that_only_any_type_can_hold_is_compared_but_in_doubt():
    old = one("anyType") + sequence(optional(), "Extra")
    changes = changes_between(wsdl_of(old), wsdl_of(one("anyType") + sequence(A, "Extra")))
    assert summary(changes) == [("field-made-required", "request", R)]


def test_a_change_in_a_base_or_a_simple_type_is_reported_once_at_its_line():
    def schema(base_content, length):
        heirs = "".join(
            derived(f"Sub{n}", f"<sequence>{field(f's{n}', 'tns:Code')}</sequence>") for n in range(3)
        )
        facet = f'<maxLength value="{length}"/>'
        code = f'<simpleType name="Code"><restriction base="string">{facet}</restriction></simpleType>'
        return wsdl_of(f"{heirs}\n{sequence(base_content)}\n{code}")

    changes = changes_between(schema(AB + optional("c"), 9), schema(BA, 5))
    found = [(change.kind, change.line) for change in changes if change.direction == "request"]
    assert sorted(found) == [("field-removed", 6), ("length-changed", 7), ("order-changed", 6)]


def test_a_second_declaration_of_a_name_is_compared_too():
    old = sequence(AB + field("a", more='nillable="true"'))
    changes = changes_between(wsdl_of(old), wsdl_of(sequence(AB + A)))
    assert ("nillable-removed", "request", B) in summary(changes)


def test_the_message_gives_the_path_and_the_witness_is_small():
    def order(tax_number):
        return wsdl_of(
            sequence(optional("note") + field("customer", "tns:C"))
            + sequence(field("name") + tax_number, "C")
        )

    broken = changes_between(order(optional("taxNumber")), order(field("taxNumber")))[0]
    assert broken.message == "Ask/customer/taxNumber is now required"
    assert broken.witness == '<Ask xmlns="urn:test"><customer><name>a</name></customer></Ask>'


def test_paths_through_types_and_groups_do_not_multiply_the_work():
    """There are 2^60 paths through each, and a chain of bases that is longer than the stack."""

    def schema(kind):
        parts = [sequence(optional("t", "tns:T0") + optional("g", "tns:G") + optional("b", "tns:B1500"))]
        parts += (
            sequence(optional("l", f"tns:T{n + 1}") + optional("r", f"tns:T{n + 1}"), f"T{n}")
            for n in range(60)
        )
        twice = (
            '<group name="G{0}"><sequence><group ref="tns:G{1}"/><group ref="tns:G{1}"/></sequence></group>'
        )
        parts += (twice.format(n, n + 1) for n in range(60))
        parts += (derived(f"B{n + 1}", "", f"B{n}") for n in range(1500))
        last = field("a", kind)
        parts += (sequence(last, "T60"), sequence(last, "B0"), record('<group ref="tns:G0"/>', "G"))
        return wsdl_of("".join(parts) + f'<group name="G60"><sequence>{last}</sequence></group>')

    broken = [change for change in changes_between(schema("long"), schema("int")) if change.level == B]
    assert [change.kind for change in broken] == ["type-changed"] * 3
    # No message of a sensible size has 2^60 children.
    assert sum(change.witness is not None for change in broken) == 2


def test_long_content_models_are_decided():
    names = [f"f{n}" for n in range(1500)]
    swapped = [*names[:-2], names[-1], names[-2]]
    old, new = (sequence("".join(map(optional, order))) for order in (names, swapped))
    assert summary(changes_between(wsdl_of(old), wsdl_of(new))) == [
        ("order-changed", "request", B),
        ("order-changed", "response", B),
    ]
    unordered = record(f"<all>{''.join(map(optional, names))}</all>")
    assert summary(changes_between(wsdl_of(old), wsdl_of(unordered))) == [
        ("order-changed", "request", C),
        ("order-changed", "response", B),
    ]


def test_nested_counts_that_are_too_intricate_are_risky():
    def counted(inner, outer):
        first = field("a", more=f'maxOccurs="{inner}"')
        return wsdl_of(record(f'<sequence maxOccurs="{outer}">{first}{optional("b")}</sequence>'))

    changes = changes_between(counted(3000, 2000), counted(2000, 3000))
    assert ("choice-changed", "request", R) in summary(changes)
