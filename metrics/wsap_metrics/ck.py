"""The 20 class metrics, as CKJM-extended defines them. docs/metrics.md gives the definitions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, repeat
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Struct

from wsap_metrics.java import jdk
from wsap_metrics.java.model import CONSTRUCTOR, STATIC_INITIALISER, JavaClass, JavaMethod, MethodCall


class ClassMetrics(NamedTuple):
    name: str
    wmc: int
    dit: int
    noc: int
    cbo: int
    rfc: int
    lcom: int
    ca: int
    ce: int
    npm: int
    lcom3: float
    loc: int
    dam: float
    moa: int
    mfa: float
    cam: float
    ic: int
    cbm: int
    amc: float
    max_cc: int
    avg_cc: float


METRICS = ClassMetrics._fields[1:]


class _OwnMetrics(Struct, frozen=True):
    """What one walk over a class's members tells."""

    suppliers: set[str]
    wmc: int
    dit: int
    rfc: int
    lcom: int
    npm: int
    lcom3: float
    loc: int
    dam: float
    moa: int
    mfa: float
    cam: float
    amc: float
    max_cc: int
    avg_cc: float


class ClassGroup:
    """Classes with the same ancestors and suppliers in every system that has them, such as a shared package's.

    What does not depend on their clients is measured once.
    """

    def __init__(self, classes: Iterable[JavaClass]) -> None:
        self.classes = {java_class.name: java_class for java_class in classes}
        self.columns: dict[str, Sequence[Any]] = {}
        # For each class that they use, those that use it.
        self.clients: dict[str, list[str]] = {}


def measure_classes(classes: Sequence[JavaClass]) -> list[ClassMetrics]:
    """The metrics of classes that are analysed together, in order of name."""
    group = ClassGroup(classes)
    columns = measure_metrics([group], METRICS).values()
    return sorted(map(ClassMetrics._make, zip(group.classes, *columns, strict=True)))


def measure_metrics(groups: Sequence[ClassGroup], metrics: Collection[str]) -> dict[str, list[float]]:
    """Each class's value of the named metrics."""
    system = _System(groups)
    for group in groups:
        if not group.columns:
            system.measure(group)
        # These two are slow to measure, and seldom asked for.
        if "ic" not in group.columns and ("ic" in metrics or "cbm" in metrics):
            system.measure_inheritance(group)
    return {metric: system.column(metric) for metric in metrics}


class _Heritage(Struct, frozen=True):
    """What a class gets from its ancestors."""

    depth: int
    methods: int
    # Whether one calls a method of its own, which the class may redefine.
    makes_calls: bool


class _System:
    """All the classes that are analysed together."""

    def __init__(self, groups: Sequence[ClassGroup]) -> None:
        self._groups = groups
        self.classes: dict[str, JavaClass] = {}
        for group in groups:
            self.classes |= group.classes
        self._heritage: dict[str, _Heritage] = {}

    def column(self, metric: str) -> list[Any]:
        if metric == "noc":
            children = Counter([subject.parent for subject in self.classes.values()])
            return [children.get(name, 0) for name in self.classes]
        if metric == "ca":
            return list(map(len, self._clients))
        if metric == "cbo":
            return list(map(len, map(set.union, self.column("suppliers"), self._clients)))
        return list(chain.from_iterable(group.columns[metric] for group in self._groups))

    @cached_property
    def _clients(self) -> list[Sequence[str]]:
        clients: dict[str, list[str]] = {}
        for group in self._groups:
            shared = {
                name: clients[name] + group.clients[name] for name in clients.keys() & group.clients.keys()
            }
            clients |= group.clients | shared
        return list(map(clients.get, self.classes, repeat(())))

    def measure(self, group: ClassGroup) -> None:
        rows = list(map(self._own_metrics, group.classes.values()))
        columns = {name: list(map(attrgetter(name), rows)) for name in _OwnMetrics.__struct_fields__}
        named = set().union(*columns["suppliers"])
        platform = set(filter(jdk.is_platform, named.difference(self.classes)))
        clients = defaultdict(list)
        for name, suppliers in zip(group.classes, columns["suppliers"], strict=True):
            suppliers -= platform
            for supplier in suppliers:
                clients[supplier].append(name)
        # Two threads of a Dask worker may measure a group at once, so it is given only finished results.
        group.clients = clients
        group.columns |= {**columns, "ce": list(map(len, columns["suppliers"]))}

    def measure_inheritance(self, group: ClassGroup) -> None:
        couplings = list(map(self._inheritance_couplings, group.classes.values()))
        group.columns["cbm"] = list(map(len, couplings))
        group.columns["ic"] = [len({ancestor for ancestor, _, _ in own}) for own in couplings]

    def _own_metrics(self, subject: JavaClass) -> _OwnMetrics:
        fields, methods = subject.fields, subject.methods
        suppliers = {subject.parent, *subject.interfaces}
        calls: set[MethodCall] = set()
        # For each field, the numbers of the methods that use it.
        users: dict[str, list[int]] = {}
        instructions = complexity = most_complex = public = inheritable = sharing_pairs = 0
        for number, method in enumerate(methods):
            instructions += method.instructions
            complexity += method.complexity
            if method.complexity > most_complex:
                most_complex = method.complexity
            public += method.public
            inheritable += method.name[0] != "<"
            if method.uses:
                suppliers.update(method.uses)
            if method.calls:
                calls.update(method.calls)
            if len(method.fields) > 1:
                sharing_pairs += len(set().union(*map(users.get, method.fields, repeat(()))))
            for used in method.fields:
                earlier = users.setdefault(used, [])
                if len(method.fields) == 1:
                    sharing_pairs += len(earlier)
                earlier.append(number)
        hidden = aggregated = field_uses = 0
        for field in fields:
            suppliers.add(field.type)
            hidden += field.hidden
            aggregated += field.type in self.classes
            field_uses += len(users.get(field.name, ()))
        suppliers.discard(subject.name)
        own_calls = _own_calls(subject, calls)
        if own_calls:
            field_uses = _field_uses_through(own_calls, subject)
        heritage = self._heritage.get(subject.parent) or self._heritage_from(subject.parent)
        count = len(methods)
        return _OwnMetrics(
            suppliers,
            wmc=count,
            dit=heritage.depth,
            rfc=count + len(calls) - len(own_calls),
            # Each pair that shares a field counts twice: once to leave P, and once as Q.
            lcom=max(0, count * (count - 1) // 2 - 2 * sharing_pairs),
            npm=public,
            lcom3=(count - field_uses / len(fields)) / (count - 1) if fields and count > 1 else 2.0,
            loc=len(fields) + count + instructions,
            dam=hidden / len(fields) if fields else 0.0,
            moa=aggregated,
            mfa=heritage.methods / (heritage.methods + inheritable) if heritage.methods else 0.0,
            cam=_cam(subject),
            amc=instructions / count if count else 0.0,
            max_cc=most_complex,
            avg_cc=complexity / count if count else 0.0,
        )

    def _heritage_from(self, parent: str) -> _Heritage:
        unknown: dict[str, JavaClass] = {}
        while parent in self.classes and parent not in self._heritage and parent not in unknown:
            unknown[parent] = self.classes[parent]
            parent = unknown[parent].parent
        root = jdk.SUPERCLASSES.get(parent, jdk.UNKNOWN_SUPERCLASS)
        heritage = self._heritage.setdefault(parent, _Heritage(root.depth, root.inherited_methods, False))
        for ancestor in reversed(unknown.values()):
            methods = sum(method.name[0] != "<" for method in ancestor.methods)
            calls = any(
                call.name != CONSTRUCTOR and call.owner in self.classes
                for method in ancestor.methods
                for call in method.calls
            )
            heritage = _Heritage(
                heritage.depth + 1, heritage.methods + methods, heritage.makes_calls or calls
            )
            self._heritage[ancestor.name] = heritage
        return heritage

    def _ancestors(self, name: str) -> dict[str, JavaClass | None]:
        """A class and its ancestors, up to the first that is not analysed."""
        ancestors: dict[str, JavaClass | None] = {}
        while name not in ancestors:
            found = ancestors[name] = self.classes.get(name)
            name = found.parent if found else name
        return ancestors

    def _inheritance_couplings(self, subject: JavaClass) -> set[tuple[str, str, str]]:
        """Each ancestor, method of it and method of the subject that depend on each other."""
        if subject.parent == jdk.OBJECT or not (
            self._heritage_from(subject.parent).makes_calls or any(map(_may_reach_up, subject.methods))
        ):
            return set()
        ancestors = self._ancestors(subject.parent)
        methods = [method for method in subject.methods if method.name[0] != "<"]
        declared = {(method.name, len(method.parameters)) for method in methods}
        couplings: set[tuple[str, str, str]] = set()
        for ancestor in filter(None, ancestors.values()):
            for theirs in ancestor.methods:
                couplings.update(
                    (ancestor.name, theirs.name, call.name)
                    for call in theirs.calls
                    if call.owner in ancestors and (call.name, len(call.parameters)) in declared
                )
                couplings.update(
                    (ancestor.name, theirs.name, own.name)
                    for own in methods
                    if theirs.name[0] != "<" and any(field in theirs.fields for field in own.inherited_writes)
                )
        # Farthest first, so that the nearest declaration of a name stands.
        owners = {
            name: owner for owner in reversed(ancestors) for name in _method_names(owner, ancestors[owner])
        }
        couplings.update(
            (owners[call.name], call.name, own.name)
            for own in methods
            if own.name in owners
            for call in own.calls
            if call.parameters and call.name in owners and (call.name, len(call.parameters)) not in declared
            if call.owner in ancestors or call.owner == subject.name
        )
        return couplings


def _may_reach_up(method: JavaMethod) -> bool:
    return bool(method.inherited_writes) or any(map(_passes_arguments, method.calls))


def _passes_arguments(call: MethodCall) -> bool:
    return bool(call.parameters) and call.name != CONSTRUCTOR


def _method_names(name: str, analysed: JavaClass | None) -> frozenset[str]:
    if analysed:
        return frozenset(method.name for method in analysed.methods if method.name[0] != "<")
    return jdk.SUPERCLASSES.get(name, jdk.UNKNOWN_SUPERCLASS).method_names


def _own_calls(subject: JavaClass, calls: set[MethodCall]) -> dict[MethodCall, int]:
    """The calls of methods that the class itself declares, each with the number of that method."""
    for call in calls:
        if call.owner == subject.name:
            declared = (
                MethodCall(subject.name, method.name, method.parameters) for method in subject.methods
            )
            return {call: number for number, call in enumerate(declared) if call in calls}
    return {}


def _field_uses_through(own_calls: Mapping[MethodCall, int], subject: JavaClass) -> int:
    """For LCOM3, a method also uses the fields of those that it calls."""
    reached = [set(method.fields) for method in subject.methods]
    for method, own in zip(subject.methods, reached, strict=True):
        own.update(*(reached[own_calls[call]] for call in method.calls if call in own_calls))
    declared = {field.name for field in subject.fields}
    return sum(len(own & declared) for own in reached)


def _cam(subject: JavaClass) -> float:
    types: set[str] = set()
    count = total = instance = 0
    for method in subject.methods:
        if method.name != STATIC_INITIALISER:
            count += 1
            instance += not method.static
            if parameters := method.parameters:
                types.update(parameters)
                total += len(set(parameters)) if len(parameters) > 1 else 1
    kinds = len(types) + (instance > 0)
    return (total + instance) / (count * kinds) if kinds else 0.0
