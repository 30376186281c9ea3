"""Questions about a repository's commits. Paths in the answers are from its root."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wsap.support.repository import (
    LINK_MODE,
    SUBMODULE_MODE,
    UNWATCHED_TAGS,
    GitError,
    repository_root,
    run_git,
)
from wsap_metrics.errors import InputError


def commit_of(root: Path, revision: str) -> str | None:
    """The commit that a revision names, if any: HEAD names none in a new repository."""
    verify = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    commit = run_git(root, *verify, may_say_no=True).stdout.decode().strip()
    # git answers for a range too, such as A..B.
    return commit if commit.isalnum() else None


def existing_commit(root: Path, revision: str) -> str:
    if commit := commit_of(root, revision):
        return commit
    raise InputError(
        f"git knows no revision {revision}. Check the name; in CI, fetch the history that holds it."
    )


def is_branch(root: Path, revision: str) -> bool:
    name = run_git(root, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", revision).stdout
    return name.startswith((b"refs/heads/", b"refs/remotes/"))


def merge_base(root: Path, commit: str, *tips: str) -> str | None:
    """Where the tips, as if they were merged, forked from a commit."""
    output = run_git(root, "merge-base", "--end-of-options", commit, *tips, may_say_no=True)
    return output.stdout.decode().strip() or None


def commits_being_merged(root: Path) -> list[str]:
    """The other parents of the next commit."""
    # A merge with no conflict runs its hook before it writes MERGE_HEAD, and names them in the environment.
    named = [name.removeprefix("GITHEAD_").lower() for name in os.environ if name.startswith("GITHEAD_")]
    file = root / os.fsdecode(run_git(root, "rev-parse", "--git-path", "MERGE_HEAD").stdout).rstrip("\n")
    heads = file.read_text("ascii", "replace").split() if file.is_file() else named
    return [commit for head in heads if (commit := commit_of(root, head))]


def _published_merges(root: Path, base: str, tip: str) -> list[str]:
    """The commits that were merged into a branch since `base`, and that a remote has already."""
    merges = run_git(root, "rev-list", "--first-parent", "--merges", "--parents", tip, f"^{base}")
    parents = [parent for line in merges.stdout.decode().splitlines() for parent in line.split()[2:]]
    return [
        parent
        for parent in parents
        if not run_git(root, "rev-list", "-1", parent, "--not", "--remotes").stdout
    ]


def _published_base(root: Path, tip: str) -> str | None:
    """The commit that a remote has already, and on which a branch's unpublished commits stand."""
    unpublished = run_git(root, "rev-list", "--first-parent", tip, "--not", "--remotes").stdout.split()
    return commit_of(root, f"{unpublished[-1].decode()}^") if unpublished else None


class Range(NamedTuple):
    # None if the whole history is pushed.
    base: str | None
    tip: str
    # The tips of other branches that a push merges in, and that a remote has already.
    merged: Sequence[str] = ()


def range_from_pre_commit(root: Path) -> Range | None:
    """The commits to judge, from where they fork. pre-commit names some before a push, and with `--from-ref`."""
    first, last = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if not (first and last):
        # It names none for a push that starts at the first commit, as one to an empty remote does.
        pushed = os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
        tip = pushed and commit_of(root, pushed)
        return Range(None, tip) if tip else None
    tip, start = existing_commit(root, last), existing_commit(root, first)
    base = merge_base(root, start, tip) or start
    if "PRE_COMMIT_REMOTE_NAME" not in os.environ:
        return Range(base, tip)
    if base != start:
        # The push is forced. After a rebase, the commits since the old fork include those of the other branch.
        base = _published_base(root, tip) or base
    return Range(base, tip, _published_merges(root, base, tip))


class FileChange(NamedTuple):
    is_deletion: bool = False
    # Whether it is, or was, a link or a submodule. git does not tell which files that changes.
    leads_to_others: bool = False


# A file that was moved counts as deleted at its old path, and added at its new one.
Changes = dict[str, FileChange]


def changes_between(root: Path, base: str | None, tip: str, online: bool = False) -> Changes:
    """With no base, every file is new."""
    base = base or run_git(root, "hash-object", "-t", "tree", os.devnull).stdout.decode().strip()
    return _changes(root, "--end-of-options", base, tip, online=online)


def changes_in_index(root: Path, commit: str | None = None, online: bool = False) -> Changes:
    """What the next commit changes, since HEAD or another commit."""
    return _changes(root, "--cached", *filter(None, [commit]), online=online)


def changes_on_disk(root: Path, commit: str, *, tracked_only: bool, online: bool = False) -> Changes:
    """What the working tree may change since a commit."""
    # To compare the disk with the commit itself, git would need contents that a partial clone lacks.
    unstaged = _changes(root, f"--ignore-submodules={'all' if tracked_only else 'none'}", online=online)
    changes = unstaged | changes_in_index(root, commit, online)
    if tracked_only:
        return changes
    for record in run_git(root, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard").records:
        tag, name = record[0], record[2:]
        if tag == "?" or (tag in UNWATCHED_TAGS and os.path.lexists(root / name)):
            changes.setdefault(name, FileChange(leads_to_others=os.path.islink(root / name)))
    return changes


def _changes(root: Path, *arguments: str, online: bool) -> Changes:
    options = ("-z", "--raw", "--no-renames", "--ignore-submodules=none")
    records = run_git(root, "diff", *options, *arguments, "--", online=online).records
    changes = {}
    for fields, name in zip(records[::2], records[1::2], strict=True):
        old_mode, new_mode, *_, status = fields.removeprefix(":").split()
        changes[name] = FileChange(
            status == "D", not {old_mode, new_mode}.isdisjoint((LINK_MODE, SUBMODULE_MODE))
        )
    return changes


def was_ever_tracked(path: str) -> bool:
    root = repository_root(Path(path))
    if root is None:
        return False
    pathspec = f":(literal){os.path.realpath(path)}"
    try:
        return bool(
            run_git(root, "ls-files", "--", pathspec).stdout
            or run_git(root, "rev-list", "--all", "--max-count=1", "--", pathspec).stdout
        )
    except GitError:
        return False
