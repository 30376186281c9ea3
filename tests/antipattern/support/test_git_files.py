"""Reading contracts as a commit has them."""

import os

import pytest

from tests.contracts import SOUND, declarations, definitions, schema, service, types, write
from tests.repositories import Repository
from wsap.scanning.discovery import find_contracts
from wsap.support.git_files import RevisionFiles
from wsap.support.history import changes_on_disk, commit_of
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Reader, Store

COMPONENTS, ITEMS = declarations(SOUND)
IMPORTER = definitions(types('<xs:include schemaLocation="../xsd/types.xsd"/>') + "".join(ITEMS))
TYPES = schema("".join(COMPONENTS))


@pytest.fixture
def repository(tmp_path, monkeypatch):
    repository = Repository(tmp_path.resolve() / "project")
    monkeypatch.chdir(repository.folder)
    return repository


def is_complete_at_head(repository, path):
    return Reader(Store(RevisionFiles.at(repository.folder, "HEAD"))).read(str(path)).complete


def test_a_commits_contracts_are_found_and_read_after_they_are_gone(repository):
    repository.commit(
        {
            "api/a.wsdl": IMPORTER,
            "api/Saved.xml": service(SOUND),
            "xsd/types.xsd": TYPES,
            "api/pom.xml": "<a/>",
        }
    )
    repository.git("rm", "-r", "api", "xsd")
    write(repository.folder, {"new.wsdl": service(SOUND)})
    reader = Reader(Store(RevisionFiles.at(repository.folder, "HEAD")))
    assert (
        find_contracts(["."], reader_for=lambda path: reader)
        == find_contracts(["api"], reader_for=lambda path: reader)
        == ["api/Saved.xml", "api/a.wsdl"]
    )
    assert is_complete_at_head(repository, "api/a.wsdl")


@pytest.mark.parametrize("on_disk", [b"a\nb\n", b"a\r\nb\r\n", b"a\nc\n"])
def test_the_bytes_are_the_commits(repository, on_disk):
    repository.commit({"a.xsd": b"a\nb\n"})
    write(repository.folder, {"a.xsd": on_disk})
    assert RevisionFiles.at(repository.folder, "HEAD").read("a.xsd") == b"a\nb\n"


def test_a_file_that_came_later_serves_no_import(repository):
    repository.commit({"api/a.wsdl": IMPORTER})
    write(repository.folder, {"xsd/types.xsd": TYPES, "api/stand-in.xsd": TYPES})
    assert not is_complete_at_head(repository, "api/a.wsdl")


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_links_lead_where_they_did(repository):
    os.symlink("v1", "xsd")
    os.symlink("loop", "loop")
    repository.git("add", "xsd", "loop")
    repository.commit({"api/a.wsdl": IMPORTER, "v1/types.xsd": TYPES})
    repository.git("rm", "-r", "xsd", "v1")
    assert is_complete_at_head(repository, "api/a.wsdl")
    assert not RevisionFiles.at(repository.folder, "HEAD").is_file("loop")


def test_a_submodule_is_read_at_the_commit_that_was_recorded(repository):
    schemas = Repository(repository.folder / "xsd")
    schemas.commit({"types.xsd": TYPES})
    repository.git("add", "xsd")
    repository.commit({"api/a.wsdl": IMPORTER})
    schemas.commit({"types.xsd": schema("")})
    assert RevisionFiles.at(repository.folder, "HEAD").read("xsd/types.xsd") == TYPES.encode()


@pytest.mark.parametrize("revision", ["mian", "--all", "HEAD:a.wsdl", "main..HEAD"])
def test_what_names_no_commit_is_refused(repository, revision):
    assert commit_of(repository.folder, "HEAD") is None
    repository.commit({"a.wsdl": IMPORTER})
    with pytest.raises(InputError, match="git knows no revision"):
        RevisionFiles.at(repository.folder, revision)


def test_a_moved_file_is_changed_at_both_its_paths(repository):
    repository.commit({"old.wsdl": IMPORTER, "gone.xsd": TYPES, "edited.txt": "a"})
    repository.git("mv", "old.wsdl", "new.wsdl")
    repository.git("rm", "gone.xsd")
    write(repository.folder, {"edited.txt": "b"})
    expected = {"old.wsdl", "new.wsdl", "gone.xsd", "edited.txt"}
    assert set(changes_on_disk(repository.folder, repository.head(), tracked_only=False)) == expected
