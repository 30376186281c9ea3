"""The levels and the threshold that a team sets for a contract.

What today's configuration states, holds. But a change must not escape a stricter setting by the way: by moving or
deleting its contract, or by deleting or shadowing a wsap.toml. There, the stricter of the two sides counts.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar, get_args

from wsap.compatibility.changes import Direction
from wsap.compatibility.differences import Observation
from wsap.config.diff import DiffSettings, FailOn, TeamLevel

_Setting = TypeVar("_Setting", bound=str)
_LEVELS: tuple[TeamLevel, ...] = get_args(TeamLevel)
_THRESHOLDS: tuple[FailOn, ...] = get_args(FailOn)


class TeamPolicy(NamedTuple):
    today: DiffSettings = DiffSettings()
    # The old side's own settings, and then today's for the place where the contract was.
    earlier: Sequence[DiffSettings] = ()
    # Also true of a contract that is gone.
    has_moved: bool = False

    @property
    def fail_on(self) -> FailOn:
        return strictest(self._candidates(lambda settings: settings.fail_on, "breaking"))

    @property
    def directions(self) -> tuple[Direction, ...]:
        """Those in which an element is sent if no WSDL says so."""
        uses = set(self._candidates(lambda settings: settings.direction, "both"))
        both: tuple[Direction, ...] = ("request", "response")
        return tuple(direction for direction in both if uses & {direction, "both"})

    def level(self, observation: Observation) -> TeamLevel:
        """A change that has no direction takes the stricter of a request's and a reply's level."""
        directions = [observation.direction] if observation.direction else ["request", "response"]
        kind, default = observation.difference.kind, observation.level
        levels = (level for direction in directions for level in self._levels(kind, direction, default))
        return min(levels, key=_LEVELS.index)

    def _levels(self, kind: str, direction: str, default: TeamLevel) -> list[TeamLevel]:
        return self._candidates(lambda settings: settings.levels.get((kind, direction)), default)

    def _candidates(
        self, pick: Callable[[DiffSettings], _Setting | None], default: _Setting
    ) -> list[_Setting]:
        stated = pick(self.today)
        if not self.earlier or (stated and not self.has_moved):
            return [stated or default]
        return [stated or default, next(filter(None, map(pick, self.earlier)), default)]


def strictest(thresholds: Sequence[FailOn]) -> FailOn:
    return min(thresholds, key=_THRESHOLDS.index)
