"""`xsd-version`: the version of XML Schema that a team declares its files, or a vendor's, to be in."""

from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from wsap.config.path_patterns import PathPatterns
from wsap.config.values import Table, as_choice

XsdVersion = Literal["1.0", "1.1"]


class XsdVersions(Struct, frozen=True):
    default: XsdVersion = "1.0"
    # Later ones win.
    by_path: tuple[tuple[PathPatterns, XsdVersion], ...] = ()

    def of(self, file: str) -> XsdVersion:
        return next(
            (version for paths, version in reversed(self.by_path) if paths.matches(file)), self.default
        )

    def for_contract(self, path: str) -> "XsdVersions":
        """What a contract imports has the contract's version, unless an override names it."""
        return replace(self, default=self.of(path))

    def is_xsd11(self, file: str) -> bool:
        return self.of(file) == "1.1"


def read_xsd_version(table: Table) -> XsdVersion | None:
    if "xsd-version" not in table:
        return None
    version: XsdVersion = as_choice(table["xsd-version"], get_args(XsdVersion), "xsd-version")
    return version
