import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from tests.contracts import SOUND, WSDL, definitions, service
from wsap_metrics.contract.markup import Extent, Markup
from wsap_metrics.reading import read_contract

ENCODINGS = [
    ("utf-8", "UTF-8", ""),
    ("utf-8", "UTF-8", "\ufeff"),
    ("utf-16-le", "UTF-16", "\ufeff"),
    ("utf-16-be", "UTF-16", "\ufeff"),
    ("utf-32-le", "UTF-32", "\ufeff"),
    ("gb18030", "GB18030", ""),
    ("euc-jp", "EUC-JP", ""),
    ("iso2022-jp", "ISO-2022-JP", ""),
]


def source_of(text, codec="utf-8"):
    return read_contract("root.wsdl", data=text.encode(codec)).sources[0]


def place_of(source, local):
    return source.place(next(source.root.iter(f"{{*}}{local}")))


def test_a_span_is_the_start_tag_counted_in_characters():
    source = source_of(definitions('<!-- 😀é --><wsdl:portType\r\n  name="a>b"><x/></wsdl:portType>'))
    assert place_of(source, "portType").span == (3, 12, 4, 14)
    assert place_of(source, "portType").attribute_span("name") == (4, 3, 4, 13)
    assert place_of(source, "x").span == (4, 14, 4, 18)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3000)), max_size=12))
def test_lines_and_columns_hold_however_long_the_file(gaps):
    text = definitions("".join("\n" * lines + " " * spaces + "<x/>" for lines, spaces in gaps))
    source = source_of(text)
    written = [
        (number, match.start() + 1)
        for number, line in enumerate(text.split("\n"), 1)
        for match in re.finditer("<x/>", line)
    ]
    assert [source.place(node).span[:2] for node in source.root.iter("{*}x")] == written


def test_a_byte_order_mark_is_not_a_column():
    assert place_of(source_of("\ufeff" + definitions("")), "definitions").span[:2] == (1, 1)


def test_a_directive_has_the_span_of_its_comment():
    [directive] = source_of(definitions("<!-- a --> <!-- wsap: ignore[\nchatty] --><a/>")).directives
    assert (directive.line, directive.span) == (3, (3, 12, 4, 12))


def test_a_place_and_its_node_lead_to_each_other():
    contract = read_contract("root.wsdl", data=service(SOUND).encode())
    [port_type] = contract.port_types.values()
    assert port_type.place.node is contract.sources[0].root.find(f"{{{WSDL}}}portType")
    assert contract.sources[0].place(port_type.place.node) == port_type.place


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("codec", "declared", "mark"), ENCODINGS)
def test_bytes_are_those_of_the_original_file(codec, declared, mark, ending):
    tag = "<a xmlns:p='urn:p' note=\"x name='no' >\"\n name = '注文' p:name=\"\">"
    element = f"{tag}注<a><a/></a><!-- </a> --><![CDATA[</a>]]>文</a\n>"
    text = f'{mark}\n<?xml version="1.0" encoding="{declared}"?>' + definitions(
        f"{'注文 ' * 900}注{element}文"
    )
    source = source_of(text.replace("\n", ending), codec)
    place = place_of(source, "a")

    def cut(byte_range):
        return source.data[slice(*byte_range)].decode(source.codec).replace(ending, "\n")

    assert cut(place.start_tag_bytes()) == tag
    assert cut(place.element_bytes()) == element
    assert cut(place.attribute_bytes("name")) == "name = '注文'"
    assert cut(place.value_bytes("name")) == "注文"
    assert cut(place.value_bytes("xmlns:p")) == "urn:p"
    assert cut(place.attribute_bytes("{urn:p}name")) == 'p:name=""'
    assert place.value_bytes("absent") is None


def test_an_element_from_an_entity_has_the_span_of_the_reference_and_no_bytes():
    source = source_of('<!DOCTYPE d [<!ENTITY e "<a/><a/><a/><a/><a/>">]>' + definitions("&e;<b/>"))
    assert place_of(source, "a").span == (3, 1, 3, 4)
    assert place_of(source, "a").element_bytes() is None
    assert source.data[slice(*place_of(source, "b").element_bytes())] == b"<b/>"


TEXTS = st.text("a >'\"/\n=é注😀", max_size=400)
TREES = st.recursive(
    st.tuples(TEXTS, st.just([])), lambda inner: st.tuples(TEXTS, st.lists(inner, max_size=4))
)


def built(tree):
    text, children = tree
    node = etree.Element("n", value=text)
    node.text = node.tail = text or None
    node.extend(map(built, children))
    return node


@settings(derandomize=True, max_examples=40, deadline=None)
@given(tree=TREES, codec=st.sampled_from(["utf-8", "utf-16"]))
def test_the_bytes_of_any_element_parse_to_that_element(tree, codec):
    source = source_of(definitions(etree.tostring(built(tree), encoding="unicode")), codec)
    for node in source.root.iter("n"):
        start, end = source.place(node).element_bytes()
        alone = etree.fromstring(source.data[start:end].decode(source.codec))
        assert [(n.attrib, n.text) for n in alone.iter()] == [(n.attrib, n.text) for n in node.iter()]


@pytest.mark.parametrize("length", [0, 70, 2047, 2048, 5000])
def test_every_offset_has_its_line_and_column_however_long_the_lines_are(length):
    lines = ["x" * length + "\n", "\n", "y" * length + "\n", "z" * length]
    markup = Markup("".join(lines).encode(), "utf-8", {})
    expected = [(number, column + 1) for number, line in enumerate(lines, 1) for column in range(len(line))]
    expected.append((len(lines), length + 1))
    assert [markup.span(Extent(offset, offset))[:2] for offset in range(len(expected))] == expected
