// Drives the web console in a browser. `check` fails on any error of the page so far, on a serious
// fault of accessibility, and if the markup in `HOSTILE` was not escaped. `order` types a line on
// the standard input of `flatsat serve`.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { shows } from "./console-harness.js";
import { HOSTILE, ROOT, browse, enter, flatsat, folder, press, serve, tab } from "./harness.js";

const sample = (name) => join(ROOT, "firmware-samples/sequences", name);

test("a breakpoint, an edit, a step back and a failure, which all replay", async (t) => {
  const cwd = folder(t, { "again.rhai": 'import "galileo"; replay("inputs.jsonl"); print(digest());' });
  const { url, printed, order } = await serve(t, cwd, "galileo", sample("imaging.seqn"), "--paused", "--json");
  const { page, check } = await browse(t, url);
  await tab(page, "Processors");
  await enter(page.getByLabel("Break at"), "RTI");
  await page.getByText("a.hlm.cpu at RTI").waitFor();
  await tab(page, "Sequence");
  await press(page, "Run");
  await page.getByRole("status").getByText("a breakpoint: `a.hlm.cpu` is at 0x").waitFor();
  const next = (text) => page.getByRole("region", { name: "Source" }).locator("tr.chosen", { hasText: text }).waitFor();
  await next(/RTI\s+DEC/);
  // The breakpoint is marked both in the source and in the disassembly.
  assert.equal(await page.locator('.mark[aria-pressed="true"]').count(), 2);
  await page
    .getByText(/9\d\.\d % idle/)
    .first()
    .waitFor();
  await check();

  const before = await page.getByLabel("Register r[4]", { exact: true }).inputValue();
  await press(page, "Step");
  await next("SAV");
  await press(page, "Step");
  await page.getByRole("region", { name: "Code" }).locator("tr.chosen", { hasText: "DEC R2" }).waitFor();
  await enter(page.getByLabel("Register r[4]", { exact: true }), "beef");
  await shows(page, "Register r[4]", "BEEF");
  await page.keyboard.press("Alt+b");
  await next("SAV");
  await shows(page, "Register r[4]", before);
  await page.getByText("In the past").waitFor();

  await enter(page.getByLabel("Show memory at"), "0x3000");
  await enter(page.getByLabel("Address 3001"), "5a");
  await press(page, "Discard it and change");
  await shows(page, "Address 3001", "5A");
  await enter(page.getByLabel("Address 3001"), "100");
  await page.getByRole("alert").getByText("does not fit").waitFor();
  await page.getByRole("button", { name: /^Remove breakpoint/ }).click();

  await tab(page, "Failures");
  await press(page, "Inject a.llm1.cpu.off");
  await page.getByText("1 of 9 have failed").waitFor();
  await check();
  await page.getByLabel("Speed").selectOption("10×");
  await press(page, "Run");
  await page.getByRole("button", { name: /\d alarm/ }).click();
  await page.getByText("the heartbeat of LLM1A has not advanced for 2 s").waitFor();
  await press(page, "Pause");
  await page.getByText("Paused").waitFor();
  await check();

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save inputs")]);
  await download.saveAs(join(cwd, "inputs.jsonl"));
  order("quit");
  assert.equal(flatsat(cwd, "run", "again.rhai").stdout.trim(), JSON.parse(await printed).digest);
  await page.getByText("The connection to Flatsat has ended").waitFor();
});

test("every other view of a craft with a body, in the dark", async (t) => {
  const options = ["--set", "dynamics=true", "--fault", "thruster2.stuck_open@20s", "--at", "20.1s"];
  const { url } = await serve(t, ROOT, "cassini", sample("turn.seqn"), ...options);
  const { page, check } = await browse(t, url, "dark");
  await page.getByText("▶ next").waitFor();

  await tab(page, "Buses");
  await page.getByLabel("Terminal").selectOption("3 aacs_b.chip");
  await page.getByText(/The filters hide \d+ messages/).waitFor();
  const transfers = await page.locator("#view-buses td:nth-child(3)").allInnerTexts();
  assert.ok(transfers.length > 0 && transfers.every((transfer) => transfer.includes("RT3/")), `${transfers}`);
  await check();

  await tab(page, "Variables");
  await page.getByLabel("Search variables").fill("body.omega[2]");
  await press(page, "Chart body.omega[2]");
  await page.locator("figure").getByText("rad/s").waitFor();
  await check();

  await tab(page, "Wiring");
  await page.getByRole("button", { name: "+ aacs_a" }).press("Enter");
  await page.getByRole("button", { name: "cpu mil1750a" }).click();
  await page.getByText("aacs_a.cpu.memory").first().waitFor();
  await check();

  await page.getByRole("tab", { name: "Wiring" }).press("ArrowRight");
  await page.getByText(/thruster2\s+firing/).waitFor();
  await page.locator(".stage").getByText("thruster2").waitFor();
  await page.locator(".stage").getByText("Sun").waitFor();
  await check();

  // The slider has 1,000 steps, so this goes half way back, to before the fault.
  await page.getByLabel("Time", { exact: true }).fill("500");
  await page.getByText(/thruster2\s+off/).waitFor();
  await press(page, "To the present");
  await page.getByText(/thruster2\s+firing/).waitFor();
});

test("a craft with no mission shows its users' text as typed, and takes scripts", async (t) => {
  const cwd = folder(t, {
    "a.asm": `LOOP INC 3 ; ${HOSTILE}\n BR LOOP\n END\n`,
    "a.rhai": `create("cdp1802", "cpu", #{ clock: "1 MHz" }); create("ram", "constructor", #{ size: 256 });
      splice("cpu.memory", "constructor.bus"); load("constructor", "a.asm"); at("1 ms", || warn(${JSON.stringify(HOSTILE)}));`,
  });
  const { page, check } = await browse(t, (await serve(t, cwd, "a.rhai", "--at", "2 ms")).url);
  await page.getByRole("region", { name: "Alarms" }).getByText(HOSTILE).waitFor();
  await tab(page, "Processors");
  await page.getByText(`INC 3 ; ${HOSTILE}`).waitFor();
  for (const view of ["Buses", "Variables", "Failures", "Wiring", "3D"]) {
    await tab(page, view);
    await page.getByRole("tabpanel").locator(".pane, .empty").first().waitFor();
    await check();
  }

  const prompt = page.getByLabel("Rhai");
  const log = page.getByRole("log");
  await prompt.fill('peek("cpu.ins');
  await prompt.press("Control+Space");
  await page.waitForFunction(() => document.querySelector("textarea").value === 'peek("cpu.instructions');
  await enter(prompt, 'peek("cpu.instructions") * 1000');
  // An instruction takes 16 µs at 1 MHz, so 125 of them have run in 2 ms.
  await log.getByText("125000").waitFor();
  await enter(prompt, "nonsense(");
  await log.getByText("error:").waitFor();
  await enter(prompt, 'run_for("30 d")');
  await press(page, "Pause");
  await log.getByText("interrupted").waitFor();
  await check();
});
