"""What keeps two versions of a contract from being compared in full: missing imports, and new errors.

The reader makes what it can of a broken contract, so the messages alone may well look unchanged.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wsap.compatibility.differences import REFUSED, UNDECIDED, Difference, Observation
from wsap.config.diff import DiffSettings
from wsap_metrics.contract.imports import Import
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.reading.locations import is_remote, is_url, joined, without_credentials
from wsap_metrics.reading.missing_imports import MissingImports, missing_namespaces, namespace_added_by
from wsap_metrics.schema.references import undefined_schema_references, wsdl_references
from wsap_metrics.validation.schemas import schema_problems
from wsap_rules.rule import RuleContext

# Whether a team lets a contract violate these checks at this place.
IsWaived = Callable[[Contract, Sequence[str], Place], bool]
_UNBOUND_MESSAGES = (("invalid-binding", "no input"), ("invalid-binding", "no output"))


def missing_imports(contract: Contract) -> dict[str, Import]:
    return {_name(xml_import): xml_import for xml_import in contract.imports if xml_import.problem}


def _name(xml_import: Import) -> str:
    return without_credentials(xml_import.location or xml_import.namespace or "")


def import_observations(old: Contract, new: Contract, include_shared: bool) -> Iterator[Observation]:
    """With `include_shared`, also for the imports that both sides lack."""
    before, now = missing_imports(old), missing_imports(new)
    for name, missing in (before | now).items():
        if name not in now and (replacement := _replacement(missing, old, new)):
            yield _replacement_observation(missing, replacement)
            continue
        if name not in now:
            where, mismatch = "the old contract", UNDECIDED
        elif name not in before:
            where, mismatch = "the new contract", REFUSED if _is_broken_by_change(missing, old) else UNDECIDED
        elif include_shared:
            where, mismatch = "both contracts", UNDECIDED
        else:
            continue
        predicate = f"is missing from {where}, so what it defines was not compared. {missing.problem}"
        difference = Difference("unresolved", namespace_added_by(missing), predicate, missing.place, mismatch)
        yield Observation(difference._replace(fields=(name,)), None, f"The import {name}", ())


def _replacement(missing: Import, old: Contract, new: Contract) -> Import | None:
    """The import of another document that takes the place of a URL which was needed, and was not read."""
    url = _name(missing)
    if not is_remote(url) or any(_is_same_document(xml_import, url) for xml_import in new.imports):
        return None
    known = set(map(_name, old.imports))
    added = [xml_import for xml_import in new.imports if _name(xml_import) not in known]
    same_namespace = [
        xml_import for xml_import in added if namespace_added_by(xml_import) == namespace_added_by(missing)
    ]
    # A new version often has a new namespace too.
    candidates = same_namespace or [xml_import for xml_import in added if xml_import.problem]
    return candidates[0] if candidates and _is_needed(missing, old) else None


def _is_same_document(xml_import: Import, url: str) -> bool:
    """Whether it is the same URL, perhaps with https for http, or a local copy with the same file name."""
    location = _name(xml_import)
    if is_remote(location):
        return location.partition("://")[2] == url.partition("://")[2]
    return bool(xml_import.source) and posixpath.basename(location) == posixpath.basename(url)


def _replacement_observation(missing: Import, replacement: Import) -> Observation:
    before, now = _name(missing), _name(replacement)
    predicate = (
        f"takes the place of {before}, which was not read, so the two were not compared. {missing.problem}"
    )
    difference = Difference(
        "unresolved", namespace_added_by(replacement), predicate, replacement.place, REFUSED
    )
    return Observation(difference._replace(fields=(before, now)), None, f"The import {now}", ())


def _is_broken_by_change(missing: Import, old: Contract) -> bool:
    """Whether the change is to blame for an import that the new contract cannot read."""
    if any(_name(xml_import) == _name(missing) for xml_import in old.imports if xml_import.source):
        return True
    namespace = namespace_added_by(missing)
    if namespace in missing_namespaces(old):
        return False
    read = {wsdl.namespace for wsdl in old.definitions} | {
        schema.namespace for schema in old.schema.documents
    }
    # A new URL that was not fetched, or an import with no location, may still work for clients.
    is_file = missing.location and not is_remote(missing.location)
    return bool(namespace in read or is_file or missing.tried)


def unseen_imports(old: Contract, new: Contract) -> Iterator[InputError]:
    """The needed imports that both sides lack, where each side means a file of its own. Those may well differ."""
    before = missing_imports(old)
    for name, missing in missing_imports(new).items():
        if name in before and _target(before[name]) != _target(missing) and _is_needed(missing, new):
            message = (
                f"The import {name} cannot be read on either side, so a change in it would go unseen. "
                f"{missing.problem} Supply it on both sides, or exclude the contract."
            )
            yield InputError(message, without_credentials(missing.place.file), missing.place.line)


def _target(missing: Import) -> str:
    if not missing.location:
        return ""
    file = missing.place.file
    return posixpath.normpath(
        joined(file if is_url(file) else Path(file).resolve().as_posix(), missing.location)
    )


def _is_needed(missing: Import, contract: Contract) -> bool:
    """Every element of a lone schema counts, so all that it includes is needed."""
    if missing.language == "wsdl" or (contract.is_schema and missing.kind != "import"):
        return True
    could_define = MissingImports(contract).could_define
    uses = (*undefined_schema_references(contract), *wsdl_references(contract))
    of_other_imports = missing_namespaces(contract) - {namespace_added_by(missing)}
    return any(
        not use.defined and could_define(use) and use.name.namespace not in of_other_imports for use in uses
    )


def unreadable_old_version(new: Contract, error: InputError) -> Observation:
    root = new.root
    predicate = f"cannot be compared, since its old version cannot be read. {error.message}"
    difference = Difference("unresolved", f"{root.namespace} {new.name}", predicate, root.place, UNDECIDED)
    return Observation(difference, None, new.name, (), contract=new.path)


class _ContractError(NamedTuple):
    # What is wrong, wherever it is.
    kind_and_detail: tuple[str, str]
    # The same, with the names of the declarations around it.
    subject: str
    message: str
    place: Place
    # Whether it is an element that competes with a wildcard, which toolkits put up with.
    is_tolerated: bool = False
    # Those by which a team can waive it. An error that leaves the messages in doubt has none.
    checks: tuple[str, ...] = ()


def error_observations(
    old: Contract,
    new: Contract,
    settings: Callable[[str], DiffSettings],
    is_waived: IsWaived,
    observed: Iterable[Observation],
) -> Iterator[Observation]:
    """The new errors, but for those that are `observed` already as a change of their own."""
    changed_exchanges = {
        seen.difference.place for seen in observed if seen.difference.kind == "exchange-changed"
    }
    for error in _new_errors(old, new, settings):
        is_observed = error.kind_and_detail in _UNBOUND_MESSAGES and error.place in changed_exchanges
        if not (is_observed or (error.checks and is_waived(new, error.checks, error.place))):
            yield Observation(_error_difference(error), None, "The contract", ())


def _new_errors(
    old: Contract, new: Contract, settings: Callable[[str], DiffSettings]
) -> Iterator[_ContractError]:
    """An old error that moved or was renamed does not count."""
    now = list(_errors(new, settings(new.path)))
    before = list(_errors(old, settings(old.path))) if now else []
    increased = Counter(error.kind_and_detail for error in now) - Counter(
        error.kind_and_detail for error in before
    )
    known = Counter(error.subject for error in before)
    for error in now:
        known[error.subject] -= 1
        if error.kind_and_detail in increased and known[error.subject] < 0:
            yield error


def _error_difference(error: _ContractError) -> Difference:
    # A message may start with a name, which keeps its case.
    message = re.sub(r"^(?:The|There|This|An?) ", lambda word: word[0].lower(), error.message)
    predicate = f"has a new error: {message}"
    added = Difference(
        "error-added", error.subject, predicate, error.place, REFUSED, details=error.kind_and_detail
    )
    if not error.is_tolerated:
        return added
    predicate = f"now needs XSD 1.1: {message}"
    return added._replace(kind="ambiguity-added", predicate=predicate, narrowing=UNDECIDED, replaces=(added,))


def _errors(contract: Contract, settings: DiffSettings) -> Iterator[_ContractError]:
    versions = settings.xsd_versions.for_contract(contract.path)
    for problem in schema_problems(contract, versions.is_xsd11):
        if problem.severity == "error":
            is_tolerated = problem.kind == "ambiguous" and problem.allowed_in_xsd11
            yield _ContractError(
                (problem.kind, problem.detail), problem.subject, problem.message, problem.place, is_tolerated
            )
    missing = MissingImports(contract)
    undefined: dict[tuple[str, str], Place] = {}
    reported = set()
    for use in (*undefined_schema_references(contract), *wsdl_references(contract)):
        if not (use.defined or missing.could_define(use)):
            undefined.setdefault((use.kind, use.name.local), use.place)
            reported.add(use.place)
    for (kind, name), place in undefined.items():
        yield _ContractError(
            (kind, name), f"undefined {kind} {name}", f"The {kind} {name} is not defined", place
        )
    yield from _errors_of_other_rules(contract, versions.is_xsd11, reported)


def _errors_of_other_rules(
    contract: Contract, is_xsd11: Callable[[str], bool], undefined: set[Place]
) -> Iterator[_ContractError]:
    """What else a default scan calls an error. The places in `undefined` have been reported."""
    # A commit that touches no contract should not wait for the rules to load.
    from wsap_metrics.interface.view import Interface
    from wsap_rules.correctness import RULES

    interface = Interface(contract)
    for rule in RULES:
        is_left_out = rule.opt_in or rule.name in ("missing-import", "invalid-schema")
        if is_left_out or (contract.is_schema and rule.needs_wsdl) or not callable(rule.check):
            continue
        for violation in rule.check(RuleContext(contract, interface, rule.defaults, is_xsd11=is_xsd11)):
            place = violation.place if isinstance(violation.place, Place) else contract.root.place
            if (violation.severity or rule.severity) == "error" and place not in undefined:
                yield _ContractError(
                    (rule.name, violation.topic),
                    violation.subject,
                    violation.message,
                    place,
                    checks=rule.checks(violation.requirements),
                )
