"""What a comparison gives: plain values that hold nothing of the parsed contracts."""

from typing import Any, Literal, NamedTuple

from wsap.config.diff import FailOn
from wsap_metrics.errors import InputError

Level = Literal["breaking", "risky", "compatible"]
LEVELS: tuple[Level, ...] = ("breaking", "risky", "compatible")
# None is for a change that is about no one message, such as a new address.
Direction = Literal["request", "response", "fault"] | None
REPORT_VERSION = 1
_NOT_IN_JSON = ("scopes", "replaces", "details", "fail_on")


class ChangeScope(NamedTuple):
    """The ports, operations and fields that a change affects in one contract. An acceptance covers only these."""

    # The contract's new path, unless it is gone, and its old one.
    paths: tuple[str, ...]
    # Its path within the folder that was compared.
    path_in_side: str
    ports: frozenset[str]
    operations: frozenset[str]
    # Empty if the change's fingerprint tells which field it is.
    fields: frozenset[str]
    # The path by which this contract's messages reach the change.
    subject: str


class ServiceLabel(NamedTuple):
    """What consumers know a contract by. One that declares no service counts as one, under its own name."""

    name: str
    namespace: str
    contract: str
    path_in_side: str
    # Those that it had, and still has.
    operations: frozenset[str] = frozenset()


class AffectedService(NamedTuple):
    service: ServiceLabel
    subject: str
    operations: tuple[str, ...] = ()
    # Empty unless the operations' names leave it open which ports are meant.
    ports: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        name, contract = self.service.name, self.service.contract
        return {
            "name": name,
            "contract": contract,
            "operations": list(self.operations),
            "ports": list(self.ports),
        }


class StaleAcceptance(NamedTuple):
    """An entry of wsap-accepted.toml whose change the comparison did not find."""

    file: str
    contract: str | None
    fingerprint: str
    change: str


class Change(NamedTuple):
    kind: str
    level: Level
    direction: Direction
    operations: tuple[str, ...]
    # What changed, such as "PlaceOrder/customer/taxNumber". The message starts with it.
    subject: str
    message: str
    file: str
    line: int
    column: int
    excerpt: str
    fingerprint: str
    # A message that its sender's contract allows and its receiver's refuses, as a validator confirmed.
    witness: str | None = None
    # Whether code that is generated from the new contract differs for it.
    regenerates: bool = False
    # The reason for which the team accepts it.
    accepted: str | None = None
    scopes: tuple[ChangeScope, ...] = ()
    # The worst of what 0.2.0 reported in its place. Entries for all of these accept it too.
    replaces: tuple["Change", ...] = ()
    services: tuple[AffectedService, ...] = ()
    # All of what the message may shorten.
    details: tuple[str, ...] = ()
    # The threshold of its contracts' configurations. None leaves it to the report.
    fail_on: FailOn | None = None

    @property
    def contracts(self) -> tuple[str, ...]:
        return tuple(scope.paths[0] for scope in self.scopes)

    def seen_from(self, affected: AffectedService) -> "Change":
        if len(self.services) == 1:
            return self
        return self._replace(
            subject=affected.subject,
            message=affected.subject + self.message.removeprefix(self.subject),
            operations=affected.operations,
            # It would be another service's message.
            witness=self.witness if affected.subject == self.subject else None,
            services=(affected,),
        )

    def to_dict(self) -> dict[str, Any]:
        values = {key: value for key, value in self._asdict().items() if key not in _NOT_IN_JSON}
        return values | {
            "operations": list(self.operations),
            "contracts": list(self.contracts),
            "services": [affected.to_dict() for affected in self.services],
        }


class DiffReport(NamedTuple):
    changes: tuple[Change, ...]
    fail_on: FailOn = "breaking"
    # The contracts that were compared: each new one, and each old one that is gone.
    contracts: tuple[str, ...] = ()
    # The imports that could not be read, on either side. What they define was not compared.
    missing_imports: tuple[str, ...] = ()
    # The files that could not be used.
    errors: tuple[InputError, ...] = ()
    stale: tuple[StaleAcceptance, ...] = ()
    # How many contracts the old side had, and how many the new side has.
    contract_counts: tuple[int, int] = (0, 0)
    # How many changes the team's levels left out.
    ignored: int = 0

    def fails(self, change: Change) -> bool:
        fail_on = change.fail_on or self.fail_on
        if fail_on == "never" or change.accepted is not None:
            return False
        return LEVELS.index(change.level) <= LEVELS.index(fail_on)

    @property
    def failures(self) -> list[Change]:
        """The changes at or above `fail_on` that have not been accepted."""
        return list(filter(self.fails, self.changes))

    def by_service(self) -> dict[ServiceLabel, list[Change]]:
        """Each service's changes as it sees them, with its own operations and paths. The worst hit comes first."""
        groups: dict[ServiceLabel, list[Change]] = {}
        for change in self.changes:
            for affected in change.services:
                groups.setdefault(affected.service, []).append(change.seen_from(affected))
        return groups

    @property
    def complete(self) -> bool:
        return not (self.missing_imports or self.errors)

    @property
    def exit_status(self) -> int:
        """2 if a file could not be used, else 1 if there are failures, else 0."""
        return 2 if self.errors else int(bool(self.failures))

    def to_dict(self) -> dict[str, Any]:
        """The JSON report."""
        positions: dict[ServiceLabel, list[int]] = {}
        for position, change in enumerate(self.changes):
            for affected in change.services:
                positions.setdefault(affected.service, []).append(position)
        return {
            "version": REPORT_VERSION,
            "changes": [change.to_dict() for change in self.changes],
            "contracts": list(self.contracts),
            "services": [
                {"name": service.name, "contract": service.contract, "changes": changes}
                for service, changes in positions.items()
            ],
            "ignored": self.ignored,
            "complete": self.complete,
            "missing_imports": list(self.missing_imports),
            "errors": [str(error) for error in self.errors],
            "stale": [entry._asdict() for entry in self.stale],
        }
