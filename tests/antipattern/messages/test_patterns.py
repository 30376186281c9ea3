import re
import tracemalloc
from itertools import product
from random import Random

from wsap_metrics.schema.values.automata import matcher
from wsap_metrics.schema.values.flat_patterns import flat_patterns
from wsap_metrics.schema.values.libxml2 import matches

# On these texts, XML Schema and Python read the patterns alike.
ATOMS = ["a", "b", "1", "[ab]", "[^a]", r"\d", ".", r"\w", r"\D"]
QUANTIFIERS = ["", "", "", "?", "*", "+", "{2}", "{0,2}", "{1,3}", "{2,}"]
TEXTS = ["".join(letters) for length in range(5) for letters in product("ab1", repeat=length)]


def random_pattern(random, may_nest=True):
    def piece():
        is_group = may_nest and random.random() < 0.25
        atom = f"({random_pattern(random, False)})" if is_group else random.choice(ATOMS)
        return atom + random.choice(QUANTIFIERS)

    return "|".join(
        "".join(piece() for _ in range(random.randint(1, 3))) for _ in range(random.randint(1, 2))
    )


def test_the_automata_agree_with_python_and_flat_patterns_allow_no_more():
    random = Random(0)
    for pattern in (random_pattern(random) for _ in range(100)):
        allowed = {text for text in TEXTS if re.fullmatch(pattern, text)}
        assert set(filter(matcher(frozenset({pattern})), TEXTS)) == allowed, pattern
        for flat in flat_patterns(pattern)[:8]:
            assert {text for text in TEXTS if matches(flat, text)} <= allowed, (pattern, flat)


def test_groups_and_alternatives_are_written_out():
    assert flat_patterns(r"\d{5}(-\d+)?|x") == [r"\d{5,5}", r"\d{5,5}-\d+", "x"]


def test_large_counts_are_exact_for_short_and_long_texts():
    for most in (99, 100, 101, 300):
        fits = matcher(frozenset({rf"\w{{2,{most}}}"}))
        lengths = (1, 2, 99, 100, 101, 102, 300, 301)
        assert [fits("a" * length) for length in lengths] == [2 <= length <= most for length in lengths]
    # This has too many states to be written out, and libxml2 refuses the text.
    assert matcher(frozenset({r"\w+\d{1,50000}"}))("a1")


def test_repeats_within_repeats_take_little_memory():
    tracemalloc.start()
    verdict = matcher(frozenset({r"([a-z ]{0,35}\n?){0,140}"}))("a" * 3000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert verdict
    assert peak < 20_000_000
