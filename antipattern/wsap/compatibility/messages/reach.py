"""Which operations reach each node of a graph, and by what shortest path."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from wsap.compatibility.messages.graph import GraphNode, Step


class Reachability:
    def __init__(self, roots: Sequence[GraphNode]) -> None:
        self._roots = roots
        # Breadth first, so that the way back from a node is a shortest path.
        self._parents: dict[GraphNode, tuple[GraphNode, Step | None] | None] = dict.fromkeys(roots)
        self.nodes = list(roots)
        for node in self.nodes:
            for step, child in node.edges:
                if child not in self._parents:
                    self._parents[child] = (node, step)
                    self.nodes.append(child)

    def path(self, node: GraphNode) -> tuple[GraphNode, list[Step]]:
        """The nearest root, and the steps from it."""
        steps = []
        while parent := self._parents[node]:
            node, step = parent
            if step:
                steps.append(step)
        return node, steps[::-1]

    def roots_of(self, node: GraphNode) -> Iterator[GraphNode]:
        bits = self._reached_from[node]
        while bits:
            lowest = bits & -bits
            yield self._roots[lowest.bit_length() - 1]
            bits ^= lowest

    @cached_property
    def _reached_from(self) -> dict[GraphNode, int]:
        """The roots that reach each node, as one bit a root. Only recursive types take more than one pass."""
        reached_from = dict.fromkeys(self.nodes, 0)
        reached_from.update((root, 1 << index) for index, root in enumerate(self._roots))
        order = self._parents_first()
        has_grown = True
        while has_grown:
            has_grown = False
            for node in order:
                for _, child in node.edges:
                    if reached_from[node] & ~reached_from[child]:
                        reached_from[child] |= reached_from[node]
                        has_grown = True
        return reached_from

    def _parents_first(self) -> list[GraphNode]:
        finished: list[GraphNode] = []
        seen = set(self._roots)
        stack = [(root, iter(root.edges)) for root in self._roots]
        while stack:
            node, edges = stack[-1]
            child = next((child for _, child in edges if child not in seen), None)
            if child is None:
                finished.append(node)
                stack.pop()
            else:
                seen.add(child)
                stack.append((child, iter(child.edges)))
        return finished[::-1]
