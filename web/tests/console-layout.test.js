// The console in a window that is 1,024 pixels wide.

import assert from "node:assert/strict";
import { test } from "node:test";

import { box, openConsole } from "./console-harness.js";
import { press, tab } from "./harness.js";

/** Runs in the page. Lists the controls and texts that overlap, are cut off, or need scrolling sideways. */
function layoutFaults() {
  const faults = [];
  const name = (element) => element.outerHTML.replace(/<!--.*?-->/g, "").slice(0, 120);
  const visible = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());

  const parts = visible(
    ":is(header, .tools, [role=tablist], figcaption) :is(h1, h2, time, span, button, input, select)",
  )
    .filter((element) => !element.querySelector("button, span") && !element.closest("td"))
    .map((element) => ({ element, box: element.getBoundingClientRect() }))
    .filter(({ box }) => box.width > 0);
  for (const [index, { element, box }] of parts.entries()) {
    const room = (element.closest(".pane") ?? document.documentElement).getBoundingClientRect();
    if (box.left < room.left - 1 || box.right > room.right + 1) faults.push(`out of its pane: ${name(element)}`);
    for (const other of parts.slice(0, index)) {
      const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
      const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
      if (across > 1 && down > 1) faults.push(`overlap: ${name(element)} and ${name(other.element)}`);
    }
  }

  // The wiring diagram is a map that is zoomed and scrolled.
  const mayScroll = (element) => element.ariaLabel === "Wiring";
  for (const element of visible("html, header *, .scroll, td, figcaption *")) {
    const clips = element.tagName === "HTML" || getComputedStyle(element).overflowX !== "visible";
    if (clips && !mayScroll(element) && element.scrollWidth > element.clientWidth + 1) {
      faults.push(`cut off: ${name(element)}`);
    }
  }

  const pen = document.createElement("canvas").getContext("2d");
  for (const input of visible("[placeholder]")) {
    const { font, paddingLeft } = getComputedStyle(input);
    pen.font = font;
    const room = input.clientWidth - 2 * parseFloat(paddingLeft);
    if (pen.measureText(input.placeholder).width > room) faults.push(`hint cut off: ${name(input)}`);
  }
  return faults;
}

const CRAFTS = {
  cassini: { options: ["--set", "dynamics=true"], processor: "aacs_a.cpu", search: "body" },
  galileo: { options: [], processor: "a.hlm.cpu", search: "power" },
};

for (const [craft, { options, processor, search }] of Object.entries(CRAFTS)) {
  test(`nothing overlaps or is cut off in any view of ${craft}`, async (t) => {
    const files = {
      "a.rhai": `import "${craft}"; limit("LOW_POWER", "power.watts", #{ max: 301 }); every("8 ms", || warn("again"));`,
      "first_sequence.seqn": 'R0.5 POWER "HEATER_A" "ON"\nR100 SAFE',
      "second_sequence.seqn": "R0.7 NO_OP",
    };
    const words = [...Object.keys(files), ...options, "--tcp", "0", "--at", "1s"];
    const { page, call } = await openConsole(t, "sequence", files, ...words);
    await page.setViewportSize({ width: 1024, height: 768 });
    await call("break_at", { processor, at: "RTI", condition: `peek("${processor}.instructions") > 0` });
    await call("go_to", { time: "1.5 s" });
    await call("run_back");
    await page.getByRole("status").getByText("a breakpoint").waitFor();

    for (const view of ["Processors", "Sequence", "Buses", "Variables", "Failures", "Wiring", "3D"]) {
      await tab(page, view);
      await page.getByRole("tabpanel").locator(".pane, .empty").first().waitFor();
      if (view === "Variables") {
        await box(page, "Search variables").fill("power.watts");
        await press(page, "Chart power.watts");
        await page.locator("figure").waitFor();
        await box(page, "Search variables").fill(search);
        await page.locator(".tree tbody tr").nth(3).waitFor();
      }
      await t.test(view, async () => assert.deepEqual(await page.evaluate(layoutFaults), []));
    }
  });
}
