"""Which types the parts of a split share, in words."""

from collections.abc import Iterator, Sequence

from wsap.rewriting.split.parts import SplitPart
from wsap_metrics.contract.schema import QName
from wsap_rules.phrases import counted, listed

_MOST_LINES = 12
_MOST_TYPES_IN_A_LINE = 8


def sharing_lines(parts: Sequence[SplitPart]) -> Iterator[str]:
    """A line for each set of parts that have types in common, from the set with the most."""
    users: dict[QName, list[str]] = {}
    for part in parts:
        for name in part.types:
            users.setdefault(name, []).append(part.name)
    shared: dict[tuple[str, ...], list[str]] = {}
    for name, sharers in sorted(users.items(), key=lambda entry: entry[0].local):
        if len(sharers) > 1:
            shared.setdefault(tuple(sharers), []).append(name.local)
    if not shared:
        yield "The parts share no types."
        return
    yield f"The parts share {counted(sum(map(len, shared.values())), 'type')}:"
    ranked = sorted(shared.items(), key=lambda entry: (-len(entry[1]), entry[0]))
    for group, names in ranked[:_MOST_LINES]:
        who = "all parts" if len(group) == len(parts) else listed(group)
        yield f"  {who}: {listed(names, _MOST_TYPES_IN_A_LINE)}"
    if rest := [name for _, names in ranked[_MOST_LINES:] for name in names]:
        yield f"  other sets of parts: {listed(rest, _MOST_TYPES_IN_A_LINE)}"
