"""The comments that tell which parts of a sample may be left out, repeated or replaced."""

import math

from wsap.messages.content.models import ContentModel, Occurs, Symbol
from wsap_metrics.contract.schema import QName
from wsap_rules.phrases import listed


def occurrence_note(content: ContentModel, name: QName) -> str:
    """Empty for a child that occurs exactly once."""
    if name not in content.counts:
        return "stands for any element that the contract allows here"
    count = content.counts[name]
    if count == (1, 1):
        return ""
    words, is_optional, companions, rivals = [], False, [], []
    # Down the model to the child. Only a choice or an optional group lets it be absent.
    model = content
    while model.kind != "leaf":
        inner = next(item for item in model.items if name in item.counts)
        others = [item for item in model.items if item is not inner]
        if model.kind == "choice":
            rivals += [next(iter(item.counts)) for item in others if item.counts]
            is_optional |= model.may_be_empty
        elif is_optional or not model.occurs.least:
            is_optional = True
            companions += [symbol for item in others for symbol, its in item.counts.items() if its.least]
        model = inner
    if not model.occurs.least:
        words.append("optional")
    elif is_optional and not count.least:
        words.append(f"optional, together with {_names(companions)}" if companions else "optional")
    if count.most > 1:
        words.append(_repeats(count))
    if rivals:
        words.append(f"alternatives: {_names(rivals)}")
    return "; ".join(words)


def _repeats(count: Occurs) -> str:
    if count.most == math.inf:
        return f"{count.least:,} or more times" if count.least > 1 else "may be repeated"
    if count.least == count.most:
        return f"{count.least:,} times"
    return f"{count.least:,} to {count.most:,} times" if count.least > 1 else f"up to {count.most:,} times"


def _names(symbols: list[Symbol]) -> str:
    return listed(symbol.local if isinstance(symbol, QName) else "any element" for symbol in symbols)
