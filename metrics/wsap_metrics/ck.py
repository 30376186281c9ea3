"""The 20 class metrics, as CKJM-extended defines them. docs/metrics.md gives the definitions."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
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


class ClassGroup:
    """Classes with the same ancestors and suppliers in every system that has them, such as a shared package's.

    What does not depend on their clients is measured once.
    """

    def __init__(self, classes: Iterable[JavaClass]) -> None:
        self.classes = {java_class.name: java_class for java_class in classes}
        self.columns: dict[str, list[Any]] = {}


def measure_classes(classes: Sequence[JavaClass]) -> list[ClassMetrics]:
    """The metrics of classes that are analysed together, in order of name."""
    group = ClassGroup(classes)
    columns = measure_metrics([group], METRICS).values()
    return sorted(map(ClassMetrics._make, zip(group.classes, *columns, strict=True)))


def measure_metrics(groups: Sequence[ClassGroup], metrics: Iterable[str]) -> dict[str, list[float]]:
    """Each class's value of the named metrics, at the cost of those alone."""
    whole = _Whole(groups)
    return {
        metric: list(_OF_CLIENTS[metric](whole)) if metric in _OF_CLIENTS else whole.column(metric)
        for metric in metrics
    }


class _Heritage(Struct, frozen=True):
    """What a class gets from its ancestors."""

    depth: int
    methods: int
    # Whether one calls a method of its own, which the class may redefine.
    makes_calls: bool


class _Whole:
    """All the classes that are analysed together."""

    def __init__(self, groups: Sequence[ClassGroup]) -> None:
        self.classes: dict[str, JavaClass] = {}
        for group in groups:
            self.classes |= group.classes
        self._parts = [(group.columns, _System(self.classes, group)) for group in groups]

    def column(self, name: str) -> list[Any]:
        values = []
        for columns, system in self._parts:
            if name not in columns:
                columns[name] = list(_FORMULAS[name](system))
            values += columns[name]
        return values

    @cached_property
    def clients(self) -> list[Sequence[str]]:
        clients = defaultdict(list)
        for name, used in zip(self.classes, self.column("suppliers"), strict=True):
            for supplier in used:
                clients[supplier].append(name)
        return [clients.get(name, ()) for name in self.classes]


class _System:
    """A group's classes among all the others. Each list has an entry for each subject, and serves several metrics."""

    def __init__(self, classes: dict[str, JavaClass], group: ClassGroup) -> None:
        self.classes = classes
        self.subjects = list(group.classes.values())
        self._heritage: dict[str, _Heritage] = {}

    @cached_property
    def suppliers(self) -> list[set[str]]:
        suppliers = []
        for subject in self.subjects:
            used = {subject.parent, *subject.interfaces}
            for field in subject.fields:
                used.add(field.type)
            for method in subject.methods:
                if method.uses:
                    used.update(method.uses)
            used.discard(subject.name)
            suppliers.append(used)
        named = set().union(*suppliers)
        platform = set(filter(jdk.is_platform, named.difference(self.classes)))
        return [used - platform for used in suppliers]

    @cached_property
    def method_counts(self) -> list[int]:
        return [len(subject.methods) for subject in self.subjects]

    @cached_property
    def instructions(self) -> list[int]:
        return self.over_methods(sum, "instructions")

    @cached_property
    def calls(self) -> list[set[MethodCall]]:
        return [{call for method in subject.methods for call in method.calls} for subject in self.subjects]

    @cached_property
    def own_calls(self) -> list[dict[MethodCall, int]]:
        return list(map(_own_calls, self.subjects, self.calls))

    @cached_property
    def field_users(self) -> list[dict[str, list[int]]]:
        return list(map(_field_users, self.subjects))

    @cached_property
    def heritages(self) -> list[_Heritage]:
        return [
            self._heritage.get(subject.parent) or self._heritage_from(subject.parent)
            for subject in self.subjects
        ]

    @cached_property
    def inheritance_couplings(self) -> list[set[tuple[str, str, str]]]:
        return list(map(self._inheritance_couplings, self.subjects, self.heritages))

    def over_methods(self, total: Callable[[Iterable[int]], int], attribute: str) -> list[int]:
        of_method = attrgetter(attribute)
        return [total(map(of_method, subject.methods)) if subject.methods else 0 for subject in self.subjects]

    def per_method(self, totals: list[int]) -> list[float]:
        return [
            total / count if count else 0.0 for total, count in zip(totals, self.method_counts, strict=True)
        ]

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

    def _inheritance_couplings(self, subject: JavaClass, heritage: _Heritage) -> set[tuple[str, str, str]]:
        """Each ancestor, method of it and method of the subject that depend on each other."""
        if subject.parent == jdk.OBJECT or not (
            heritage.makes_calls or any(map(_may_reach_up, subject.methods))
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


def _field_users(subject: JavaClass) -> dict[str, list[int]]:
    """For each field, the numbers of the methods that use it."""
    users: dict[str, list[int]] = {}
    for number, method in enumerate(subject.methods):
        for used in method.fields:
            users.setdefault(used, []).append(number)
    return users


def _noc(whole: _Whole) -> list[int]:
    children = Counter([subject.parent for subject in whole.classes.values()])
    return [children.get(name, 0) for name in whole.classes]


def _cbo(suppliers: set[str], clients: Sequence[str]) -> int:
    return len(suppliers.union(clients))


def _rfc(methods: int, calls: set[MethodCall], own_calls: Mapping[MethodCall, int]) -> int:
    return methods + len(calls) - len(own_calls)


def _loc(subject: JavaClass, instructions: int) -> int:
    return len(subject.fields) + len(subject.methods) + instructions


def _dam(subject: JavaClass) -> float:
    return sum([field.hidden for field in subject.fields]) / len(subject.fields) if subject.fields else 0.0


def _moa(system: _System) -> list[int]:
    analysed = system.classes
    return [sum([field.type in analysed for field in subject.fields]) for subject in system.subjects]


def _mfa(subject: JavaClass, heritage: _Heritage) -> float:
    if not heritage.methods:
        return 0.0
    return heritage.methods / (heritage.methods + sum(method.name[0] != "<" for method in subject.methods))


def _ic(couplings: set[tuple[str, str, str]]) -> int:
    return len({ancestor for ancestor, _, _ in couplings}) if couplings else 0


def _lcom(subject: JavaClass, users: Mapping[str, list[int]]) -> int:
    partners = 0
    for method in subject.methods:
        fields = method.fields
        if len(fields) == 1:
            partners += len(users[fields[0]]) - 1
        elif fields:
            partners += len(set(chain.from_iterable(users[field] for field in fields))) - 1
    count = len(subject.methods)
    # Each pair that shares a field was counted from both sides: once to leave P, and once as Q.
    return max(0, count * (count - 1) // 2 - partners)


def _lcom3(subject: JavaClass, users: Mapping[str, list[int]], own_calls: Mapping[MethodCall, int]) -> float:
    fields, methods = subject.fields, subject.methods
    if len(methods) < 2 or not fields:
        return 2.0
    if own_calls:
        reached = [set(method.fields) for method in methods]
        for method, own in zip(methods, reached, strict=True):
            own.update(*(reached[own_calls[call]] for call in method.calls if call in own_calls))
        declared = {field.name for field in fields}
        uses = sum(len(own & declared) for own in reached)
    else:
        uses = 0
        for field in fields:
            uses += len(users.get(field.name, ()))
    return (len(methods) - uses / len(fields)) / (len(methods) - 1)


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


_OF_CLIENTS: dict[str, Callable[[_Whole], Iterable[float]]] = {
    "noc": _noc,
    "cbo": lambda whole: map(_cbo, whole.column("suppliers"), whole.clients),
    "ca": lambda whole: map(len, whole.clients),
}
_FORMULAS: dict[str, Callable[[_System], Iterable[Any]]] = {
    "suppliers": lambda system: system.suppliers,
    "wmc": lambda system: system.method_counts,
    "dit": lambda system: [heritage.depth for heritage in system.heritages],
    "rfc": lambda system: map(_rfc, system.method_counts, system.calls, system.own_calls),
    "lcom": lambda system: map(_lcom, system.subjects, system.field_users),
    "ce": lambda system: map(len, system.suppliers),
    "npm": lambda system: system.over_methods(sum, "public"),
    "lcom3": lambda system: map(_lcom3, system.subjects, system.field_users, system.own_calls),
    "loc": lambda system: map(_loc, system.subjects, system.instructions),
    "dam": lambda system: map(_dam, system.subjects),
    "moa": _moa,
    "mfa": lambda system: map(_mfa, system.subjects, system.heritages),
    "cam": lambda system: map(_cam, system.subjects),
    "ic": lambda system: map(_ic, system.inheritance_couplings),
    "cbm": lambda system: map(len, system.inheritance_couplings),
    "amc": lambda system: system.per_method(system.instructions),
    "max_cc": lambda system: system.over_methods(max, "complexity"),
    "avg_cc": lambda system: system.per_method(system.over_methods(sum, "complexity")),
}
