// Flatsat in a scratch folder, and headless Chromium to look at what it makes.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";

import axe from "axe-core";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");
const FLATSAT = resolve(process.env.FLATSAT ?? join(ROOT, "target/debug/flatsat"));

/** Text that would run a script, or add an element, if a page did not escape it. */
export const HOSTILE = `</script><img src=x onerror="document.title='taken'"> & <b>`;

/** A scratch folder with these files, which is removed after the test `t`. */
export function folder(t, files = {}) {
  const path = mkdtempSync(join(tmpdir(), "flatsat-"));
  Object.entries(files).forEach(([name, text]) => writeFileSync(join(path, name), text));
  t.after(() => rmSync(path, { recursive: true }));
  return path;
}

export function flatsat(cwd, ...words) {
  return spawnSync(FLATSAT, words, { cwd, encoding: "utf8", maxBuffer: Infinity });
}

/** Starts `flatsat serve`. Returns the console's address, a promise of the standard output, and a way to type a line. */
export async function serve(t, cwd, ...words) {
  const child = spawn(FLATSAT, ["serve", ...words], { cwd });
  t.after(() => child.kill());
  const printed = child.stdout.toArray().then((parts) => parts.join(""));
  const said = [];
  const url = await new Promise((found, fail) => {
    createInterface(child.stderr)
      .on("line", (line) => (line.startsWith("console: ") ? found(line.slice(9)) : said.push(line)))
      .on("close", () => fail(new Error(said.join("\n"))));
  });
  return { url, printed, order: (line) => child.stdin.write(`${line}\n`) };
}

/**
 * A page at laptop size, which can reach nothing but `url`. `check` fails on any error so far, on a serious fault of
 * accessibility, and on any sign that `HOSTILE` was not escaped.
 */
export async function browse(t, url, colorScheme = "light") {
  const onPath = process.env.PATH.split(delimiter).map((directory) => join(directory, "chromium"));
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
    args: ["--enable-unsafe-swiftshader", "--disable-quic"],
  });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, colorScheme });
  const errors = [];
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  page.on("pageerror", (error) => errors.push(error.stack));
  await page.route(
    (other) => other.origin !== new URL(url).origin,
    (route) => {
      errors.push(`the page asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  await page.goto(url);
  async function check() {
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    const findings = serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    assert.deepEqual([...errors, ...findings], []);
    assert.notEqual(await page.title(), "taken");
    assert.equal(await page.locator("img, b").count(), 0);
  }
  return { page, check };
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const tab = (page, name) => page.getByRole("tab", { name }).click();

export async function enter(field, text) {
  await field.fill(text);
  await field.press("Enter");
}
