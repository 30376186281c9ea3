"""Differences between two declarations of a field, and between the kinds of type that they have."""

from collections.abc import Iterator, Set

from wsap.compatibility.differences import REFUSED, UNDECIDED, Difference, Harm, Mismatch
from wsap.compatibility.messages.names import namespace_change, type_move
from wsap.messages.content.models import EMPTY
from wsap.messages.instances.builder import Example
from wsap.messages.names import Moves
from wsap.messages.shapes.model import Field, Owner, Shape
from wsap.messages.shapes.resolver import ARRAY_ITEM
from wsap_metrics.contract.namespaces import UNDECLARED, XSD
from wsap_metrics.contract.schema import ANY_TYPE, QName
from wsap_metrics.contract.source import Place
from wsap_metrics.schema.values.datatypes import ANY_TEXT, Datatype
from wsap_metrics.schema.values.inclusion import refusals
from wsap_metrics.schema.values.samples import refused_text
from wsap_metrics.schema.values.verdicts import accepts
from wsap_metrics.schema.wildcards import (
    UNDECLARED_ELEMENT,
)
from wsap_rules.phrases import listed

_NIL = Mismatch(Harm.UNREADABLE, Example(nil=True))
_AS_DECLARED = Mismatch(Harm.UNREADABLE, Example())
_NO_TEXT = Datatype("token", enumeration=("",))


def declaration_differences(old: Field, new: Field, moves: Moves) -> Iterator[Difference]:
    label, place = new.declaration
    if old.name.local != new.name.local:
        # Only the element of a body is followed under a new name.
        predicate = f"is now called {new.name.local}"
        yield Difference(
            "body-element-changed", label, predicate, new.place, _AS_DECLARED, _AS_DECLARED, regenerates=True
        )
    if old.name.namespace != new.name.namespace:
        yield namespace_change(old.name.namespace, new.name.namespace, place)
    if old.nillable and not new.nillable:
        yield Difference(
            "nillable-removed", label, "may no longer be nil", place, narrowing=_NIL, regenerates=True
        )
    if new.nillable and not old.nillable:
        yield Difference("nillable-added", label, "may now be nil", place, widening=_NIL, regenerates=True)
    yield from abstract_differences(old.abstract, new.abstract, new.declaration)
    yield from constraint_differences(old.constraints, new.constraints, moves, new.declaration)


def abstract_differences(was: bool, is_now: bool, owner: Owner) -> Iterator[Difference]:
    label, place = owner
    if is_now and not was:
        yield Difference("abstract-changed", label, "is now abstract", place, narrowing=_AS_DECLARED)
    elif was and not is_now:
        widening = Mismatch(Harm.UNEXPECTED, Example())
        yield Difference("abstract-changed", label, "is no longer abstract", place, widening=widening)


def constraint_differences(
    old: frozenset[str], new: frozenset[str], moves: Moves, owner: Owner
) -> Iterator[Difference]:
    label, place = owner
    for before, now in moves.items() if old else ():
        old = frozenset(words.replace(f"{{{before}}}", f"{{{now}}}") for words in old)
    for words in sorted(new - old):
        yield Difference(
            "constraint-changed", label, f"has a new constraint: {words}", place, narrowing=UNDECIDED
        )
    for words in sorted(old - new):
        yield Difference(
            "constraint-changed", label, f"has lost a constraint: {words}", place, widening=UNDECIDED
        )


def array_differences(old: Shape, new: Shape, owner: Owner) -> Iterator[Difference]:
    if old.array_rank and new.array_rank and old.array_rank != new.array_rank:
        predicate = f"was an array of the form {old.array_rank}, and is now {new.array_rank}"
        yield Difference(
            "type-changed", owner.label, predicate, owner.place, REFUSED, REFUSED, regenerates=True
        )
    elif old.array_rank and new.array_rank and ARRAY_ITEM in old.elements and ARRAY_ITEM in new.elements:
        before, now = old.elements[ARRAY_ITEM].type, new.elements[ARRAY_ITEM].type
        if not (isinstance(before, QName) and isinstance(now, QName)):
            return
        # A new name for one of the contract's own types is reported as type-renamed.
        if before.local != now.local and XSD in (before.namespace, now.namespace):
            predicate = f"was an array of {before.local}, and now names {now.local} in its arrayType"
            yield Difference(
                "type-changed", owner.label, predicate, owner.place, UNDECIDED, UNDECIDED, regenerates=True
            )


def unresolved_field(old: Shape, new: Shape, field: Owner, unread: Set[str]) -> Iterator[Difference]:
    """If neither side can read the namespaces, then it is the field that has changed, and not the import."""
    differences = tuple(unresolved(old, new, field.place))
    if not all(difference.subject in unread for difference in differences):
        yield from differences
        return
    before, now = map(_type_in_words, (old, new))
    predicate = f"had {before}, and now has {now}; an import is missing, so the two were not compared"
    yield Difference(
        "type-changed",
        field.label,
        predicate,
        field.place,
        UNDECIDED,
        UNDECIDED,
        regenerates=True,
        details=(before, now),
        replaces=differences,
    )


def _type_in_words(shape: Shape) -> str:
    words = f"the type {shape.name.local}" if shape.name else "an anonymous type"
    needed = sorted(name.local for name in shape.undefined if name != shape.name)
    return f"{words} (built on {listed(needed)})" if needed else words


def unresolved(old: Shape, new: Shape, place: Place) -> Iterator[Difference]:
    """One difference for each namespace whose undefined names keep two types from being compared."""
    for side, names in (("old", old.undefined - new.undefined), ("new", new.undefined - old.undefined)):
        for name in sorted(names):
            namespace = name.namespace.removeprefix(UNDECLARED) or "no namespace"
            predicate = f"cannot be compared: the {side} contract does not define {name.local} ({namespace})"
            yield Difference("unresolved", name.namespace, predicate, place, UNDECIDED, UNDECIDED)


def type_name_differences(old: Shape, new: Shape, field: Field, encoded: bool) -> Iterator[Difference]:
    """Only SOAP encoding sends the name of an element's declared type."""
    if old.name == new.name or not (old.place and new.place):
        return
    if old.name and new.name and old.name.local == new.name.local:
        moved = type_move(old.name, new.name, new.place, is_sent=encoded)
        yield _sent_as_xsi_type(moved, old.name, new.name)
        return
    before, now = (
        f"the type {shape.name.local}" if shape.name else "an anonymous type" for shape in (old, new)
    )
    subject = f"{old.label} {new.label}"
    renamed = Difference(
        "type-renamed", subject, f"had {before}, and now has {now}", new.place, regenerates=True
    )
    if encoded and not field.is_attribute and old.name and new.name:
        predicate = f"{renamed.predicate}, whose name SOAP encoding sends"
        renamed = renamed._replace(predicate=predicate, narrowing=_AS_DECLARED, widening=_AS_DECLARED)
        renamed = _sent_as_xsi_type(renamed, old.name, new.name)
    yield renamed


def _sent_as_xsi_type(difference: Difference, old: QName, new: QName) -> Difference:
    if difference.narrowing is None:
        return difference
    return difference._replace(
        narrowing=Mismatch(Harm.UNREADABLE, Example(xsi_type=old)),
        widening=Mismatch(Harm.UNREADABLE, Example(xsi_type=new)),
    )


def content_kind(shape: Shape) -> str:
    if shape.name == ANY_TYPE:
        return "any content"
    return "elements" if shape.text is None else "text"


def content_kind_change(old: Shape, new: Shape, field: Owner) -> Difference:
    """A type that held text now holds elements or anything at all, or the other way round."""
    is_same_type = old.name and new.name and old.name.local == new.name.local
    label, place = Owner(new.label, new.place) if is_same_type and new.place else field
    predicate = f"held {_holding(old)}, and now holds {_holding(new)}"
    return Difference(
        "type-changed", label, predicate, place, _refused(old, new), _refused(new, old), regenerates=True
    )


def _holding(shape: Shape) -> str:
    if shape.text:
        return f"a value of type {shape.text.built_in}"
    if shape.name != ANY_TYPE and shape.elements:
        return f"the children {listed((name.local for name in shape.elements), 3)}"
    return "nothing" if shape.content is EMPTY and not shape.mixed else "any content"


def _refused(sender: Shape, receiver: Shape) -> Mismatch | None:
    """One of the two holds text and the other elements, or one of them is anyType."""
    if receiver.name == ANY_TYPE:
        return None
    if receiver.text:
        example = _refused_as_text(sender, receiver.text)
    elif not receiver.content.may_be_empty:
        example = Example()
    elif not receiver.mixed:
        example = Example(text=refused_text(sender.text or ANY_TEXT, _NO_TEXT))
    else:
        example = Example(wanted=(UNDECLARED_ELEMENT,)) if sender.name == ANY_TYPE else None
    return None if example is None else Mismatch(Harm.UNREADABLE, example)


def _refused_as_text(sender: Shape, received: Datatype) -> Example | None:
    for symbol in sender.content.counts:
        if name := symbol if isinstance(symbol, QName) else symbol.example():
            return Example(wanted=(name,))
    if sender.mixed and refusals(ANY_TEXT, received):
        return Example(text=refused_text(ANY_TEXT, received))
    return None if accepts(received, "") else Example()


def mixed_differences(old: Shape, new: Shape, place: Place) -> Iterator[Difference]:
    text = Mismatch(Harm.UNEXPECTED, Example(text="a"))
    if old.mixed and not new.mixed:
        yield Difference(
            "mixed-changed", new.label, "no longer allows text among its children", place, narrowing=text
        )
    elif new.mixed and not old.mixed:
        yield Difference(
            "mixed-changed", new.label, "now allows text among its children", place, widening=text
        )
