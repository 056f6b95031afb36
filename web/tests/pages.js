// Opens the pages that Flatsat writes, and looks at their charts and their layout.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { browse, flatsat, folder } from "./harness.js";

/** The sizes of a small laptop's window and of a phone's screen. */
export const SMALL_SCREENS = [
  { width: 1024, height: 768 },
  { width: 360, height: 740 },
];

/** Runs Flatsat with `--json` in a folder with these files, and opens the page that it has written at `path`. */
async function openPage(t, files, words, path, colorScheme) {
  const cwd = folder(t, files);
  const { status, stdout, stderr } = flatsat(cwd, ...words, "--json");
  // The status is 0 for a pass, 1 for a failure, and 2 for an error.
  assert.ok(status < 2, stderr);
  const report = JSON.parse(stdout);
  return { status, report, cwd, ...(await browse(t, pathToFileURL(join(cwd, path)).href, colorScheme)) };
}

/** Runs `flatsat validate` with the arguments `words`, and opens its report. */
export const openReport = (t, files, words, colorScheme) =>
  openPage(t, files, ["validate", ...words, "--report", "r.html"], "r.html", colorScheme);

/** Runs the campaign in the file `c.rhai`, and opens its summary. */
export const openCampaign = (t, files, colorScheme) =>
  openPage(t, files, ["campaign", "c.rhai"], "c.results/summary.html", colorScheme);

/**
 * Runs in the page. Lists each piece of text that is beyond the window, is clipped by an element around it, or lies on
 * another piece.
 */
function faultsOfLayout() {
  const faults = [];
  const { clientWidth, scrollWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.push(`the page is ${scrollWidth} pixels wide`);
  const pieces = [];
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (!node.data.trim()) continue;
    const range = document.createRange();
    range.selectNode(node);
    let clipper = node.parentElement;
    while (clipper && getComputedStyle(clipper).overflowX === "visible") clipper = clipper.parentElement;
    const room = clipper?.getBoundingClientRect() ?? { left: 0, right: clientWidth };
    for (const box of range.getClientRects()) {
      if (box.left < room.left - 1 || box.right > room.right + 1) faults.push(`cut off: ${node.data}`);
      pieces.push({ box, text: node.data });
    }
  }
  // The boxes of neighbouring lines of text can touch by a few pixels.
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
  for (const [index, { box, text }] of pieces.entries()) {
    const other = pieces.slice(index + 1).find((piece) => overlap(box, piece.box));
    if (other) faults.push(`${text} lies on ${other.text}`);
  }
  return faults;
}

/** Gives the page a size, and fails if any of its text is then cut off or lies on other text. */
export async function assertFits(page, size) {
  await page.setViewportSize(size);
  // A finding that is out of view has only a guessed height until it is scrolled to.
  await page.addStyleTag({ content: ".finding { content-visibility: visible; }" });
  // Charts follow their containers a frame later.
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  assert.deepEqual(await page.evaluate(faultsOfLayout), [], `at ${size.width} pixels`);
}

/** The chart whose caption has this title. */
export const chartOf = (page, title) => page.locator("figure", { has: page.locator("strong", { hasText: title }) });

/** The box of a chart's plot, and the height in the window of a lane of it, or else of a row near its top. */
async function rowOf(chart, lane) {
  await chart.scrollIntoViewIfNeeded();
  const plot = await chart.locator(".u-over").boundingBox();
  // The top of a plot has no trace and no line of the grid.
  if (!lane) return { plot, y: plot.y + 4 };
  const row = await chart.locator("li", { hasText: lane }).locator("i").boundingBox();
  return { plot, y: row.y + row.height / 2 };
}

/** Points at a share of a chart's width, in a lane if one is named, and returns what the caption then says. */
export async function readAt(chart, share, lane) {
  const { plot, y } = await rowOf(chart, lane);
  await chart.page().mouse.move(Math.round(plot.x + share * plot.width), Math.round(y), { steps: 2 });
  return chart.locator("figcaption > span").innerText();
}

/** The colours, as `[red, green, blue, alpha]`, of a row of a chart's pixels between two shares of its width. */
export async function coloursOf(chart, [from, to], lane) {
  const { plot, y } = await rowOf(chart, lane);
  return chart.locator("canvas").evaluate(
    (canvas, [left, top, width]) => {
      const origin = canvas.getBoundingClientRect();
      const { data } = canvas.getContext("2d").getImageData(left - origin.x, top - origin.y, width, 1);
      return Array.from({ length: data.length / 4 }, (_, at) => [...data.slice(4 * at, 4 * at + 4)]);
    },
    [plot.x + from * plot.width, y, (to - from) * plot.width],
  );
}
