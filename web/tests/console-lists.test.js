// The console's lists: commands, alarms, messages and failure modes.

import assert from "node:assert/strict";
import { test } from "node:test";

import { box, openConsole, region } from "./console-harness.js";
import { enter, press } from "./harness.js";

const NO_LINK = ["--tcp", "0"];

test("a command that was given up says so, and the lines of two sequences have their files", async (t) => {
  const files = { "heat.seqn": 'R1 POWER "HEATER_A" "ON"', "idle.seqn": "R2 NO_OP" };
  const words = ["cassini", "heat.seqn", "idle.seqn", "--fault", "cds_a.off@0s", "--at", "90s", ...NO_LINK];
  const { page } = await openConsole(t, "sequence", files, ...words);
  const row = (place) => region(page, "Sequence").locator("tr", { hasText: place });
  await row("heat.seqn:1").getByText("given up").waitFor();
  await row("idle.seqn:1").getByText("given up").waitFor();
  await enter(page.getByLabel("Go to"), "0.5");
  await row("heat.seqn:1").getByText("next").waitFor();
  await row("idle.seqn:1").getByText("waiting").waitFor();
});

test("every alarm is in reach, and so is an old violation that still stands", async (t) => {
  const craft = `import "galileo"; limit("STANDING", "power.watts", #{ min: 301 });
    for n in 1..=249 { at(\`\${n + 4000} ms\`, || warn("again")); }`;
  const { page, check } = await openConsole(t, "sequence", { "a.rhai": craft }, "a.rhai", "--at", "5s", ...NO_LINK);
  const standing = region(page, "Alarms").getByText("STANDING");
  await page.getByText("1 to 100 of 250 alarms").waitFor();
  await press(page, "Earlier alarms");
  await page.getByText("101 to 200 of 250 alarms").waitFor();
  await press(page, "Earlier alarms");
  await page.getByText("201 to 250 of 250 alarms").waitFor();
  await standing.waitFor();
  await check();
  await press(page, "Latest");
  await standing.waitFor({ state: "detached" });
  await page.getByLabel("Only the 1 broken now").check();
  await standing.waitFor();
  assert.equal(await region(page, "Alarms").locator("tbody tr").count(), 1);
});

test("a bus's messages are counted, and can be paged to the first", async (t) => {
  const { page, call } = await openConsole(t, "buses", {}, "cassini", "--at", "2s", ...NO_LINK);
  await box(page, "In the last").selectOption("10 seconds");
  const { messages } = await call("bus", { name: "bus", window: "10 s", count: 10_000 });
  assert.ok(messages.length > 100);
  const times = [];
  for (let first = 1; first <= messages.length; first += 100) {
    if (first > 1) await press(page, "Earlier messages");
    const last = Math.min(first + 99, messages.length);
    await page.getByText(`${first} to ${last} of ${messages.length} messages`).waitFor();
    times.push(...(await region(page, "Messages").locator("td:first-child").allInnerTexts()));
  }
  const expected = messages.toReversed().map(({ nanoseconds }) => (nanoseconds / 1e9).toFixed(6));
  assert.deepEqual(times, expected);
});

for (const [craft, command, terminal] of [
  ["cassini", 'POWER "HEATER_A" "ON"', "power_terminal"],
  ["galileo", 'MEM_WRITE "LLM1A" 12288 7', "a.llm1.adapter"],
]) {
  test(`the bus of ${craft} names the terminal and the command of a message`, async (t) => {
    const files = { "a.seqn": `R0.5 ${command}` };
    const { page } = await openConsole(t, "buses", files, craft, "a.seqn", "--at", "1s", ...NO_LINK);
    await page.getByLabel("With").fill(command.toLowerCase());
    await page.getByText("1 message", { exact: true }).waitFor();
    const rows = region(page, "Messages").locator("tbody tr", { hasText: command });
    await rows.getByText(terminal).waitFor();
    await rows.getByText("The craft executed").waitFor();
  });
}

test("a failure mode is found by words in any order", async (t) => {
  const { page } = await openConsole(t, "failures", {}, "cassini", "--set", "dynamics=true", "--paused", ...NO_LINK);
  await box(page, "Search failures").fill("Stuck  thruster");
  await page.getByRole("button", { name: "Inject cds_a.cpu.off" }).waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Inject thruster2.stuck_open" }).waitFor();
});
