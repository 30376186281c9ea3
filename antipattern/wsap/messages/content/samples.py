"""Short sequences of child elements that a content model allows."""

from collections import Counter
from collections.abc import Collection, Iterable

from wsap.messages.content.models import NOTHING, ContentModel
from wsap_metrics.contract.schema import QName
from wsap_metrics.schema.wildcards import (
    NameSet,
)

Children = tuple[QName, ...]
MOST_CHILDREN = 10_001


def sample(
    model: ContentModel, wanted: Iterable[QName] = (), avoided: Collection[QName] = ()
) -> Children | None:
    """Short content with as many of `wanted`, and as few of `avoided`, as the model has room for.

    None if the model allows nothing, or nothing of a reasonable length.
    """
    if model is NOTHING or model.length.least > MOST_CHILDREN:
        return None
    sampler = _Sampler(Counter(wanted), avoided)
    sampler.add(model)
    return tuple(sampler.children) if len(sampler.children) <= MOST_CHILDREN else None


class _Sampler:
    def __init__(self, wanted: Counter[QName], avoided: Collection[QName]) -> None:
        self.children: list[QName] = []
        self._wanted = wanted
        self._avoided = avoided

    def add(self, model: ContentModel) -> None:
        times = 0
        required = 0 if model.may_be_empty else model.occurs.least
        while times < model.occurs.most and len(self.children) <= MOST_CHILDREN:
            if times >= required and not self._wanted_in(model):
                break
            self._add_once(model)
            times += 1

    def _wanted_in(self, model: ContentModel) -> list[QName]:
        if isinstance(model.symbol, QName):
            return [model.symbol] if model.symbol in self._wanted else []
        return [name for name in self._wanted if model.mentions(name)]

    def _add_once(self, model: ContentModel) -> None:
        if model.kind == "choice":
            self.add(min(model.items_with(self._wanted, or_required=False) or model.items, key=self._cost))
        elif model.symbol is None:
            for item in model.items_with(self._wanted, or_required=True):
                self.add(item)
        elif isinstance(model.symbol, NameSet):
            self._add_name(next(iter(self._wanted_in(model)), model.symbol.example()))
        else:
            self._add_name(model.symbol)

    def _add_name(self, name: QName | None) -> None:
        if name:
            self.children.append(name)
            self._wanted[name] -= 1
            if self._wanted[name] <= 0:
                del self._wanted[name]

    def _cost(self, branch: ContentModel) -> tuple[int, ...]:
        unavoidable = sum(branch.counts[name].least for name in self._avoided if name in branch.counts)
        return -len(self._wanted_in(branch)), unavoidable, len(branch.wildcards), branch.length.least
