"""What a rule is, what it is given, and what it finds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from wsap_metrics.contract.source import Directive, Node, Place, Span
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.interface.view import Interface
from wsap_rules.edits import Edit
from wsap_rules.options import Option
from wsap_rules.verdict import NO_REFERENCE, ReferencePercentiles, Verdict

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")
Summary = TypeVar("Summary")
# A team keeps copies of these bodies' schemas, but did not write them.
_STANDARDS_BODIES = ("http://www.w3.org/", "http://schemas.xmlsoap.org/", "http://docs.oasis-open.org/")


class Location(Struct, frozen=True):
    """A place as plain values, which can be kept after its contract is gone."""

    file: str
    element: int
    span: Span
    excerpt: str

    @classmethod
    def of(cls, place: Place | Directive) -> "Location":
        return cls(place.file, place.element, place.span, place.excerpt)

    @property
    def line(self) -> int:
        return self.span.line


class OperationGroup(NamedTuple):
    """Operations that belong together, in a proposed split or merge."""

    name: str
    operations: tuple[str, ...]


class Violation(NamedTuple):
    """One occurrence. A scan folds those of one rule, file and `topic` into one finding."""

    place: Place | Location
    # One line that names what is wrong.
    message: str
    # What is at fault, by local names, such as "Orders/cancel". Baselines know a violation by it, so it
    # holds no line, count, path or namespace.
    subject: str
    evidence: tuple[str, ...] = ()
    # In place of the rule's own.
    advice: str | None = None
    severity: Severity | None = None
    topic: str = ""
    groups: tuple[OperationGroup, ...] = ()
    # Those of the rule's requirements that it breaks.
    requirements: tuple[str, ...] = ()
    # For a fault that can grow, such as a god object's operations. A baseline accepts it up to this size.
    size: int | None = None
    # What mends it, in its own file.
    edits: tuple[Edit, ...] = ()
    # XML for the user to paste, where the remedy needs a person.
    snippet: str = ""


class Comment(Struct, frozen=True):
    """One name in a `<!-- wsap: ignore[...] -->` comment."""

    location: Location
    # The numbers of the elements that it applies to.
    covers: range
    name: str
    # What the name stands for: see `RuleSet`.
    checks: frozenset[str]
    # Why it can never silence anything.
    problem: str | None = None
    # Whether it silenced something. None if that cannot be told, as when its rule did not run.
    used: bool | None = None


class RuleContext(Struct, frozen=True):
    """All that a rule may look at."""

    contract: Contract
    interface: Interface
    # This rule's options, with the team's values in place of its defaults.
    options: Mapping[str, Any]
    # For the rule of a learned anti-pattern.
    verdict: Verdict | None = None
    reference: ReferencePercentiles = NO_REFERENCE
    # For a `RunCheck`, which comes after the rules that comments can silence.
    comments: Sequence[Comment] = ()
    # Given a file and a target namespace, whether the team has said that it did not write them.
    is_third_party: Callable[[str, str], bool] = lambda file, namespace: False
    # The verdicts of the selected anti-patterns, by their rules' names.
    verdicts: Mapping[str, Verdict] = MappingProxyType({})
    # Of the contract's Java stubs: `classes`, `wmc_max` and `cbo_max`. Empty if none were built.
    class_metrics: Mapping[str, int] = MappingProxyType({})
    # Given a file, whether the team has declared it to be XSD 1.1.
    is_xsd11: Callable[[str], bool] = lambda file: False
    # Reads the JAXB and JAX-WS binding files of the settings: the root of each, by its path.
    binding_files: Callable[[], Mapping[str, Node]] = dict
    # Given the name of a rule that has run before this one, its violations.
    violations_of: Callable[[str], Sequence[Violation]] = lambda rule: ()

    def is_own(self, place: Place, namespace: str) -> bool:
        """Whether the team wrote what is at this place, in a document of this target namespace."""
        is_standard = namespace.startswith(_STANDARDS_BODIES) and namespace != self.contract.root.namespace
        return not (is_standard or self.is_third_party(place.file, namespace))


class Summarised(Struct, Generic[Summary], frozen=True):
    """One contract of a run, as a `RunCheck` sees it."""

    path: str
    # The root, then each document that it imports, named as in a `Location`.
    files: tuple[str, ...]
    options: Mapping[str, Any]
    summary: Summary


class RunCheck(Struct, Generic[Summary], frozen=True):
    """A check that sees every contract of a run, though only one at a time is in memory."""

    # A small value that pickles, with a `Location` for each place. None leaves the contract out.
    summarise: Callable[[RuleContext], Summary | None]
    # Each violation, after the position of its contract.
    check: Callable[[Sequence[Summarised[Summary]]], Iterable[tuple[int, Violation]]]
    # Whether a violation takes several contracts. A run that finds none may then just lack the others.
    compares: bool = False


class Rule(NamedTuple):
    name: str
    severity: Severity
    # Markdown: a one-line summary, then "## Why it matters", "## Bad" and "## Good". See manual.py.
    manual: str
    advice: str
    check: Callable[[RuleContext], Iterable[Violation]] | RunCheck[Any]
    options: Mapping[str, Option] = MappingProxyType({})
    opt_in: bool = False
    # The numbered requirements of a standard that its violations cite, such as "R2001".
    requirements: tuple[str, ...] = ()
    # How many like violations in a file get a finding each, before the rest are folded into one.
    unfolded: int = 0
    # Whether its silence vouches for every file. A missing import is then reported, even if not selected.
    needs_every_import: bool = False
    # False if it can also judge a schema that is a contract of its own.
    needs_wsdl: bool = True

    @property
    def summary(self) -> str:
        return self.manual.partition("\n")[0]

    @property
    def defaults(self) -> dict[str, Any]:
        return {key: option.default for key, option in self.options.items() if option.default is not None}

    def checks(self, requirements: Iterable[str]) -> tuple[str, ...]:
        """The checks that a violation of these requirements falls under: see `RuleSet`."""
        return tuple(f"{self.name}/{number}" for number in requirements) or (self.name,)
