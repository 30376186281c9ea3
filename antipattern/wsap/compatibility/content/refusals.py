"""The ways in which a receiver refuses a sender's child elements, each told apart from the others."""

from collections import Counter
from typing import Literal, NamedTuple

from wsap.compatibility.content.inclusion import counterexample
from wsap.messages.content.matcher import UndecidedError
from wsap.messages.content.models import NEVER, ContentModel, Symbol, rewritten
from wsap.messages.content.samples import MOST_CHILDREN, Children, sample
from wsap_metrics.contract.schema import QName

Reason = Literal["too few", "too many", "wildcard", "order", "incomplete", "combination", "undecided"]


class ContentRefusal(NamedTuple):
    reason: Reason
    # The element of which there are too few or too many.
    name: QName | None
    # For too many, that name as often as it takes. Otherwise content that shows the refusal, though
    # without the elements that were miscounted.
    children: Children = ()
    # For a new order, the two children that have changed places.
    swapped: Children = ()


def refusals(sender: ContentModel, receiver: ContentModel) -> list[ContentRefusal]:
    """Empty only if the receiver allows all that the sender does."""
    if sender is receiver:
        return []
    miscounted = _miscounted(sender, receiver)
    # A wildcard of the receiver may take the elements that it has no declaration for.
    certain = [refusal for refusal in miscounted if not _may_be_absorbed(refusal, receiver)]
    others = _remaining(sender, receiver, [refusal.name for refusal in certain if refusal.name])
    if others and len(certain) < len(miscounted):
        certain = miscounted
        others = _remaining(sender, receiver, [refusal.name for refusal in certain if refusal.name])
    return certain + others


def _miscounted(sender: ContentModel, receiver: ContentModel) -> list[ContentRefusal]:
    found = []
    for name in sender.counts | receiver.counts:
        if isinstance(name, QName):
            sent, allowed = sender.counts.get(name, NEVER), receiver.counts.get(name, NEVER)
            if sent.least < allowed.least:
                found.append(ContentRefusal("too few", name))
            if sent.most > allowed.most:
                found.append(
                    ContentRefusal("too many", name, (name,) * int(min(allowed.most + 1, MOST_CHILDREN)))
                )
    return found


def _may_be_absorbed(refusal: ContentRefusal, receiver: ContentModel) -> bool:
    name = refusal.name
    return refusal.reason == "too many" and any(
        name and wildcard.admits(name) for wildcard in receiver.wildcards
    )


def _remaining(sender: ContentModel, receiver: ContentModel, explained: list[QName]) -> list[ContentRefusal]:
    """What is still refused once the elements that have been reported are left out of both models."""
    left_out: dict[Symbol, Symbol | None] = dict.fromkeys(explained)
    refusal = _first_refusal(sender, receiver, left_out)
    if refusal is None or refusal.reason != "wildcard":
        return [refusal] if refusal else []
    left_out |= dict.fromkeys((*sender.wildcards, *receiver.wildcards))
    left_out |= dict.fromkeys(sender.counts.keys() - receiver.counts.keys())
    another = _first_refusal(sender, receiver, left_out)
    return [refusal, another] if another else [refusal]


def _first_refusal(
    sender: ContentModel, receiver: ContentModel, left_out: dict[Symbol, Symbol | None]
) -> ContentRefusal | None:
    sent, allowed = rewritten(sender, left_out), rewritten(receiver, left_out)
    try:
        children = counterexample(sent, allowed)
    except UndecidedError:
        return ContentRefusal("undecided", None)
    if children is None:
        return None
    if any(name not in sent.counts for name in children):
        return ContentRefusal("wildcard", None, children)
    nearest = sample(allowed, children) or ()
    if children != nearest and Counter(children) == Counter(nearest):
        ours, theirs = next(pair for pair in zip(children, nearest, strict=True) if pair[0] != pair[1])
        return ContentRefusal("order", None, children, (ours, theirs))
    is_incomplete = Counter(children) < Counter(nearest)
    return ContentRefusal("incomplete" if is_incomplete else "combination", None, children)
