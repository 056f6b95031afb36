// Tests of `flatsat dap`, the server of the Debug Adapter Protocol. An `Editor` is a client of it.
// Its `ask` sends a request and gives the response's body. Its `move` sends a request that runs or
// steps the craft, and gives the stop with its stack frames. Its `members` lists a scope's
// variables by name. The frame id 10_000 is the innermost frame of the first thread.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

import { Editor, FLATSAT } from "./editor.js";

// Launches the small craft of editor.js. The tests' line numbers are those of its PROGRAM.
const SMALL = { program: "." };

test("a breakpoint on a comment moves to the next code, and is hit", async (t) => {
  const editor = await Editor.open(t);
  const { path } = editor.source;
  await editor.hitBreakpoint(
    { ...SMALL, cwd: editor.folder },
    { path, line: 4 },
    { path, line: 5 },
    { line: 5, verified: true },
  );
});

test("steps go over, into, out and back, by line and by instruction", async (t) => {
  const editor = await Editor.open(t, SMALL);
  const lines = [];
  for (const command of ["next", "next", "next", "next", "stepBack", "next", "next", "stepIn", "next", "stepOut"]) {
    const { line, frames, reason } = await editor.move(command);
    assert.equal(reason, "step");
    lines.push(frames.length === 1 ? line : frames.map((frame) => frame.line));
  }
  // Each stop is a line, or within a call the lines of the subroutine and of its caller.
  assert.deepEqual(lines, [3, 5, 6, 7, 6, 7, 5, [9, 5], [10, 5], 6]);
  // Line 6 begins at MAIN+1, and its first instruction has two bytes.
  assert.equal((await editor.move("stepIn", { granularity: "instruction" })).name, "MAIN+3");
  assert.equal((await editor.move("stepBack", { granularity: "instruction" })).name, "MAIN+1");
});

test("steps back undo steps of every kind, from a breakpoint", async (t) => {
  const editor = await Editor.open(t, SMALL);
  await editor.ask("setBreakpoints", { source: editor.source, breakpoints: [{ line: 5 }] });
  await editor.move("continue");
  await editor.evaluate('poke("cpu.r[12]", 7)');
  // The first step goes over a call, and the fifth leaves one.
  const steps = [["next"], ["next"], ["next"], ["stepIn"], ["stepOut"], ["stepIn", { granularity: "instruction" }]];
  const states = [];
  for (const [command, args] of steps) {
    states.push(await editor.evaluate("[now(), digest()]"));
    await editor.move(command, args);
  }
  while (states.length > 0) {
    assert.equal((await editor.move("stepBack")).reason, "step");
    assert.equal(await editor.evaluate("[now(), digest()]"), states.pop());
  }
});

test("a step that cannot end says why, and leaves the craft", async (t) => {
  const editor = await Editor.open(t, { program: "galileo", at: "1.06 s" });
  assert.match((await editor.move("stepOut")).text, /never returns|no call/);
  assert.equal(await editor.evaluate("history().present"), "1060000000");
});

test("a craft with no processor has a thread, which shows its variables", async (t) => {
  const editor = await Editor.open(t);
  const program = editor.write("bare.rhai", 'create("ram", "ram", #{ size: 4 }); at("1 s", || poke("ram.data[1]", 7));');
  await Promise.all([editor.configurationSequence(), editor.launch({ program }), editor.waitForEvent("stopped")]);
  assert.deepEqual((await editor.ask("threads")).threads, [{ id: 1, name: "craft" }]);
  const { frames, text } = await editor.move("continue");
  assert.deepEqual([frames.length, text], [1, "nothing more can happen"]);
  assert.equal((await editor.members("Craft", "ram", "data"))["[1]"].value, "0x07");
  assert.equal(await editor.evaluate("ram.data[1]", "hover"), "0x07");
  await assert.rejects(editor.ask("next", { threadId: 1 }), /has no processor/);
});

test("a request for variables gets only the sort and the part that it asks for", async (t) => {
  const editor = await Editor.open(t, SMALL);
  const names = async ({ variablesReference }, args) => {
    const { variables } = await editor.ask("variables", { variablesReference, ...args });
    return variables.map(({ name }) => name);
  };
  const array = await editor.members("Craft", "ram", "data");
  assert.deepEqual(await names(array, { filter: "named" }), []);
  assert.deepEqual(await names(array, { filter: "indexed", start: 100, count: 2 }), ["[100]", "[101]"]);
  assert.deepEqual(await names(array, { filter: "indexed", start: 511, count: 9 }), ["[511]"]);
  const craft = await editor.members("Craft");
  assert.deepEqual(await names(craft, { filter: "indexed" }), []);
  assert.deepEqual(await names(craft, { filter: "named" }), ["cpu", "ram"]);
  assert.deepEqual(await names(craft, { filter: "named", start: 1, count: 1 }), ["ram"]);
});

test("a data breakpoint with a condition is hit forwards and backwards", async (t) => {
  const editor = await Editor.open(t, SMALL);
  const { variablesReference } = await editor.members("Symbols");
  const { dataId } = await editor.ask("dataBreakpointInfo", { variablesReference, name: "COUNT" });
  const wanted = [{ dataId, accessType: "write", condition: "hit.value % 10 == 0" }];
  const { breakpoints } = await editor.ask("setDataBreakpoints", { breakpoints: wanted });
  const counts = [];
  for (const command of ["continue", "continue", "reverseContinue"]) {
    const { reason, line, hitBreakpointIds } = await editor.move(command);
    // Line 11 stores COUNT, and the craft stops just after that.
    assert.deepEqual([reason, line, hitBreakpointIds], ["data breakpoint", 12, [breakpoints[0].id]]);
    counts.push(await editor.evaluate("count", "hover"));
  }
  assert.deepEqual(counts, ["0x0A", "0x14", "0x0A"]);
  assert.equal((await editor.move("reverseContinue")).reason, "entry");
  assert.equal((await editor.ask("dataBreakpointInfo", { name: "d", frameId: 10_000 })).dataId, null);
});

test("disassembly has just the rows asked for, and gives instruction breakpoints their places", async (t) => {
  const editor = await Editor.open(t, SMALL);
  const { instructionPointerReference: memoryReference } = await editor.move("next");
  const { instructions } = await editor.ask("disassemble", {
    memoryReference,
    instructionOffset: -6,
    instructionCount: 12,
  });
  assert.equal(instructions.length, 12);
  // The craft has run the four instructions of one LOAD, so two of the six rows before its position
  // lie before address 0, and are empty.
  assert.deepEqual(
    instructions.slice(1, 4).map((row) => row.instruction),
    ["", "LDI 01H", "PHI R2"],
  );
  assert.equal(instructions[6].address, memoryReference);
  const call = instructions.find((row) => row.symbol === "MAIN");
  await editor.ask("setInstructionBreakpoints", { breakpoints: [{ instructionReference: call.address, offset: 1 }] });
  const { reason, line } = await editor.move("continue");
  assert.deepEqual([reason, line], ["instruction breakpoint", 6]);
});

test("registers, memory and expressions read and change the craft", async (t) => {
  const editor = await Editor.open(t, SMALL);
  await editor.move("next");
  const registers = await editor.members("Registers");
  assert.equal(registers["r[2]"].value, "0x0100");
  const assignment = { variablesReference: registers.variablesReference, name: "r[9]", value: "6 * 7" };
  assert.equal((await editor.ask("setVariable", assignment)).value, "0x002A");
  const { memoryReference } = (await editor.members("Symbols")).COUNT;
  // COUNT is at 256, so the offset 254 reaches the last two of the RAM's 512 bytes, and the offset
  // -258 reaches two bytes before address 0.
  await editor.ask("writeMemory", { memoryReference, offset: 254, data: btoa("hi") });
  const { data, unreadableBytes } = await editor.ask("readMemory", { memoryReference, offset: 254, count: 5 });
  assert.deepEqual([atob(data), unreadableBytes], ["hi", 3]);
  assert.equal((await editor.ask("readMemory", { memoryReference, offset: -258, count: 5 })).unreadableBytes, 2);
  assert.equal((await editor.members("Craft", "ram", "data"))["[511]"].value, "0x69");
  await editor.evaluate('let nine = peek("cpu.r[9]")');
  assert.equal(await editor.evaluate("nine + 1"), "43 (0x2B)");
  await Promise.all([editor.waitForEvent("stopped"), editor.evaluate('run_for("1 ms")')]);
  await assert.rejects(editor.evaluate('poke("cpu.d", 1)', "hover"), /no register/);
  const { targets } = await editor.ask("completions", { text: 'peek("cpu.d', column: 12 });
  assert.deepEqual(
    targets.map(({ label }) => label),
    ["cpu.d", "cpu.df", "cpu.dma_acknowledge", "cpu.dma_in", "cpu.dma_out"],
  );
});

test("a run answers requests, and pauses", async (t) => {
  const editor = await Editor.open(t, SMALL);
  await editor.ask("continue", { threadId: 1 });
  while ((await editor.evaluate("now() > 0")) !== "true");
  assert.equal((await editor.move("pause")).reason, "pause");
  assert.equal((await editor.move("next")).reason, "step");
});

test("each processor of a flight is a thread, with built-in source", async (t) => {
  const editor = await Editor.open(t);
  const sequences = [editor.write("a.seqn", 'R00:00:05 MEM_WRITE "AACS_B" 0x3000 0x1234\n')];
  const launch = editor.launch({ program: "cassini", sequences, at: "1 s", args: ["--threads", "2"] });
  await Promise.all([editor.configurationSequence(), launch, editor.waitForEvent("stopped")]);
  const { threads } = await editor.ask("threads");
  assert.deepEqual(
    threads.map(({ name }) => name),
    ["cds_a.cpu", "cds_b.cpu", "aacs_a.cpu", "aacs_b.cpu"],
  );

  await editor.ask("setFunctionBreakpoints", { breakpoints: [{ name: "fill" }] });
  const { threadId, frames, source, line, instructionPointerReference } = await editor.move("continue");
  assert.deepEqual([threadId, frames.map(({ name }) => name)], [4, ["FILL", "ADVANCE+3", "IDLE (interrupted)"]]);
  const { content } = await editor.ask("source", { source, sourceReference: source.sourceReference });
  assert.match(content.split("\n")[line - 1], /^fill +l /);
  await editor.ask("setBreakpoints", { source, breakpoints: [{ line: line + 10 }] });
  assert.equal((await editor.move("continue")).line, line + 10);
  // The word at 0x3000 is at twice that address in bytes. The low 24 bits of a reference are its
  // own address in bytes.
  const offset = 2 * 0x3000 - (Number(instructionPointerReference) & 0xffffff);
  const { data } = await editor.ask("readMemory", { memoryReference: instructionPointerReference, offset, count: 2 });
  assert.equal(atob(data), "\x12\x34");

  assert.equal((await editor.move("continue")).text, "the flight is over");
  assert.match(await editor.evaluate("report"), /^PASS/);
  await editor.ask("setExceptionBreakpoints", { filters: ["interrupts"] });
  // Interrupt 8 is the periodic real-time interrupt.
  assert.match((await editor.move("reverseContinue")).text, /took interrupt 8/);
});

test("wrong requests fail with their cause, and the server goes on", async (t) => {
  const editor = await Editor.open(t);
  await assert.rejects(editor.ask("threads"), /no craft/);
  await assert.rejects(editor.launch({ program: editor.write("bad.rhai", "\nlet") }), /bad.rhai:2/);
  await assert.rejects(editor.launch({ program: "galileo", args: ["--frob"] }), /--frob/);
  await editor.launch({ ...SMALL, cwd: editor.folder });
  await assert.rejects(editor.ask("next", { threadId: 9 }), /no thread 9/);
  await assert.rejects(editor.ask("readMemory", { memoryReference: "x", count: 1 }), /not a memory reference/);
  await assert.rejects(editor.ask("variables", { variablesReference: "x" }), /arguments are wrong/);
  await assert.rejects(editor.ask("frob"), /not supported/);
  const wanted = [{ line: 99 }, { line: 5, condition: "1 +" }];
  const { breakpoints } = await editor.ask("setBreakpoints", { source: editor.source, breakpoints: wanted });
  assert.deepEqual(
    breakpoints.map(({ verified }) => verified),
    [false, false],
  );
  assert.match((await editor.move("stepBack")).text, /before the start of history/);
});

test("a malformed message ends the server with status 2", () => {
  for (const input of [
    "hello\r\n\r\n",
    "Content-Length: 99999999999\r\n\r\n",
    "Content-Length: 2\r\n\r\n[]",
    "Content-Length: 9\r\n\r\n{",
  ]) {
    assert.equal(spawnSync(FLATSAT, ["dap"], { input }).status, 2);
  }
  assert.equal(spawnSync(FLATSAT, ["dap"], { input: "" }).status, 0);
});

test("what else is written to standard output stays out of the protocol", async (t) => {
  const editor = await Editor.open(t, SMALL);
  await editor.evaluate('trace("-", #{ instructions: "cpu" });');
  assert.equal((await editor.move("next")).line, 3);
});
