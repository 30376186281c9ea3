"""A house rule as it is configured: plain values, which can be sent to a worker."""

from msgspec import Struct

from wsap_rules.rule import Severity


class HouseRule(Struct, frozen=True):
    name: str
    # XPath. Each match is a violation, unless `require` is given and is true of it.
    matches: str
    require: str | None
    # Each prefix with its namespace.
    prefixes: tuple[tuple[str, str], ...]
    severity: Severity
    message: str
    advice: str
    why: str
