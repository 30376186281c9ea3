"""Outlines of real services, and made-up languages to translate them into."""

import csv
import random
from collections.abc import Callable
from functools import cache
from pathlib import Path

from wsap.learning.outlines import Outline, outline_of
from wsap_metrics.errors import InputError
from wsap_metrics.interface.view import Interface
from wsap_metrics.names.verbs import VERBS
from wsap_metrics.names.words import split_words
from wsap_metrics.reading import read_contract

# The letters of five made-up languages, whether their verbs come last, and what joins their words.
LANGUAGES = {
    "Latin letters": ("bdfgklmnprstvz aeiou", False, ""),
    "Latin letters, verb last": ("bçdgğkmnprsşyz aeıoöuü", True, ""),
    "Cyrillic": ("бвгдзклмнпрст аеиоуя", False, ""),
    "Hebrew letters, with underscores": ("בגדזחכלמנסקרש אהוי", False, "_"),
    "Han characters, no word ends": ("".join(map(chr, range(0x4E00, 0x5600))), False, ""),
}


def real_outlines(data: Path) -> list[Outline]:
    with (data / "wild/manifest.csv").open(encoding="utf-8") as manifest:
        wild = [data / "wild" / row["path"] for row in csv.DictReader(manifest)]
    # The other folders there hold toolkits' test files.
    wild = [path for path in wild if {"ruby-wsdl", "wsdltophp", "gowsdl", "kdsoap"} & set(path.parts)]
    return [
        outline
        for outline in _outlines_of(sorted((data / "crawl/design").glob("*.wsdl")) + wild)
        if len(outline.calls) <= 130
    ]


def _outlines_of(paths: list[Path]) -> list[Outline]:
    """A family of near copies, known by its first operations, counts once."""
    outlines = {}
    for path in paths:
        try:
            interface = Interface(read_contract(path))
        except InputError:
            continue
        if interface.contract.complete and len(interface.port_types) == 1:
            outlines.setdefault(tuple(op.name for op in interface.operations[:2]), outline_of(interface))
    return list(outlines.values())


def translator(letters: str, verb_last: bool, joint: str) -> Callable[[str], str]:
    """Each word becomes a made-up one, the same each time. No word list knows any of them."""

    @cache
    def word_for(word: str) -> str:
        chance = random.Random(word)
        if " " not in letters:
            return "".join(chance.sample(letters, 2))
        consonants, vowels = letters.split()
        syllables = (chance.choice(consonants) + chance.choice(vowels) for _ in range(max(2, len(word) // 2)))
        return "".join(syllables).capitalize()

    def translate(name: str) -> str:
        words = list(split_words(name))
        if verb_last and words[:1] and words[0] in VERBS:
            words.append(words.pop(0))
        return joint.join(map(word_for, words)) + "".join(filter(str.isdigit, name))

    return translate
