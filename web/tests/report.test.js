// Tests in a browser of the HTML page that `flatsat validate --report` writes.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { HOSTILE, ROOT, isFirefox, press, testInBothBrowsers } from "./harness.js";
import { openReport } from "./pages.js";

const UNSAFE = readFileSync(join(ROOT, "firmware-samples/sequences/unsafe-imaging.seqn"), "utf8");

testInBothBrowsers("a violation leads to its line and its time", async (t) => {
  const { page, check, status, report } = await openReport(t, { "a.seqn": UNSAFE }, ["galileo", "a.seqn"]);
  assert.equal(status, 1);
  assert.match(await page.locator("main").innerText(), /^FAIL: 4 violations/);
  const violation = page.locator("article", { hasText: "POWER_BUDGET" });
  assert.equal(await violation.locator(".whole").textContent(), report.violations[2].shell);

  await violation.getByRole("link", { name: "a.seqn:11" }).click();
  const line = page.locator("tr.chosen:focus");
  assert.match(
    await line.innerText(),
    /11\s+R00:00:01 POWER "TRANSMITTER" "ON".*59\.000\s+59\.067\s+0\.067\s+POWER_BUDGET/s,
  );
  const { y } = await line.boundingBox();
  // The line has been scrolled into the window, which is 768 pixels high.
  assert.ok(y > 0 && y < 768);

  await page.locator("article", { hasText: "TAPE_REVERSAL" }).getByRole("link", { name: "at 67.067 s" }).click();
  // The timeline shows the 10 s around that time, and Enter presses its focused button, which zooms in.
  await page.getByText("00:01:02.067 to 00:01:12.067").waitFor();
  await page.keyboard.press("Enter");
  await page.getByText("00:01:04.567 to 00:01:09.567").waitFor();

  assert.match(await page.locator("#limits").innerText(), /POWER_BUDGET.*470 W\s+505 W\s+59.067\s+-35 W\s+broken/);
  const provenance = await page.locator("#provenance").innerText();
  for (const part of [report.digest, createHash("sha256").update(UNSAFE).digest("hex"), "firmware", "dictionary"]) {
    assert.ok(provenance.includes(part), part);
  }
  await check();
  await press(page, "Light or dark");
  await check();
  if (!isFirefox(t)) assert.ok((await page.pdf()).length > 10_000);
});

testInBothBrowsers("what a user typed is shown as typed", async (t) => {
  const name = "<b>'a&.seqn";
  const files = {
    [name]: `R1 POWER "HEATER_A" "ON" # ${HOSTILE}\n`,
    "rule.rhai": `never(${JSON.stringify(HOSTILE)}, flag("power.heater_a"), #{ message: ${JSON.stringify(HOSTILE)} });
      on_change("power.heater_a", |on| warn(${JSON.stringify(HOSTILE)}));`,
    "w.toml": `[[waiver]]\nrule = '''${HOSTILE}'''\nline = 1\nfrom = 0\nto = 99\nopen = true\nreason = '''${HOSTILE}'''`,
  };
  const { page, check, status } = await openReport(
    t,
    files,
    ["cassini", name, "--rules", "rule.rhai", "--waive", "w.toml"],
    "dark",
  );
  assert.equal(status, 0);
  await page.getByText(`"ON" # ${HOSTILE}`).waitFor();
  for (const part of ["#violations", "#waivers", "#warnings", "#provenance"]) {
    assert.ok((await page.locator(part).textContent()).includes(HOSTILE), part);
  }
  await check();
});

test("a peak of a nanosecond is drawn among 200,000 points", async (t) => {
  const rules = `
    define_element("gauge", #{
        variables: #{ level: 0, count: 0 },
        start: || repeat_timer("tick", "100 us"),
        timers: #{
            tick: || { this.count += 1; this.level = if this.count == 123457 { set_timer("fall", 1); 100 } else { this.count % 7 }; },
            fall: || this.level = 0,
        },
    });
    create("gauge", "gauge");
    log_changes("gauge.level");`;
  const { page, check } = await openReport(t, { "r.rhai": rules }, ["balloon", "--rules", "r.rhai", "--for", "20 s"]);
  const chart = page.locator("figure", { hasText: "gauge.level" });
  assert.match(await chart.innerText(), /from 0 to 100; thinned/);
  // The columns that have the line's blue in the top third.
  const columns = await chart.locator("canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height / 3);
    const pixels = [...Array(data.length / 4).keys()].filter((at) => data[4 * at + 2] > data[4 * at] + 80);
    return new Set(pixels.map((at) => at % canvas.width)).size;
  });
  assert.ok(columns >= 1 && columns <= 4, `${columns}`);
  await check();
});

test("a long sequence comes a page at a time", async (t) => {
  const sequence = 'R1 POWER "HEATER_A" "ON"\n'.repeat(450) + "R1 CAMERA_SHUTTER 10 # cold\n";
  const { page } = await openReport(t, { "a.seqn": sequence }, ["cassini", "a.seqn"]);
  await page.getByText("1 to 200 of 451 rows").waitFor();
  await page.getByRole("link", { name: "a.seqn:451" }).first().click();
  await page.getByText("401 to 451 of 451 rows").waitFor();
  await page.getByLabel("Find", { exact: true }).fill("COLD");
  await page.getByText("1 matching row").waitFor();
});

testInBothBrowsers("Find takes a rule's name", async (t) => {
  const { page, report } = await openReport(t, { "a.seqn": UNSAFE }, ["galileo", "a.seqn"]);
  await page.getByLabel("Find", { exact: true }).fill("tape_reversal ");
  await page.getByText("1 matching row").waitFor();
  const { line } = report.violations.find(({ rule }) => rule === "TAPE_REVERSAL");
  assert.equal(await page.locator("#listing td").first().innerText(), `${line}`);
});

test("a timing rule says by how much it was broken, and has a margin", async (t) => {
  const sequence = 'R1 POWER "CAMERA" "ON"\nR37 CAMERA_SHUTTER 10\n';
  const { page } = await openReport(t, { "a.seqn": sequence }, ["galileo", "a.seqn"]);
  await page.locator("article").getByText("camera.powered was on for 37 s of the 60 s required").waitFor();
  const row = await page.locator("#limits tr", { hasText: "CAMERA_WARMUP" }).innerText();
  assert.match(row, /at least 60 s\s+37 s\s+[\d.]+\s+-23 s\s+broken/);
});
