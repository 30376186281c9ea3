"""Wildcards: the names that they admit, and how strictly they validate."""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from wsap_metrics.contract.schema import QName, Wildcard
from wsap_metrics.contract.source import Place

# These stand for the names that no schema mentions.
FOREIGN_NAMESPACE = "urn:example:other"
UNDECLARED_NAME = "anyOtherName"
UNDECLARED_ELEMENT = QName(FOREIGN_NAMESPACE, UNDECLARED_NAME)

_STRICTNESS = {"skip": 0, "lax": 1, "strict": 2}


class NameSet(Struct, frozen=True):
    """The names in the listed namespaces or, if negated, in all others. "" stands for no namespace."""

    negated: bool
    listed: frozenset[str]
    # The names that are out though their namespace is in or, in a complement, the other way round.
    exceptions: frozenset[QName] = frozenset()
    # `##definedSibling`, which means nothing until `beside` is told the siblings.
    excludes_siblings: bool = False

    def admits(self, name: QName) -> bool:
        return self._admits_namespace(name.namespace) != (name in self.exceptions)

    def _admits_namespace(self, namespace: str) -> bool:
        return (namespace in self.listed) != self.negated

    def without(self, names: Iterable[QName]) -> "NameSet":
        return replace(self, exceptions=self.exceptions.symmetric_difference(filter(self.admits, names)))

    def beside(self, siblings: Iterable[QName]) -> "NameSet":
        """What it admits in a type that declares these elements."""
        return replace(self.without(siblings), excludes_siblings=False) if self.excludes_siblings else self

    def complement(self) -> "NameSet":
        return NameSet(not self.negated, self.listed, self.exceptions)

    def intersection(self, other: "NameSet") -> "NameSet":
        if self.negated and other.negated:
            shared = NameSet(True, self.listed | other.listed)
        else:
            finite, rest = (other, self) if self.negated else (self, other)
            shared = NameSet(False, frozenset(filter(rest._admits_namespace, finite.listed)))
        exceptions = frozenset(
            name
            for name in self.exceptions | other.exceptions
            if shared.admits(name) != (self.admits(name) and other.admits(name))
        )
        return NameSet(
            shared.negated, shared.listed, exceptions, self.excludes_siblings or other.excludes_siblings
        )

    def union(self, other: "NameSet") -> "NameSet":
        either = self.complement().intersection(other.complement()).complement()
        return replace(either, excludes_siblings=self.excludes_siblings and other.excludes_siblings)

    def overlaps(self, other: "NameSet") -> bool:
        return self.intersection(other).example() is not None

    def is_subset(self, other: "NameSet") -> bool:
        return self.example_outside(other) is None

    def example(self) -> QName | None:
        """A name that is admitted, if there is one."""
        if self.negated or self.listed:
            return QName(FOREIGN_NAMESPACE if self.negated else min(self.listed), UNDECLARED_NAME)
        return min(self.exceptions, default=None)

    def example_outside(self, other: "NameSet") -> QName | None:
        return self.intersection(other.complement()).example()

    def moved(self, moves: Mapping[str, str]) -> "NameSet":
        """The same set, after some namespaces have been renamed."""
        return replace(
            self,
            listed=frozenset(moves.get(namespace, namespace) for namespace in self.listed),
            exceptions=frozenset(QName(moves.get(uri, uri), local) for uri, local in self.exceptions),
        )


ALL_NAMES = NameSet(True, frozenset())
NO_NAMES = NameSet(False, frozenset())


class EffectiveWildcard(Struct, frozen=True):
    """A wildcard, combined with those that its type inherits or takes from groups."""

    names: NameSet
    process_contents: str
    # Of the wildcard that is nearest to the type. None for that of xs:anyType.
    place: Place | None

    @classmethod
    def of(cls, wildcard: Wildcard, global_names: Iterable[QName]) -> "EffectiveWildcard":
        return cls(admitted_names(wildcard, global_names), wildcard.process_contents, wildcard.place)

    def extending(self, inherited: "EffectiveWildcard | None") -> "EffectiveWildcard":
        return replace(self, names=self.names.union(inherited.names)) if inherited else self

    def is_within(self, other: "EffectiveWildcard") -> bool:
        """Whether it admits no more than the other, and validates no less strictly."""
        is_as_strict = strictness(self.process_contents) >= strictness(other.process_contents)
        return self.names.is_subset(other.names) and (is_as_strict or other.place is None)


def admitted_names(wildcard: Wildcard, global_names: Iterable[QName]) -> NameSet:
    """`global_names` are the contract's global elements or, for an xs:anyAttribute, its global attributes."""
    if wildcard.not_namespace is not None:
        names = NameSet(True, _namespaces(wildcard.not_namespace, wildcard))
    elif wildcard.namespace == "##any":
        names = ALL_NAMES
    elif wildcard.namespace == "##other":
        names = NameSet(True, frozenset({wildcard.target_namespace, ""}))
    else:
        names = NameSet(False, _namespaces(wildcard.namespace, wildcard))
    if not wildcard.not_names:
        return names
    if "##defined" in wildcard.not_names:
        names = names.without(global_names)
    names = names.without(name for name in wildcard.not_names if isinstance(name, QName))
    return replace(names, excludes_siblings="##definedSibling" in wildcard.not_names)


def _namespaces(written: str, wildcard: Wildcard) -> frozenset[str]:
    meanings = {"##targetNamespace": wildcard.target_namespace, "##local": ""}
    return frozenset(meanings.get(word, word) for word in written.split())


def strictness(process_contents: str) -> int:
    return _STRICTNESS.get(process_contents, _STRICTNESS["strict"])
