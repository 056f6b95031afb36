// Finds the program `flatsat`.

const { execFile } = require("node:child_process");
const { homedir } = require("node:os");
const { basename, resolve } = require("node:path");
const { promisify } = require("node:util");

const VERSION_TIMEOUT_MS = 10_000;

/**
 * The command that the setting `flatsat.path` stands for. VS Code itself expands nothing in settings.
 *
 * @param {string} setting
 * @param {string | undefined} folder The workspace's folder.
 * @returns {string}
 */
function expand(setting, folder = ".") {
  const path = setting
    .trim()
    .replace(/^~(?=[/\\])/, () => homedir())
    .replace("${workspaceFolder}", () => folder);
  if (path === "") return "flatsat";
  const isBareName = basename(path) === path;
  return isBareName ? path : resolve(folder, path);
}

/**
 * Gives the command that starts Flatsat, once that has been seen to run. Otherwise it fails with advice for the user.
 *
 * @param {string} setting The value of `flatsat.path`.
 * @param {string | undefined} folder The workspace's folder.
 * @returns {Promise<string>}
 */
async function findProgram(setting, folder) {
  const command = expand(setting, folder);
  try {
    await promisify(execFile)(command, ["--version"], { timeout: VERSION_TIMEOUT_MS });
  } catch (cause) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (cause);
    const problem = code === "ENOENT" ? "was not found" : `does not run (${message.trim()})`;
    const advice = 'Install Flatsat, or give its path in the setting "flatsat.path".';
    throw new Error(`The program "${command}" ${problem}. ${advice}`, { cause });
  }
  return command;
}

module.exports = { findProgram };
