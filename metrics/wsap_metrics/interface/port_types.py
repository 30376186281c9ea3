"""One port type's operations, looked at once for the models and the rules. Each view is made when first used."""

from functools import cached_property
from typing import TYPE_CHECKING

from wsap_metrics.contract.schema import QName, Schema
from wsap_metrics.contract.wsdl import Contract, PortType, Service
from wsap_metrics.interface.accessors import DataCall, data_calls
from wsap_metrics.interface.calls import calls_of
from wsap_metrics.interface.grouping import focus
from wsap_metrics.interface.housekeeping import find_housekeeping
from wsap_metrics.interface.merges import Merge, find_merges
from wsap_metrics.interface.signatures import Signature, Unwrapper, without_protocol
from wsap_metrics.interface.tables import StorageCall, sections, storage_calls
from wsap_metrics.interface.unclear import UnclearNames, find_unclear
from wsap_metrics.interface.variety import Variety, variety_of
from wsap_metrics.names.verbs import is_telling
from wsap_metrics.names.vocabulary import Vocabulary
from wsap_metrics.names.words import split_words

# Most contracts are never grouped, and a scan starts sooner without these.
if TYPE_CHECKING:
    from wsap_metrics.interface.grouping.split import NamedOperations
    from wsap_metrics.interface.grouping.subjects import Subjects

_FEWEST_TO_DIVIDE = 4
_FEWEST_TO_POOL = 10
_POOLED_SHARE = 0.8


class PortTypeView:
    def __init__(
        self,
        holder: PortType | Service,
        operations: list[Signature],
        schema: Schema,
        unwrapper: Unwrapper,
        vocabulary: Vocabulary,
    ) -> None:
        self.name = holder.name.local
        self.place = holder.place
        self.operations = operations
        self._schema = schema
        self._unwrapper = unwrapper
        self._vocabulary = vocabulary
        self.calls = calls_of(operations, unwrapper, vocabulary)
        chores = find_housekeeping(self.calls, vocabulary)
        self.housekeeping = [call for call in self.calls if call.name in chores]
        # The operations that do the service's business.
        self.tasks = [call for call in self.calls if call.name not in chores]

    @cached_property
    def data_calls(self) -> list[DataCall]:
        return data_calls(self.tasks, self._vocabulary)

    @cached_property
    def accessors(self) -> list[DataCall]:
        """The data calls that move one plain value."""
        return [data for data in self.data_calls if data.value]

    @cached_property
    def storage_calls(self) -> list[StorageCall]:
        return storage_calls(self.tasks, self.data_calls)

    @cached_property
    def sections(self) -> list[DataCall]:
        return sections(self.data_calls)

    @cached_property
    def merges(self) -> list[Merge]:
        return find_merges(self.accessors)

    @cached_property
    def mergeable(self) -> int:
        """How many accessors the merges would replace."""
        return sum(len(merge.accessors) for merge in self.merges)

    @property
    def longest_merge(self) -> int:
        return len(self.merges[0].accessors) if self.merges else 0

    @cached_property
    def unclear(self) -> UnclearNames:
        return find_unclear(self.tasks, self.name, self._vocabulary)

    @cached_property
    def subjects(self) -> "Subjects":
        from wsap_metrics.interface.grouping.subjects import find_subjects

        return find_subjects(self.tasks, self._unwrapper)

    @cached_property
    def focus(self) -> float:
        return focus.focus_of(self.tasks, self.data_calls)

    @cached_property
    def key_focus(self) -> float:
        return focus.key_focus_of(self.tasks)

    @cached_property
    def variety(self) -> Variety:
        return variety_of(self.tasks)

    @cached_property
    def is_generic(self) -> bool:
        # Names that say nothing have no nouns either, but that is another fault.
        is_named = len(self.unclear.meaningless) < len(self.tasks) / 2
        return is_named and focus.is_generic(self.tasks, self._schema, self._unwrapper)

    @cached_property
    def groups(self) -> "list[NamedOperations]":
        """The tasks by subject. Each is in one group."""
        from wsap_metrics.interface.grouping.split import NamedOperations, named_groups

        words = [word for word in split_words(without_protocol(self.name)) if is_telling(word)]
        home = " ".join(words) or "general"
        if len(self.tasks) >= _FEWEST_TO_DIVIDE and not self.is_generic:
            groups = named_groups(self.subjects, home)
            if len(groups) > 1:
                return groups
        return [NamedOperations(home, tuple(call.signature for call in self.tasks))] if self.tasks else []


def port_type_views(
    contract: Contract, operations: list[Signature], unwrapper: Unwrapper, vocabulary: Vocabulary
) -> list[PortTypeView]:
    """The largest comes first."""
    members: dict[QName, list[Signature]] = {}
    for operation in operations:
        members.setdefault(operation.port_type.name, []).append(operation)
    # Some toolkits give every operation a port type of its own. It is then the service that groups them.
    lone = sum(len(own) == 1 for own in members.values())
    is_one_each = lone >= max(_FEWEST_TO_POOL, _POOLED_SHARE * len(members))
    if is_one_each and len(contract.services) == 1 and len({op.name for op in operations}) == len(operations):
        return [PortTypeView(contract.services[0], operations, contract.schema, unwrapper, vocabulary)]
    return [
        PortTypeView(own[0].port_type, own, contract.schema, unwrapper, vocabulary)
        for own in sorted(members.values(), key=len, reverse=True)
    ]
