"""Which small calls one call could replace."""

from collections.abc import Iterable

from msgspec import Struct

from wsap_metrics.interface.accessors import DataCall
from wsap_metrics.names.verbs import is_business_name
from wsap_metrics.names.words import Words, word_set

_SMALLEST_MERGE = 3
_NAMED_SHARE = 0.7
_FORMATS = word_set("binary dataset pdf string text url")


class Merge(Struct, frozen=True):
    """Accessors that take the same keys and each move another value, all reading or all writing."""

    accessors: list[DataCall]

    @property
    def writes(self) -> bool:
        return self.accessors[0].writes


def find_merges(accessors: Iterable[DataCall]) -> list[Merge]:
    """The largest comes first."""
    by_keys: dict[object, dict[object, DataCall]] = {}
    for accessor in accessors:
        # `GetChartUrl` and `GetChartBinary` are alternatives: a client calls one of them, and never both.
        nouns = tuple(noun for noun in accessor.call.nouns if noun not in _FORMATS)
        has_format = not _FORMATS.isdisjoint(accessor.call.nouns)
        value = nouns if has_format else accessor.call.name
        by_keys.setdefault((accessor.writes, accessor.key_names, accessor.call.holder), {}).setdefault(
            value, accessor
        )
    groups = (group for by_value in by_keys.values() for group in _by_record(list(by_value.values())))
    merges = [Merge(group) for group in groups if len(group) >= _SMALLEST_MERGE]
    return sorted(merges, key=lambda merge: -len(merge.accessors))


def _by_record(accessors: list[DataCall]) -> list[list[DataCall]]:
    """A key such as `id` may be any record's. `getOrderDate` and `getCustomerName` then tell which."""
    if any(is_business_name(key.name) for key in accessors[0].keys) or accessors[0].call.holder:
        return [accessors]
    by_record: dict[Words, list[DataCall]] = {}
    for accessor in accessors:
        by_record.setdefault(accessor.call.nouns[:1], []).append(accessor)
    named = sum(len(group) for group in by_record.values() if len(group) >= _SMALLEST_MERGE)
    return list(by_record.values()) if named >= _NAMED_SHARE * len(accessors) else [accessors]
