// Tests in a browser that the report's timeline shows what happened, however much it has to put in one pixel.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT, press, testInBothBrowsers } from "./harness.js";
import { SMALL_SCREENS, assertFits, chartOf, coloursOf, openReport, readAt } from "./pages.js";

const UNSAFE = readFileSync(join(ROOT, "firmware-samples/sequences/unsafe-imaging.seqn"), "utf8");
const LANES = "Commands, rules and states";

/** A craft with no processor, whose variables the tests' events set. It executes `GO`, and rejects `WRONG`. */
const RIG = `
  define_element("rig", #{
      variables: #{ x: 0.0, y: 0.0, z: 0.0, heater: false, mode: "idle" },
      timers: #{},
  });
  create("rig", "rig");
  define_command("GO");
  define_command("WRONG");
  mission(#{
      epoch: "2030-001T00:00:00",
      encode: |command| [if command.stem == "GO" { 0 } else { 1 }],
      deliver: |command| if command.bytes[0] == 0 { command_executed(command.tag) } else { command_rejected(command.tag, "no") },
  });`;

/** Flies the rig for 100 s with some more script, so that each second is a hundredth of the timeline. */
const openRig = (t, script, files = {}, words = []) =>
  openReport(t, { "craft.rhai": RIG + script, ...files }, ["craft.rhai", "--for", "100 s", ...words]);

/** Events that give a variable a value from `start` to `end`. */
const pulse = (path, value, start, end, rest = "0.0") =>
  `at("${start} s", || poke("${path}", ${value})); at("${end} s", || poke("${path}", ${rest}));`;

/** A heater that is switched at this period from 20 s to 60 s, and is then on from 70 s to 90 s. */
const thermostat = (period) => `
  define_element("thermostat", #{
      variables: #{ heater: false },
      start: || { set_timer("begin", "20 s"); set_timer("end", "60 s"); set_timer("on", "70 s"); set_timer("off", "90 s"); },
      timers: #{
          begin: || repeat_timer("switch", "${period}"),
          "switch": || this.heater = !this.heater,
          end: || { cancel_timer("switch"); this.heater = false; },
          on: || this.heater = true,
          off: || this.heater = false,
      },
  });
  create("thermostat", "thermostat");
  log_changes("thermostat.heater");`;

const isRed = ([red, green, blue]) => red > green + 80 && red > blue + 80 && Math.abs(green - blue) < 40;
const isBlank = ([, , , alpha]) => alpha === 0;
const isAmber = ([red, green, blue]) => red > green && green > blue + 40;
const share = (colours, fits) => colours.filter(fits).length / colours.length;
const countOfShades = (colours) => new Set(colours.map(String)).size;

testInBothBrowsers("the pointer on a violation of an instant reads as broken", async (t) => {
  const { page, report } = await openReport(t, { "a.seqn": UNSAFE }, ["galileo", "a.seqn"]);
  const lanes = chartOf(page, LANES);
  const { start } = report.violations.find(({ rule }) => rule === "TAPE_REVERSAL");
  const onIt = await readAt(lanes, start / report.simulated_seconds, "TAPE_REVERSAL");
  assert.equal(onIt, "TAPE_REVERSAL is broken at 00:01:07.067");
  assert.equal(await readAt(lanes, 0.1, "TAPE_REVERSAL"), "TAPE_REVERSAL is kept");
});

testInBothBrowsers("only the variable that broke a shared limit is shaded", async (t) => {
  const limits = 'for axis in ["x", "y", "z"] { limit("SPEED", `rig.${axis}`, #{ max: 10 }); }';
  const { page } = await openRig(t, limits + pulse("rig.y", "30.0", 40, 60));
  for (const path of ["rig.x", "rig.z"]) {
    assert.ok(share(await coloursOf(chartOf(page, path), [0.45, 0.55]), isBlank) > 0.9, path);
  }
  assert.ok(share(await coloursOf(chartOf(page, "rig.y"), [0.45, 0.55]), isRed) > 0.9);
  assert.match(await readAt(chartOf(page, LANES), 0.5, "SPEED"), /^SPEED is broken by rig\.y from/);
  assert.deepEqual(await page.locator("#limits .badge").allInnerTexts(), ["kept", "broken", "kept"]);
});

testInBothBrowsers("a waived limit is nowhere red on a pass", async (t) => {
  const files = {
    "a.seqn": "R39 GO\n",
    "w.toml": '[[waiver]]\nrule = "SPEED"\nline = 1\nfrom = 0\nto = 99\nreason = "Reviewed"',
  };
  const script = `limit("SPEED", "rig.x", #{ max: 10 }); ${pulse("rig.x", "30.0", 40, 60)}`;
  const { page, check, status } = await openRig(t, script, files, ["a.seqn", "--waive", "w.toml"]);
  assert.equal(status, 0);
  assert.ok(share(await coloursOf(chartOf(page, "rig.x"), [0.45, 0.55]), isAmber) > 0.9);
  assert.equal(await page.locator("#limits .badge").innerText(), "waived");
  await page.locator("#listing").getByText("SPEED (waived)").waitFor();
  assert.equal(await page.locator("main .bad").count(), 0);
  await check();
});

test("a rule is not called kept during a violation that lies in its other lane", async (t) => {
  const files = {
    "a.seqn": "R9 GO\n",
    "w.toml": '[[waiver]]\nrule = "SPEED"\nline = 1\nfrom = 0\nto = 30\nreason = "Reviewed"',
  };
  const pulses = pulse("rig.x", "30.0", 10, 20) + pulse("rig.x", "30.0", 40, 60);
  const { page } = await openRig(t, `limit("SPEED", "rig.x", #{ max: 10 }); ${pulses}`, files, [
    "a.seqn",
    "--waive",
    "w.toml",
  ]);
  const lanes = chartOf(page, LANES);
  assert.match(await readAt(lanes, 0.15, "✕ SPEED"), /is broken .*, and waived$/);
  assert.match(await readAt(lanes, 0.5, "SPEED (waived)"), /is broken .* to 00:01:00.000$/);
});

testInBothBrowsers("a heater that switches fast is not drawn or read as on", async (t) => {
  const { page } = await openRig(t, thermostat("20 ms"));
  const lanes = chartOf(page, LANES);
  assert.ok(countOfShades(await coloursOf(lanes, [0.42, 0.48], "heater")) > 1);
  assert.equal(countOfShades(await coloursOf(lanes, [0.82, 0.88], "heater")), 1);
  assert.match(await readAt(lanes, 0.45, "heater"), /is switching: it changes \d+ times/);
  assert.match(await readAt(lanes, 0.85, "heater"), /is on at/);
});

test("where a flag's changes were thinned out, no zoom shows it as steady", async (t) => {
  const { page } = await openRig(t, thermostat("200 us"));
  for (let count = 0; count < 18; count += 1) await press(page, "Zoom in");
  const lanes = chartOf(page, LANES);
  assert.match(await readAt(lanes, 0.5, "heater"), /is switching more often than the page can hold/);
});

test("the pointer on a brief pulse reads the pulse", async (t) => {
  const pulses = pulse("rig.heater", true, 50, 50.001, false) + pulse("rig.x", "30.0", 50, 50.001);
  const { page } = await openRig(t, `log_changes(["rig.heater", "rig.x"]); ${pulses}`);
  const when = "from 00:00:50.000 to 00:00:50.001";
  assert.equal(await readAt(chartOf(page, LANES), 0.5, "heater"), `rig.heater is on ${when}`);
  assert.equal(await readAt(chartOf(page, "rig.x"), 0.5), `between 0 and 30 ${when}`);
});

test("a rejected command is not shown as executed, nor hidden by its neighbour", async (t) => {
  const { page } = await openRig(t, "", { "a.seqn": "R50 WRONG\nR0.001 GO\n" }, ["a.seqn"]);
  const reading = await readAt(chartOf(page, LANES), 0.5, "commands");
  assert.equal(reading, "line 1: WRONG, rejected at 00:00:50.000: no; 1 more here");
});

test("a lane's label is whole, however long it is", async (t) => {
  const rule = "PROPELLANT_LINE_TEMPERATURE_BELOW_THE_FREEZING_POINT_OF_HYDRAZINE";
  const { page } = await openRig(t, `never("${rule}", flag("rig.x")); ${pulse("rig.x", "1.0", 40, 60)}`);
  for (const size of SMALL_SCREENS) {
    await assertFits(page, size);
    const lanes = chartOf(page, LANES);
    assert.equal(await lanes.locator("li span").nth(1).textContent(), `✕ ${rule}`);
    assert.match(await readAt(lanes, 0.5, rule), /HYDRAZINE is broken/);
  }
});

testInBothBrowsers("the report fits a small laptop and a phone", async (t) => {
  const { page, check } = await openReport(t, { "a.seqn": UNSAFE }, ["galileo", "a.seqn"], "dark");
  await chartOf(page, LANES).waitFor();
  for (const size of SMALL_SCREENS) await assertFits(page, size);
  await check();
});

test("an axis shows large numbers whole, on a phone too", async (t) => {
  const far = 'at("0 s", || poke("rig.x", -149597870000.0));';
  const { page } = await openRig(
    t,
    `log_changes("rig.x"); ${far} ${pulse("rig.x", "-149597860000.0", 40, 60, "-149597870000.0")}`,
  );
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    // Only the labels of a vertical axis are aligned to the right.
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      if (this.textAlign === "right") globalThis.labels?.push({ text, left: x - this.measureText(text).width });
      fillText.call(this, text, x, y);
    };
  });
  for (const size of SMALL_SCREENS) {
    await assertFits(page, size);
    await page.evaluate(() => (globalThis.labels = []));
    await press(page, "Zoom in");
    const labels = await page.evaluate(() => globalThis.labels);
    assert.ok(
      labels.some(({ text }) => Number(text) === -149597870000),
      JSON.stringify(labels),
    );
    assert.deepEqual(
      labels.filter(({ left }) => left < 0),
      [],
    );
  }
});
