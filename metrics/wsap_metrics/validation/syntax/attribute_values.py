"""What the attributes in a schema document may hold."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import filterfalse

from lxml import etree
from msgspec import Struct


class ValueRule(Struct, frozen=True):
    # It is given the value without the white space around it.
    allows: Callable[[str], object]
    # Completes "it must be ...".
    expected: str
    # A test in C that nearly all the allowed values pass, and no others.
    plainly_allows: Callable[[str], object] | None = None

    def refused(self, texts: set[str]) -> set[str]:
        if self is TEXT:
            return set()
        doubtful = filterfalse(self.plainly_allows, texts) if self.plainly_allows else texts
        return {text for text in doubtful if not self.allows(text.strip())}


def one_of(*words: str) -> ValueRule:
    return ValueRule(words.__contains__, f"{', '.join(words[:-1])} or {words[-1]}")


def some_of(*words: str) -> ValueRule:
    return ValueRule(
        lambda text: text == "#all" or set(text.split()) <= set(words),
        f"#all, or a list of {', '.join(words[:-1])} and {words[-1]}",
    )


@lru_cache(maxsize=256)
def count(text: str) -> int | None:
    """The value of an xs:nonNegativeInteger, or None if the text is not one."""
    match = re.fullmatch(r"\s*(?:\+?0*([0-9]+)|-0+)\s*", text)
    # Python refuses to convert thousands of digits, and no check needs them.
    return int((match[1] or "0")[:100]) if match else None


def _is_name(text: str) -> bool:
    try:
        return etree.QName(text).localname == text
    except ValueError:
        return False


def _is_reference(text: str) -> bool:
    """Other malformed names are reported as undefined, so they pass here."""
    return text != "" and text[0] != ":"


def _is_namespace_list(text: str) -> bool:
    uris = (word for word in text.split() if word not in ("##targetNamespace", "##local"))
    return text in ("##any", "##other") or not any(uri.count("#") > 1 for uri in uris)


def _is_path(text: str, to_attribute: bool) -> bool:
    """Whether the text is in the subset of XPath that identity constraints use."""
    name = r"""[^-\d.\s/@|*:()\[\]=,'"][^\s/@|*:()\[\]=,'"]*+"""
    test = rf"(?:\*|{name}(?::(?:{name}|\*))?)"
    step = rf"\s*+(?:(?:child\s*::\s*)?{test}|\.)\s*+"
    last = rf"(?:\s*+(?:@|attribute\s*::)\s*{test}\s*+|{step})" if to_attribute else step
    return all(re.fullmatch(rf"(?:\s*\.\s*//)?(?:{step}/)*{last}", path) for path in text.split("|"))


def prefixes_in_path(path: str) -> set[str]:
    return set(re.findall(r"([^\s/@|:]+):(?!:)", path))


_NAME_RULE = "a name: a letter or _, and then letters, digits, _, - and ."

TEXT = ValueRule(lambda text: True, "any text")
NAME = ValueRule(_is_name, _NAME_RULE, str.isidentifier)
ATTRIBUTE_NAME = ValueRule(
    lambda text: text != "xmlns" and (text.isidentifier() or _is_name(text)), f"{_NAME_RULE}, and not xmlns"
)
REFERENCE = ValueRule(_is_reference, "a name, such as tns:Order", re.compile(r"\w").match)
NAMESPACE = ValueRule(bool, "a URI, or be left out")
NAMESPACES = ValueRule(_is_namespace_list, "##any, ##other, or a list of URIs, ##targetNamespace and ##local")
EXCLUDED_NAMESPACES = ValueRule(
    lambda text: text not in ("", "##any", "##other") and _is_namespace_list(text),
    "a list of URIs, ##targetNamespace and ##local",
)
BOOLEAN = ValueRule(("true", "false", "1", "0").__contains__, "true or false")
COUNT = ValueRule(lambda text: count(text) is not None, "a whole number from 0 up")
POSITIVE_COUNT = ValueRule(count, "a whole number from 1 up")
MAX_OCCURS = ValueRule(
    lambda text: text == "unbounded" or count(text) is not None, "a whole number or unbounded"
)
SELECTOR = ValueRule(lambda text: _is_path(text, False), "a path of child elements, such as .//order/line")
FIELD = ValueRule(lambda text: _is_path(text, True), "a path to an element or attribute, such as line/@id")
