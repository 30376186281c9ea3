"""`wsap.diff`"""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import get_args

from wsap.compatibility.accepted.coverage import with_acceptances
from wsap.compatibility.changes import AffectedService, Change, DiffReport, ServiceLabel
from wsap.compatibility.comparison import ComparisonContext, compare
from wsap.compatibility.defects import unreadable_old_version
from wsap.compatibility.folding import fold, worst_first
from wsap.compatibility.old_settings import OldSettings
from wsap.compatibility.sides import Sides, read_paths
from wsap.compatibility.team_policy import TeamPolicy
from wsap.config.diff import FailOn
from wsap.config.settings import Options
from wsap.scanning.suppressions import Suppressions, comments_in
from wsap.support.paths import PathLike, as_strings, given_access
from wsap.workspace import Workspace
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError, UnavailableError
from wsap_metrics.reading import Access, is_url


def diff(
    *paths: PathLike,
    against: str | None = None,
    tracked: bool = False,
    fail_on: FailOn | None = None,
    accepted: PathLike | None = None,
    witnesses: bool = True,
    config: PathLike | None = None,
    catalogs: PathLike | Iterable[PathLike] = (),
    import_paths: PathLike | Iterable[PathLike] = (),
    fetch: bool = False,
    ca_bundle: PathLike | None = None,
    timeout: float = Access().timeout,
) -> DiffReport:
    """Compare contracts, as `wsap diff` does with the options of the same names.

    `diff(old, new)` takes two files, URLs or folders. `diff(path, ..., against="main")` compares the paths, or
    else the working folder, with a git revision. A file in a folder that cannot be read is among the report's
    `errors`. Any other unusable input raises `InputError`.
    """
    if fail_on is not None and fail_on not in get_args(FailOn):
        raise InputError(f"fail_on cannot be '{fail_on}'. Choose from: {', '.join(get_args(FailOn))}.")
    access = given_access(catalogs, import_paths, fetch, ca_bundle, timeout)
    options = Options.for_reading(config, access)
    named = as_strings(paths)
    if against is not None:
        report, workspace = _against(against, named or ["."], options, tracked, witnesses)
    elif len(named) == 2 and not tracked:
        workspace = Workspace(options)
        report = compare_sides(
            read_paths(named[0], named[1], workspace, OldSettings(options, workspace.store)),
            workspace,
            witnesses,
        )
    else:
        raise InputError(
            "Name an old and a new contract, as in: wsap diff old.wsdl new.wsdl. Or use --against REV."
        )
    if report.contracts or accepted:
        file = Path(accepted) if accepted else None
        report = with_acceptances(report, named or ["."], file, workspace.files)
    if fail_on:
        changes = tuple(change._replace(fail_on=fail_on) for change in report.changes)
        return report._replace(fail_on=fail_on, changes=changes)
    return report._replace(fail_on=workspace.diff_settings("-").fail_on or report.fail_on)


def _against(
    revision: str, paths: Sequence[str], options: Options, for_commit: bool, witnesses: bool
) -> tuple[DiffReport, Workspace]:
    """The report, and the settings of the new side."""
    from wsap.compatibility.revision import Revisions
    from wsap.compatibility.versions import versions_for

    versions = versions_for(revision, paths, for_commit)
    if versions is None:
        return DiffReport(()), Workspace(options)
    revisions = Revisions(versions, options, for_commit)
    report = compare_sides(revisions.read(paths), revisions.workspace, witnesses)
    for branch in versions.merged:
        if report.changes or report.errors:
            sides = Revisions(branch, options, for_commit).read(paths)
            report = _without_inherited(report, compare_sides(sides, revisions.workspace, witnesses=False))
    return report, revisions.workspace


def _without_inherited(merge: DiffReport, branch: DiffReport) -> DiffReport:
    """What a merged branch had changed by itself is not the merge's doing."""
    known = {(change.fingerprint, change.scopes) for change in branch.changes}
    malformed = {str(error) for error in branch.errors if not isinstance(error, UnavailableError)}
    return merge._replace(
        changes=tuple(change for change in merge.changes if (change.fingerprint, change.scopes) not in known),
        errors=tuple(error for error in merge.errors if str(error) not in malformed),
    )


def compare_sides(sides: Sides, workspace: Workspace, witnesses: bool) -> DiffReport:
    policy = partial(_policy, sides, workspace)
    context = ComparisonContext(
        sides.places,
        sides.unselected,
        sides.file_remains,
        workspace.diff_settings,
        policy,
        partial(_is_waived, workspace),
    )
    changes, successors, ignored = compare(sides.old, sides.new, context, witnesses=witnesses, strict=True)
    return DiffReport(
        tuple(worst_first([*changes, *_mended(sides, context)])),
        contracts=sides.compared(successors),
        missing_imports=tuple(sides.missing_imports),
        errors=tuple(sides.errors),
        contract_counts=sides.counts(successors),
        ignored=ignored,
    )


def _policy(sides: Sides, workspace: Workspace, old: str | None, new: str | None) -> TeamPolicy:
    if old is None or (new and is_url(new)):
        # No pattern matches a URL, so a deployed contract is judged as its file is.
        return TeamPolicy(workspace.diff_settings(old or new or ""))
    place = sides.counterpart(old)
    has_moved = new is None or os.path.abspath(new) != os.path.abspath(place)
    earlier = (sides.old_settings.diff_settings(old), workspace.diff_settings(place))
    return TeamPolicy(workspace.diff_settings(new or place), earlier, has_moved)


def _is_waived(workspace: Workspace, contract: Contract, checks: Sequence[str], place: Place) -> bool:
    """By `ignore`, a lower severity or a comment. To `select` other rules is no verdict on this one."""
    try:
        settings = workspace.settings(contract.path)
    except InputError:
        return False  # A configuration that leaves a scan no rule still serves a comparison.
    return (
        not settings.ignored.isdisjoint(checks)
        or any(settings.severity.get(check, "error") != "error" for check in checks)
        or Suppressions(comments_in(contract, settings.rule_set)).silence(checks, place)
    )


def _mended(sides: Sides, context: ComparisonContext) -> Iterator[Change]:
    for contract, error in sides.mended:
        observation = unreadable_old_version(contract, error)
        policy = context.policy(contract.path, contract.path)
        if (level := policy.level(observation)) != "ignore":
            [change] = fold([observation._replace(team_level=level)], False, {}, {})
            service = ServiceLabel(contract.name, contract.root.namespace, contract.path, contract.path)
            yield change._replace(
                services=(AffectedService(service, change.subject),), fail_on=policy.fail_on
            )
