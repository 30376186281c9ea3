// Finds wsap and starts its language server, which does everything else.

const { execFile } = require("node:child_process");
const { existsSync } = require("node:fs");
const { homedir } = require("node:os");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const IN_ENVIRONMENT = process.platform === "win32" ? "Scripts/wsap.exe" : "bin/wsap";

let client;
// Restarts wait for each other, so that two servers never run at once.
let lastRestart = Promise.resolve();

function findProgram() {
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const configured = vscode.workspace.getConfiguration("wsap").get("path").replace(/^~(?=[\\/])/, homedir());
  if (configured) {
    return /[\\/]/.test(configured) ? path.resolve(folders[0] ?? "", configured) : configured;
  }
  const inEnvironments = (folder) => [".venv", "venv"].map((name) => path.join(folder, name, IN_ENVIRONMENT));
  return folders.flatMap(inEnvironments).find(existsSync) ?? "wsap";
}

async function whyUnusable(program) {
  try {
    await promisify(execFile)(program, ["server", "--help"]);
  } catch (error) {
    if (error.code === "ENOENT") {
      const where = path.isAbsolute(program) ? `at ${program}` : "in the workspace's .venv or on PATH";
      return `wsap was not found ${where}. Install it, or set wsap.path.`;
    }
    const cause = error.stderr?.trim().split("\n").at(-1) || error.message;
    return `${program} cannot start its server, which needs wsap 0.3 or later. ${cause}`;
  }
}

async function start() {
  const command = findProgram();
  const problem = await whyUnusable(command);
  if (problem) {
    vscode.window.showErrorMessage(problem, "Open settings").then((chosen) => {
      if (chosen) vscode.commands.executeCommand("workbench.action.openSettings", "wsap.path");
    });
    return;
  }
  const documentSelector = [
    { scheme: "file", language: "xml" },
    { scheme: "file", pattern: "**/*.{wsdl,xsd}" },
  ];
  client = new LanguageClient("wsap", "wsap", { command, args: ["server"] }, { documentSelector });
  await client.start();
}

async function deactivate() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.dispose();
}

function restart() {
  // The client shows its own failures.
  lastRestart = lastRestart.then(deactivate).then(start).catch(console.error);
  return lastRestart;
}

function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("wsap.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("wsap") && restart()),
  );
  return restart();
}

module.exports = { activate, deactivate };
