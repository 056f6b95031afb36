// Flatsat in a scratch folder, and a headless browser to look at what it makes.
//
// A test that is declared with `test` browses in Chromium. One that is declared with `testInBothBrowsers` runs twice
// with the same body, the second time in Firefox:
//
//     testInBothBrowsers("the page has a heading", async (t) => {
//       const { page, check } = await browse(t, url);
//       ...
//     });
//
// Both are the system's own browsers: `chromium`, and `firefox-esr` or `firefox`, on the PATH, or else the programs that
// the variables CHROMIUM and FIREFOX name. The tests of a file share the browsers' processes, and every page has its own
// storage. `node --test --test-name-pattern="in Firefox" FILE` runs only the tests in Firefox.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";

import axe from "axe-core";
import { chromium, firefox } from "playwright-core";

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

/** The program that the environment variable names, or else the first of `names` that is on the PATH. */
function program(variable, ...names) {
  const directories = process.env.PATH.split(delimiter);
  const candidates = names.flatMap((name) => directories.map((directory) => join(directory, name)));
  const path = process.env[variable] ?? candidates.find(existsSync);
  assert.ok(path, `${names[0]} is not on the PATH: install it, or set ${variable} to its path`);
  return path;
}

/** Turns off the traffic of Firefox itself, beyond the updates and telemetry that Playwright turns off. */
const QUIET_FIREFOX = {
  // With no names resolved and no proxy, a service that this list misses can still reach nothing.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.prefetch-next": false,
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "browser.region.update.enabled": false,
  "browser.topsites.contile.enabled": false,
  "dom.push.connection.enabled": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

function launchChromium() {
  return chromium.launch({
    executablePath: program("CHROMIUM", "chromium"),
    args: ["--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

function launchFirefox(colorScheme) {
  return firefox.launch({
    // This channel speaks WebDriver BiDi, so it needs no patched build of Firefox. From version 1.65 on, Playwright
    // sends `emulation.setMediaFeaturesOverride`, which Firefox 153 lacks, so package.json holds it at 1.64.
    channel: "moz-firefox",
    executablePath: program("FIREFOX", "firefox-esr", "firefox"),
    firefoxUserPrefs: {
      ...QUIET_FIREFOX,
      "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1,
    },
    // A released Firefox ignores `services.settings.server` without this variable.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
  });
}

/** A promise of each browser that has been launched, by its name. */
const launched = new Map();
after(() => Promise.allSettled([...launched.values()].map(async (browser) => (await browser).close())));

const firefoxTests = new WeakSet();

/** Whether the test `t` browses in Firefox. There it gets no `page.pdf()` and no `download` event, and may lack WebGL. */
export const isFirefox = (t) => firefoxTests.has(t);

/** Declares a test in Chromium, and the same test in Firefox. */
export function testInBothBrowsers(name, body) {
  test(name, body);
  test(`${name}, in Firefox`, (t) => {
    firefoxTests.add(t);
    return body(t);
  });
}

function launchOnce(name, launch) {
  if (!launched.has(name)) launched.set(name, launch());
  return launched.get(name);
}

async function newContext(t, colorScheme) {
  const viewport = { width: 1366, height: 768 };
  if (isFirefox(t)) {
    // Firefox ESR cannot emulate a colour scheme for one page, so each scheme has a process of its own.
    const browser = await launchOnce(`Firefox, ${colorScheme}`, () => launchFirefox(colorScheme));
    return browser.newContext({ viewport });
  }
  const browser = await launchOnce("Chromium", launchChromium);
  return browser.newContext({ viewport, colorScheme });
}

/**
 * A page at laptop size, which can reach nothing but `url`. `check` fails on any error so far, on a serious fault of
 * accessibility, and on any sign that `HOSTILE` was not escaped.
 */
export async function browse(t, url, colorScheme = "light") {
  const context = await newContext(t, colorScheme);
  t.after(() => context.close());
  const page = await context.newPage();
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
