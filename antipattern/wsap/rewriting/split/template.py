"""A document that is serialised once, and can then be written many times with some elements left out."""

import secrets
from collections.abc import Hashable, Iterable, Mapping

from lxml import etree

from wsap.rewriting.trees import comments_above, serialised
from wsap_metrics.contract.source import Node

_END = "end"


class Template:
    """Copying the tree for each part would take time for all the elements that the part leaves out."""

    def __init__(self, root: Node, optional: Mapping[Hashable, Node]) -> None:
        """`optional` has the elements that may be left out, each with the comments above it. It uses up the tree."""
        marker = f"wsap-{secrets.token_hex(8)}"
        keys = list(optional)
        for number, node in enumerate(optional.values()):
            _enclose(node, etree.PI(marker, str(number)), etree.PI(marker, _END))
        start, *rest = serialised(root).split(f"<?{marker} ")
        self._texts = [start]
        # The texts that each element holds itself, by their positions. None stands for the document.
        self._positions: dict[Hashable, list[int]] = {None: [0], **{key: [] for key in keys}}
        self._enclosing: dict[Hashable, list[Hashable]] = {None: []}
        open_keys: list[Hashable] = [None]
        for position, piece in enumerate(rest, 1):
            mark, _, text = piece.partition("?>")
            if mark == _END:
                open_keys.pop()
            else:
                self._enclosing[keys[int(mark)]] = open_keys[1:]
                open_keys.append(keys[int(mark)])
            self._texts.append(text)
            if text:
                self._positions[open_keys[-1]].append(position)

    def text(self, kept: Iterable[Hashable]) -> str:
        shown = {None, *filter(self._positions.__contains__, kept)}
        visible = (key for key in shown if shown.issuperset(self._enclosing[key]))
        positions = sorted(position for key in visible for position in self._positions[key])
        return "".join(self._texts[position] for position in positions)


def _enclose(node: Node, opening: Node, closing: Node) -> None:
    """Put marks around an element, with the comments and the indentation before it."""
    first = [node, *comments_above(node)][-1]
    previous, parent = first.getprevious(), first.getparent()
    if previous is not None and (previous.tail or "").isspace():
        opening.tail, previous.tail = previous.tail, None
    elif previous is None and parent is not None and (parent.text or "").isspace():
        opening.tail, parent.text = parent.text, None
    first.addprevious(opening)
    closing.tail, node.tail = node.tail, None
    node.addnext(closing)
