"""A contract's interface, looked at once for the models and the rules. Each view is made when first used."""

from collections import Counter
from functools import cached_property

from wsap_metrics.cohesion import mean_similarity
from wsap_metrics.contract import Contract, PortType
from wsap_metrics.naming import (
    ACCESSORS,
    GETTERS,
    READING_VERBS,
    VERBS,
    Flaw,
    is_placeholder,
    lookalikes,
    operation_name_flaw,
    verb_of,
)
from wsap_metrics.signatures import Parameter, Signature, distinct_operations
from wsap_metrics.subjects import Subject, find_subjects
from wsap_metrics.words import segment, split_words

# A key or two, a credential and, for a setter, the value.
_MOST_ACCESSOR_INPUTS = 3
_FEWEST_JOINED_NAMES = 8


def is_scalar(parameter: Parameter) -> bool:
    is_file = parameter.type is not None and parameter.type.local in ("base64Binary", "hexBinary")
    return parameter.shape == "primitive" and not parameter.repeated and not is_file


def _with_words_parted(operations: list[Signature]) -> list[Signature]:
    """Part names such as `adduser`. The word list is slow to load, so only where they are the style."""
    joined = {
        each.name
        for each in operations
        if each.name.isalpha()
        and (each.name.islower() or each.name.isupper())
        and each.name.lower() not in VERBS
    }
    if len(joined) < max(_FEWEST_JOINED_NAMES, len(operations) / 2):
        return operations
    return [
        each._replace(phrase=" ".join(segment(each.name.lower()))) if each.name in joined else each
        for each in operations
    ]


class Interface:
    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self.operations = _with_words_parted(distinct_operations(contract))

    @cached_property
    def main_port_type(self) -> PortType:
        """The port type with most of the operations, of which there must be some."""
        [(name, _)] = Counter(each.port_type.name for each in self.operations).most_common(1)
        return self.contract.port_types[name]

    @cached_property
    def parameters(self) -> list[Parameter]:
        return [parameter for each in self.operations for parameter in (*each.inputs, *each.outputs)]

    @cached_property
    def accessors(self) -> list[Signature]:
        return [each for each in self.operations if verb_of(each.phrase) in ACCESSORS]

    @cached_property
    def lookups(self) -> list[Signature]:
        """The operations that only fetch or set data by plain keys."""
        return [
            each
            for each in self.operations
            if (verb := verb_of(each.phrase)) in READING_VERBS or verb == "set"
            if all(parameter.shape == "primitive" for parameter in each.inputs)
        ]

    @cached_property
    def scalar_operations(self) -> list[Signature]:
        """The operations that take only plain values and give at most one."""
        return [
            each
            for each in self.operations
            if len(each.outputs) <= 1 and all(map(is_scalar, (*each.inputs, *each.outputs)))
        ]

    @cached_property
    def attribute_accessors(self) -> list[Signature]:
        """The operations that get or set one plain value."""
        return [
            each
            for each in self.scalar_operations
            if verb_of(each.phrase) in ACCESSORS and len(each.inputs) <= _MOST_ACCESSOR_INPUTS
        ]

    @cached_property
    def setters(self) -> list[Signature]:
        return [each for each in self.attribute_accessors if verb_of(each.phrase) not in GETTERS]

    @cached_property
    def name_flaws(self) -> list[tuple[Signature, Flaw]]:
        return [(each, flaw) for each in self.operations if (flaw := operation_name_flaw(each.phrase))]

    @cached_property
    def lookalikes(self) -> dict[str, str]:
        return lookalikes(each.name for each in self.operations)

    @cached_property
    def placeholders(self) -> list[tuple[Signature, Parameter]]:
        """The inputs that are named like `arg0`."""
        return [(each, p) for each in self.operations for p in each.inputs if is_placeholder(p.name)]

    @cached_property
    def subjects(self) -> list[Subject]:
        return find_subjects(self.operations)

    @cached_property
    def name_cohesion(self) -> float:
        return mean_similarity([dict.fromkeys(split_words(each.phrase)) for each in self.operations])

    @cached_property
    def parameter_cohesion(self) -> float:
        names = [
            dict.fromkeys(p.name.lower() for p in (*each.inputs, *each.outputs)) for each in self.operations
        ]
        return mean_similarity(names)

    @property
    def cohesion(self) -> float:
        return (self.name_cohesion + self.parameter_cohesion) / 2
