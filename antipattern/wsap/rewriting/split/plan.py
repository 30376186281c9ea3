"""Which operations go in which part: as wsap proposes it, and as a TOML file for the user to edit."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from wsap.config.toml_files import errors_located_in, read_toml
from wsap.config.values import ConfigError, as_table, strings_at, with_known_keys
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.wsdl import PortType
from wsap_metrics.interface.signatures import Signature, without_protocol
from wsap_metrics.interface.view import Interface
from wsap_metrics.names.spelling import closest
from wsap_rules.phrases import counted, listed

# An operation as one port type declares it. Overloads are one, and so stay together.
Declared = tuple[QName, str]

_LONGEST_FILE_NAME = 60
_HEADING = """\
# A plan for `wsap split --plan`. Rename the parts, and move operations between them.
# Every operation must be in a part, or in housekeeping, which goes in every part.
"""


class Plan(NamedTuple):
    """Operations go by their labels."""

    # By the name of each part's file, without ".wsdl".
    parts: Mapping[str, Sequence[str]]
    housekeeping: Sequence[str] = ()


class Labels:
    """An operation's label is its name or, if unrelated port types share that, `PortType/name`."""

    def __init__(self, interface: Interface) -> None:
        self._namesakes: dict[str, dict[QName, Signature]] = {}
        for signature in interface.operations:
            self._namesakes.setdefault(signature.name, {})[signature.port_type.name] = signature
        # Each label stands also for the operation's twins in the port types of other protocols.
        self.declared: dict[str, set[Declared]] = {}
        for port_type in interface.contract.port_types.values():
            for operation in port_type.operations:
                label = self.of(self._original(port_type, operation.name))
                self.declared.setdefault(label, set()).add((port_type.name, operation.name))

    def of(self, signature: Signature) -> str:
        is_unique = len(self._namesakes[signature.name]) == 1
        return signature.name if is_unique else f"{signature.port_type.name.local}/{signature.name}"

    def _original(self, port_type: PortType, name: str) -> Signature:
        namesakes = self._namesakes[name]
        family = without_protocol(port_type.name.local)
        twins = (namesakes[other] for other in namesakes if without_protocol(other.local) == family)
        return namesakes.get(port_type.name) or next(twins, next(iter(namesakes.values())))


def proposed_plan(interface: Interface, labels: Labels) -> Plan:
    """Where there is no split, it has one part with every operation, for the user to divide."""

    def labelled(signatures: Iterable[Signature]) -> list[str]:
        return sorted(set(map(labels.of, signatures)))

    parts: dict[str, list[str]] = {}
    for group in interface.split.groups:
        parts[free_name(file_stem(group.name) or "part", ["housekeeping", *parts])] = labelled(
            group.operations
        )
    housekeeping = labelled(interface.split.housekeeping)
    if not parts:
        parts["main"] = sorted(labels.declared.keys() - housekeeping)
    return Plan(parts, housekeeping)


def file_stem(name: str) -> str:
    """A name with a hyphen for whatever a file name or a URI cannot hold."""
    stem = re.sub(r"[\x00-,./:-@\[-^`{-\x9f\s]+", "-", name).strip("-")
    if len(stem) > _LONGEST_FILE_NAME:
        # It ends with a whole word, if it has one that fits.
        stem = stem[: _LONGEST_FILE_NAME + 1].rsplit("-", 1)[0][:_LONGEST_FILE_NAME]
    # Windows takes these for devices, whatever their extension.
    return f"{stem}-service" if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem) else stem


def free_name(stem: str, taken: Iterable[str]) -> str:
    """The stem or, if that is taken in any letter case, the stem with a number."""
    folded = {name.casefold() for name in taken}
    candidates = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(name for name in candidates if name.casefold() not in folded)


def plan_text(plan: Plan) -> str:
    def entry(key: str, labels: Sequence[str]) -> str:
        # A JSON string is a TOML string too.
        quoted = [json.dumps(label, ensure_ascii=False) for label in labels]
        written_key = key if key.isascii() else json.dumps(key, ensure_ascii=False)
        lines = "".join(f"  {label},\n" for label in quoted)
        return f"{written_key} = [\n{lines}]\n" if labels else f"{written_key} = []\n"

    parts = "".join(entry(name, labels) for name, labels in plan.parts.items())
    return f"{_HEADING}\n{entry('housekeeping', plan.housekeeping)}\n[parts]\n{parts}"


def read_plan(path: Path, labels: Labels) -> Plan:
    content = read_toml(path, "plan")
    with errors_located_in(path):
        with_known_keys(content, ("housekeeping", "parts"), "the plan")
        table = as_table(content.get("parts", {}), "parts")
        plan = Plan({name: strings_at(table, name) for name in table}, strings_at(content, "housekeeping"))
        _check_parts(plan)
        _check_operations(plan, labels)
    return plan


def _check_parts(plan: Plan) -> None:
    if not plan.parts:
        raise ConfigError(
            'The plan has no parts. Under [parts], write such as orders = ["PlaceOrder"].', "parts"
        )
    spellings = Counter(name.casefold() for name in plan.parts)
    for name, operations in plan.parts.items():
        if not name or file_stem(name) != name:
            advice = f"Call it {file_stem(name) or 'something else'}."
            raise ConfigError(f"A part's name becomes a file's, and '{name}' cannot. {advice}", name)
        if spellings[name.casefold()] > 1:
            raise ConfigError(f"Another part differs from {name} only in letter case. Rename one.", name)
        if name == "housekeeping":
            raise ConfigError("housekeeping is no part. Move it above [parts].", name)
        if not operations:
            raise ConfigError(f"The part {name} has no operations. Give it some, or remove it.", name)


def _check_operations(plan: Plan, labels: Labels) -> None:
    planned = [label for group in (plan.housekeeping, *plan.parts.values()) for label in group]
    for label in planned:
        if label not in labels.declared:
            qualified = [known for known in labels.declared if known.endswith(f"/{label}")]
            if qualified:
                raise ConfigError(f"Several port types have {label}. Write {' or '.join(qualified)}.", label)
            near = closest(label, labels.declared)
            hint = f" Did you mean {near}?" if near else ""
            raise ConfigError(f"The contract has no operation {label}.{hint}", label)
    if left_out := sorted(labels.declared.keys() - planned):
        message = f"The plan leaves out {counted(len(left_out), 'operation')}: {listed(left_out, 20)}."
        raise ConfigError(f"{message} Put each in a part, or in housekeeping.", "parts")


def declared_by_part(plan: Plan, labels: Labels) -> dict[str, set[Declared]]:
    def declared(group: Iterable[str]) -> set[Declared]:
        return {operation for label in group for operation in labels.declared[label]}

    parts = {name: declared(group) for name, group in plan.parts.items()}
    housekeeping = declared(plan.housekeeping)
    in_some_part = {port_type for operations in parts.values() for port_type, _ in operations}
    for operations in parts.values():
        port_types = {port_type for port_type, _ in operations}
        own = {name for port_type, name in housekeeping if port_type in port_types}
        # A part with a ping of its own does not take on another part's port type for a second one.
        operations |= {
            (port_type, name)
            for port_type, name in housekeeping
            if port_type in port_types or port_type not in in_some_part or name not in own
        }
    return parts
