// An editor, played by Microsoft's test client, and a small craft for it.

import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { DebugClient } from "@vscode/debugadapter-testsupport";

export const FLATSAT = resolve(process.env.FLATSAT ?? "../../target/debug/flatsat");

const CRAFT = `create("cdp1802", "cpu"); create("ram", "ram", #{ size: 512 });
splice("cpu.memory", "ram.bus"); load("ram", "a.asm");`;

const PROGRAM = `COUNT   EQU     100H
        LOAD    2,COUNT
        LOAD    7,BUMP
; Counts for ever.
MAIN    SEP     7
        LOAD    9,1234H
        BR      MAIN
        SEP     0
BUMP    LDN     2
        ADI     1
        STR     2
        BR      BUMP-1
`;

export class Editor extends DebugClient {
  constructor() {
    const spawnOptions = undefined;
    const showsStderr = true;
    super(FLATSAT, "dap", "flatsat", spawnOptions, showsStderr);
    this.defaultTimeout = 60_000;
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), "flatsat-")));
    this.source = { path: this.write("a.asm", PROGRAM) };
    this.write("craft.rhai", CRAFT);
  }

  /** Gives the file's path. */
  write(name, text) {
    writeFileSync(join(this.folder, name), text);
    return join(this.folder, name);
  }

  /** Starts an editor that ends with the test. Given `launch`, it launches a craft that stops on entry. */
  static async open(test, launch) {
    const editor = new Editor();
    await editor.start();
    test.after(() => editor.stop().then(() => rmSync(editor.folder, { recursive: true })));
    if (launch) {
      const configuration = { cwd: editor.folder, stopOnEntry: true, ...launch };
      await Promise.all([editor.configurationSequence(), editor.launch(configuration), editor.waitForEvent("stopped")]);
    }
    return editor;
  }

  async ask(command, args) {
    return (await this.send(command, args)).body;
  }

  /** Sends a request that moves the craft. Gives the stop, with its thread's frames and the innermost one's fields. */
  async move(command, args) {
    const [{ body }] = await Promise.all([this.waitForEvent("stopped"), this.send(command, { threadId: 1, ...args })]);
    const { stackFrames } = await this.ask("stackTrace", { threadId: body.threadId });
    return { ...stackFrames[0], ...body, frames: stackFrames };
  }

  // A frame's id is 10,000 times its thread's number, plus its depth. So 10_000, here and in the
  // tests, is the innermost frame of the first thread.
  async evaluate(expression, context = "repl") {
    return (await this.ask("evaluate", { expression, context, frameId: 10_000 })).result;
  }

  /** The members of a scope of the first thread, or of what lies under it, by name. */
  async members(scope, ...names) {
    const { scopes } = await this.ask("scopes", { frameId: 10_000 });
    let { variablesReference } = scopes.find(({ name }) => name === scope);
    for (;;) {
      const { variables } = await this.ask("variables", { variablesReference });
      const members = Object.fromEntries(variables.map((variable) => [variable.name, variable]));
      if (names.length === 0) return { variablesReference, ...members };
      ({ variablesReference } = members[names.shift()]);
    }
  }
}
