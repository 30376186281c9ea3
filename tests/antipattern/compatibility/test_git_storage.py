"""Each way in which git holds a file, through real git and git-lfs."""

import os
import shutil

import pytest

from tests.antipattern.compatibility.gates import (
    OPERATIONS,
    OPTIONAL,
    PROJECT,
    REQUIRED,
    clone,
    diff,
    importing,
    install_hook,
    orders,
)
from tests.contracts import write
from tests.repositories import Repository

pytestmark = pytest.mark.skipif(os.name != "posix", reason="filters and remedies run in a POSIX shell")

PASSES, NARROWED, REMOVED = (0, set(), ""), (1, {"field-made-required"}, ""), (1, {"operation-removed"}, "")
FROM_FILES = ("-c", "protocol.file.allow=always")
ROT13 = "tr A-Za-z N-ZA-Mn-za-m"


@pytest.fixture
def project(tmp_path):
    return Repository(tmp_path / "project")


def use_lfs(project):
    project.git("lfs", "install", "--local", "--skip-repo")
    return "filter=lfs -text", str.encode


def use_encoding(project):
    return "working-tree-encoding=UTF-16", lambda text: text.encode("utf-16")


def use_filter(project):
    script = project.folder / "rot13.sh"
    script.write_text(ROT13)
    for direction in ("clean", "smudge"):
        project.git("config", f"filter.rot13.{direction}", "sh ./rot13.sh")
    return "filter=rot13", str.encode


def stored_with(project, setup, files=PROJECT):
    attribute, encode = setup(project)

    def saved(text):
        return encode(
            text.replace("UTF-8", "UTF-16").replace("utf-8", "utf-16") if "16" in attribute else text
        )

    attributes = "".join(f"*.{suffix} {attribute}\n" for suffix in ("wsdl", "xsd", "xml"))
    project.commit({".gitattributes": attributes, **{name: saved(text) for name, text in files.items()}})
    return saved


def follow_remedies(repository, errors):
    for line in errors.splitlines():
        if ": git " in line:
            result = repository.run("sh", "-c", "git " + line.rpartition(": git ")[2])
            assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("setup", [use_lfs, use_encoding, use_filter])
def test_the_old_side_is_read_as_a_checkout_gives_it(project, setup):
    saved = stored_with(
        project, setup, PROJECT | {"shop/orders.wsdl": "<gone/>", "shop/Orders.xml": orders()}
    )
    project.git("rm", "shop/orders.wsdl")
    assert diff(project, "HEAD") == PASSES
    write(project.folder, {"xsd/t.xsd": saved(REQUIRED)})
    assert diff(project, "HEAD") == NARROWED
    project.git("reset", "--hard")
    project.git("rm", "shop/Orders.xml")
    assert diff(project, "HEAD", "--tracked") == REMOVED


def test_a_file_is_read_with_the_attributes_that_it_had(project):
    stored_with(project, use_encoding)
    write(project.folder, PROJECT | {".gitattributes": "", "xsd/t.xsd": REQUIRED})
    assert diff(project, "HEAD") == NARROWED


def test_a_filter_that_fails_is_an_error(project):
    stored_with(project, use_filter)
    project.git("rm", "shop/orders.wsdl")
    project.git("config", "filter.rot13.smudge", "false")
    status, _, errors = diff(project, "HEAD")
    assert status == 2 and "shop/orders.wsdl: git cannot check this file out" in errors
    project.git("config", "--remove-section", "filter.rot13")
    project.commit({"shop/orders.wsdl": b"\0ENCRYPTED\0"})
    project.git("rm", "shop/orders.wsdl")
    status, _, errors = diff(project, "HEAD")
    assert status == 2 and "shop/orders.wsdl: git stores this file through the filter rot13" in errors


def with_history(origin):
    origin.git("tag", "v1")
    origin.git("rm", "shop/orders.wsdl")
    origin.commit({"xsd/t.xsd": REQUIRED})


def lfs_clone(origin):
    stored_with(origin, use_lfs)
    with_history(origin)
    copy = clone(origin, "copy")
    use_lfs(copy)
    copy.git("lfs", "pull")
    return copy


def partial_clone(origin, kind="blob:none"):
    origin.commit(PROJECT)
    with_history(origin)
    return clone(origin, "copy", f"--filter={kind}")


BOTH_BREAKS = (1, {"field-made-required", "operation-removed"}, "")
CLONES = {
    "lfs": lfs_clone,
    "no blobs": partial_clone,
    "no trees": lambda origin: partial_clone(origin, "tree:0"),
}


@pytest.mark.parametrize("kind", CLONES)
def test_what_is_not_downloaded_is_an_error_whose_remedy_works(project, kind):
    copy = CLONES[kind](project)
    assert diff(copy, "v1")[0] == 2
    for _ in range(4):
        if (result := diff(copy, "v1"))[0] == 2:
            follow_remedies(copy, result[2])
    assert result == BOTH_BREAKS


@pytest.mark.parametrize("kind", CLONES)
def test_fetch_downloads_it(project, kind):
    assert diff(CLONES[kind](project), "v1", "--fetch") == BOTH_BREAKS


def test_pointers_in_the_working_tree_are_followed_too(project):
    copy = lfs_clone(project)
    plain = clone(project, "plain")
    assert (plain.folder / "xsd/t.xsd").read_text().startswith("version ")
    assert diff(plain, "v1")[0] == 2
    copy.git("lfs", "fetch", "--all")
    shutil.copytree(copy.folder / ".git/lfs", plain.folder / ".git/lfs")
    assert diff(plain, "v1") == BOTH_BREAKS


def test_a_partial_clone_needs_no_file_that_is_plainly_no_contract(project):
    project.commit(PROJECT | {"pom.xml": "<project/>", "Main.java": "a"})
    project.commit({"pom.xml": "<project></project>", "Main.java": "b"})
    assert diff(clone(project, "copy", "--filter=blob:none"), "HEAD~") == PASSES


@pytest.fixture
def outer(project, tmp_path):
    """Its submodule has a schema and a contract. Since v1, the schema has been narrowed."""
    shared = Repository(tmp_path / "shared")
    shared.commit({"t.xsd": OPTIONAL, "orders.wsdl": orders()})
    project.git(*FROM_FILES, "submodule", "add", shared.folder.as_uri(), "xsd")
    project.commit({"api/desk.wsdl": PROJECT["api/desk.wsdl"]})
    project.git("tag", "v1")
    shared.commit({"t.xsd": REQUIRED})
    project.git(*FROM_FILES, "submodule", "update", "--remote")
    project.commit({}, "--all")
    return project


def test_a_shallow_submodule_says_what_to_fetch(outer):
    copy = clone(outer, "copy")
    status, _, errors = diff(copy, "v1")
    assert status == 2 and "git submodule update --init" in errors
    copy.git(*FROM_FILES, "submodule", "update", "--init", "--depth=1")
    status, _, errors = diff(copy, "v1")
    assert status == 2 and "The submodule xsd lacks commit" in errors
    follow_remedies(copy, errors)
    assert diff(copy, "v1") == NARROWED


def test_a_submodule_that_is_removed_moved_or_not_checked_out_is_still_read(outer):
    outer.git("submodule", "deinit", "xsd")
    assert diff(outer, "HEAD") == PASSES
    assert diff(outer, "v1") == NARROWED
    outer.git(*FROM_FILES, "submodule", "update", "--init")
    outer.git("mv", "xsd", "types")
    write(outer.folder, {"api/desk.wsdl": importing("../types/t.xsd")})
    assert diff(outer, "HEAD", "--tracked") == PASSES
    outer.git("rm", "--force", "types")
    assert diff(outer, "HEAD", "--tracked") == (1, {"operation-removed", "unresolved"}, "")


def test_a_commit_has_the_staged_submodule_whatever_is_checked_out(outer):
    outer.git("-C", "xsd", "checkout", "HEAD~")
    write(outer.folder, {"api/desk.wsdl": PROJECT["api/desk.wsdl"] + "\n"})
    assert diff(outer, "HEAD", "--tracked") == PASSES
    assert diff(outer, "HEAD")[0] == 1


def test_a_submodule_that_was_never_fetched_matters_only_if_it_changes_or_is_imported(outer):
    outer.commit({"other/orders.wsdl": orders("Bill(id)")})
    copy = clone(outer, "copy")
    write(copy.folder, {"other/orders.wsdl": orders("Bill(id)", "Ping")})
    assert diff(copy, "HEAD", "--tracked") == PASSES
    write(copy.folder, {"api/desk.wsdl": PROJECT["api/desk.wsdl"] + "\n"})
    assert diff(copy, "HEAD", "--tracked")[0] == 2
    copy.git("reset", "--hard")
    copy.git("rm", "-r", "xsd", "api")
    assert diff(copy, "HEAD", "--tracked")[0] == 2
    write(copy.folder, {"wsap.toml": "exclude = ['xsd/', 'api/']"})
    assert diff(copy, "HEAD") == PASSES


@pytest.fixture(params=["--no-sparse-index", "--sparse-index"])
def sparse(project, request):
    project.commit(
        PROJECT | {"wsap.toml": "extend = 'etc/base.toml'", "etc/base.toml": "import-paths = ['../xsd']"}
    )
    return lambda *folders: project.git("sparse-checkout", "set", request.param, *folders)


def test_a_sparse_checkout_is_compared_as_a_whole_one(project, sparse):
    sparse("api")
    write(project.folder, {"api/desk.wsdl": importing("t.xsd")})
    assert (
        diff(project, "HEAD") == diff(project, "HEAD", "--tracked") == diff(project, "HEAD", "shop") == PASSES
    )
    project.git("reset", "--hard")
    sparse("xsd")
    write(project.folder, {"xsd/t.xsd": REQUIRED})
    assert diff(project, "HEAD", "xsd") == diff(project, "HEAD", "--tracked") == NARROWED
    project.commit({}, "--all")
    sparse("shop")
    assert diff(project, "HEAD~") == NARROWED


def test_the_scan_hook_sees_outside_a_sparse_checkout(project, sparse):
    sparse("api")
    install_hook(project, "wsap", "--select", "correctness", "--jobs", "2", "--prune-baseline")
    passed = project.commit({"api/desk.wsdl": importing("t.xsd"), "api/copy.wsdl": importing("../xsd/t.xsd")})
    assert passed.returncode == 0 and "Scanned 2 contracts" in passed.stderr, passed.stderr
    sparse("xsd")
    stopped = project.commit({"xsd/t.xsd": OPTIONAL.replace('name="Ask"', 'name="Tell"')})
    assert stopped.returncode == 1 and "error[unresolved-reference]" in stopped.stderr


def test_a_sparse_partial_clone_needs_the_other_contracts_only_if_a_schema_changes(project):
    project.commit(PROJECT)
    copy = clone(project, "copy", "--filter=blob:none", "--sparse")
    copy.git("sparse-checkout", "set", "shop", "xsd")
    install_hook(copy, "wsap", "--select", "correctness")
    write(copy.folder, {"shop/orders.wsdl": orders(*OPERATIONS, "Bill(id)")})
    assert diff(copy, "HEAD", "--tracked") == PASSES
    assert copy.commit({}, "--all").returncode == 0
    assert "api/desk.wsdl: This clone lacks" in copy.commit({"xsd/t.xsd": REQUIRED}).stderr
    status, _, errors = diff(copy, "HEAD", "--tracked")
    assert status == 2 and "api/desk.wsdl: This clone lacks" in errors
    follow_remedies(copy, errors)
    assert diff(copy, "HEAD", "--tracked") == NARROWED


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_seen(project, flag):
    project.commit(PROJECT)
    project.git("update-index", flag, "xsd/t.xsd")
    write(project.folder, {"xsd/t.xsd": REQUIRED})
    assert diff(project, "HEAD") == NARROWED


def test_a_link_that_gives_way_to_a_folder_is_a_change(project):
    os.symlink("v1", project.folder / "xsd")
    project.git("add", "xsd")
    project.commit({"api/desk.wsdl": PROJECT["api/desk.wsdl"], "v1/t.xsd": OPTIONAL, "bad.wsdl": "<broken"})
    project.git("rm", "xsd")
    assert diff(project, "HEAD", "--tracked") == (1, {"unresolved"}, "")


def test_a_commit_is_judged_without_the_edits_that_it_leaves_behind(project):
    project.commit(PROJECT)
    hook = write(project.folder, {".git/hooks/pre-commit": "#!/bin/sh\nwsap diff --against HEAD --tracked"})
    hook.chmod(0o755)
    write(project.folder, {"xsd/t.xsd": REQUIRED})
    assert project.commit({"api/desk.wsdl": PROJECT["api/desk.wsdl"] + "\n"}).returncode == 0
    project.git("add", "xsd")
    write(project.folder, {"xsd/t.xsd": OPTIONAL})
    assert "field-made-required" in project.commit({}).stderr
    project.git("update-index", "--assume-unchanged", "xsd/t.xsd")
    assert diff(project, "HEAD", "--tracked") == NARROWED


@pytest.mark.parametrize("link", ["xsd", "xsd/t.xsd"])
@pytest.mark.parametrize("hiding", ["no links", "sparse"])
def test_a_link_that_is_not_on_the_disk_is_followed(project, link, hiding):
    (project.folder / link).parent.mkdir(exist_ok=True)
    os.symlink("v1" if link == "xsd" else "../v1/t.xsd", project.folder / link)
    project.git("add", link)
    project.commit({"api/desk.wsdl": PROJECT["api/desk.wsdl"], "v1/t.xsd": OPTIONAL})
    copy = clone(project, "copy", f"--config=core.symlinks={hiding == 'sparse'}")
    if hiding == "sparse":
        copy.git("sparse-checkout", "set", "--no-cone", "/api", "/v1")
    write(copy.folder, {"api/desk.wsdl": PROJECT["api/desk.wsdl"] + "\n"})
    assert diff(copy, "HEAD") == diff(copy, "HEAD", "--tracked") == PASSES
    copy.git("reset", "--hard")
    write(copy.folder, {"v1/t.xsd": REQUIRED})
    assert diff(copy, "HEAD", "api") == diff(copy, "HEAD", "api", "--tracked") == NARROWED
