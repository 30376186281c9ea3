r"""Verdicts on the values of real messages, right where libxml2 is wrong.

libxml2 refuses `a1` for `\w+\d`, accepts `111a` for `\d{1,3}|\d\w`, and skips what does not belong in base64.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain, islice, product

from wsap_metrics.schema.values.automata import matcher
from wsap_metrics.schema.values.built_ins import normalised
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.values.patterns import ANY_NUMBER, Piece, parsed
from wsap_metrics.schema.values.verdicts import acceptor, is_pattern

# What libxml2 does not ask of these types. Each reads the same in XML Schema and in Python.
OVERLOOKED_SPELLINGS = {
    "base64Binary": r"[A-Za-z0-9+/= \t\n\r]*",
    **dict.fromkeys(("float", "double"), r"[^eE]*([eE][+\-]?[0-9]+[ \t\n\r]*)?"),
}
# Limits on writing groups out.
_MOST_BRANCHES = 64
_MOST_REPEATS = 8
_LONGEST_BRANCH = 1000

_Acceptor = Callable[[str], bool | None]


@lru_cache(maxsize=1024)
def exact_acceptor(datatype: Datatype) -> _Acceptor:
    """Like `acceptor`, with the patterns judged by wsap's own automata."""
    otherwise_accepts = acceptor(_without_patterns(datatype))
    spelling = OVERLOOKED_SPELLINGS.get(datatype.primitive)
    if not (datatype.patterns or datatype.members or spelling):
        return otherwise_accepts
    steps = [matcher(step) for step in datatype.patterns]

    def accepts(text: str) -> bool | None:
        if not (verdict := otherwise_accepts(text)):
            return verdict
        if spelling and not re.fullmatch(spelling, text):
            return False
        verdicts: list[bool | None] = []
        if datatype.variety == "union":
            # The first member that takes the text says how its spaces are treated.
            for member in datatype.alternatives:
                if (verdict := exact_acceptor(member)(text)) is not False:
                    break
            verdicts.append(verdict)
            text = normalised(text, member.white_space)
        else:
            text = normalised(text, datatype.white_space)
        if datatype.variety == "list" and text:
            verdicts += map(exact_acceptor(datatype.members[0]), text.split(" "))
        verdicts += (matches(text) for matches in steps)
        if False in verdicts:
            return False
        return None if None in verdicts else True

    return accepts


@lru_cache(maxsize=1024)
def _without_patterns(datatype: Datatype) -> Datatype:
    members = tuple(map(_without_patterns, datatype.members))
    return Datatype(datatype.built_in, members, datatype.facets, enumeration=datatype.enumeration)


def flat_patterns(pattern: str) -> list[str]:
    """Patterns with no group or alternative, for which libxml2 accepts nothing wrongly.

    Together they allow the usual texts of `pattern`, and never more than it does.
    """
    if not is_pattern(pattern):
        return [pattern]
    # A class with no member.
    return _flat_branches(parsed(pattern)) or [r"[^\s\S]"]


def _flat_branches(branches: list[list[Piece]]) -> list[str]:
    return _joined(chain.from_iterable(product(*map(_flat_piece, branch)) for branch in branches))


def _flat_piece(piece: Piece) -> list[str]:
    atom, least, most = piece
    if isinstance(atom, str):
        counts = f"{{{least},{'' if most == ANY_NUMBER else most}}}"
        return [atom + {"{1,1}": "", "{0,1}": "?", "{0,}": "*", "{1,}": "+"}.get(counts, counts)]
    once, repeats = _flat_branches(atom), range(least, min(most, _MOST_REPEATS) + 1)
    return _joined(chain.from_iterable(product(once, repeat=times) for times in repeats))


def _joined(sequences: Iterable[tuple[str, ...]]) -> list[str]:
    branches = map("".join, islice(sequences, _MOST_BRANCHES))
    return [branch for branch in branches if len(branch) <= _LONGEST_BRANCH]
