// Tests that `flatsat dap` writes and reads lines, columns and paths as the editor has asked it to. An `Editor` is a
// client of it, and its folder has a small craft, whose program begins on line 2 and has the label MAIN on line 5.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { Editor } from "./editor.js";

test("columns count from where the editor says, whatever its lines do", async (t) => {
  const editor = await Editor.open(t);
  await editor.send("initialize", { adapterID: "flatsat", linesStartAt1: true, columnsStartAt1: false });
  await editor.send("launch", { program: ".", cwd: editor.folder });
  const { stackFrames } = await editor.ask("stackTrace", { threadId: 1 });
  assert.deepEqual([stackFrames[0].line, stackFrames[0].column], [2, 0]);
});

test("lines count from 0 in breakpoints, frames and disassembly, if the editor says so", async (t) => {
  const editor = await Editor.open(t);
  await editor.send("initialize", { adapterID: "flatsat", linesStartAt1: false, columnsStartAt1: true });
  await editor.send("launch", { program: editor.folder });
  const { breakpoints } = await editor.ask("setBreakpoints", { source: editor.source, breakpoints: [{ line: 4 }] });
  assert.equal(breakpoints[0].line, 4);
  const { name, line, column, instructionPointerReference: memoryReference } = await editor.move("continue");
  assert.deepEqual([name, line, column], ["MAIN", 4, 1]);
  const { instructions } = await editor.ask("disassemble", { memoryReference, instructionCount: 1 });
  assert.equal(instructions[0].line, 4);
});

test("the columns of completions count UTF-16 code units, from where the editor says", async (t) => {
  const editor = await Editor.open(t);
  await editor.send("initialize", { adapterID: "flatsat", columnsStartAt1: false });
  await editor.send("launch", { program: editor.folder });
  const typed = '/* \u{1F6F0} */ diges';
  const { targets } = await editor.ask("completions", { text: `${typed} + 1`, column: typed.length });
  assert.deepEqual([targets[0].start, targets[0].length], [typed.indexOf("diges"), "diges".length]);
});

test("files are named by URIs both ways, if the editor says so", async (t) => {
  const editor = await Editor.open(t);
  const folder = join(editor.folder, "caf\u00E9 #1 100%");
  for (const name of ["a.asm", "craft.rhai"]) cpSync(join(editor.folder, name), join(folder, name));
  const uriOf = (name) => pathToFileURL(join(folder, name)).href;

  await editor.send("initialize", { adapterID: "flatsat", pathFormat: "uri" });
  await editor.send("launch", { program: uriOf("craft.rhai"), cwd: uriOf(".") });
  const wanted = { source: { path: uriOf("a.asm") }, breakpoints: [{ line: 5 }] };
  assert.equal((await editor.ask("setBreakpoints", wanted)).breakpoints[0].verified, true);
  const { source, instructionPointerReference: memoryReference } = await editor.move("continue");
  assert.equal(fileURLToPath(source.path), join(folder, "a.asm"));
  const { instructions } = await editor.ask("disassemble", { memoryReference, instructionCount: 1 });
  assert.equal(instructions[0].location.path, source.path);
  assert.match((await editor.ask("source", { source })).content, /^MAIN/m);
});
