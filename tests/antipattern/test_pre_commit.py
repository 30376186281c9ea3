"""The real pre-commit, with the real manifest, in a scratch repository."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.contracts import GOD_OBJECT, SOUND, declarations, definitions, schema, service, types, write
from tests.support import ROOT

COMPONENTS, ITEMS = declarations(SOUND)


@pytest.fixture
def commit(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "cache"), "PATH": path}

    def run(folder, *command):
        return subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, check=False
        )

    def commit_in(folder, files):
        write(folder, files)
        run(folder, "git", "init", "-q")
        run(folder, "git", "add", ".")
        return run(
            folder, "git", "-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m", "change"
        )

    hooks, project = tmp_path / "hooks", tmp_path / "project"
    commit_in(hooks, {".pre-commit-hooks.yaml": (ROOT / ".pre-commit-hooks.yaml").read_text()})
    revision = run(hooks, "git", "rev-parse", "HEAD").stdout.strip()
    # The hook runs from this environment, since building one of its own would take a minute.
    hook = "{id: wsap, language: system, verbose: true}"
    commit_in(
        project,
        {".pre-commit-config.yaml": f"repos: [{{repo: '{hooks}', rev: '{revision}', hooks: [{hook}]}}]"},
    )
    assert run(project, "pre-commit", "install").returncode == 0
    return lambda files: commit_in(project, files)


def test_a_sound_contract_passes_and_a_god_object_is_stopped(commit):
    sound = commit({"billing.wsdl": service(SOUND)})
    assert sound.returncode == 0 and "Scanned 1 contract" in sound.stderr
    stopped = commit({"shop.wsdl": service(GOD_OBJECT)})
    assert stopped.returncode == 1 and "warning[god-object]" in stopped.stderr
    assert commit({"wsap.toml": 'exclude = ["shop.wsdl"]'}).returncode == 0


def test_an_edit_to_an_import_rescans_each_root_that_uses_it_once(commit):
    root = definitions(
        '<wsdl:import namespace="urn:test" location="../shared/abstract.wsdl"/>' + "".join(ITEMS[-2:])
    )
    abstract = definitions(types('<xs:include schemaLocation="types.xsd"/>') + "".join(ITEMS[:-2]))
    files = {"shared/abstract.wsdl": abstract, "shared/types.xsd": schema("".join(COMPONENTS))}
    first = commit(
        {**files, "eu/billing.wsdl": root, "us/billing.wsdl": root, "other.wsdl": service(SOUND[:4])}
    )
    assert first.returncode == 0 and "Scanned 3 contracts" in first.stderr

    caught = commit(
        {"shared/types.xsd": schema("".join(COMPONENTS[1:])), "shared/abstract.wsdl": abstract + "\n"}
    )
    assert caught.returncode == 1 and "error[unresolved-reference]" in caught.stderr
    assert "Scanned 2 contracts" in caught.stderr

    unreadable = commit({"shared/types.xsd": schema("&"), "shared/abstract.wsdl": abstract})
    assert unreadable.returncode == 1 and "types.xsd, line 2: A bare ampersand" in unreadable.stderr
