"""Following names from the old contract into the new one, when namespaces have changed."""

from collections import Counter
from collections.abc import Collection
from itertools import product

from wsap.compatibility.differences import Difference, Harm, Mismatch
from wsap.messages.instances.builder import Example
from wsap.messages.names import Moves, moved
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract

# A name that more namespaces have says little, and only speaks for pairing them in their order.
_MOST_PAIRS_FOR_A_NAME = 2500


def namespace_moves(old: Contract, new: Contract) -> dict[str, str]:
    """Namespaces are matched by how many of their names they share."""
    old_names, new_names = _local_names(old), _local_names(new)
    homes: dict[str, tuple[list[str], list[str]]] = {}
    for side, (names, others) in enumerate(((old_names, new_names), (new_names, old_names))):
        for namespace in sorted(names.keys() - others.keys()):
            for local in names[namespace]:
                homes.setdefault(local, ([], []))[side].append(namespace)
    shared: Counter[tuple[str, str]] = Counter()
    for before, now in homes.values():
        is_common = len(before) * len(now) > _MOST_PAIRS_FOR_A_NAME
        shared.update(zip(before, now, strict=False) if is_common else product(before, now))
    moves: dict[str, str] = {}
    taken = set()
    for gone, fresh in sorted(shared, key=lambda pair: (-shared[pair], pair)):
        if gone not in moves and fresh not in taken:
            moves[gone] = fresh
            taken.add(fresh)
    return moves


def _local_names(contract: Contract) -> dict[str, set[str]]:
    schema = contract.schema
    names: dict[str, set[str]] = {}
    for namespace, local in (*schema.elements, *schema.types, *schema.attributes, *contract.port_types):
        if namespace:
            names.setdefault(namespace, set()).add(local)
    return names


def paired_names(old: Collection[QName], new: Collection[QName], moves: Moves) -> dict[QName, QName]:
    """Each old name that lives on: as it is, in the namespace that its own moved to, or in any other."""
    pairs = {name: name for name in old if name in new}
    if len(pairs) in (len(old), len(new)):
        return pairs
    pairs |= {name: moved(name, moves) for name in old if name not in pairs and moved(name, moves) in new}
    taken = set(pairs.values())
    spare = {name.local: name for name in new if name not in taken}
    for name in old:
        if name not in pairs and name.local in spare:
            pairs[name] = spare.pop(name.local)
    return pairs


def move_label(old: str, new: str) -> str:
    return f"{old} {new}"


def namespace_change(old: str, new: str, place: Place, is_sent: bool = True) -> Difference:
    if old and new:
        predicate = f"moved from the namespace {old} to {new}"
    elif new:
        predicate = f"is now qualified, with the namespace {new}"
    else:
        predicate = f"is no longer qualified with the namespace {old}"
    mismatch = Mismatch(Harm.UNREADABLE, Example()) if is_sent else None
    return Difference(
        "namespace-changed", move_label(old, new), predicate, place, mismatch, mismatch, regenerates=True
    )


def type_move(old: QName, new: QName, place: Place, is_sent: bool = True) -> Difference:
    """The element at the end of the path stays in its namespace, so the sentence names its type."""
    change = namespace_change(old.namespace, new.namespace, place, is_sent)
    return change._replace(predicate=f"has the type {new.local}, which {change.predicate}")
