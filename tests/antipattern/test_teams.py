"""A team follows docs/teams.md to the letter: real pip, real pre-commit, the example standard and plug-in."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.contracts import GOD_OBJECT, SOUND, service, write
from tests.repositories import Repository
from tests.support import EXAMPLES, ROOT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the guide is written for a POSIX shell")

SOURCES = ["antipattern", "rules", "metrics", "examples/plugin"]
TOP_FILES = ["pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"]
# A block of the guide, and the file that the sentence before it says to save it as.
BLOCK = re.compile(r"(?:ave this as `(\S+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
WIDE_OPERATION = "SendInvoice(a b c d e f g h)"
BILLING = service(SOUND, "Billing", "urn:billing:v1")
LOCAL_BILLING = BILLING.replace("example.org", "localhost")


def published_wsap(folder):
    for name in SOURCES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    repository = Repository(folder)
    repository.git("add", ".")
    repository.commit({name: (ROOT / name).read_bytes() for name in TOP_FILES})
    return repository


def offline_environment(home, path):
    """pip builds and installs wsap and the plug-in, but finds their libraries where these tests have them."""
    return {
        "HOME": str(home),
        "PATH": f"{home / '.venvs/wsap/bin'}{os.pathsep}{path}",
        "PYTHONPATH": os.pathsep.join(
            folder for folder in sys.path if Path(folder).name.endswith("-packages")
        ),
        "PIP_NO_INDEX": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        # pip reads this as the value of "build isolation".
        "PIP_NO_BUILD_ISOLATION": "0",
        "VIRTUALENV_NO_PERIODIC_UPDATE": "1",
    }


def shell(team, script):
    return team.run("bash", "-c", script)


def follow_guide(team, wsap):
    """Save each file and run each script. Give the result of each script's last command."""
    guide = (ROOT / "docs" / "teams.md").read_text(encoding="utf-8")
    guide = guide.replace("WSAP_REPOSITORY", wsap.folder.as_uri()).replace("REVISION", wsap.head())
    results = []
    for file, language, text in BLOCK.findall(guide):
        if file:
            write(team.folder, {file: text})
        elif language == "sh":
            results.append(shell(team, text))
    return results


def run_ci_checks(team):
    workflow = yaml.safe_load((team.folder / ".github/workflows/wsap.yml").read_text())
    commands = [step.get("run", "") for step in workflow["jobs"]["contracts"]["steps"]]
    return [
        shell(team, f"GITHUB_BASE_REF=main BEFORE=HEAD~; {command}")
        for command in commands
        if command.startswith("wsap")
    ]


def refusal_of(team, files):
    result = team.commit(files)
    team.git("reset", "--hard")
    assert result.returncode == 1, result.stderr
    return result.stderr


def test_a_team_adopts_wsap(tmp_path):
    team = Repository(tmp_path / "team")
    team.environment |= offline_environment(tmp_path, team.environment["PATH"])
    team.commit(
        {
            "api/billing.wsdl": LOCAL_BILLING,
            "api/shop.wsdl": service(GOD_OBJECT, "Shop", "urn:shop:v1"),
            "vendor/broken.wsdl": BILLING[:500],
            "standards/company-standard.toml": (EXAMPLES / "company-standard.toml").read_text(),
        }
    )
    team.git("update-ref", "refs/remotes/origin/main", "HEAD")

    first_look, *later_steps = follow_guide(team, published_wsap(tmp_path / "wsap"))
    assert first_look.returncode == 2 and 'vendor/broken.wsdl"]' in first_look.stderr, first_look.stderr
    for step in later_steps:
        assert step.returncode == 0, step.stdout + step.stderr
    assert team.commit({}).returncode == 0
    assert [check.returncode for check in run_ci_checks(team)] == [0, 0, 0]

    # The standard, the plug-in and the comparison each stop what is new.
    wider = service([*SOUND, WIDE_OPERATION], "Billing", "urn:billing:v1").replace("example.org", "localhost")
    refusal = refusal_of(team, {"api/billing.wsdl": wider})
    assert (
        "[declared-fault]" in refusal and "[too-many-parameters]" in refusal and "god-object]" not in refusal
    )
    team.git("rm", "api/shop.wsdl")
    assert re.search(r"wsap diff\.+Failed", refusal_of(team, {}))

    # A fault that is fixed leaves the baseline, and cannot come back.
    team.environment["SKIP"] = "wsap-diff"
    assert "files were modified" in team.commit({"api/billing.wsdl": BILLING}).stderr
    assert team.commit({}, "--all").returncode == 0
    assert "[no-local-addresses]" in refusal_of(team, {"api/billing.wsdl": LOCAL_BILLING})

    # CI catches what was committed past the hooks.
    team.commit({"api/billing.wsdl": wider.replace("CancelInvoice", "VoidInvoice")}, "--no-verify")
    scan, diff, push = run_ci_checks(team)
    assert scan.returncode == 1 and "title=wsap%3A too-many-parameters::" in scan.stdout
    assert diff.returncode == push.returncode == 1
    assert re.search(r"::error file=api/billing.wsdl.*CancelInvoice", diff.stdout)
