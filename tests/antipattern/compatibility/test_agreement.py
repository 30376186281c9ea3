"""The hook, two folders and two files agree on whether an edit breaks a client.

WSAP_RANDOM_COMMITS sets how many edits are tried on each repository.
"""

import os
import shutil
from collections import Counter
from random import Random

import pytest

import wsap
from tests.antipattern.compatibility.gates import install_hook
from tests.antipattern.compatibility.random_repositories import random_edit, random_project
from tests.contracts import write
from tests.repositories import Repository

EDITS = int(os.environ.get("WSAP_RANDOM_COMMITS", "12"))
# The others call what the hook calls, without the second that pre-commit takes.
THROUGH_PRE_COMMIT = 1


def status_of(*paths, **options):
    try:
        return wsap.diff(*paths, witnesses=False, **options).exit_status
    except wsap.InputError:
        return 2


def status_by_file(project, edit):
    """The worst of each contract against what it has become. A new file has only itself to be compared with."""
    statuses = [0]
    for path in project.contracts:
        successor = edit.moved_to if path == edit.path and edit.moved_to else path
        # A contract that is deleted is gone for its clients, even if a copy of it stays.
        statuses.append(status_of(f"../old/{path}", successor) if successor in edit.files else 1)
    added = edit.files.keys() - project.files.keys() if edit.kind == "addition" else ()
    statuses += [status_of(path, path) for path in added if path.endswith((".wsdl", ".xsd"))]
    return max(statuses)


def stage(repository, project, edit):
    repository.git("reset", "--hard")
    for path in project.files.keys() - edit.files.keys():
        (repository.folder / path).unlink()
    write(repository.folder, edit.files)
    repository.git("add", "--all")


@pytest.mark.parametrize("seed", range(4))
def test_the_hook_two_folders_and_two_files_agree(tmp_path, monkeypatch, seed):
    random = Random(seed)
    project = random_project(random)
    repository = Repository(tmp_path / "new")
    repository.commit(project.files)
    shutil.copytree(repository.folder, tmp_path / "old", ignore=shutil.ignore_patterns(".git"))
    config = install_hook(repository, "wsap-diff")
    monkeypatch.chdir(repository.folder)
    assert wsap.diff(against="HEAD").complete

    verdicts, disagreements = Counter(), []
    for number in range(EDITS):
        edit = random_edit(random, project)
        stage(repository, project, edit)
        statuses = {
            "hook": status_of(against="HEAD", tracked=True),
            "against": status_of(against="HEAD"),
            "folders": status_of("../old", "."),
            "files": status_by_file(project, edit),
        }
        if edit.kind == "change" and edit.path.endswith((".wsdl", ".xsd")):
            statuses["the file itself"] = status_of(f"../old/{edit.path}", edit.path)
        if number < THROUGH_PRE_COMMIT:
            statuses["pre-commit"] = repository.run("pre-commit", "run", "--config", config).returncode
        verdicts[statuses["hook"] > 0] += 1
        if len({status > 0 for status in statuses.values()}) > 1:
            disagreements.append(
                (edit.kind, edit.path, statuses, repository.git("diff", "--cached", "-U0")[:600])
            )
    assert disagreements == []
    assert verdicts[True] and verdicts[False]
