"""From the observations of differences to the changes that people read, each once."""

from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b

from wsap.compatibility.changes import LEVELS, Change, ChangeScope
from wsap.compatibility.differences import Observation
from wsap_metrics.reading.locations import without_credentials

# These are one change, whichever messages and files they show in.
REPORTED_ONCE = ("namespace-changed", "type-renamed", "unresolved")
_MAX_WITNESS_ATTEMPTS = 4


def fold(
    observations: Iterable[Observation],
    with_witnesses: bool,
    successors: Mapping[str, str],
    paths_in_side: Mapping[str, str],
) -> list[Change]:
    """`successors` leads from each old contract's path to its new one."""
    groups: dict[tuple[str, ...], list[Observation]] = {}
    for observation in observations:
        difference = observation.difference
        file = "" if difference.kind in REPORTED_ONCE else difference.place.file
        groups.setdefault((file, observation.team_level or "", *_identity(observation)), []).append(
            observation
        )
    changes = []
    for observations_of_change in groups.values():
        level = min((observation.level for observation in observations_of_change), key=LEVELS.index)
        worst = [observation for observation in observations_of_change if observation.level == level]
        scopes = tuple(_scopes(worst, successors, paths_in_side))
        change = _change(observations_of_change, worst, with_witnesses)
        replaced = fold(_replaced(worst), False, successors, paths_in_side)
        replaces = tuple(earlier for earlier in replaced if earlier.level == replaced[0].level)
        changes.append(change._replace(scopes=scopes, replaces=replaces))
    return worst_first(changes)


def worst_first(changes: Iterable[Change]) -> list[Change]:
    def rank(change: Change) -> tuple[object, ...]:
        return LEVELS.index(change.level), change.file, change.line, change.message, change.fingerprint

    return sorted(changes, key=rank)


def _replaced(observations: list[Observation]) -> Iterator[Observation]:
    for observation in observations:
        parent = observation.path.removesuffix(observation.difference.step)
        for earlier in observation.difference.replaces:
            # A media type has a direction, which it lacked as a setting of the binding.
            direction = None if earlier.kind == "binding-changed" else observation.direction
            yield observation._replace(
                difference=earlier, direction=direction, path=parent + earlier.step, team_level=None
            )


def _identity(observation: Observation) -> tuple[str, ...]:
    """What a change is, by names alone. Teams store its hash, so a new way to make it needs a migration."""
    kind, subject, predicate = observation.difference[:3]
    if kind in REPORTED_ONCE:
        return kind, subject
    return kind, subject, observation.direction or "", *(observation.difference.details or [predicate])


def _scopes(
    observations: list[Observation], successors: Mapping[str, str], paths_in_side: Mapping[str, str]
) -> Iterator[ChangeScope]:
    by_contract: dict[str, list[Observation]] = {}
    for observation in observations:
        by_contract.setdefault(observation.contract, []).append(observation)
    for old_path, seen in by_contract.items():
        path = successors.get(old_path, old_path)
        yield ChangeScope(
            paths=(without_credentials(path), without_credentials(old_path)),
            path_in_side=without_credentials(paths_in_side.get(path, path)),
            ports=frozenset(port for observation in seen for port in observation.ports),
            operations=frozenset(name for observation in seen for name in observation.operations),
            fields=frozenset(field for observation in seen for field in observation.difference.fields),
            subject=seen[0].path,
        )


def _change(
    observations_of_change: list[Observation], worst: list[Observation], with_witness: bool
) -> Change:
    """One change for the observations of one difference. It takes its level and text from the worst."""
    level = worst[0].level
    # Show a missing import, which has no operation or direction, in place of the names that it leaves undefined.
    shown = next((seen for seen in worst if not (seen.operations or seen.direction)), worst[0])
    witness = None
    if with_witness and level == "breaking":
        shown, witness = _first_witness(worst) or (shown, None)
    difference, place = shown.difference, shown.difference.place
    is_about_code = level == "compatible" and difference.kind in REPORTED_ONCE
    return Change(
        kind=difference.kind,
        level=level,
        direction=None if is_about_code else shown.direction,
        operations=tuple(
            sorted({name for observation in observations_of_change for name in observation.operations})
        ),
        subject=shown.path,
        message=f"{shown.path} {difference.predicate}",
        file=without_credentials(place.file),
        line=place.line,
        column=place.span.column,
        excerpt=without_credentials(place.excerpt),
        fingerprint=blake2b("\0".join(_identity(shown)).encode(errors="replace"), digest_size=10).hexdigest(),
        witness=witness,
        regenerates=difference.regenerates,
        details=difference.details,
    )


def _first_witness(observations: list[Observation]) -> tuple[Observation, str] | None:
    builders = [
        (observation, observation.build_witness) for observation in observations if observation.build_witness
    ]
    for observation, build_witness in builders[:_MAX_WITNESS_ATTEMPTS]:
        if witness := build_witness():
            return observation, witness
    return None
