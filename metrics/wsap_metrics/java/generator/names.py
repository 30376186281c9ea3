"""Java names for XML names, by appendix D of the JAXB specification. Any text gives a legal name."""

import re
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import Any
from unicodedata import category

from wsap_metrics.contract.schema import QName
from wsap_metrics.java.stubs import Package

KEYWORDS = frozenset(
    """_ abstract assert boolean break byte case catch char class const continue default do double else enum
    extends false final finally float for goto if implements import instanceof int interface long native new
    null package private protected public return short static strictfp super switch synchronized this throw
    throws transient true try void volatile while""".split()  # noqa: SIM905
)
_PUNCTUATION = "-.:_\u00b7\u0387\u06dd\u06de"
# Words of ASCII, or of a name's shape, in which # is a caseless letter and ? any other character.
_WORD = re.compile(r"[A-Z][a-z]+|[A-Z]+(?![a-z])|[a-z]+|[0-9]+|#+|[^-.:_A-Za-z0-9#]+")
_SHAPES = {"Lu": "A", "Ll": "a", "Nd": "0", "Lo": "#", "Lt": "#", "Lm": "#"}
_LETTERS = frozenset({"Lu", "Ll", "Lo", "Lt", "Lm", "Nl", "Sc", "Pc"})
_LETTERS_AND_MARKS = _LETTERS | {"Nd", "Mn", "Mc"}
# A class or package is also a file name, which may have 255 bytes.
_MAX_BYTES = 200
_CACHED = 1 << 16


def in_name_order(names: Iterable[QName]) -> list[QName]:
    """By local name first, so that renaming a namespace changes as little as it can."""
    return sorted(names, key=attrgetter("local", "namespace"))


class UniqueNames:
    """Names that must differ, in more than letter case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(map(str.lower, taken))
        self._attempts: dict[str, int] = {}

    def claim(self, name: str, suffix: str = "") -> str:
        """The name or, if that is taken, the name with the suffix, or else with a number as well."""
        candidate = name
        while (key := candidate.lower()) in self._taken:
            stem = f"{name}{suffix}"
            number = self._attempts[stem.lower()] = self._attempts.get(stem.lower(), 0) + 1
            candidate = f"{stem}{number}" if number > 1 else stem
        self._taken.add(key)
        return candidate


def _is_identifier_part(character: str) -> bool:
    return character <= "\uffff" and category(character) in _LETTERS_AND_MARKS


def _escaped(word: str) -> str:
    return "".join(
        character if _is_identifier_part(character) and character != "$" else f"_{ord(character):04x}"
        for character in word
    )


def _words(name: str) -> list[str]:
    if name.isascii():
        words = _WORD.findall(name)
    else:
        shape = "".join(
            "-" if character in _PUNCTUATION else _SHAPES.get(category(character), "?") for character in name
        )
        words = [name[word.start() : word.end()] for word in _WORD.finditer(shape)]
    return words


def _legal(name: str) -> str:
    if not (name.isascii() and name.isidentifier()):
        name = _escaped(name) or "__"
        if category(name[0]) not in _LETTERS:
            name = f"_{name}"
    return f"_{name}" if name in KEYWORDS else name


def _short(name: str) -> str:
    return name.encode()[:_MAX_BYTES].decode(errors="ignore")


def _capitalised(name: str) -> tuple[str, str]:
    """The name's first word and the rest of it, with a capital for each word."""
    # Among plain letters, a capital is what starts the later words.
    if name.isascii() and name.isalpha() and (first := _WORD.match(name)):
        return name[0].upper() + first[0][1:], name[first.end() :]
    start, *rest = [word[0].upper() + word[1:] for word in _words(name)] or [""]
    return start, "".join(rest)


@lru_cache(_CACHED)
def class_name(name: str) -> str:
    return _short(_legal("".join(_capitalised(name))))


@lru_cache(_CACHED)
def member_names(name: str) -> tuple[str, str]:
    """The name as in a getter, and as a field, method or parameter."""
    first, rest = _capitalised(name)
    if first + rest == "Class":
        return "Clazz", "clazz"
    return _legal(first + rest), _legal(first.lower() + rest)


@lru_cache(_CACHED)
def constant_name(value: str) -> str | None:
    """None if the value does not make an identifier."""
    if not (value.isascii() and value.replace("_", "").isalnum()):
        value = "".join(character if _is_identifier_part(character) else "_" for character in value)
    name = "_".join(_words(value)).upper()
    return name if name and category(name[0]) in _LETTERS else None


@lru_cache(_CACHED)
def package_name(namespace: str) -> str:
    scheme, colon, rest = namespace.partition(":")
    scheme = scheme.lower() if colon else ""
    parts = [part for part in re.split("[/: ]", rest if scheme in ("http", "urn") else namespace) if part]
    if not parts:
        return "generated"
    stem = parts[-1].rpartition(".")[0]
    if len(parts) > 1 and stem:
        parts[-1] = stem
    host = [label for label in parts[0].split("-" if scheme == "urn" else ".") if label]
    if scheme == "urn":
        host = [label for label in ".".join(host).split(".") if label]
    if host and host[0].lower() == "www":
        del host[0]
    labels = [_package_label(part) for part in (*reversed(host), *parts[1:])] or ["generated"]
    # No class loader accepts a package under "java".
    return ".".join([f"_{labels[0]}" if labels[0] == "java" else labels[0], *labels[1:]])


def _package_label(text: str) -> str:
    label = "".join(
        character if _is_identifier_part(character) and character != "$" else "_"
        for character in text.lower()
    )
    starts_badly = category(text[0]) not in _LETTERS
    return _short(_legal(f"_{label}" if starts_badly else label))


class Packages:
    """The package of each namespace, and the class names that are taken in it."""

    def __init__(self) -> None:
        self._by_namespace: dict[str, Package] = {}
        self._by_name: dict[str, Package] = {}
        self._scopes: dict[str, UniqueNames] = {}
        self.tables: list[dict[Any, Any]] = [self._by_namespace, self._by_name]

    def of(self, namespace: str) -> Package:
        package = self._by_namespace.get(namespace)
        if package is None:
            name = package_name(namespace)
            if name not in self._by_name:
                self._by_name[name] = Package(name, namespace)
                self._scopes[name] = UniqueNames(["ObjectFactory"])
            package = self._by_namespace[namespace] = self._by_name[name]
        return package

    def claim(self, package: Package, xml_name: str, suffix: str) -> str:
        """The full name of a new top-level class."""
        return f"{package.name}.{self._scopes[package.name].claim(class_name(xml_name), suffix)}"

    def in_use(self) -> list[Package]:
        return [
            package
            for _, package in sorted(self._by_name.items())
            if package.beans or package.enumerations or package.elements
        ]
