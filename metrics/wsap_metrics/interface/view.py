"""A contract's interface, looked at once for the models and the rules. Each view is made when first used."""

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from wsap_metrics.contract.memory import Memory
from wsap_metrics.contract.wsdl import Contract, PortType
from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.port_types import PortTypeView, port_type_views
from wsap_metrics.interface.signatures import Parameter, Unwrapper, distinct_operations
from wsap_metrics.names.vocabulary import NO_VOCABULARY, Vocabulary

if TYPE_CHECKING:
    from wsap_metrics.interface.grouping.split import ProposedSplit
    from wsap_metrics.java.stubs import Stubs


class Interface:
    def __init__(self, contract: Contract, vocabulary: Vocabulary = NO_VOCABULARY) -> None:
        self.contract = contract
        self.vocabulary = vocabulary
        self.unwrapper = Unwrapper(contract)
        self.operations = distinct_operations(contract, self.unwrapper)
        self.memory: Memory = {}

    def move_to(self, copy: Contract) -> None:
        """Stand for a contract that is made of the same parsed files, at other paths."""
        self.contract = self.unwrapper.contract = copy

    @cached_property
    def port_types(self) -> list[PortTypeView]:
        """Those that have operations of their own, largest first. A twin for another protocol has none."""
        return port_type_views(self.contract, self.operations, self.unwrapper, self.vocabulary)

    @cached_property
    def main_port_type(self) -> PortType:
        """The port type with most of the operations, of which there must be some."""
        [(name, _)] = Counter(operation.port_type.name for operation in self.operations).most_common(1)
        return self.contract.port_types[name]

    @cached_property
    def calls(self) -> list[Call]:
        return [call for port_type in self.port_types for call in port_type.calls]

    @cached_property
    def tasks(self) -> list[Call]:
        """The operations that are not housekeeping."""
        return [call for port_type in self.port_types for call in port_type.tasks]

    @cached_property
    def parameters(self) -> list[Parameter]:
        return [
            parameter for operation in self.operations for parameter in operation.inputs + operation.outputs
        ]

    @cached_property
    def stubs(self) -> "Stubs":
        from wsap_metrics.java.generator import generate_stubs  # Not every scan needs the generator.

        return generate_stubs(self.contract)

    @cached_property
    def split(self) -> "ProposedSplit":
        """The parts that the contract could be split into, whether or not it should be."""
        from wsap_metrics.interface.grouping.split import ProposedSplit, groups_across

        groups = [group for port_type in self.port_types for group in port_type.groups]
        if len(self.port_types) > 1:
            groups = groups_across(groups, self.tasks, self.unwrapper)
        housekeeping = tuple(
            call.signature for port_type in self.port_types for call in port_type.housekeeping
        )
        if len(groups) > 1:
            return ProposedSplit(tuple(groups), housekeeping)
        if any(port_type.is_generic for port_type in self.port_types):
            return ProposedSplit(
                (), housekeeping, "It is a generic API: the same operations serve records of every kind."
            )
        return ProposedSplit((), housekeeping, "Its operations do not fall into several subjects.")
