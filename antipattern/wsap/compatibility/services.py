"""Which services a change affects, and at which of their ports."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from wsap.compatibility.calls.surfaces import ContractSurface
from wsap.compatibility.changes import AffectedService, Change, ChangeScope, ServiceLabel
from wsap.messages.calls.wire import Endpoint
from wsap_metrics.reading.locations import without_credentials

_Endpoints = dict[str, list[Endpoint]]


def with_services(
    changes: Sequence[Change],
    surfaces: Sequence[ContractSurface],
    successors: Mapping[ContractSurface, ContractSurface],
) -> Iterator[Change]:
    """`surfaces` has the old ones first."""
    predecessors = {now: before for before, now in successors.items()}
    contracts = {
        without_credentials(surface.contract.path): _ContractServices(
            predecessors.get(surface, surface), surface
        )
        for surface in surfaces
    }
    for change in changes:
        affected = (
            one for scope in change.scopes for one in contracts[scope.paths[0]].affected(change, scope)
        )
        yield change._replace(services=tuple({one.service: one for one in affected}.values()))


class _ContractServices:
    """A contract that is new, or gone, is both `old` and `new`."""

    def __init__(self, old: ContractSurface, new: ContractSurface) -> None:
        self._old, self._new = old, new
        self._services: dict[str, ServiceLabel] = {}

    def affected(self, change: Change, scope: ChangeScope) -> Iterator[AffectedService]:
        by_service = self._endpoints[change.kind in ("operation-added", "port-added")]
        reached = {
            name: hit
            for name, endpoints in by_service.items()
            if (hit := [endpoint for endpoint in endpoints if endpoint.name in scope.ports])
        }
        # A change that is at no port, such as a missing import, is in every service.
        for name in reached or by_service or [self._new.contract.name]:
            hit = reached.get(name, [])
            operations = scope.operations
            if len(reached) > 1:
                operations = frozenset().union(*(endpoint.operations & operations for endpoint in hit))
            is_told = any(f"{endpoint.title} " in f"{change.message} " for endpoint in hit)
            ports = () if is_told else _telling_ports(hit, by_service.get(name, []), operations)
            yield AffectedService(self._service(name, scope), scope.subject, tuple(sorted(operations)), ports)

    @cached_property
    def _endpoints(self) -> tuple[_Endpoints, _Endpoints]:
        """The old and the new, by their services' names. A lone service has its new name on both sides."""
        contract = self._new.contract
        has_several = max(len(self._old.contract.services), len(contract.services)) > 1
        sides: tuple[_Endpoints, _Endpoints] = ({}, {})
        for surface, by_service in zip((self._old, self._new), sides, strict=True):
            for endpoint in surface.endpoints:
                own = endpoint.names.get("service") if has_several else None
                by_service.setdefault(own.local if own else contract.name, []).append(endpoint)
        return sides

    def _service(self, name: str, scope: ChangeScope) -> ServiceLabel:
        if name not in self._services:
            before, now = (
                frozenset().union(*(endpoint.operations for endpoint in side.get(name, ())))
                for side in self._endpoints
            )
            namespace = self._new.contract.root.namespace
            self._services[name] = ServiceLabel(
                name, namespace, scope.paths[0], scope.path_in_side, before & now
            )
        return self._services[name]


def _telling_ports(
    hit: list[Endpoint], endpoints: list[Endpoint], operations: frozenset[str]
) -> tuple[str, ...]:
    """The ports that are hit, if another has such an operation too, or they offer namesakes of two port types."""
    offering = [endpoint for endpoint in endpoints if not endpoint.operations.isdisjoint(operations)]
    holders = {
        (name, endpoint.names.get("port type"))
        for endpoint in hit
        for name in endpoint.operations & operations
    }
    if len(offering) == len(hit) and len(holders) <= len(operations):
        return ()
    return tuple(sorted(endpoint.name.rpartition("/")[2] for endpoint in hit))
