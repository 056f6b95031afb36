// Breakpoints in the console, and what the page shows where the craft has stopped.

import assert from "node:assert/strict";
import { test } from "node:test";

import { box, openConsole, openTwins, region, shows, standsAt, stateIs, until } from "./console-harness.js";
import { enter, press, tab } from "./harness.js";

async function addBreakpoint(page, at, condition = "") {
  await box(page, "Condition").fill(condition);
  await enter(box(page, "Break at"), at);
}

test("a mistake in a condition is refused, and one that fails later leaves the verdict a pass", async (t) => {
  const options = ["--tcp", "0", "--paused", "--for", "0.5s", "--json"];
  const { page, order, printed } = await openConsole(t, "processors", {}, "galileo", ...options);
  const mistakes = {
    "1 +": "the condition",
    'peak("a.hlm.cpu.d") == 1': "did you mean `peek`",
    "d == 1": "unknown variable `d`",
    'peek("a.hml.cpu.d") == 1': "a.hml.cpu",
    "hit.adress == 1": "did you mean `address`",
  };
  for (const [condition, complaint] of Object.entries(mistakes)) {
    await addBreakpoint(page, "RTI", condition);
    await page.getByRole("alert").getByText(complaint).waitFor();
  }
  await region(page, "Breakpoints").getByText("None.").waitFor();

  await addBreakpoint(page, "RTI", "hit.address / 0 == 1");
  await shows(page, "Break at", "");
  await press(page, "Run");
  await page.getByRole("status").getByText("Division by zero").waitFor();
  await page.getByRole("button", { name: /^Remove breakpoint/ }).click();
  await region(page, "Breakpoints").getByText("None.").waitFor();
  await press(page, "Run");
  await page.getByRole("status").getByText("the flight is over").waitFor();
  order("quit");
  const { verdict, stopped } = JSON.parse(await printed);
  assert.deepEqual({ verdict, stopped }, { verdict: "pass", stopped: null });
});

test("breakpoints do not double up, and show their conditions", async (t) => {
  const { page, call } = await openTwins(t, "processors", "--paused");
  for (const [at, condition] of [["ADD"], ["0099"], ["count.asm:4"], ["ADD", "now() > 5"], ["0099", "now() > 5"]]) {
    await addBreakpoint(page, at, condition);
    await shows(page, "Break at", "");
  }
  await region(page, "Breakpoints").getByText("if now() > 5").waitFor();
  const conditions = (await call("breakpoints")).map(({ condition }) => condition);
  assert.deepEqual(conditions, [null, "now() > 5"]);
});

test("going to a future time passes a breakpoint, and prints no halt", async (t) => {
  const { page, call, entry } = await openTwins(t, "processors", "--paused");
  await call("break_at", { processor: "a", at: "NEXT" });
  await enter(page.getByLabel("Go to"), "1 ms");
  await standsAt(page, 1e6);
  await entry('"all printed"');
  await page.getByRole("log").getByText("all printed", { exact: true }).waitFor();
  assert.doesNotMatch(await page.getByRole("log").innerText(), /halt/);
});

test("idle shares are those of a whole second after a short run to a breakpoint", async (t) => {
  const { page, call } = await openConsole(t, "processors", {}, "galileo", "--tcp", "0", "--paused");
  const share = async () => (await call("idle"))[0].idle;
  const before = await share();
  await call("break_at", { processor: "a.hlm.cpu", at: "RTI" });
  await press(page, "Run");
  await page.getByRole("status").getByText("a breakpoint").waitFor();
  // The craft has run for 11 µs, so the last second is nearly the same one.
  assert.ok(Math.abs((await share()) - before) < 1e-4);
  await page.getByText("in the last second").waitFor();
  const row = region(page, "Processors").locator("tr.chosen");
  await row.getByText(`${(100 * before).toFixed(1)} % idle`).waitFor();
});

test("the line of a stop is in sight, wherever the user was looking", async (t) => {
  const { page, call } = await openTwins(t, "processors", "--paused");
  await call("break_at", { processor: "a", at: "NEXT" });
  const isInSight = (name) =>
    region(page, name).evaluate((pane) => {
      const row = pane.querySelector("tr.chosen");
      const [inner, outer] = [row?.getBoundingClientRect(), pane.getBoundingClientRect()];
      return row?.textContent.includes("INC") && inner.top >= outer.top && inner.bottom <= outer.bottom;
    });
  const detours = [
    () => enter(box(page, "Show code at"), "FAR"),
    () => region(page, "Source").evaluate((pane) => pane.scrollTo(0, pane.scrollHeight)),
    () => box(page, "File").selectOption("names.inc"),
    () => tab(page, "Buses"),
  ];
  for (const lookAway of detours) {
    await lookAway();
    await until(async () => (await region(page, "Source").isHidden()) || !(await isInSight("Source")));
    await call("run");
    await stateIs(page, "Paused");
    await region(page, "Source").waitFor();
    await until(async () => (await isInSight("Source")) && (await isInSight("Code")));
  }
});

test("Source lists the program's files, and reaches each of their lines", async (t) => {
  const { page } = await openTwins(t, "processors", "--paused");
  await box(page, "File").waitFor();
  assert.deepEqual(await box(page, "File").locator("option").allInnerTexts(), ["count.asm", "names.inc"]);
  await press(page, "Later lines");
  await region(page, "Source").getByText("FAR IDL").waitFor();
  await box(page, "File").selectOption("names.inc");
  await region(page, "Source").getByText("the register that counts").waitFor();
  await press(page, "Follow");
  await region(page, "Source").locator("tr.chosen", { hasText: "BR ADD" }).waitFor();
});
