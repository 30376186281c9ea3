"""A path always holds its old file or its new one, and keeps its owner and its other names."""

import os
import signal
import subprocess
import sys
from itertools import count

import pytest

from wsap.support import drafts
from wsap.support.files import write_files
from wsap_metrics.errors import InputError

OLD, NEW = "the old and longer text", "the new text"
# Dies just before the nth thing that it does to a file or a process.
KILLED_WRITE = f"""
import os, sys
from pathlib import Path
from wsap.support import drafts, files
steps = iter(range(int(sys.argv[1]), -10**6, -1))
sys.addaudithook(lambda event, _: event != "os.kill" and next(steps) == 0 and os.kill(os.getpid(), int(sys.argv[2])))
files.write_files({{Path(name): {NEW!r} for name in "abc"}})
"""


@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGHUP])
def test_a_kill_at_any_step_loses_no_file_and_leaves_no_draft(tmp_path, death):
    (tmp_path / "temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(tmp_path / "temporary")}
    seen = set()
    for step in count(0, 1 if death == signal.SIGKILL else 5):
        folder = tmp_path / str(step)
        folder.mkdir()
        for name in "abc":
            (folder / name).write_text(OLD)
        os.link(folder / "b", folder / "link")
        command = [sys.executable, "-c", KILLED_WRITE, str(step), str(int(death))]
        status = subprocess.run(command, cwd=folder, env=environment, check=False).returncode
        texts = {path.name: path.read_text() for path in folder.iterdir()}
        assert texts.keys() == {"a", "b", "c", "link"}
        assert set(texts.values()) <= {OLD, NEW} and texts["link"] == texts["b"]
        seen.add(sum(texts[name] == NEW for name in "abc"))
        if status == 0:
            break
        assert status == -death
    assert seen == ({0, 1, 2, 3} if death == signal.SIGKILL else {0, 3})


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
@pytest.mark.parametrize("may_give_away", [True, False])
def test_a_file_keeps_its_owner(tmp_path, monkeypatch, may_give_away):
    def refuse(*arguments):
        raise PermissionError

    file = tmp_path / "a"
    file.write_text(OLD)
    os.chown(file, 1234, 4321)
    if not may_give_away:
        monkeypatch.setattr(os, "chown", refuse)
    write_files({file: NEW})
    assert (file.read_text(), file.stat().st_uid, file.stat().st_gid) == (NEW, 1234, 4321)


def test_two_names_of_one_file_cannot_get_different_contents(tmp_path):
    (tmp_path / "a").write_text(OLD)
    os.link(tmp_path / "a", tmp_path / "b")
    with pytest.raises(InputError, match="hard link"):
        write_files({tmp_path / "a": NEW, tmp_path / "b": "another"})
    assert (tmp_path / "a").read_text() == OLD


def test_drafts_that_had_to_stay_beside_the_files_are_swept_by_a_later_run(tmp_path, monkeypatch):
    monkeypatch.setattr(drafts, "_can_rename", lambda place, home: False)
    for name in (".wsap-drafts-abandoned", ".wsap-drafts-in-use"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "1.new").write_text(NEW)
    os.utime(tmp_path / ".wsap-drafts-abandoned", (0, 0))
    (tmp_path / "a").write_text(OLD)
    write_files({tmp_path / "a": NEW})
    assert sorted(os.listdir(tmp_path)) == [".wsap-drafts-in-use", "a"]
