"""The names that wsimport would give to two things, and the customisations that tell them apart.

The stubs have every class and member, numbered apart. These modules name them again as wsimport does.
"""

from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.java.binding_files import Remedy
from wsap_metrics.java.clashes.clash import Clash
from wsap_metrics.java.clashes.parameters import parameter_clashes
from wsap_metrics.java.customisations import Customisations
from wsap_metrics.java.generator.names import class_name
from wsap_metrics.java.stubs import Package, Stubs


def find_clashes(contract: Contract, stubs: Stubs, customisations: Customisations) -> list[Clash]:
    clashes: list[Clash] = []
    if customisations or any(map(_may_clash, stubs.packages)):
        from wsap_metrics.java.clashes.schemas import SchemaNames  # Few contracts need it.

        clashes += SchemaNames(contract, stubs, customisations).clashes()
    return [*clashes, *parameter_clashes(contract, stubs, customisations)]


@remembered
def _may_clash(package: Package) -> bool:
    """A quick look, which clears most packages. A class that the stubs renamed has an underscore."""
    start = len(package.name) + 1
    classes = {bean: bean.name[start:].replace("$", "") for bean in package.beans}
    factories = {
        (classes[element.scope] if element.scope else "") + class_name(element.name.local)
        for element in package.elements
    }
    return (
        len(factories) < len(package.elements)
        or len(set(classes.values())) < len(classes)
        or "_" in "".join([*classes.values(), *(enum.name[start:] for enum in package.enumerations)])
        or any(bean.clashing_properties for bean in classes)
    )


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
