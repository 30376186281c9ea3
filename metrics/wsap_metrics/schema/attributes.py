"""The attributes that a type allows: its own, those of its groups, and those that it inherits."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from wsap_metrics.contract.schema import Attribute, Attributes, QName, Schema, Wildcard
from wsap_metrics.contract.source import Place
from wsap_metrics.schema.derivations import first_in_cycle
from wsap_metrics.schema.wildcards import EffectiveWildcard, admitted_names


class AttributeSet(Struct, frozen=True):
    # In the order in which they are written, with those that are prohibited.
    uses: Mapping[QName, Attribute]
    wildcard: EffectiveWildcard | None = None
    # False if there may be more, in a group or a base that cannot be followed.
    known: bool = True
    # The pairs of attributes that have one name.
    clashes: Sequence[tuple[Attribute, Attribute]] = ()
    # The named group in which an attribute or a wildcard stands, by its place. Not for inherited ones.
    groups: Mapping[Place | None, QName] = {}
    undefined_groups: frozenset[QName] = frozenset()
    # For each cycle of groups, the one that comes first.
    cycles: Collection[Place] = ()

    def allowed(self) -> list[Attribute]:
        """Those that are not prohibited, with the ones from groups last."""
        allowed = [use for use in self.uses.values() if use.use != "prohibited"]
        return sorted(allowed, key=lambda use: use.place in self.groups) if self.groups else allowed

    def restricting(self, base: "AttributeSet") -> "AttributeSet":
        """A restriction inherits the attributes that it does not state again, but no wildcard."""
        uses = {**base.uses, **self.uses} if self.uses else base.uses
        return replace(self, uses=uses, known=self.known and base.known)

    def extending(self, base: "AttributeSet") -> "AttributeSet":
        """An extension can prohibit nothing, and its wildcard adds to the base's."""
        added = {name: use for name, use in self.uses.items() if use.use != "prohibited"}
        wildcard = self.wildcard.extending(base.wildcard) if self.wildcard else base.wildcard
        return replace(self, uses=added, wildcard=wildcard).restricting(base)


NO_ATTRIBUTES = AttributeSet({})


def own_attributes(schema: Schema, attributes: Attributes, max_depth: float = math.inf) -> AttributeSet:
    """What a type or a group states itself, with the groups that it refers to put in, once each."""
    if not attributes.members and not attributes.wildcard:
        return NO_ATTRIBUTES
    uses: dict[QName, Attribute] = {}
    groups: dict[Place | None, QName] = {}
    clashes, cycles, undefined, expanded = [], set(), set(), set()
    wildcards = [attributes.wildcard] if attributes.wildcard else []
    # The groups that are being read, outermost first. A chain of them can be longer than the stack.
    path: dict[QName | None, tuple[Place | None, Iterator[Attribute | QName]]]
    path = {None: (attributes.place, iter(attributes.members))}
    while path:
        group_name = next(reversed(path))
        for member in path[group_name][1]:
            if isinstance(member, Attribute):
                if group_name:
                    groups[member.place] = group_name
                first = uses.setdefault(member.name, member)
                if first.use == "prohibited":
                    uses[member.name] = member
                elif first is not member and member.use != "prohibited":
                    clashes.append((first, member))
            elif member in path:
                cycle = list(path.values())[list(path).index(member) :]
                cycles.add(first_in_cycle(place for place, _ in cycle if place))
            elif member not in expanded:
                expanded.add(member)
                group = schema.attribute_groups.get(member)
                if group is None or len(path) > max_depth:
                    undefined.add(member)
                    continue
                if group.wildcard:
                    wildcards.append(group.wildcard)
                    groups[group.wildcard.place] = member
                path[member] = (group.place, iter(group.members))
                break
        else:
            path.popitem()
    wildcard = _intersection(schema, wildcards) if wildcards else None
    return AttributeSet(uses, wildcard, not undefined, clashes, groups, frozenset(undefined), cycles)


def _intersection(schema: Schema, wildcards: list[Wildcard]) -> EffectiveWildcard:
    """All of a type's own wildcards must admit an attribute. The first says how it is validated."""
    whole = EffectiveWildcard.of(wildcards[0], schema.attributes)
    for other in wildcards[1:]:
        whole = replace(whole, names=whole.names.intersection(admitted_names(other, schema.attributes)))
    return whole
