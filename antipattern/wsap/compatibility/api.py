"""`wsap.diff`"""

from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from wsap.compatibility.changes import DiffReport, FailOn
from wsap.compatibility.comparison import compare
from wsap.compatibility.defects import unreadable_past
from wsap.compatibility.folding import fold, worst_first
from wsap.compatibility.sides import read_paths
from wsap.config.settings import Options, SettingsFinder
from wsap.support.paths import PathLike, as_strings, given_access
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Access


def diff(
    *paths: PathLike,
    against: str | None = None,
    tracked: bool = False,
    fail_on: FailOn = "breaking",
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
    if fail_on not in get_args(FailOn):
        raise InputError(f"fail_on cannot be '{fail_on}'. Choose from: {', '.join(get_args(FailOn))}.")
    access = given_access(catalogs, import_paths, fetch, ca_bundle, timeout)
    finder = SettingsFinder(Options(config=Path(config) if config else None, access=access))
    named = as_strings(paths)
    if against is not None:
        from wsap.compatibility.revision import read_against
        from wsap.scanning.changed import finder_for_commit

        finder = finder_for_commit(finder) if tracked else finder
        sides = read_against(against, named or ["."], finder, for_commit=tracked)
    elif len(named) == 2 and not tracked:
        sides = read_paths(named[0], named[1], finder)
    else:
        raise InputError(
            "Name an old and a new contract, as in: wsap diff old.wsdl new.wsdl. Or use --against REV."
        )
    changes, successors = compare(
        sides.old, sides.new, sides.places, witnesses=witnesses, strict=True, bystanders=sides.bystanders
    )
    mended = (unreadable_past(contract, error) for contract, error in sides.mended)
    changes = worst_first(changes + fold(mended, with_witnesses=False))
    if changes or accepted:
        from wsap.compatibility.accepted import with_reasons

        changes = with_reasons(changes, Path(accepted) if accepted else None, finder.access(".").files)
    return DiffReport(
        tuple(changes), fail_on, sides.compared(successors), tuple(sides.missing_imports), tuple(sides.errors)
    )
