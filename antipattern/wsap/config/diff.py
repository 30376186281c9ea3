"""The `[diff]` table: how a team wants changes to be judged."""

from typing import Literal, NamedTuple, get_args

from wsap.config.values import Table, as_choice, with_known_keys
from wsap.config.xsd_versions import XsdVersions

SchemaUse = Literal["request", "response", "both"]


class DiffSettings(NamedTuple):
    # How an element is sent if no WSDL says so.
    direction: SchemaUse = "both"
    xsd_versions: XsdVersions = XsdVersions()


def read_diff_choices(table: Table) -> Table:
    """The fields of `DiffSettings` that a configuration or one of its overrides sets."""
    written = with_known_keys(table.get("diff", {}), ["direction"], "diff")
    choices: Table = {}
    if "direction" in written:
        choices["direction"] = as_choice(written["direction"], get_args(SchemaUse), "direction")
    return choices
