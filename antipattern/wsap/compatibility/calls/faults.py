"""Which old fault lives on as which new one."""

from collections.abc import Hashable, Iterator, Mapping, Set

from wsap.compatibility.calls.parts import SentPart, SentParts
from wsap.compatibility.differences import REFUSED, Difference
from wsap.messages.calls.wire import WireCall, WireFault
from wsap.messages.shapes.resolver import ShapeResolver
from wsap_metrics.contract.schema import QName

# What each fault's element may keep when it is renamed, the surest sign first.
Marks = Mapping[QName, tuple[Hashable, Hashable]]


def paired_faults(old: WireCall, new: WireCall) -> Iterator[tuple[WireFault, WireFault]]:
    """The faults that have the same detail, and if several do, the same name."""
    by_detail: dict[tuple[str, ...], dict[str, WireFault]] = {}
    for fault in new.declared_faults:
        by_detail.setdefault(_detail(fault), {})[fault.name] = fault
    for fault in old.declared_faults:
        same_detail = by_detail.get(_detail(fault), {})
        if fault.name in same_detail:
            yield fault, same_detail[fault.name]
        elif len(same_detail) == 1:
            yield fault, next(iter(same_detail.values()))


def _detail(fault: WireFault) -> tuple[str, ...]:
    return tuple(element.local for element in fault.elements)


def fault_marks(call: WireCall, parts: SentParts, paired: Set[QName], resolver: ShapeResolver) -> Marks:
    """For each element that has no counterpart, the name of its fault and the names in its content."""
    fault_names = {element: fault.name for fault in call.declared_faults for element in fault.elements}
    marks = {}
    for name, part in parts.items():
        if name in fault_names and name not in paired:
            shape = resolver.shape(part.field)
            content = frozenset(child.local for child in (*shape.elements, *shape.attributes))
            marks[name] = fault_names[name], (content, bool(shape.text))
    return marks


def renamed_faults(gone: Marks, come: Marks) -> dict[QName, QName]:
    """A sign counts if just one fault that has gone, and one that has come, have it."""
    pairs: dict[QName, QName] = {}
    for sign in range(2):
        before, now = _by_unique(gone, sign, pairs.keys()), _by_unique(come, sign, set(pairs.values()))
        pairs |= {name: now[mark] for mark, name in before.items() if mark in now}
    return pairs


def _by_unique(marks: Marks, sign: int, taken: Set[QName]) -> dict[Hashable, QName]:
    holders: dict[Hashable, list[QName]] = {}
    for name, signs in marks.items():
        if name not in taken:
            holders.setdefault(signs[sign], []).append(name)
    return {mark: names[0] for mark, names in holders.items() if len(names) == 1}


def fault_renaming(old: SentPart, new: SentPart) -> Difference:
    before, now, label = old.field.name.local, new.field.name.local, new.field.declaration.label
    return Difference(
        "fault-renamed",
        label,
        f"had the fault {before}, which is now called {now}",
        new.field.place,
        widening=REFUSED,
        regenerates=True,
        replaces=(Difference("fault-added", label, f"has a new fault, {now}", new.field.place),),
    )
