// Tells VS Code how to start Flatsat's debug adapter, which is the command `flatsat dap`.

const vscode = require("vscode");

const { findProgram } = require("./program.js");

/** The debugger's type in launch configurations, and the section of the extension's settings. */
const FLATSAT = "flatsat";

/**
 * Fills in what a launch configuration leaves out. With no `launch.json`, it leaves out everything.
 *
 * @param {vscode.WorkspaceFolder | undefined} folder
 * @param {vscode.DebugConfiguration} configuration
 * @returns {vscode.DebugConfiguration}
 */
function resolveDebugConfiguration(folder, configuration) {
  const cwd = folder?.uri.fsPath;
  if (configuration.type) return { cwd, ...configuration };
  if (!cwd) throw new Error("Open the folder that has the craft's craft.rhai, and start again.");
  return { ...configuration, type: FLATSAT, request: "launch", name: "Debug the craft", program: cwd, cwd };
}

/**
 * @param {vscode.DebugSession} session
 * @returns {Promise<vscode.DebugAdapterExecutable>}
 */
async function createDebugAdapterDescriptor({ workspaceFolder }) {
  const setting = vscode.workspace.getConfiguration(FLATSAT, workspaceFolder).get("path", "");
  const program = await findProgram(setting, workspaceFolder?.uri.fsPath);
  return new vscode.DebugAdapterExecutable(program, ["dap"]);
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  context.subscriptions.push(
    vscode.debug.registerDebugConfigurationProvider(FLATSAT, { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory(FLATSAT, { createDebugAdapterDescriptor }),
  );
}

module.exports = { activate };
