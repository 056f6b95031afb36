// The console's strip charts.

import assert from "node:assert/strict";
import { test } from "node:test";

import { box, openConsole, openTwins, until } from "./console-harness.js";
import { press } from "./harness.js";

/** Charts a variable. Returns a function that gives each text that has been drawn since, with its left edge. */
async function chart(page, path) {
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    globalThis.drawn = [];
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      const left = x - this.measureText(text).actualBoundingBoxLeft;
      globalThis.drawn.push({ text, left });
      fillText.call(this, text, x, y);
    };
  });
  await box(page, "Search variables").fill(path);
  await press(page, `Chart ${path}`);
  return () => page.evaluate(() => globalThis.drawn);
}

test("an axis shows large numbers whole, and tells near ones apart", async (t) => {
  const { page, call } = await openTwins(t, "variables", "--paused");
  const astronomicalUnit = 149_597_870_700;
  await call("poke", { path: "gauge.level", value: -astronomicalUnit });
  await call("go_to", { time: "1 ms" });
  await call("poke", { path: "gauge.level", value: -astronomicalUnit + 900 });
  await call("evaluate", { entry: 'run_for("1 ms")' });
  const drawn = await chart(page, "gauge.level");
  const marks = await until(async () => {
    const large = (await drawn()).filter(({ text }) => Math.abs(Number(text)) > 1e9);
    return large.length > 0 && large;
  });
  assert.ok(new Set(marks.map(({ text }) => text)).size > 1);
  for (const { text, left } of marks) assert.ok(left >= 0, `${text} begins ${-left} pixels off the chart`);
});

test("a chart keeps its trace when its window is shortened and lengthened", async (t) => {
  // The element's work makes the craft too slow for a new chart to replay the whole minute.
  const craft = `define_element("busy", #{
      variables: #{ sum: 0 },
      inputs: #{ tick: #{ type: "pulse", receive: || for n in 0..500_000 { this.sum = (this.sum + n) % 7; } } },
    });
    create("busy", "busy"); create("clock", "clock", #{ period: "1 s" }); splice("clock.tick", "busy.tick");`;
  const { page, call } = await openConsole(t, "variables", { "a.rhai": craft }, "a.rhai", "--paused", "--rate", "max");
  await chart(page, "clock.ticks");
  await page.locator("figure").waitFor();
  await call("evaluate", { entry: 'at("50 s", || halt())' });
  await press(page, "Run");
  await page.getByRole("status").getByText("halted").waitFor();

  const picture = () => page.locator("figure canvas").evaluate((canvas) => canvas.toDataURL());
  await page
    .locator("figure")
    .getByText(/^(49|50)$/)
    .waitFor();
  const firstSecond = async () => (await call("charts", { paths: ["clock.ticks"], window: "60 s" }))[0].seconds[0];
  assert.equal(await firstSecond(), 0);
  const whole = await picture();
  await box(page, "The last").selectOption("second");
  await until(async () => (await picture()) !== whole);
  await box(page, "The last").selectOption("minute");
  await until(async () => (await picture()) === whole);
  assert.equal(await firstSecond(), 0);
});

test("a chart has its limit lines in a flight that starts paused", async (t) => {
  const files = { "a.rhai": 'import "galileo"; limit("MARGIN", "power.watts", #{ max: 321 });' };
  const { page } = await openConsole(t, "variables", files, "a.rhai", "--tcp", "0", "--paused");
  const drawn = await chart(page, "power.watts");
  await until(async () => (await drawn()).some(({ text }) => text === "MARGIN: at most 321 W"));
});
