"""Real contracts: against themselves, against reformatted copies, and against their later versions."""

import csv
import math
import os
import re

import pytest
from lxml import etree

from tests.support import DATA, needs_data
from wsap.compatibility import compare_contracts
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Reader, Store, read_contract
from wsap_metrics.reading.files import EditedFiles

pytestmark = needs_data
WILD = DATA / "wild"
# The largest contracts take most of the time, so they wait until they are asked for.
MOST_BYTES = math.inf if os.environ.get("WSAP_ALL_CONTRACTS") else 50_000
PREFIXED_NAME = re.compile(r"(?<![\w:/.#-])([A-Za-z_][\w.-]*):(?=[\w*])")
NAME_ATTRIBUTES = set(
    "type base ref element message binding itemType memberTypes substitutionGroup refer xpath arrayType "
    "interface extends code subcodes".split()
)
# Their order matters, to the reader or to XML Schema.
KEPT_IN_PLACE = ("import", "include", "redefine", "annotation", "documentation", "types")


def rows(name, **dialect):
    return list(csv.DictReader((WILD / name).read_text().splitlines(), **dialect)) if WILD.is_dir() else []


def reformatted(node, parent=None):
    """A copy with other prefixes, no comments, other indentation and its definitions in reverse."""
    renamed = {prefix: f"{prefix}_2" for prefix in node.nsmap if prefix}
    prefixes = {renamed.get(prefix): uri for prefix, uri in node.nsmap.items()}
    copy = (
        etree.Element(node.tag, nsmap=prefixes)
        if parent is None
        else etree.SubElement(parent, node.tag, nsmap=prefixes)
    )
    for name, value in reversed(node.items()):
        if name.rpartition("}")[2] in NAME_ATTRIBUTES:
            value = PREFIXED_NAME.sub(lambda match: renamed.get(match[1], match[1]) + ":", value)
        copy.set(name, value)
    copy.text = (node.text or "").strip() or "\n"
    children = list(node.iterchildren(etree.Element))
    if etree.QName(node).localname in ("definitions", "description", "schema"):
        identities = [(child.tag, child.get("name")) for child in children if child.get("name")]
        # Of two definitions with one name the first stands, so those must keep their order.
        if len(set(identities)) == len(identities):
            fixed = [child for child in children if etree.QName(child).localname in KEPT_IN_PLACE]
            children = fixed + [child for child in reversed(children) if child not in fixed]
    for child in children:
        reformatted(child, copy)
    return copy


def reformatted_text(root):
    """lxml cannot build a namespace that has a placeholder in braces, so those are masked meanwhile."""
    masked = etree.tostring(root).replace(b"{{", b"OPEN--").replace(b"}}", b"--CLOSE")
    text = etree.tostring(reformatted(etree.fromstring(masked)))
    return text.replace(b"OPEN--", b"{{").replace(b"--CLOSE", b"}}")


def test_no_contract_differs_from_itself_or_from_a_reformatted_copy():
    compared = 0
    for path in (str(WILD / row["path"]) for row in rows("manifest.csv") if int(row["bytes"]) < MOST_BYTES):
        try:
            contract = read_contract(path)
        except InputError:
            continue
        texts = {source.path: reformatted_text(source.root) for source in contract.sources}
        copy = Reader(Store(EditedFiles(texts))).read(str(path))
        for other in (contract, copy):
            assert compare_contracts([contract], [other], strict=True) == [], path
        compared += 1
    assert compared > 150


@pytest.mark.parametrize("pair", rows("PAIRS.tsv", delimiter="\t"), ids=lambda pair: pair["new"])
def test_a_later_version_has_the_known_operations_and_its_breaks_have_witnesses(pair):
    changes = compare_contracts(
        [read_contract(WILD / pair["old"])], [read_contract(WILD / pair["new"])], witnesses=True
    )
    for outcome in ("added", "removed"):
        names = {change.operations for change in changes if change.kind == f"operation-{outcome}"}
        assert len(names) == int(pair[f"operations_{outcome}"])
    # A header that is missing cannot be shown in an element.
    unproved = {
        change.kind
        for change in changes
        if change.level == "breaking" and change.direction and not change.witness
    }
    assert unproved <= {"header-added"}


@pytest.mark.parametrize(
    "pair",
    [pair for pair in rows("PAIRS.tsv", delimiter="\t") if "fedex" in pair["new"]],
    ids=lambda pair: pair["new"],
)
def test_witnesses_hold_against_the_whole_schemas_as_they_are_written(pair):
    old, new = read_contract(WILD / pair["old"]), read_contract(WILD / pair["new"])
    schemas = (etree.tostring(contract.schema.documents[0].place.node) for contract in (old, new))
    validators = [etree.XMLSchema(etree.fromstring(schema)) for schema in schemas]
    proved = [change for change in compare_contracts([old], [new], witnesses=True) if change.witness]
    assert proved
    for change in proved:
        verdicts = [validator.validate(etree.fromstring(change.witness)) for validator in validators]
        assert verdicts == ([True, False] if change.direction == "request" else [False, True])
