"""Imports of URLs that are not fetched."""

import pytest

from tests.antipattern.compatibility.gates import diff
from tests.contracts import schema
from tests.repositories import Repository

FIRST, SECOND, THIRD = (f"https://example.invalid/v{version}/codes.xsd" for version in (1, 2, 3))
CODES = schema('<xs:simpleType name="Code"><xs:restriction base="xs:int"/></xs:simpleType>', "urn:codes")


def event(location, namespace="urn:codes", unused="https://example.invalid/spare.xsd"):
    return schema(
        f'<xs:import namespace="{namespace}" schemaLocation="{location}"/>'
        f'<xs:import namespace="urn:spare" schemaLocation="{unused}"/>'
        f'<xs:element name="Paid" xmlns:codes="{namespace}" type="codes:Code"/>',
        "urn:events",
    )


@pytest.fixture
def project(tmp_path):
    repository = Repository(tmp_path / "project")
    repository.commit({"event.xsd": event(FIRST)})
    return repository


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({"event.xsd": event(SECOND)}, 1),
        ({"event.xsd": event(SECOND, "urn:codes:2")}, 1),
        ({"event.xsd": event("codes-2.xsd"), "codes-2.xsd": CODES}, 1),
        ({"event.xsd": event("vendor/codes.xsd"), "vendor/codes.xsd": CODES}, 0),
        ({"event.xsd": event(FIRST.replace("https", "http"))}, 0),
        ({"event.xsd": event(FIRST, unused="https://example.invalid/other.xsd")}, 0),
    ],
    ids=["another URL", "another namespace", "another file", "a local copy", "another scheme", "not needed"],
)
def test_a_switch_to_another_document_fails_since_nothing_was_compared(project, files, status):
    project.commit(files)
    assert diff(project, "HEAD~", "--tracked")[:2] == (status, {"unresolved"} if status else set())


def test_an_accepted_switch_does_not_cover_the_next(project):
    project.commit({"event.xsd": event(SECOND)})
    project.run("wsap", "diff", "--against", "HEAD~", "--accept", "The same schema")
    assert diff(project, "HEAD~")[0] == 0
    project.commit({"event.xsd": event(THIRD)})
    assert diff(project, "HEAD~")[0] == 1
