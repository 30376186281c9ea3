"""The `[diff]` table: how a team wants changes to be judged."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from wsap.config.toml_files import read_toml
from wsap.config.values import Table, as_choice, with_known_keys
from wsap.config.xsd_versions import XsdVersions

SchemaUse = Literal["request", "response", "both"]
# Both go from the strictest to the most lenient.
FailOn = Literal["compatible", "risky", "breaking", "never"]
TeamLevel = Literal["breaking", "risky", "compatible", "ignore"]
_DIRECTIONS = ("request", "response", "fault")
# A scan checks the names of the kinds too, and must not load the comparison for that.
KINDS_FILE = Path(__file__).parents[1] / "compatibility" / "kinds.toml"


class DiffSettings(Struct, frozen=True):
    """None, or no entry, is for what the configuration does not say."""

    # How an element is sent if no WSDL says so.
    direction: SchemaUse | None = None
    fail_on: FailOn | None = None
    # By kind and direction.
    levels: Mapping[tuple[str, str], TeamLevel] = {}
    xsd_versions: XsdVersions = XsdVersions()


def read_diff_settings(table: Table) -> DiffSettings:
    """What a configuration, or one of its overrides, sets."""
    written = with_known_keys(table.get("diff", {}), ["direction", "fail-on", "levels"], "diff")
    settings = DiffSettings(levels=dict(_levels(written["levels"])) if "levels" in written else {})
    if "direction" in written:
        settings = replace(
            settings, direction=as_choice(written["direction"], get_args(SchemaUse), "direction")
        )
    if "fail-on" in written:
        fail_on = written["fail-on"]
        settings = replace(
            settings, fail_on=as_choice(fail_on, get_args(FailOn), "fail-on in diff", str(fail_on))
        )
    return settings


def _levels(written: object) -> Iterator[tuple[tuple[str, str], TeamLevel]]:
    for kind, value in with_known_keys(written, read_toml(KINDS_FILE), "levels").items():
        if isinstance(value, dict):
            by_direction = with_known_keys(value, _DIRECTIONS, kind)
            if "response" in by_direction:
                by_direction.setdefault("fault", by_direction["response"])
        else:
            by_direction = dict.fromkeys(_DIRECTIONS, value)
        for direction, level in by_direction.items():
            yield (kind, direction), as_choice(level, get_args(TeamLevel), kind)


def joined_diff_settings(layers: Iterable[DiffSettings], xsd_versions: XsdVersions) -> DiffSettings:
    """Later layers win, key by key."""
    joined = DiffSettings()
    for layer in layers:
        joined = DiffSettings(
            layer.direction or joined.direction,
            layer.fail_on or joined.fail_on,
            {**joined.levels, **layer.levels},
        )
    return replace(joined, xsd_versions=xsd_versions)
