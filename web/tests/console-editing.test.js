// Typing into the console's boxes, and changing the craft in its past.

import assert from "node:assert/strict";
import { test } from "node:test";

import { box, openConsole, openTwins, region, shows, standsAt, until } from "./console-harness.js";
import { enter, press, tab, testInBothBrowsers } from "./harness.js";

const MILLISECOND = 1e6;

testInBothBrowsers("a value goes where it was typed, though another processor stops meanwhile", async (t) => {
  const { page, call } = await openTwins(t, "processors", "--paused");
  await call("break_at", { processor: "b", at: "NEXT" });
  const peek = (...paths) => call("peek", { paths });

  /** Types into a box of the processor `a`, lets `b` stop at its breakpoint, and only then presses Enter. */
  async function typeDuringStop(view, label, text) {
    await tab(page, "Processors");
    await page.getByRole("radio", { name: "a" }).check();
    await page.getByText("of a", { exact: true }).waitFor();
    await tab(page, view);
    if (view === "Variables") await box(page, "Search variables").fill(label);
    await box(page, label).fill(text);
    const before = await call("status");
    await call("run");
    const stop = await until(async () => {
      const status = await call("status");
      return status.state === "paused" && status.nanoseconds > before.nanoseconds && status;
    });
    await standsAt(page, stop.nanoseconds);
    await page.keyboard.press("Enter");
    // The stop is shown once the typing is over.
    await page.getByText("of b", { exact: true }).waitFor();
  }

  await typeDuringStop("Processors", "Address 0010", "5A");
  assert.deepEqual(await peek("a[0x10]", "b[0x10]"), [0x5a, 0]);
  await typeDuringStop("Processors", "Register r[9]", "BEEF");
  assert.deepEqual(await peek("a.r[9]", "b.r[9]"), [0xbeef, 0]);
  await typeDuringStop("Variables", "gauge.level", "7");
  assert.deepEqual(await peek("gauge.level"), [7]);
  await typeDuringStop("Processors", "Break at", "FAR");
  await region(page, "Breakpoints").getByText("a at FAR").waitFor();
});

test("a cell that has been clicked keeps the focus when another processor stops", async (t) => {
  const { page, call } = await openTwins(t, "processors", "--paused");
  await call("break_at", { processor: "b", at: "NEXT" });
  await box(page, "Address 0010").click();
  await call("run");
  const stop = await until(async () => {
    const status = await call("status");
    return status.state === "paused" && status.nanoseconds > 0 && status;
  });
  await standsAt(page, stop.nanoseconds);
  await page.keyboard.type("5A");
  await page.keyboard.press("Enter");
  await page.getByText("of b", { exact: true }).waitFor();
  assert.deepEqual(await call("peek", { paths: ["a[0x10]", "b[0x10]"] }), [0x5a, 0]);

  await enter(box(page, "Address 0010"), "1FF");
  await page.getByText("does not fit in 8 bits").waitFor();
});

testInBothBrowsers("each box takes addresses and values as the page shows them", async (t) => {
  const { page, call } = await openTwins(t, "processors", "--paused");
  // `ADD` is a label, `ACE` is none, and an offset is decimal.
  const places = { "0099": 0x99, "0x009A (NEXT, count.asm:5)": 0x9a, ACE: 0xace, "ADD+10": 0x99 + 10 };
  for (const [typed, address] of Object.entries(places)) {
    await enter(box(page, "Break at"), typed);
    await shows(page, "Break at", "");
    assert.equal((await call("breakpoints")).at(-1).places[0].address, address, typed);
  }
  await enter(box(page, "Show code at"), "009B");
  await region(page, "Code").locator("tr.sought", { hasText: "009B" }).waitFor();
  for (const memory of ["a", "b_ram"]) {
    await box(page, "of").selectOption(memory);
    await shows(page, "Show memory at", "");
    await enter(box(page, "Show memory at"), "0099");
    // 0x13 is the opcode of `INC 3`.
    await shows(page, "Address 0099", "13");
    await enter(box(page, "Show memory at"), "F00");
    await box(page, "Address 0F00").waitFor();
  }

  await tab(page, "Variables");
  await box(page, "Search variables").fill("level");
  await enter(box(page, "gauge.level"), "-2.5e-7 m");
  await shows(page, "gauge.level", "-2.5e-7");
});

testInBothBrowsers("Go to takes times and dates as the page shows them", async (t) => {
  const files = { "a.seqn": "A2030-100T12:00:00 NO_OP" };
  const { page } = await openConsole(t, "sequence", files, "galileo", "a.seqn", "--tcp", "0", "--at", "1.25s");
  await standsAt(page, 1250 * MILLISECOND);
  const clock = await page.locator("header time").innerText();
  const date = await page.getByText(/^2030-100T/).innerText();
  for (const shown of [clock, date, "1.250"]) {
    await enter(page.getByLabel("Go to"), "-00:00:00.5");
    await standsAt(page, -500 * MILLISECOND);
    await enter(page.getByLabel("Go to"), shown);
    await standsAt(page, 1250 * MILLISECOND);
  }
});

testInBothBrowsers("a change in the past asks before it discards the later history", async (t) => {
  const { page, call, check, entry } = await openTwins(t, "processors", "--at", "9ms");
  const present = async () => (await call("status")).present;
  await enter(page.getByLabel("Go to"), "2 ms");
  await page.getByText("In the past").waitFor();
  const digest = await call("digest");

  const changes = [
    () => enter(box(page, "Address 0010"), "5A"),
    () => enter(box(page, "Register d"), "5A"),
    () => entry('poke("gauge.level", 3)'),
    () => tab(page, "Failures").then(() => press(page, "Inject b.off")),
  ];
  for (const change of changes) {
    await change();
    await page.getByRole("dialog").getByText("up to 00:00:00.009000").waitFor();
    await press(page, "Keep the history");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    assert.equal(await present(), 9 * MILLISECOND);
    assert.equal(await call("digest"), digest);
  }

  // An entry that only looks needs no consent.
  await entry('peek("gauge.level") * 100');
  await page.getByRole("log").getByText("150").waitFor();
  await press(page, "Inject a.off");
  await page.getByRole("dialog").waitFor();
  await check();
  await press(page, "Discard it and change");
  await page.getByText("1 of 2 have failed").waitFor();
  assert.equal(await present(), 2 * MILLISECOND);
});

testInBothBrowsers("a rewiring asks before it discards all history", async (t) => {
  const { page, call, entry } = await openTwins(t, "processors", "--at", "9ms");
  await entry('create("latch", "spare")');
  await page.getByRole("dialog").getByText("Discard all history?").waitFor();
  assert.equal((await call("status")).start, 0);
  await press(page, "Discard it and change");
  await entry("history().start");
  await page.getByRole("log").getByText("9000000").waitFor();
});

testInBothBrowsers("a double click on Inject leaves the failure set", async (t) => {
  const { page, call } = await openTwins(t, "failures", "--paused");
  // The delay lets the page show the failure before the second click.
  await page.getByRole("button", { name: "Inject a.off" }).dblclick({ delay: 100 });
  await press(page, "Inject b.off");
  await page.getByText("2 of 2 have failed").waitFor();
  await press(page, "Clear b.off");
  await page.getByText("1 of 2 have failed").waitFor();
  assert.deepEqual(
    (await call("failures")).map(({ failed }) => failed),
    [true, false],
  );
});
