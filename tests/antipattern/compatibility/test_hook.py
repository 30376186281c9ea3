"""Which commits the hooks compare, through real git and pre-commit."""

import pytest

from tests.antipattern.compatibility.gates import (
    OPERATIONS,
    OPTIONAL,
    PROJECT,
    REQUIRED,
    clone,
    diff,
    install_hook,
    orders,
)
from tests.contracts import write
from tests.repositories import Repository

NARROWING = {"xsd/t.xsd": REQUIRED}
UNDEFINED = {"xsd/t.xsd": OPTIONAL.replace('name="Ask"', 'name="Tell"')}
# For each hook: its arguments, a change that it stops, and what it says of that.
HOOKS = {
    "wsap-diff": ((), NARROWING, "breaking[field-made-required]"),
    "wsap": (("--select", "correctness"), UNDEFINED, "error[unresolved-reference]"),
}


@pytest.fixture
def origin(tmp_path):
    origin = Repository(tmp_path / "origin")
    origin.commit(PROJECT | {"README": "a"})
    origin.git("config", "receive.denyCurrentBranch", "ignore")
    return origin


@pytest.fixture
def project(origin):
    return clone(origin, "project")


def said(result):
    return result.stdout + result.stderr


@pytest.mark.parametrize("hook", HOOKS)
def test_a_push_is_judged_by_its_commits_whatever_is_checked_out(project, hook):
    arguments, fault, message = HOOKS[hook]
    install_hook(project, hook, *arguments, stages=["pre-push"])
    project.git("switch", "--create", "feature")
    project.commit(fault)
    project.commit({"README": "b"})
    assert message in said(project.run("git", "push", "origin", "feature"))
    project.git("switch", "main")
    stopped = project.run("git", "push", "origin", "feature")
    assert stopped.returncode == 1 and message in said(stopped)

    project.commit({"xsd/t.xsd": OPTIONAL + "\n"})
    write(project.folder, fault)
    project.git("add", ".")
    assert project.run("git", "push", "origin", "main").returncode == 0


@pytest.mark.parametrize("arguments", [(), ("--new-since", "HEAD")])
def test_all_is_new_in_a_push_to_an_empty_remote(tmp_path, arguments):
    project = Repository(tmp_path / "project")
    project.git("init", "--bare", str(tmp_path / "remote"))
    project.git("remote", "add", "origin", str(tmp_path / "remote"))
    project.commit(PROJECT)
    install_hook(project, "wsap", "--select", "correctness", *arguments, stages=["pre-push"])
    project.git("switch", "--create", "feature")
    project.commit(UNDEFINED)
    for checked_out in ("feature", "main"):
        project.git("switch", checked_out)
        stopped = project.run("git", "push", "origin", "feature")
        assert stopped.returncode == 1 and "error[unresolved-reference]" in said(stopped)
    assert project.run("git", "push", "origin", "main").returncode == 0


def test_a_break_is_accepted_by_the_commit_that_is_pushed(project):
    install_hook(project, "wsap-diff", stages=["pre-push"])
    project.git("switch", "--create", "feature")
    write(project.folder, NARROWING)
    project.run("wsap", "diff", "--against", "HEAD", "--accept", "Agreed")
    project.git("add", ".")
    project.commit({})
    project.git("switch", "main")
    assert project.run("git", "push", "origin", "feature").returncode == 0


def test_from_ref_compares_with_the_fork(origin, project):
    config = install_hook(project, "wsap-diff", stages=["pre-push"])
    origin.commit({"shop/orders.wsdl": orders(*OPERATIONS, "Bill(id)")})
    project.git("fetch")
    command = ("pre-commit", "run", "--config", config, "--from-ref", "origin/main", "--to-ref", "HEAD")
    project.commit({"xsd/t.xsd": OPTIONAL + "\n"})
    assert project.run(*command).returncode == 0
    project.commit(NARROWING)
    assert "breaking[field-made-required]" in project.run(*command).stdout


@pytest.mark.parametrize("hook", HOOKS)
def test_the_hooks_run_at_no_stage_that_has_nothing_to_judge(project, hook):
    install_hook(project, hook, *HOOKS[hook][0], stages=["pre-commit", "commit-msg", "post-commit"])
    passed = project.commit({"README": "b"})
    assert passed.returncode == 0 and said(passed).count("hook id:") == 1


@pytest.mark.parametrize("hook", HOOKS)
def test_a_merge_answers_only_for_what_it_changes_itself(origin, project, hook):
    arguments, fault, message = HOOKS[hook]
    project.commit({"README": "ours"})
    origin.git("rm", "shop/orders.wsdl")
    origin.commit({"README": "theirs"})
    install_hook(project, hook, *arguments)
    assert project.run("git", "pull", "--no-rebase").returncode == 1
    stopped = project.commit({"README": "both", **fault})
    assert stopped.returncode == 1 and message in stopped.stderr and "operation-removed" not in stopped.stderr
    project.git("merge", "--abort")

    origin.commit(fault)
    assert project.run("git", "pull", "--no-rebase").returncode == 1
    assert project.commit({"README": "both"}).returncode == 0


@pytest.mark.parametrize("hook", HOOKS)
def test_so_does_a_merge_with_no_conflict(origin, project, hook):
    arguments, fault, _ = HOOKS[hook]
    project.commit({"README": "ours"})
    origin.commit(fault)
    install_hook(project, hook, *arguments, stages=["pre-merge-commit"])
    merged = project.run("git", "pull", "--no-rebase", "--no-edit")
    assert merged.returncode == 0 and "hook id:" in said(merged)


def test_a_merge_of_two_sound_branches_may_be_unsound(origin, project):
    project.git("switch", "--create", "feature")
    project.commit({"README": "ours", "api/second.wsdl": PROJECT["api/desk.wsdl"]})
    origin.commit(
        {
            "README": "theirs",
            "api/desk.wsdl": PROJECT["api/desk.wsdl"].replace("tns:Ask", "tns:Tell"),
            **UNDEFINED,
        }
    )
    install_hook(project, "wsap", "--select", "correctness")
    project.run("git", "pull", "--no-rebase", "origin", "main")
    assert "error[unresolved-reference]" in project.commit({"README": "both"}).stderr


def test_a_push_does_not_answer_for_a_published_branch_that_it_merged(origin, project):
    project.git("switch", "--create", "feature")
    project.commit({"README": "ours"})
    project.git("push", "origin", "feature")
    install_hook(project, "wsap-diff", stages=["pre-push"])
    origin.commit(NARROWING)
    project.git("pull", "--no-rebase", "--no-edit", "origin", "main")
    assert project.run("git", "push", "origin", "feature").returncode == 0

    project.git("switch", "--create", "private")
    project.commit({"shop/orders.wsdl": orders("Ping")})
    project.git("switch", "feature")
    project.git("merge", "--no-ff", "--no-edit", "private")
    assert "operation-removed" in said(project.run("git", "push", "origin", "feature"))


def test_a_push_does_not_answer_for_the_branch_that_it_was_rebased_onto(origin, project):
    project.git("switch", "--create", "feature")
    project.commit({"README": "ours"})
    project.git("push", "origin", "feature")
    install_hook(project, "wsap-diff", stages=["pre-push"])
    origin.commit(NARROWING)
    project.git("pull", "--rebase", "origin", "main")
    project.commit({"shop/orders.wsdl": orders("Ping")})
    push = ("git", "push", "--force", "origin", "feature")
    stopped = said(project.run(*push))
    assert "operation-removed" in stopped and "field-made-required" not in stopped
    project.git("reset", "--hard", "HEAD~")
    assert project.run(*push).returncode == 0


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_a_push_is_not_scanned_for_the_published_commits_that_it_took_in(origin, project, how):
    project.git("switch", "--create", "feature")
    project.commit({"README": "ours"})
    project.git("push", "origin", "feature")
    arguments, fault, message = HOOKS["wsap"]
    install_hook(project, "wsap", *arguments, stages=["pre-push"])
    origin.commit(fault)
    project.git("pull", how, "--no-edit", "origin", "main")
    push = ("git", "push", "--force", "origin", "feature")
    assert project.run(*push).returncode == 0
    project.commit({name: f"{text}<!-- ours -->" for name, text in fault.items()})
    assert message in said(project.run(*push))


def test_in_the_hook_a_branch_means_where_this_one_left_it(origin, project):
    origin.commit({"shop/orders.wsdl": orders(*OPERATIONS, "Bill(id)"), "README": "theirs"})
    project.git("fetch")
    install_hook(project, "wsap-diff", "--against", "origin/main")
    assert project.commit({"README": "ours"}).returncode == 0
    assert "field-made-required" in project.commit(NARROWING).stderr
    project.git("reset", "--hard")

    # Once main is merged in, what it added counts.
    project.run("git", "merge", "origin/main")
    assert "operation-removed" in project.commit({"README": "both", "shop/orders.wsdl": orders()}).stderr


def test_three_dots_ask_for_the_fork_and_a_tag_never_does(origin, project):
    origin.commit({"shop/orders.wsdl": orders(*OPERATIONS, "Bill(id)")})
    origin.git("tag", "v2")
    project.git("fetch")
    revisions = (["origin/main"], ["origin/main..."], ["v2...HEAD"], ["v2", "--tracked"])
    assert [diff(project, *arguments)[0] for arguments in revisions] == [1, 0, 0, 1]


def test_a_shallow_clone_has_no_fork(origin):
    origin.git("switch", "--create", "feature")
    origin.commit(NARROWING)
    shallow = clone(origin, "shallow", "--depth=1", "--no-single-branch")
    status, _, errors = diff(shallow, "origin/main...")
    assert status == 2 and "git fetch --unshallow" in errors
    assert diff(shallow, "origin/main", "--tracked")[:2] == (1, {"field-made-required"})


@pytest.mark.parametrize("hook", HOOKS)
def test_a_schema_that_nothing_imports_is_judged_when_it_is_off_the_disk_or_merged_in(origin, hook):
    arguments, _, message = HOOKS[hook]
    event = OPTIONAL.replace("urn:test", "urn:event")
    broken = (
        event.replace(' minOccurs="0"', "") if hook == "wsap-diff" else event.replace("tns:T", "tns:Gone")
    )
    origin.commit({"events/shipped.xsd": event})
    project = clone(origin, "project", "--sparse")
    project.commit({"README": "ours"})
    origin.commit({"events/shipped.xsd": broken})
    install_hook(project, hook, *arguments, stages=["pre-commit", "pre-merge-commit"])
    project.git("fetch")
    project.git("cherry-pick", "--no-commit", "origin/main")
    assert not (project.folder / "events").exists()
    assert message in project.commit({}).stderr
    project.git("reset", "--hard")
    assert project.run("git", "merge", "--no-edit", "origin/main").returncode == 0
