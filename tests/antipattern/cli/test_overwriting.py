"""A command replaces its own earlier output, and nothing else."""

import errno
import json
import resource
import signal
from pathlib import Path

import pytest

from tests.support import EXAMPLES, run_wsap
from wsap.support.files import check_output, stored_kind, write_files
from wsap.support.stored import StoredFormat
from wsap_metrics.errors import InputError

NAMES = ("a.txt", "new.txt", "b.txt", "c.txt")
OLD = {"a.txt": "old", "b.txt": "old", "c.txt": "old"}


def texts(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.fixture
def folder(tmp_path):
    for name, text in OLD.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def write_new(folder):
    write_files({folder / name: "new" for name in NAMES})


def test_files_keep_their_permissions_and_links(folder):
    (folder / "a.txt").chmod(0o600)
    (folder / "new.txt").symlink_to("elsewhere.txt")
    write_new(folder)
    assert texts(folder) == dict.fromkeys([*NAMES, "elsewhere.txt"], "new")
    assert (folder / "a.txt").stat().st_mode & 0o777 == 0o600
    assert (folder / "new.txt").is_symlink()


@pytest.mark.parametrize("locked", OLD)
def test_a_file_that_is_open_on_windows_leaves_every_file_as_it_was(folder, monkeypatch, locked):
    replace = Path.replace

    def replace_unless_locked(source, target):
        if locked in (source.name, target.name):
            raise PermissionError(errno.EACCES, "Access is denied", str(source))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_locked)
    with pytest.raises(InputError, match=f"{locked}: This file could not be written.*close it"):
        write_new(folder)
    assert texts(folder) == OLD


def test_an_interruption_while_writing_leaves_every_file_as_it_was(folder, monkeypatch):
    monkeypatch.setattr("shutil.copystat", lambda source, draft: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        write_new(folder)
    assert texts(folder) == OLD


def test_an_interruption_between_the_renames_waits_for_the_last(folder, monkeypatch):
    replace = Path.replace

    def interrupted_replace(source, target):
        signal.raise_signal(signal.SIGINT)
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", interrupted_replace)
    with pytest.raises(KeyboardInterrupt):
        write_new(folder)
    assert texts(folder) == dict.fromkeys(NAMES, "new")


def test_a_failed_write_names_the_real_file(tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    result = run_wsap("scan", EXAMPLES, "-o", "report.txt", cwd=tmp_path, preexec_fn=limit_file_size)
    assert result.returncode == 2
    assert "report.txt: This file could not be written: File too large." in result.stderr
    assert not texts(tmp_path)


def test_a_model_replaces_only_a_model_of_its_kind(tmp_path):
    path = tmp_path / "model.json"
    path.write_text(json.dumps({"about": {}, "format": "wsap-domain-model", "version": 1}, indent=4))
    check_output(path, stored_kind("wsap-domain-model"))
    with pytest.raises(InputError, match="which is not a wsap model"):
        check_output(path, stored_kind("wsap-model"))


def test_a_merge_conflict_is_named_with_a_way_out(tmp_path):
    path = tmp_path / "baseline.json"
    path.write_text('{"format": "wsap-baseline", "findings": [\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> x\n]}')
    with pytest.raises(InputError, match=r"json:2: This baseline has a merge conflict.*git checkout --ours"):
        StoredFormat("wsap-baseline", 1, "").read(path, dict)


@pytest.mark.parametrize(
    ("command", "name", "text"),
    [
        ("audit", "index.html", "<!DOCTYPE html><title>Audit of our accounts</title>"),
        ("audit", "report.json", '{"version": 1, "contracts": []}'),
        ("audit", "services.csv", "path,service,status,rank,points,reason,owner\n"),
        ("study", "index.html", '<!DOCTYPE html><meta name="generator" content="wsap 0.1"><title>Audit of x'),
        ("study", "results.csv", "label,auc\n"),
        ("study", "ranks.csv", "team,rank\n"),
        ("study", "comparisons.csv", "first,second\n"),
        ("study", "cells.jsonl", '{"cell": "A1"}\n'),
    ],
)
def test_a_users_file_in_the_output_folder_is_kept(tmp_path, command, name, text):
    (tmp_path / name).write_text(text)
    result = run_wsap(command, EXAMPLES if command == "audit" else EXAMPLES / "qos.csv", "-o", tmp_path)
    assert result.returncode == 2
    assert f"{name}: The output would replace this file" in result.stderr
    assert texts(tmp_path) == {name: text}


def test_a_scan_replaces_its_own_report_in_any_format(tmp_path):
    report = tmp_path / "report"
    report.touch()
    for output_format in ("json", "sarif", "junit", "github", "text", "json"):
        before = report.read_text()
        assert run_wsap("scan", EXAMPLES / "shop.wsdl", "-f", output_format, "-o", report).returncode == 1
        assert report.read_text() != before


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["scan", EXAMPLES, "-o"], '{"format": "wsap-baseline", "version": 1, "findings": []}'),
        (["scan", EXAMPLES, "-o"], '{"version": 1, "contracts": [], "fix_first": []}'),
        (["scan", EXAMPLES, "-o"], "Scanned 3 contracts.\nMy notes on them.\n"),
        (["scan", EXAMPLES, "--write-baseline"], '{"name": "package"}'),
        (["train", "labels.csv", "-o"], '{"format": "wsap-trust-model", "version": 1}'),
    ],
)
def test_a_users_file_is_kept(tmp_path, arguments, text):
    (tmp_path / "keep.json").write_text(text)
    result = run_wsap(*arguments, "keep.json", cwd=tmp_path)
    assert result.returncode == 2
    assert "keep.json: The output would replace this file" in result.stderr
    assert texts(tmp_path) == {"keep.json": text}
