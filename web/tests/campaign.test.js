// Tests in a browser of the page that `flatsat campaign` writes.

import assert from "node:assert/strict";

import { testInBothBrowsers } from "./harness.js";
import { SMALL_SCREENS, assertFits, openCampaign } from "./pages.js";

/** A campaign whose runs fail if they start more than 1,000 s into the tape. */
const FILES = {
  "send.seqn": 'R1 POWER "CAMERA" "ON"\nR1 POWER "TRANSMITTER" "ON"\n',
  "r.rhai": 'limit("TAPE_LEFT_FOR_THE_ENCOUNTER", "recorder.tape", #{ max: 1000 });',
  "c.rhai": `campaign(#{
      craft: "galileo", sequences: "send.seqn", rules: "r.rhai", runs: 8,
      poke: #{ "recorder.tape": uniform(0.0, 2000.0) },
      measures: #{ peak_power: max_of("power.watts") },
  });`,
};

testInBothBrowsers("the page says what was flown, in what units, and which drawn value is the cause", async (t) => {
  const { page, check, report } = await openCampaign(t, FILES);
  assert.match(await page.locator("header").innerText(), /Flying send\.seqn on galileo/);
  assert.match(await page.locator("tr", { hasText: "peak_power" }).innerText(), /\d W/);
  assert.match(await page.locator("tr", { hasText: "COMMAND_LATE" }).innerText(), /\d s/);
  const [need] = report.rules[0].shrunk.needs;
  assert.match(need, /^it needs recorder\.tape = 100\d/);
  await page.locator("article").getByText(need).waitFor();
  await check();
});

testInBothBrowsers("the page fits a small laptop and a phone", async (t) => {
  const { page, check } = await openCampaign(t, FILES, "dark");
  for (const size of SMALL_SCREENS) await assertFits(page, size);
  await check();
});
