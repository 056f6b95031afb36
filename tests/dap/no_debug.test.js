// Tests of a launch with `noDebug`, which runs a craft without debugging it. An `Editor` is a client of `flatsat dap`,
// and its folder has a small craft that counts for ever.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Editor } from "./editor.js";

/** Runs a craft to the event `terminated`. Gives the exit code that came before that, and all that was printed. */
async function runToEnd(editor, launch) {
  const end = { output: "" };
  editor.on("output", ({ body }) => (end.output += body.output));
  editor.on("exited", ({ body }) => (end.exitCode = body.exitCode));
  editor.on("stopped", () => assert.fail("the craft has stopped"));
  const configuration = { cwd: editor.folder, noDebug: true, ...launch };
  await Promise.all([editor.waitForEvent("terminated"), editor.configurationSequence(), editor.launch(configuration)]);
  return end;
}

test("a run without debugging takes no breakpoints", async (t) => {
  const editor = await Editor.open(t);
  await editor.launch({ program: ".", cwd: editor.folder, stopOnEntry: true, noDebug: true });
  const { breakpoints } = await editor.ask("setBreakpoints", { source: editor.source, breakpoints: [{ line: 5 }] });
  assert.equal(breakpoints[0].verified, false);
  await editor.ask("configurationDone");
  assert.equal((await editor.move("pause")).reason, "pause");
});

for (const [ending, script, exitCode, output] of [
  ["nothing more can happen", 'at("1 s", || print("last"));', 0, /last/],
  ["a halt", 'import "craft"; break_at("cpu", "MAIN"); at("1 ms", || halt("enough"));', 1, /enough/],
  ["an error", 'at("1 s", || peek("no.such"));', 2, /no\.such|`no`/],
]) {
  test(`a run without debugging ends at: ${ending}`, async (t) => {
    const editor = await Editor.open(t);
    const end = await runToEnd(editor, { program: editor.write("a.rhai", script) });
    assert.equal(end.exitCode, exitCode);
    assert.match(end.output, output);
  });
}

for (const [verdict, args, exitCode] of [
  ["PASS", [], 0],
  ["FAIL", ["--fault", "llm1a.off@0s"], 1],
]) {
  test(`a flight without debugging ends with its report and its verdict, ${verdict}`, async (t) => {
    const editor = await Editor.open(t);
    const sequences = [editor.write("a.seqn", 'R00:00:01 POWER "HEATER_A" "OFF"\n')];
    const end = await runToEnd(editor, { program: "galileo", sequences, args });
    assert.equal(end.exitCode, exitCode);
    assert.match(end.output, new RegExp(`^${verdict}`, "m"));
  });
}
