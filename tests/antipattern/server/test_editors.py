"""Real editors, set up as docs/editors.md says. A test is skipped if its editor is not installed."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.browser import chromium_tab, expect, program
from tests.contracts import write
from tests.repositories import Repository
from tests.support import EXAMPLES, ROOT

FIELD = '<xsd:element name="state" type="'

IN_NEOVIM = f"""
local seen = {{}}
local function wait_for(condition) assert(vim.wait(60000, condition, 20), debug.traceback("timed out")) end
local function has(code)
  return vim.iter(vim.diagnostic.get(0)):find(function(found) return found.code == code end)
end
local function act(title)
  vim.lsp.buf.code_action({{ apply = true, filter = function(action) return action.title:find(title) end }})
end

vim.cmd.edit("shipment.xsd")
vim.fn.append(9, '<!-- é😀 -->{FIELD}tns:Mo')
wait_for(function() return has("syntax") end)
vim.cmd("normal! 10G$")
local here = vim.lsp.util.make_position_params(0, "utf-8")
local asked = vim.lsp.buf_request_sync(0, "textDocument/completion", here, 60000)
local item = vim.iter(asked[1].result):find(function(item) return item.label == "tns:Money" end)
vim.lsp.util.apply_text_edits({{ item.textEdit }}, vim.api.nvim_get_current_buf(), "utf-8")
vim.fn.setline(10, vim.fn.getline(10) .. '"/>')
wait_for(function() return has("required-field-added") end)
local found = has("required-field-added")
seen.marked = vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)

vim.cmd("normal! 10G$5h")
vim.lsp.buf.definition()
wait_for(function() return vim.fn.line(".") ~= 10 end)
seen.definition = vim.trim(vim.fn.getline("."))

vim.fn.setline(10, '{FIELD}Money" minOccurs="0"/>')
wait_for(function() return has("unresolved-reference") end)
vim.cmd("normal! 10G0")
act("^Fix:")
wait_for(function() return not has("unresolved-reference") end)
seen.fixed = vim.fn.getline(10)
vim.fn.writefile({{ vim.json.encode(seen) }}, "seen.json")
"""


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path / "shipping")
    repository.commit({name: (EXAMPLES / name).read_bytes() for name in ("shipment.wsdl", "shipment.xsd")})
    homes = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")
    repository.environment |= dict.fromkeys(homes, str(tmp_path / "home"))
    return repository


def test_neovim(repository, tmp_path):
    nvim = program("nvim")
    setup = re.search(r"(?s)```lua\n(.*?)```", (ROOT / "docs" / "editors.md").read_text("utf-8"))[1]
    init = write(tmp_path, {"init.lua": setup, "use.lua": IN_NEOVIM})
    result = repository.run(nvim, "--headless", "-n", "-u", init, "-l", tmp_path / "use.lua", timeout=200)
    assert result.returncode == 0, result.stderr
    assert json.loads((repository.folder / "seen.json").read_text("utf-8")) == {
        "marked": f'{FIELD}tns:Money"/>',
        "definition": '<xsd:complexType name="Money">',
        "fixed": f'{FIELD}tns:Money" minOccurs="0"/>',
    }


@contextmanager
def vs_code(repository, home):
    """A browser's tab in which VS Code has the extension, and shipment.xsd open."""
    code_server = program("code-server")
    program("npm")
    subprocess.run(["make", "--silent", "vsix", f"VSIX={home}/wsap.vsix"], cwd=ROOT, check=True)
    quiet = {
        "workbench.startupEditor": "none",
        "chat.disableAIFeatures": True,
        "extensions.autoUpdate": False,
    }
    write(home, {"User/settings.json": json.dumps(quiet)})
    command = [code_server, "--user-data-dir", home, "--extensions-dir", home / "extensions"]
    environment = repository.environment | {"EXTENSIONS_GALLERY": "{}"}
    subprocess.run([*command, "--install-extension", home / "wsap.vsix"], env=environment, check=True)
    command += ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-workspace-trust", "--disable-proxy"]
    command += ["--disable-telemetry", "--disable-update-check"]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://127\S+", line)))
            with chromium_tab() as tab:
                tab.context.set_offline(False)
                tab.route(lambda url: not url.startswith(address), lambda route: route.abort())
                tab.goto(f"{address}?folder={repository.folder}")
                tab.get_by_role("treeitem", name="shipment.xsd").dblclick(timeout=120_000)
                expect(tab.locator(".view-lines")).to_contain_text("postcode")
                yield tab
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def test_vs_code(repository, tmp_path):
    settings = write(repository.folder, {".vscode/settings.json": '{"wsap.path": "/no/such/wsap"}'})
    (repository.folder / ".venv").symlink_to(sys.prefix)
    with vs_code(repository, tmp_path / "code") as tab:
        expect(tab.locator(".notifications-toasts")).to_contain_text("wsap was not found at /no/such/wsap")
        settings.write_text("{}")
        tab.keyboard.press("Escape")

        tab.locator(".view-line", has_text="postcode").click()
        tab.keyboard.press("End")
        tab.keyboard.press("Enter")
        tab.keyboard.insert_text(FIELD + "tns:Mo")
        expect(tab.locator(".squiggly-error")).to_have_count(1)
        tab.keyboard.press("Control+Space")
        expect(tab.locator(".suggest-widget .focused")).to_contain_text("tns:Money")
        tab.keyboard.press("Enter")
        tab.keyboard.insert_text('"/>')
        expect(tab.locator(".squiggly-warning")).to_have_count(1)
        tab.keyboard.press("Control+k")
        tab.keyboard.press("Control+i")
        expect(tab.locator(".monaco-hover:visible")).to_contain_text("This breaks clients of HEAD")
        tab.keyboard.press("Escape")
        tab.keyboard.press("Control+.")
        tab.locator(".action-widget").get_by_text("Show a message that breaks").first.wait_for()
        tab.keyboard.press("Enter")
        expect(tab.locator(".view-lines")).to_contain_text(re.compile(r"refuses\sit"))
