"""Judging the shape of one element of a schema: the names of its attributes, and the tags of its children."""

from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.names.spelling import closest
from wsap_metrics.validation.syntax import attribute_values as values
from wsap_metrics.validation.syntax.xsd_grammar import (
    FACETS,
    FREE_CONTENT,
    GRAMMAR,
    TAGS,
    XSD11_ATTRIBUTES,
    XSD11_ELEMENTS,
)

_XSD = f"{{{ns.XSD}}}"
_SINGLE_FACETS = frozenset(FACETS) - {"pattern", "enumeration"}


class Mistake(NamedTuple):
    """A problem of a shape. Its message has {} for the element's description."""

    kind: str
    message: str
    advice: str
    detail: str
    attribute: str | None = None
    # The index of the child that is wrong.
    child: int | None = None


@cache
def value_rules(role: str) -> dict[str, values.ValueRule]:
    attributes = GRAMMAR[role].attributes
    return dict(attributes) if role in FREE_CONTENT else {"id": values.NAME, **attributes}


@cache
def child_roles(role: str) -> dict[object, str]:
    """The role of each tag that may stand inside an element."""
    return {_XSD + tag: child for roles, _ in _slots(role) for tag, child in roles.items()}


@cache
def _child_names(role: str) -> dict[object, str]:
    return {tag: child.split()[-1] for tag, child in child_roles(role).items()}


@lru_cache(maxsize=2048)
def shape_mistakes(role: str, attributes: tuple[str, ...], tags: tuple[object, ...]) -> list[Mistake]:
    construct, allowed = GRAMMAR[role], value_rules(role)
    mistakes: list[Mistake] = []
    # A misspelt name counts as the one that was meant, which is then not missing as well.
    meant: set[str | None] = set()
    for name in attributes:
        foreign = name.startswith("{") and not name.startswith(_XSD)
        if name not in allowed and not foreign:
            guess = closest(name.removeprefix(_XSD), allowed)
            meant.add(guess)
            mistakes.append(_unknown_attribute(role, name, guess))
    children = _child_names(role)
    for index, tag in enumerate(tags):
        # A comment's tag is no string.
        if tag not in children and isinstance(tag, str):
            local = tag.rpartition("}")[2]
            guess = closest(local, children.values()) if tag.removeprefix(_XSD) not in TAGS else None
            meant.update([guess] if guess else children.values())
            mistakes.append(_unknown_child(tag, guess)._replace(child=index))
    mistakes += _order_mistakes(role, list(map(children.get, tags)))
    present = {*(allowed.keys() & attributes), *map(children.get, tags)}
    for entry in construct.required:
        if (present | meant).isdisjoint(entry.split()):
            needed = " or ".join(map(_written, entry.split()))
            mistakes.append(Mistake("missing", f"{{}} has no {needed}", "Add what is missing.", entry))
    for name in filter(present.__contains__, construct.excludes):
        for other in filter(present.__contains__, construct.excludes[name].split()):
            message = f"{{}} has both {_written(name)} and {_written(other)}"
            advice = "Remove one of the two."
            if name.endswith("Content"):
                advice = "Declare the attributes inside xs:extension or xs:restriction."
            mistakes.append(Mistake("conflict", message, advice, f"{name} {other}"))
    return mistakes


def _order_mistakes(role: str, children: list[str | None]) -> list[Mistake]:
    """The children that are allowed, but come too often or too late."""
    slots = _slots(role)
    mistakes = []
    current_slot = next_index = 0
    first_in_slot: dict[int, str] = {}
    seen: set[str] = set()
    for tag, run in groupby(children):
        index, next_index = next_index, next_index + len(list(run))
        if tag is None:
            continue
        slot = _slot_for(role, tag, current_slot)
        repeats = slots[slot][1] and tag not in _SINGLE_FACETS
        message, advice = "", "Remove one of the two."
        if not repeats and (tag in seen or next_index > index + 1):
            message, index = f"{{}} has a second xs:{tag}", index if tag in seen else index + 1
        elif slot in first_in_slot and not slots[slot][1]:
            message = f"{{}} has both xs:{first_in_slot[slot]} and xs:{tag}"
        elif slot < current_slot:
            message = f"{{}} has xs:{tag} after xs:{first_in_slot[current_slot]}"
            advice = f"Move it before xs:{first_in_slot[current_slot]}."
        if message:
            mistakes.append(Mistake("misplaced", message, advice, tag, child=index))
        current_slot = max(current_slot, slot)
        first_in_slot.setdefault(slot, tag)
        seen.add(tag)
    return mistakes


@cache
def _slot_for(role: str, tag: str, current_slot: int) -> int:
    fitting = [number for number, (roles, _) in enumerate(_slots(role)) if tag in roles]
    return next((number for number in fitting if number >= current_slot), fitting[0])


@cache
def _slots(role: str) -> list[tuple[dict[str, str], bool]]:
    """For each slot, the children's roles by their tags, and whether it holds several."""
    slots = GRAMMAR[role].slots
    if not any("annotation" in slot for slot in slots) and role not in ("annotation", *FREE_CONTENT):
        slots = ("annotation", *slots)
    return [
        ({child.split()[-1]: child for child in slot.removesuffix("*").split("|")}, slot.endswith("*"))
        for slot in slots
    ]


def _written(name: str) -> str:
    return f"xs:{name}" if name in TAGS else name


def _unknown_attribute(role: str, name: str, guess: str | None) -> Mistake:
    tag, local = role.split()[-1], name.removeprefix(_XSD)
    if name in XSD11_ATTRIBUTES.get(tag, ()):
        return Mistake("xsd11", f"The attribute {name}", "", name, name)
    other_roles = [other for other in GRAMMAR if other.endswith(f" {tag}") or other == tag]
    if any(name in GRAMMAR[other].attributes for other in other_roles):
        where = "at the top of a schema" if role.startswith("global") else "here"
        return Mistake("attribute", f"{{}} cannot have {name} {where}", "Remove it.", name, name)
    if local != name:
        return Mistake("attribute", f"{{}} has {local} with a prefix", "Remove the prefix.", local, name)
    hint = f"; did you mean {guess}?" if guess else ""
    advice = "Correct it or remove it. An attribute of your own needs a namespace of your own."
    return Mistake("attribute", f"{{}} has the unknown attribute {name}{hint}", advice, name, name)


def _unknown_child(tag: str, guess: str | None) -> Mistake:
    local = tag.rpartition("}")[2]
    if not tag.startswith(_XSD):
        message = f"{{}} holds {local}, which is not in the namespace of XML Schema"
        advice = (
            "Give it the schema's prefix." if guess == local else "Move it into xs:annotation/xs:appinfo."
        )
        return Mistake("element", message, advice, local)
    if local in XSD11_ELEMENTS:
        return Mistake("xsd11", f"xs:{local}", "", local)
    if local in TAGS:
        parents = {role.split()[-1] for role in GRAMMAR if any(local in roles for roles, _ in _slots(role))}
        advice = f"It belongs in xs:{', xs:'.join(sorted(parents))}." if parents else "Move it out."
        return Mistake("misplaced", f"{{}} cannot hold xs:{local} directly", advice, local)
    hint = f"; did you mean xs:{guess}?" if guess else ""
    return Mistake(
        "element", f"{{}} holds xs:{local}, which XML Schema does not have{hint}", "Correct the name.", local
    )
