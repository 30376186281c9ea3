"""Differences in the derived types that xsi:type may name."""

from collections.abc import Iterable, Iterator, Mapping

from wsap.compatibility.differences import Difference, Harm, Mismatch
from wsap.compatibility.messages.names import paired_names
from wsap.messages.instances.builder import Example
from wsap.messages.names import Moves
from wsap.messages.shapes.model import Field, Shape, label_of
from wsap.messages.shapes.resolver import ShapeResolver
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Place
from wsap_rules.phrases import listed


class SubtypeComparison:
    def __init__(
        self, old_resolver: ShapeResolver, new_resolver: ShapeResolver, old: Field, new: Field, moves: Moves
    ) -> None:
        self._new_resolver, self._field = new_resolver, new
        before, self._declared = old_resolver.shape(old), new_resolver.shape(new)
        self._old_names = old_resolver.hierarchy.subtypes(before.name, old.block | before.block)
        self._new_names = new_resolver.hierarchy.subtypes(
            self._declared.name, new.block | self._declared.block
        )
        # xsi:type may also name the declared type. A receiver allows that, but a sender has no need of it.
        pairs = paired_names(
            _with_own(self._old_names, before), _with_own(self._new_names, self._declared), moves
        )
        self._lasting = set(pairs.values())
        self._surviving = set(pairs)
        self.pairs: Mapping[QName, QName] = {
            old_name: new_name
            for old_name, new_name in pairs.items()
            if (old_name, new_name) != (before.name, self._declared.name)
        }

    def differences(self) -> Iterator[Difference]:
        place = self._declared.place or self._field.declaration.place
        for name in self._old_names:
            if name not in self._surviving:
                yield subtype_removal(name, place)
        for base, names in self._families(
            name for name in self._new_names if name not in self._lasting
        ).items():
            yield Difference(
                "subtype-added",
                base.label,
                f"may now have the subtype{'s' if names[1:] else ''} {listed(name.local for name in names)}",
                self._new_resolver.schema.types[names[0]].place,
                widening=_sent(names[0]),
                regenerates=True,
                details=tuple(sorted(map(label_of, names))),
            )

    def _families(self, added: Iterable[QName]) -> dict[Shape, list[QName]]:
        """New types by the nearest base that old clients know, since a release can bring hundreds."""
        families: dict[Shape, list[QName]] = {}
        for name in added:
            base = self._new_resolver.shape_of(name)
            while base.base and base is not self._declared and base.name not in self._lasting:
                base = base.base
            families.setdefault(base, []).append(name)
        return families


def subtype_removal(name: QName, place: Place) -> Difference:
    predicate = f"may no longer have the subtype {name.local}"
    return Difference("subtype-removed", label_of(name), predicate, place, _sent(name), regenerates=True)


def _with_own(names: list[QName], declared: Shape) -> dict[QName, None]:
    is_nameable = declared.is_complex and not declared.abstract
    return dict.fromkeys([*names, declared.name] if declared.name and is_nameable else names)


def _sent(name: QName) -> Mismatch:
    return Mismatch(Harm.UNEXPECTED, Example(xsi_type=name))
