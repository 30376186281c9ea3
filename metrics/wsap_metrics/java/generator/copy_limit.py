"""A limit on how much is copied into the stubs.

JAXB repeats a group's members in every type that uses it, so a small contract can describe millions of
properties.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from wsap_metrics.contract.schema import QName, Schema
from wsap_metrics.errors import StubLimitError
from wsap_metrics.schema.content import leaves

MAX_COPIES = 200_000

Definition = TypeVar("Definition")


def check_copies(copies: int) -> None:
    if copies > MAX_COPIES:
        raise StubLimitError(
            f"The stubs would repeat more than the limit of {MAX_COPIES:,} members from groups or from parent "
            "interfaces. Give the large groups types of their own, or split the contract."
        )


class CopyCount:
    def __init__(self) -> None:
        self.count = 0

    def add(self, copies: int) -> None:
        self.count += copies
        check_copies(self.count)


class _CountedLookups(dict[QName, Definition]):
    """Definitions that add their size to a count of copies each time that one is looked up."""

    def __init__(
        self, definitions: dict[QName, Definition], size: Callable[[Definition], int], copies: CopyCount
    ) -> None:
        super().__init__(definitions)
        self._size = size
        self._copies = copies

    def get(self, name: QName, default: Any = None, /) -> Any:
        if name not in self:
            return default
        self._copies.add(1 + self._size(self[name]))
        return self[name]


def with_copy_limit(schema: Schema, copies: CopyCount) -> Schema:
    unexpanded = replace(schema, groups={})
    return replace(
        schema,
        groups=_CountedLookups(schema.groups, lambda group: len(list(leaves(unexpanded, group))), copies),
        attribute_groups=_CountedLookups(schema.attribute_groups, lambda group: len(group.members), copies),
    )
