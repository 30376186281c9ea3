"""Where a new child stands in relation to the wildcards of the old content model."""

from wsap.messages.content.models import ONCE, ContentModel, Symbol
from wsap_metrics.contract.schema import QName


class Positions:
    """The members that both sequences require cut them into stretches. No child can leave its stretch."""

    def __init__(self, old: ContentModel, new: ContentModel) -> None:
        shared = set(_members(old)).intersection(_members(new))
        fences = {member for member in shared if not (member.may_be_empty or member.wildcards)}
        self._old, self._new = _stretches(old, fences), _stretches(new, fences)
        self._wildcards = old.wildcards
        self._old_order, self._new_order = list(old.counts), list(new.counts)

    def meets_wildcard(self, added: QName) -> bool:
        stretches = self._new.get(added, set())
        return any(wildcard.admits(added) and self._old[wildcard] & stretches for wildcard in self._wildcards)

    def swallowed_after(self, added: QName) -> QName | None:
        """A known child that follows the new one. An old reader that has reached its wildcard cannot go back."""
        last = max(self._old_order.index(wildcard) for wildcard in self._wildcards if wildcard.admits(added))
        passed = set(self._old_order[:last])
        for name in self._new_order[self._new_order.index(added) + 1 :]:
            if isinstance(name, QName) and name in passed and self._new[name] & self._new[added]:
                return name
        return None


def _members(model: ContentModel) -> tuple[ContentModel, ...]:
    return model.items if model.kind == "sequence" and model.occurs == ONCE else (model,)


def _stretches(model: ContentModel, fences: set[ContentModel]) -> dict[Symbol, set[ContentModel | None]]:
    """Where each symbol may stand. A stretch is known by the fence that opens it."""
    stretches: dict[Symbol, set[ContentModel | None]] = {}
    opening = None
    for member in _members(model):
        opening = member if member in fences else opening
        for symbol in member.counts:
            stretches.setdefault(symbol, set()).add(opening)
    return stretches
