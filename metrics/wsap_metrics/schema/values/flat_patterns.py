"""A pattern in a form that libxml2 can be trusted with."""

from collections.abc import Iterable
from itertools import chain, islice, product

from wsap_metrics.schema.values.libxml2 import is_pattern
from wsap_metrics.schema.values.patterns import ANY_NUMBER, Piece, parsed

# Limits on writing groups out.
_MOST_BRANCHES = 64
_MOST_REPEATS = 8
_LONGEST_BRANCH = 1000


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
