// What the tests of the console share: a small craft, and ways to start the console and to ask it things.

import { browse, enter, folder, serve } from "./harness.js";

/**
 * The files of `twins.rhai`, a craft with two 1802s. An instruction takes 16 µs. Each processor counts in R3 in a loop
 * at 0x0099, whose label `ADD` could be read as an address. `FAR` is 400 lines further down, and is never reached.
 */
export const TWINS = {
  "count.asm": ` INCLUDE "names.inc"\n BR ADD\n ORG 0x99\nADD INC COUNTER\nNEXT INC 4\n BR ADD\n${"; more\n".repeat(400)}FAR IDL\n END\n`,
  "names.inc": "COUNTER EQU 3 ; the register that counts\n",
  "twins.rhai": `for name in ["a", "b"] {
      create("cdp1802", name, #{ clock: "1 MHz" }); create("ram", name + "_ram", #{ size: 4096 });
      splice(name + ".memory", name + "_ram.bus"); load(name + "_ram", "count.asm");
    }
    define_element("gauge", #{ variables: #{ level: #{ value: 1.5, unit: "m" } } });
    create("gauge", "gauge");`,
};

/**
 * Serves a craft among `files`, and opens the console at a view. `call` makes a call of the API as another program
 * would, and `entry` types at the page's prompt.
 */
export async function openConsole(t, view, files, ...words) {
  const server = await serve(t, folder(t, files), ...words);
  const { page, check } = await browse(t, `${server.url}#${view}`);
  async function call(name, callArguments = {}) {
    const address = server.url.replace("/?", `/api/${name}?`);
    const answer = await (await fetch(address, { method: "POST", body: JSON.stringify(callArguments) })).json();
    if (answer?.error) throw new Error(answer.error);
    return answer;
  }
  const entry = (text) => enter(page.getByLabel("Rhai"), text);
  await page.getByLabel("Rhai").waitFor();
  return { ...server, page, check, call, entry };
}

export const openTwins = (t, view, ...words) => openConsole(t, view, TWINS, "twins.rhai", ...words);

export const box = (page, label) => page.getByLabel(label, { exact: true });

export const region = (page, name) => page.getByRole("region", { name, exact: true });

/** Waits until `read` gives something true, and returns that. */
export async function until(read) {
  const deadline = Date.now() + 30_000;
  while (Date.now() < deadline) {
    const value = await read();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error(`this has not come true: ${read}`);
}

/** Waits until a box shows a value. */
export const shows = (page, label, value) => until(async () => (await box(page, label).inputValue()) === value);

/** Waits until the bar shows that the craft stands at an instant. */
export const standsAt = (page, nanoseconds) => page.locator(`time[data-nanoseconds="${nanoseconds}"]`).waitFor();

export const stateIs = (page, text) => page.locator("#state").getByText(text).waitFor();
