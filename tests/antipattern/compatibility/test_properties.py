"""Random edits to random schemas, checked against libxml2 with random messages."""

import os
import re
from collections import Counter
from itertools import product
from random import Random

from elementpath.regex import translate_pattern
from lxml import etree

from tests.antipattern.compatibility.pairs import assert_proves, changes_between, wsdl_of
from tests.antipattern.compatibility.random_schemas import (
    Author,
    Sender,
    as_text,
    edited_pattern,
    random_pattern,
)
from wsap_metrics.schema.values.automata import compare_patterns
from wsap_metrics.schema.values.datatypes import Datatype

EDITS = int(os.environ.get("WSAP_RANDOM_EDITS", "200"))
MESSAGES = 40
SHORT_TEXTS = ["".join(text) for length in range(4) for text in product("abcA1:é", repeat=length)]


def random_pair(seed):
    """An old and a new schema, each with its sender. Most edits that libxml2 refuses are passed over."""
    random = Random(seed)
    author = Author(random)
    while True:
        try:
            old = author.schema()
            old_sender = Sender(old, random)
        except etree.XMLSchemaParseError:
            continue
        for _ in range(10):
            new = author.edited(old)
            try:
                pair = [(as_text(old), old_sender), (as_text(new), Sender(new, random))]
            except etree.XMLSchemaParseError:
                continue
            return random.sample(pair, 2)


def check(seed, tally):
    (old, old_sender), (new, new_sender) = random_pair(seed)
    changes = changes_between(wsdl_of(old), wsdl_of(new))
    for direction, sender, receiver in (
        ("request", old_sender, new_sender),
        ("response", new_sender, old_sender),
    ):
        messages = sender.valid_messages(MESSAGES)
        refused = [message for message in messages if not receiver.validator.validate(message)]
        # A new namespace is one change for both directions.
        levels = {
            change.level
            for change in changes
            if change.direction == direction or change.kind == "namespace-changed"
        }
        if refused:
            assert levels - {"compatible"}, (seed, direction, etree.tostring(refused[0]), changes)
        tally["refused"] += bool(refused)
        tally["called compatible"] += bool(messages) and levels == {"compatible"}
    for change in changes:
        if change.witness:
            assert_proves(change, old, new)
        if change.level == "breaking" and old_sender.valid_messages(5) and new_sender.valid_messages(5):
            tally["breaking"] += 1
            tally["witnessed"] += bool(change.witness)


def test_nothing_called_compatible_is_refused_and_breaks_have_witnesses():
    tally = Counter()
    for seed in range(EDITS):
        check(seed, tally)
    print(dict(tally))
    # Both outcomes must be common, or the test would show little.
    assert min(tally["refused"], tally["called compatible"]) > EDITS / 6
    assert tally["witnessed"] >= 0.9 * tally["breaking"]


def with_pattern(pattern):
    return f'<simpleType name="T"><restriction base="string"><pattern value="{pattern}"/></restriction></simpleType>'


def matching(pattern, texts):
    """By Python's engine. libxml2 errs where classes overlap: it finds no "b" in [a-c]*[^a]+."""
    expression = re.compile(
        translate_pattern(pattern, back_references=False, lazy_quantifiers=False, anchors=False)
    )
    return set(filter(expression.fullmatch, texts))


def test_an_edit_to_a_pattern_is_decided_as_all_short_texts_bear_out():
    tally = Counter()
    for seed in range(EDITS // 2):
        random = Random(seed)
        old = random_pattern(random)
        new = edited_pattern(old, random)
        changes = changes_between(wsdl_of(with_pattern(old)), wsdl_of(with_pattern(new)))
        request = next((change for change in changes if change.direction == "request"), None)
        level = request.level if request else "compatible"
        if level == "breaking" and request.witness is None:
            # libxml2 misjudges the text, and so confirms no witness.
            level = "unconfirmed"
            sender = Datatype("string", patterns=frozenset({frozenset({old})}))
            texts = compare_patterns(sender, frozenset({new})).texts
            assert matching(old, texts) - matching(new, texts), (old, new)
        elif level == "breaking":
            assert_proves(request, with_pattern(old), with_pattern(new))
            text = etree.fromstring(request.witness).text or ""
            assert matching(old, [text]) > matching(new, [text]), (old, new, text)
        elif level == "compatible":
            assert matching(old, SHORT_TEXTS) <= matching(new, SHORT_TEXTS), (old, new)
        tally[level] += 1
    print(dict(tally))
    assert min(tally["breaking"], tally["compatible"]) > EDITS / 10
    assert tally["risky"] + tally["unconfirmed"] <= EDITS / 100
