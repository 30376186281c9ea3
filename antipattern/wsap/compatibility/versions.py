"""Which two versions of a repository `wsap diff --against` compares."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wsap.support import history
from wsap.support.repository import repository_root
from wsap_metrics.errors import InputError
from wsap_metrics.reading import is_url


class Versions(NamedTuple):
    root: Path
    old: str
    # None is the working tree.
    new: str | None = None
    # For each branch that is merged in, its own changes: from where it forked, to its tip.
    merged: tuple["Versions", ...] = ()


def versions_for(revision: str, paths: Sequence[str], for_commit: bool) -> Versions | None:
    """None for the first commit or push of a repository, which has nothing to break."""
    root = _repository_of(paths)
    commits = history.range_from_pre_commit(root) if for_commit else None
    tip = commits.tip if commits else None
    if for_commit and revision == "HEAD":
        return _of_range(root, commits) if commits else _of_next_commit(root)
    name, dots, rest = revision.partition("...")
    name = name if rest in ("", "HEAD") else revision
    old = history.existing_commit(root, name)
    if not (dots or (for_commit and history.is_branch(root, name))):
        return Versions(root, old, tip)
    tips = (
        [tip]
        if tip
        else [*filter(None, [history.commit_of(root, "HEAD")]), *history.commits_being_merged(root)]
    )
    fork = history.merge_base(root, old, *tips) if tips else None
    if dots and not fork:
        raise InputError(
            f"git finds no commit that {name} and this branch share. "
            "If the clone is shallow, run: git fetch --unshallow"
        )
    return Versions(root, fork or old, tip)


def _of_next_commit(root: Path) -> Versions | None:
    head = history.commit_of(root, "HEAD")
    return (
        Versions(root, head, None, _forks(root, head, history.commits_being_merged(root))) if head else None
    )


def _of_range(root: Path, commits: history.Range) -> Versions | None:
    if commits.base is None:
        return None
    return Versions(root, commits.base, commits.tip, _forks(root, commits.base, commits.merged))


def _forks(root: Path, base: str, tips: Sequence[str]) -> tuple[Versions, ...]:
    return tuple(Versions(root, fork, tip) for tip in tips if (fork := history.merge_base(root, base, tip)))


def _repository_of(paths: Sequence[str]) -> Path:
    if url := next(filter(is_url, paths), None):
        raise InputError(
            "--against compares files in a git repository. To compare two URLs, name them both.", url
        )
    roots = {repository_root(Path(path)) for path in paths}
    root = roots.pop()
    if root is None or roots:
        raise InputError(
            "--against needs paths that are all in one git repository. Or name an old and a new contract."
        )
    return root
