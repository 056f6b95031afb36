// Measures how much a flight is slowed by writing a week's HTML report, and by an open console. The two sides of each
// ratio are measured in turn. Set the environment variable `FLATSAT` to a release build.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { browse, flatsat, folder, press, serve, tab } from "../tests/harness.js";

const CYCLE = ['POWER "HEATER_A" "ON"', "SCAN_SLEW 100 5", 'POWER "HEATER_A" "OFF"', "SCAN_SLEW 90 0"];
/** A sequence with a command every 15 s for a week. */
const WEEK = Array.from({ length: 40_320 }, (_, at) => `R15 ${CYCLE[at % 4]} # step ${at}\n`).join("");

/**
 * @param {() => unknown} action
 * @returns {Promise<number>} Seconds.
 */
async function timed(action) {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

/** @param {number[]} numbers */
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

test("a week's report", async (t) => {
  const cwd = folder(t, { "a.seqn": WEEK });
  const fly = (/** @type {string[]} */ more) =>
    timed(() => assert.equal(flatsat(cwd, "validate", "galileo", "a.seqn", ...more).status, 0));
  const plain = await fly([]);
  const reported = await fly(["--report", "r.html"]);
  const { page } = await browse(t, pathToFileURL(join(cwd, "r.html")).href);
  const opening = await timed(() => page.reload().then(() => page.getByText("of 40,320 rows").waitFor()));
  const drawn = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const zooming = await timed(() => press(page, "Zoom in").then(drawn));
  const megabytes = statSync(join(cwd, "r.html")).size / 1e6;
  console.log(`${(reported / plain).toFixed(2)} times ${plain.toFixed(0)} s; ${megabytes.toFixed(1)} MB`);
  console.log(`it opens in ${opening.toFixed(2)} s, and zooms in ${zooming.toFixed(2)} s`);
});

test("an open console", async (t) => {
  const { url } = await serve(t, folder(t, { "a.seqn": WEEK }), "galileo", "a.seqn", "--rate", "max");
  const now = async () => (await (await fetch(url.replace("/?", "/api/status?"))).json()).nanoseconds;
  /** Nanoseconds of flight in a millisecond. */
  const speed = async () => {
    const from = await now();
    const start = performance.now();
    await new Promise((done) => setTimeout(done, 1500));
    return ((await now()) - from) / (performance.now() - start);
  };
  const { page } = await browse(t, url);
  for (const view of ["Sequence", "Processors", "Buses", "Variables"]) {
    const ratios = [];
    for (let turn = 0; turn < 5; turn += 1) {
      await page.goto("about:blank");
      // Going back to 1 ns and poking a variable discards the recorded future, so each turn is flown anew.
      await fetch(url.replace("/?", "/api/go_to?time=1&"), { method: "POST" });
      await fetch(url.replace("/?", "/api/poke?"), { method: "POST", body: '{"path":"power.heater_b","value":0}' });
      await fetch(url.replace("/?", "/api/run?"), { method: "POST" });
      const alone = await speed();
      await page.goto(url);
      await tab(page, view);
      if (view === "Variables") {
        await page.getByLabel("Search variables").fill("p");
        for (const path of ["power.watts", "platform.cone"]) await press(page, `Chart ${path}`);
      }
      ratios.push(alone / (await speed()));
    }
    console.log(`${view}: ${median(ratios).toFixed(2)} times the run with no page`);
  }
});
