"""A split from start to end: read, plan, build, check and write."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wsap.compatibility.defects import missing_imports
from wsap.config.settings import Options
from wsap.rewriting.split.folder import Folder, Leftovers
from wsap.rewriting.split.parts import SplitPart, build_parts
from wsap.rewriting.split.plan import Labels, Plan, plan_text, proposed_plan, read_plan
from wsap.support.collector import collector_paused
from wsap.support.files import OutputKind, check_output, write_files
from wsap.support.paths import PathLike, given_access
from wsap.workspace import Workspace
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading import is_url
from wsap_metrics.reading.locations import without_credentials
from wsap_rules.phrases import listed


class Split(NamedTuple):
    plan: Plan
    # There are none if only the plan was asked for.
    parts: Sequence[SplitPart] = ()
    # The files that hold the source's inline schemas.
    schemas: Sequence[Path] = ()
    notes: Sequence[str] = ()


@collector_paused()
def split(
    wsdl: PathLike,
    output: PathLike | None = None,
    *,
    plan: PathLike | None = None,
    write_plan: PathLike | None = None,
    config: PathLike | None = None,
    catalogs: PathLike | Iterable[PathLike] = (),
    import_paths: PathLike | Iterable[PathLike] = (),
) -> Split:
    """Write a contract's parts in the folder `output`, and its plan in `write_plan`: all of it, or nothing.

    Raises `InputError` if it cannot be split, or if that would replace a file of the user's.
    """
    path = os.fspath(wsdl)
    if is_url(path):
        raise InputError(
            "Only files can be split. Save the contract and its imports.", without_credentials(path)
        )
    given = given_access(catalogs, import_paths)
    workspace = Workspace(Options.for_reading(config, given))
    source = workspace.reader(path).read(path)
    _check_operations_are_known(source)
    interface = Interface(source, workspace.settings(path).vocabulary)
    labels = Labels(interface)
    chosen = read_plan(Path(plan), labels) if plan else proposed_plan(interface, labels)
    notes = []
    if not plan and not interface.split.groups:
        advice = "To split it your own way, save a plan with --write-plan alone, edit it, and apply it with --plan."
        if output:
            raise InputError(f"There is no split to propose. {interface.split.reason} {advice}", path)
        notes.append(f"There is no split to propose, so the plan has one part. {interface.split.reason}")
    plan_file = _plan_file(Path(write_plan), chosen) if write_plan else {}
    if not output:
        write_files(plan_file)
        return Split(chosen, notes=notes)
    folder = Folder(Path(output), source)
    parts, schemas, files = build_parts(source, chosen, labels, folder, workspace.reader(path))
    notes += _leftover_notes(folder.write(files, plan_file))
    return Split(chosen, parts, schemas, [*notes, *_missing_schemas(source)])


def _check_operations_are_known(source: Contract) -> None:
    for link in source.imports:
        if link.problem and link.language == "wsdl":
            name = without_credentials(link.location or link.namespace or "")
            message = f"The imported WSDL {name} is missing, so not all operations are known. {link.problem}"
            raise InputError(message, link.place.file, link.place.line)
    if not any(port_type.operations for port_type in source.port_types.values()):
        raise InputError("It has no operations to split.", source.path)


def _plan_file(path: Path, plan: Plan) -> dict[Path, str]:
    """A plan that differs from this one may hold the user's edits, and is never replaced."""
    text = plan_text(plan)
    check_output(path, OutputKind("the same plan", re.escape(text) + r"\Z"))
    return {path: text}


def _leftover_notes(leftovers: Leftovers) -> Iterator[str]:
    for file in leftovers.removed:
        yield f"Removed {file.name}, which an earlier split wrote and this one does not need."
    if names := [file.name for file in leftovers.kept]:
        yield (
            f"This split does not need {listed(names, len(names))}, from wsap 0.2.0. "
            "Delete what is not a copy that you want to keep."
        )


def _missing_schemas(source: Contract) -> Iterator[str]:
    for name in missing_imports(source):
        yield f"The schema {name} is missing from the source, and so from the parts."
