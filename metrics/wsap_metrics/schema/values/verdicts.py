r"""Whether a type accepts a text, and how two values compare.

Patterns are judged by automata of wsap's own. libxml2 refuses `a1` for `\w+\d`, accepts `111a` for `\d{1,3}|\d\w`,
and skips what does not belong in base64.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from wsap_metrics.schema.values.built_ins import DATES_AND_TIMES, QUALIFIED_NAMES, normalised
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.values.libxml2 import LARGEST_SIZE, SPACES, libxml2_acceptor

# What libxml2 does not ask of these types. Each reads the same in XML Schema and in Python.
OVERLOOKED_SPELLINGS = {
    "base64Binary": r"[A-Za-z0-9+/= \t\n\r]*",
    **dict.fromkeys(("float", "double"), r"[^eE]*([eE][+\-]?[0-9]+[ \t\n\r]*)?"),
}

Acceptor = Callable[[str], bool | None]


def accepts(datatype: Datatype, text: str) -> bool | None:
    """None if that cannot be told, as when the type contradicts itself."""
    return acceptor(datatype)(text)


def acceptor(datatype: Datatype) -> Acceptor:
    """`accepts` for many texts of one type."""
    spelling = OVERLOOKED_SPELLINGS.get(datatype.primitive)
    if not (datatype.patterns or datatype.members or spelling) or datatype.size > LARGEST_SIZE:
        return libxml2_acceptor(datatype)
    otherwise_accepts = libxml2_acceptor(datatype.without_patterns)
    steps = list(map(_matcher, datatype.patterns))
    members = datatype.alternatives if datatype.variety == "union" else datatype.members
    member_acceptors = [(member, acceptor(member)) for member in members]

    def accepts(text: str) -> bool | None:
        if not (verdict := otherwise_accepts(text)):
            return verdict
        if spelling and not re.fullmatch(spelling, text):
            return False
        verdicts: list[bool | None] = []
        if datatype.variety == "union":
            # The first member that takes the text says how its spaces are treated.
            for member, member_accepts in member_acceptors:
                if (verdict := member_accepts(text)) is not False:
                    text = normalised(text, member.white_space)
                    break
            verdicts.append(verdict)
        else:
            text = normalised(text, datatype.white_space)
        if datatype.variety == "list" and text:
            verdicts += map(member_acceptors[0][1], text.split(" "))
        verdicts += (matches(text) for matches in steps)
        if False in verdicts:
            return False
        return None if None in verdicts else True

    return accepts


@lru_cache(maxsize=1024)
def _matcher(patterns: frozenset[str]) -> Acceptor:
    from wsap_metrics.schema.values.automata import matcher  # Few scans meet a pattern and a value for it.

    return matcher(patterns)


def refuser(datatype: Datatype) -> Callable[[str], bool]:
    """A test of whether a text, as a schema writes it, is surely no value of the type."""
    if datatype.primitive in QUALIFIED_NAMES:
        # Its prefix means something only where it stands.
        datatype = Datatype(datatype.built_in)
    verdict = acceptor(datatype)
    return lambda text: verdict(text) is False


def is_spelling_of_xsd11(datatype: Datatype, text: str) -> bool:
    """Whether a text is +INF or in the year 0000, which only XSD 1.1 allows."""
    text = text.strip(SPACES)
    if datatype.primitive in DATES_AND_TIMES:
        # Both are leap years.
        in_xsd10 = re.sub("^0000", "0004", text)
    else:
        in_xsd10 = "INF" if text == "+INF" and datatype.primitive in ("float", "double") else text
    return in_xsd10 != text and bool(accepts(datatype, in_xsd10))


def is_greater(datatype: Datatype, first: str, second: str) -> bool:
    """Whether one value is surely above another. Some dates and durations have no order."""
    return bool(accepts(Datatype(datatype.primitive, facets={"minExclusive": second}), first))


def differ(datatype: Datatype, first: str, second: str) -> bool:
    """Whether two texts are surely different values, as 1 and 01 are for a string but not for a number."""
    return first != second and refuser(datatype.limited_to(first))(second)
