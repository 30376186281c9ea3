"""`wsap scan --new-since`, in real repositories."""

import pytest

import wsap
from tests.contracts import GOD_OBJECT, SOUND, about, definitions, schema, service, types, write
from tests.repositories import Repository
from tests.support import run_wsap


def dangling(*names):
    return "\n".join(f'<xs:element name="{name}" type="tns:Absent{name}"/>' for name in names)


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Repository(tmp_path)
    broken = definitions(types(dangling("A", "B")))
    project.commit(
        {"shop.wsdl": service(GOD_OBJECT), "broken.wsdl": broken, "event.xsd": schema(dangling("E"))}
    )
    monkeypatch.chdir(tmp_path)
    return project


def new_findings(revision="HEAD", **options):
    return wsap.scan(".", new_since=revision, **{"jobs": 1, **options}).findings


@pytest.mark.parametrize("jobs", [1, 2])
def test_moved_lines_and_files_are_not_new(project, jobs):
    (project.folder / "shop.wsdl").unlink()
    (project.folder / "event.xsd").unlink()
    write(
        project.folder,
        {"v1/store.wsdl": "\n\n" + service(GOD_OBJECT), "v1/happened.xsd": schema(dangling("E"))},
    )
    assert {"god-object", "unresolved-reference"} <= {finding.rule for finding in wsap.scan("v1").findings}
    assert new_findings(jobs=jobs) == []


def test_a_new_file_around_an_earlier_contract_has_only_its_own_faults(project):
    link = '<wsdl:import namespace="urn:test" location="broken.wsdl"/>'
    write(project.folder, {"front.wsdl": definitions(link + types(dangling("C")))})
    [finding] = new_findings(select=["unresolved-reference"])
    assert "AbsentC" in finding.message


def test_an_old_verdict_is_not_called_accepted(project):
    assert "(not new)" in run_wsap("scan", "shop.wsdl", "--new-since", "HEAD").stdout


def test_of_folded_violations_only_the_new_one_is_reported(project):
    write(project.folder, {"broken.wsdl": definitions(types(dangling("B", "C")))})
    [finding] = new_findings(select=["unresolved-reference"])
    assert "AbsentC" in finding.message and finding.occurrences == 1


def test_growth_and_a_copy_are_new_and_shrinking_is_not(project):
    write(project.folder, {"shop.wsdl": service(GOD_OBJECT[1:]), "copy.wsdl": service(GOD_OBJECT)})
    assert [finding.file for finding in new_findings(select=["god-object"])] == ["copy.wsdl"]
    write(project.folder, {"shop.wsdl": service(GOD_OBJECT + about(["Recipe"]))})
    assert new_findings(select=["god-object"])[1].evidence[0] == "it has grown from 28 to 35"


def test_an_old_version_is_read_with_its_old_imports(project):
    importer = definitions(types('<xs:include schemaLocation="event.xsd"/>'))
    project.commit({"broken.wsdl": importer})
    write(project.folder, {"event.xsd": schema(dangling("E", "F"))})
    [finding] = new_findings(select=["unresolved-reference"])
    assert "AbsentF" in finding.message


def test_all_is_new_in_a_file_that_was_malformed(project):
    project.commit({"shop.wsdl": "<wsdl"})
    write(project.folder, {"shop.wsdl": service(GOD_OBJECT)})
    assert len(new_findings(select=["god-object"])) == 1


def test_advice_on_a_branch_is_shown_and_can_fail(project):
    project.git("switch", "-c", "work")
    assert "not new" in run_wsap("scan", ".", "--new-since", "main...", "--fail-on", "info").stdout
    project.commit({"billing.wsdl": service(SOUND, "Billing")})
    result = run_wsap("scan", ".", "--new-since", "main...")
    assert result.returncode == 0 and "info[missing-documentation]" in result.stdout
    assert wsap.scan(".", new_since="main...", fail_on="info").exit_status == 1


def test_an_unknown_revision_and_a_folder_outside_git_are_refused(project, tmp_path_factory):
    with pytest.raises(wsap.InputError, match="no revision nonesuch"):
        new_findings("nonesuch")
    outside = write(tmp_path_factory.mktemp("outside"), {"a.wsdl": service(SOUND)})
    with pytest.raises(wsap.InputError, match="--new-since needs"):
        wsap.scan(outside, new_since="HEAD")


def test_what_a_merged_branch_brings_is_not_new_for_the_hook(project):
    project.git("switch", "-c", "other")
    project.commit({"broken.wsdl": definitions(types(dangling("A", "B", "Theirs")))})
    project.git("switch", "main")
    project.git("merge", "--no-ff", "--no-commit", "other")
    write(project.folder, {"broken.wsdl": definitions(types(dangling("A", "B", "Theirs", "Ours")))})
    project.git("add", ".")
    report = project.run(
        "wsap", "scan", "--pre-commit", "--new-since", "HEAD", "-f", "concise", "broken.wsdl"
    ).stdout
    assert "AbsentOurs" in report and "AbsentTheirs" not in report and "more like it" not in report
