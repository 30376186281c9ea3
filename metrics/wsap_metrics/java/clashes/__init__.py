"""The names that wsimport would give to two things, and the customisations that tell them apart.

The stubs have every class and member, numbered apart. These modules name them again as wsimport does.
"""

from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.java.binding_files import Remedy
from wsap_metrics.java.clashes.clash import Clash
from wsap_metrics.java.clashes.parameters import parameter_clashes
from wsap_metrics.java.clashes.schemas import SchemaNames
from wsap_metrics.java.customisations import Customisations
from wsap_metrics.java.stubs import Stubs


def find_clashes(contract: Contract, stubs: Stubs, customisations: Customisations) -> list[Clash]:
    return [
        *SchemaNames(contract, stubs, customisations).clashes(),
        *parameter_clashes(contract, stubs, customisations),
    ]


def resolve_clashes(
    contract: Contract, stubs: Stubs, customisations: Customisations
) -> tuple[list[Remedy], list[Clash]]:
    """The remedies, which are added to `customisations`, and the clashes that they leave."""
    remedies: dict[object, Remedy] = {}
    while True:
        # A new name may meet another, as a class's does in the names of its factory methods.
        clashes = find_clashes(contract, stubs, customisations)
        known = len(remedies)
        for remedy in filter(None, (clash.remedy for clash in clashes)):
            key = remedy.target, remedy.kind, remedy.attributes.get("part")
            if key not in remedies:
                remedies[key] = remedy
                customisations.add(remedy.target.node, remedy.declaration())
        if len(remedies) == known:
            return list(remedies.values()), clashes
