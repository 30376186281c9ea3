"""Differences in wildcards: what they admit, how strictly, and the global elements that they can hold."""

from collections.abc import Iterable, Iterator

from wsap.compatibility.differences import UNDECIDED, Difference, Harm, Mismatch
from wsap.messages.instances.builder import Example
from wsap.messages.names import Moves
from wsap.messages.shapes.model import LabelledWildcard, label_of
from wsap_metrics.contract.namespaces import XSD
from wsap_metrics.contract.schema import ANY_TYPE, Attribute, Element, QName
from wsap_metrics.contract.source import Place
from wsap_metrics.schema.wildcards import (
    NO_NAMES,
    NameSet,
    strictness,
)
from wsap_rules.phrases import listed

_ANY_TEXT = (QName(XSD, "string"), QName(XSD, "anySimpleType"))


def overlapping(
    old: Iterable[LabelledWildcard], new: Iterable[LabelledWildcard], moves: Moves
) -> list[tuple[LabelledWildcard, LabelledWildcard]]:
    """The pairs of an old and a new wildcard that may meet the same element."""
    before, now = [wildcard.moved(moves) for wildcard in old], list(new)
    if [wildcard.names for wildcard in before] == [wildcard.names for wildcard in now]:
        return list(zip(before, now, strict=True))
    return [(first, second) for first in before for second in now if _shared_name(first, second)]


def _shared_name(first: LabelledWildcard, second: LabelledWildcard) -> QName | None:
    return first.names.intersection(second.names).example()


def processing(wildcards: Iterable[LabelledWildcard], name: QName) -> set[str]:
    """How the wildcards that admit a name process it."""
    return {wildcard.process_contents for wildcard in wildcards if wildcard.names.admits(name)}


def processing_differences(
    old: LabelledWildcard, new: LabelledWildcard, *, for_attributes: bool
) -> Iterator[Difference]:
    """The stricter of two wildcards may refuse what both admit by name."""
    stricter = strictness(new.process_contents) - strictness(old.process_contents)
    if not stricter:
        return
    mismatch = UNDECIDED
    if (undeclared := _shared_name(old, new)) and "strict" in (old.process_contents, new.process_contents):
        example = Example(attribute=undeclared) if for_attributes else Example(wanted=(undeclared,))
        mismatch = Mismatch(Harm.UNEXPECTED, example)
    predicate = f"had a {old.process_contents} wildcard, and now has a {new.process_contents} one"
    narrowing, widening = (mismatch, None) if stricter > 0 else (None, mismatch)
    yield Difference("wildcard-changed", new.label, predicate, new.place, narrowing, widening)


def any_attribute_differences(
    old: LabelledWildcard | None, new: LabelledWildcard | None, place: Place
) -> Iterator[Difference]:
    before, now = (wildcard.names if wildcard else NO_NAMES for wildcard in (old, new))
    if before != now and (changed := new or old):
        narrowing, widening = _attribute_outside(before, now), _attribute_outside(now, before)
        predicate = f"{'no longer' if narrowing else 'now'} allows some undeclared attributes"
        place = new.place if new else place
        yield Difference("wildcard-changed", changed.label, predicate, place, narrowing, widening)
    if old and new:
        yield from processing_differences(old, new, for_attributes=True)


def _attribute_outside(sender: NameSet, receiver: NameSet) -> Mismatch | None:
    name = sender.example_outside(receiver)
    return name and Mismatch(Harm.UNEXPECTED, Example(attribute=name))


def payload_differences(
    removed: Iterable[QName], added: Iterable[QName], place: Place
) -> Iterator[Difference]:
    """A strict wildcard allows only the global elements that are declared."""
    for name in sorted(removed):
        gone = Mismatch(Harm.UNEXPECTED, Example(wanted=(name,)))
        yield Difference("field-removed", label_of(name), "was removed", place, gone, step=name.local)
    for name in sorted(added):
        unknown = Mismatch(Harm.UNEXPECTED, Example(wanted=(name,)))
        predicate = "is new, and optional"
        yield Difference("optional-field-added", label_of(name), predicate, place, None, unknown, name.local)


def lax_payload_differences(
    added: Iterable[Element | Attribute], wildcard: LabelledWildcard
) -> Iterator[Difference]:
    """A lax wildcard takes an undeclared element or attribute with any content, and checks one that is declared."""
    checked = [declaration for declaration in added if not _takes_anything(declaration)]
    if checked:
        names = listed(declaration.name.local for declaration in checked)
        predicate = f"has a lax wildcard that took {names} with any content, and now finds a declaration"
        details = tuple(label_of(declaration.name) for declaration in checked)
        yield Difference(
            "wildcard-changed", wildcard.label, predicate, checked[0].place, UNDECIDED, details=details
        )


def _takes_anything(declaration: Element | Attribute) -> bool:
    if isinstance(declaration, Attribute):
        return declaration.type in _ANY_TEXT and declaration.fixed is None
    return declaration.type == ANY_TYPE
