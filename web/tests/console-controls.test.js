// The console's bar and prompt, and what a reload keeps.

import assert from "node:assert/strict";
import { test } from "node:test";

import { box, openTwins, shows, standsAt, stateIs, until } from "./console-harness.js";
import { enter, press, tab, testInBothBrowsers } from "./harness.js";

testInBothBrowsers("a reload keeps the charts, the processor, the memory page and the theme", async (t) => {
  const { page, call, check } = await openTwins(t, "sequence", "--paused");
  // The user turns from the processor that has stopped to the other one.
  await call("break_at", { processor: "a", at: "NEXT" });
  await press(page, "Run");
  await page.getByRole("radio", { name: "b" }).check();
  await page.getByText("of b", { exact: true }).waitFor();
  await enter(box(page, "Show memory at"), "0300");
  await box(page, "Address 0300").waitFor();
  await press(page, "Light or dark");
  await tab(page, "Variables");
  await box(page, "Search variables").fill("level");
  await press(page, "Chart gauge.level");
  await box(page, "The last").selectOption("hour");
  await page.locator("figure").getByText("1.5 m").waitFor();

  await page.reload();
  await page.locator("figure").getByText("1.5 m").waitFor();
  await shows(page, "The last", "hour");
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
  await tab(page, "Processors");
  await page.getByText("of b", { exact: true }).waitFor();
  await box(page, "Address 0300").waitFor();
  await check();
});

test("a server that has died is not shown as running", async (t) => {
  const { page, call } = await openTwins(t, "sequence");
  await stateIs(page, "Running");
  await call("quit");
  await stateIs(page, "Disconnected");
  assert.ok(await page.getByRole("button", { name: "Run", exact: true }).isDisabled());
});

test("the slider follows the craft after a drag that ends where it began", async (t) => {
  const { page, call } = await openTwins(t, "sequence", "--at", "8ms");
  await shows(page, "Time", "1000");
  const { x, y, width, height } = await box(page, "Time").boundingBox();
  await page.mouse.move(x + width - 3, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.move(x + width + 20, y + height / 2);
  await page.mouse.up();
  await call("go_to", { time: "2 ms" });
  await shows(page, "Time", "250");

  await page.mouse.move(x + width / 4, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x - 20, y + height / 2);
  await page.mouse.up();
  await standsAt(page, 0);
});

test("a page that is loaded during a long entry can interrupt it", async (t) => {
  const { page, entry } = await openTwins(t, "sequence", "--paused");
  await entry('run_for("3000 d")');
  await stateIs(page, "Working");
  await page.reload();
  await page.getByText("Flatsat is busy").waitFor();
  await press(page, "Pause");
  await page.getByRole("log").getByText("interrupted").waitFor();
  await stateIs(page, "Paused");
});

test("the prompt has its own help, and the arrow keys keep an unsent entry", async (t) => {
  const { page, entry } = await openTwins(t, "sequence", "--paused");
  await entry("help");
  const help = await until(async () => (await page.getByRole("log").innerText()).match(/Entries are.*/s)?.[0]);
  assert.match(help, /Ctrl\+Space completes.*step_over/s);
  assert.doesNotMatch(help, /Ctrl-[CD]|Tab completes/);

  const prompt = page.getByLabel("Rhai");
  await prompt.fill("unsent");
  for (const [key, expected] of [
    ["ArrowDown", "unsent"],
    ["ArrowUp", "help"],
    ["ArrowUp", "help"],
    ["ArrowDown", "unsent"],
  ]) {
    await prompt.press(key);
    assert.equal(await prompt.inputValue(), expected, key);
  }
});
