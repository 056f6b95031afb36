// Tests of the packed extension, `flatsat.vsix`. It is unpacked into a scratch folder and activated there, with
// `vscode.js` in place of VS Code. Microsoft's test client then talks to the command that it asks for.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const { dirname, delimiter, extname, join, relative, resolve } = require("node:path");
const { after, test } = require("node:test");

const { DebugClient } = require("@vscode/debugadapter-testsupport");

const REPOSITORY = resolve(__dirname, "../../..");
const FLATSAT = resolve(process.env.FLATSAT ?? join(REPOSITORY, "target/debug/flatsat"));

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "flatsat-")));
after(() => fs.rmSync(scratch, { recursive: true }));

execFileSync("python3", ["-m", "zipfile", "--extract", join(__dirname, "../flatsat.vsix"), scratch]);
const extension = join(scratch, "extension");
const manifest = require(join(extension, "package.json"));
const [contribution] = manifest.contributes.debuggers;

const standIn = join(scratch, "node_modules/vscode.js");
fs.cpSync(join(__dirname, "vscode.js"), standIn);
const vscode = require(standIn);
require(join(extension, manifest.main)).activate({ subscriptions: [] });
const debuggerOfExtension = vscode.registered[contribution.type];

// The workspace has a craft, and the sequence and the checkpoint that the snippets name.
const workspace = join(scratch, "my craft");
const workspaceFolder = { uri: { fsPath: workspace } };
execFileSync(FLATSAT, ["init", workspace, "--from", "galileo"]);
fs.writeFileSync(join(workspace, "commands.seqn"), "R00:00:01 NO_OP\n");
execFileSync(FLATSAT, ["shell", "."], { cwd: workspace, input: 'save("saved.ckpt")' });

function adapterCommand(setting) {
  vscode.settings["flatsat.path"] = setting;
  return debuggerOfExtension.createDebugAdapterDescriptor({ workspaceFolder });
}

async function startAdapter(t) {
  const { command, args } = await adapterCommand(FLATSAT);
  const client = new DebugClient(command, ...args, contribution.type);
  client.defaultTimeout = 60_000;
  await client.start();
  t.after(() => client.stop());
  return client;
}

/** Does to a configuration what VS Code does before a launch. A snippet's placeholders keep their defaults. */
function resolved(configuration) {
  const text = JSON.stringify(debuggerOfExtension.resolveDebugConfiguration(workspaceFolder, configuration));
  return JSON.parse(text.replaceAll("${workspaceFolder}", workspace).replace(/\$\{\d+:(.*?)\}/g, "$1"));
}

test("the package holds the extension and nothing else", () => {
  const entries = fs.readdirSync(extension, { recursive: true });
  const files = entries.filter((entry) => fs.statSync(join(extension, entry)).isFile());
  const expected = ["language-configuration.json", "package.json", "readme.md", "src/extension.js", "src/program.js"];
  assert.deepEqual(files.map((file) => file.toLowerCase()).sort(), expected);
  assert.deepEqual(manifest.activationEvents, [`onDebugResolve:${contribution.type}`]);
  assert.equal(`flatsat ${manifest.version}\n`, execFileSync(FLATSAT, ["--version"], { encoding: "utf8" }));
});

test("every source file of a craft can have breakpoints", () => {
  const { languages, breakpoints } = manifest.contributes;
  const withBreakpoints = languages.filter(({ id }) => breakpoints.some(({ language }) => language === id));
  const covered = withBreakpoints.flatMap(({ extensions }) => extensions);
  const sources = fs.readdirSync(join(workspace, "firmware-samples/galileo"));
  assert.ok(sources.includes("hlm.asm"));
  for (const source of sources) assert.ok(covered.includes(extname(source)), source);
});

test("the launch attributes are those that the adapter takes", async (t) => {
  const attributes = Object.keys(contribution.configurationAttributes.launch.properties);
  const requests = fs.readFileSync(join(REPOSITORY, "crates/debug/src/dap/requests.rs"), "utf8");
  const [, fields] = requests.match(/struct LaunchArguments \{(.*?)\}/s);
  const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const keys = [...fields.matchAll(/pub (\w+):/g)].map(([, name]) => camelCase(name));
  // VS Code adds `noDebug` by itself.
  assert.deepEqual([...attributes, "noDebug"].sort(), keys.sort());

  // The adapter ignores a key that it does not know, and no attribute takes a number.
  const client = await startAdapter(t);
  for (const attribute of attributes) {
    await assert.rejects(client.launch({ program: "galileo", [attribute]: 1 }), /arguments are wrong/, attribute);
  }
});

for (const sample of [...contribution.initialConfigurations, ...contribution.configurationSnippets]) {
  test(`the sample "${sample.label ?? sample.name}" launches a craft and stops`, async (t) => {
    const client = await startAdapter(t);
    const launch = client.launch(resolved(sample.body ?? sample));
    const [{ body }] = await Promise.all([client.waitForEvent("stopped"), client.configurationSequence(), launch]);
    assert.equal(body.reason, "entry");
    const { threads } = (await client.threadsRequest()).body;
    assert.ok(threads.some(({ name }) => name === "a.hlm.cpu"));
  });
}

test("with no launch.json, the workspace's craft runs to a breakpoint", async (t) => {
  const path = join(workspace, "firmware-samples/galileo/llm.asm");
  const lines = fs.readFileSync(path, "utf8").split("\n");
  const line = 1 + lines.findIndex((text) => text.startsWith("SETUP"));
  const client = await startAdapter(t);
  await client.hitBreakpoint(resolved({}), { path, line });
  assert.throws(() => debuggerOfExtension.resolveDebugConfiguration(undefined, {}), /Open the folder/);
});

test("the program is found on the PATH, or from the workspace's folder", async (t) => {
  const { PATH } = process.env;
  t.after(() => (process.env.PATH = PATH));
  process.env.PATH = `${dirname(FLATSAT)}${delimiter}${PATH}`;
  const defaultSetting = manifest.contributes.configuration.properties["flatsat.path"].default;
  assert.equal((await adapterCommand(defaultSetting)).command, "flatsat");

  const fromWorkspace = relative(workspace, FLATSAT);
  assert.equal((await adapterCommand(fromWorkspace)).command, FLATSAT);
  assert.equal((await adapterCommand("${workspaceFolder}/" + fromWorkspace)).command, FLATSAT);
});

test("a program that is missing or does not run is named, with the setting that mends it", async () => {
  await assert.rejects(adapterCommand("./missing"), /my craft\/missing" was not found.*"flatsat\.path"/);
  await assert.rejects(adapterCommand("./craft.rhai"), /craft\.rhai" does not run.*"flatsat\.path"/);
});
