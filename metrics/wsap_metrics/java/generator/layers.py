"""A contract's schemas in layers, each of which gets its classes from itself and the layers before it.

So a layer has the same classes in every contract that has it on the same layers, and they are generated once.
"""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.schema import QName, Schema, SchemaDocument
from wsap_metrics.java.generator.names import package_name


class PackageLayer(Struct, frozen=True):
    """Whole Java packages, since the classes of one compete for names."""

    packages: list[str]
    # In the contract's order, which decides between two definitions of a name.
    documents: list[SchemaDocument]
    # The positions of the earlier layers that it refers to.
    uses: list[int]


def layers_of(schema: Schema) -> list[PackageLayer]:
    package_of = {document.namespace: package_name(document.namespace) for document in schema.documents}
    needs: dict[str, set[str]] = {package: set() for package in sorted(package_of.values())}
    for document in schema.documents if len(needs) > 1 else ():
        package = package_of[document.namespace]
        used, changed = _foreign_namespaces(document)
        needs[package].update(package_of[namespace] for namespace in used if namespace in package_of)
        for namespace in changed & package_of.keys():
            needs[package_of[namespace]].add(package)
    layers: list[PackageLayer] = []
    position: dict[str, int] = {}
    for packages in _circles(needs):
        uses = {position[needed] for package in packages for needed in needs[package] if needed in position}
        position |= dict.fromkeys(packages, len(layers))
        layers.append(
            PackageLayer(sorted(packages), [], sorted(uses, key=lambda used: layers[used].packages))
        )
    for document in schema.documents:
        layers[position[package_of[document.namespace]]].documents.append(document)
    return layers


def by_namespace(names: Iterable[QName]) -> dict[str, list[QName]]:
    groups: dict[str, list[QName]] = {}
    for name in names:
        groups.setdefault(name.namespace, []).append(name)
    return groups


@remembered
def _foreign_namespaces(document: SchemaDocument) -> tuple[set[str], set[str]]:
    """Those that it refers to, and those whose classes it may change.

    A substitute changes how its head is held. A group's anonymous types nest in the first class that uses it.
    """
    heads = (element.substitution_group for element in document.definitions["element"].values())
    groups = (name for kind, name in document.outside_references if kind == "group")
    changed = {name.namespace for name in (*heads, *groups) if name}
    return changed | {name.namespace for _, name in document.outside_references}, changed


def _circles(needs: Mapping[str, set[str]]) -> Iterator[list[str]]:
    """The strongly connected components, each after those that it needs. This is Gabow's path-based search."""
    unsettled: list[str] = []
    # Of each package that was met: where it is in `unsettled`, or None once it has left.
    positions: dict[str, int | None] = {}
    # Where each possible component starts in `unsettled`.
    starts: list[int] = []
    path = [("", iter(needs))]
    while path:
        package, needed = path[-1]
        following = next(needed, None)
        if following is None:
            path.pop()
            if starts and starts[-1] == positions[package]:
                circle = unsettled[starts[-1] :]
                del unsettled[starts.pop() :]
                positions |= dict.fromkeys(circle)
                yield circle
        elif following not in positions:
            positions[following] = len(unsettled)
            starts.append(len(unsettled))
            unsettled.append(following)
            path.append((following, iter(sorted(needs[following]))))
        elif (position := positions[following]) is not None:
            while starts[-1] > position:
                starts.pop()
