import pytest

from tests.antipattern.server.project import FILES
from tests.contracts import write
from tests.language_client import Client


@pytest.fixture(scope="module")
def running_client(tmp_path_factory):
    with Client(tmp_path_factory.mktemp("editor"), window={"showDocument": {"support": True}}) as client:
        yield client


@pytest.fixture
def client(running_client, tmp_path):
    """One server does for many tests, since each has a new project as the editor's folder."""
    client = running_client
    write(tmp_path, FILES)
    added, removed = ([{"uri": folder.as_uri(), "name": "project"}] for folder in (tmp_path, client.folder))
    client.notify("workspace/didChangeWorkspaceFolders", event={"added": added, "removed": removed})
    client.folder = tmp_path
    yield client
    for name in list(client.texts):
        client.close(name)
