// The interactive parts of a validation's report: the timeline, and the listing of the command sequences. The rest is
// plain HTML. All times are in seconds.

import "./report.css";

import { setTheme, switchTheme } from "../shared/theme.js";
import { Listing } from "./listing.js";
import { Timeline } from "./timeline.js";

/**
 * @typedef {object} Command
 * @property {string} file
 * @property {number} line
 * @property {string} stem The command's name.
 * @property {string} arguments
 * @property {number | null} due
 * @property {number | null} executed
 * @property {string | null} rejected Why the craft rejected the command, if it did.
 */

/**
 * @typedef {object} Violation
 * @property {string} rule
 * @property {string | null} variable The variable that broke the rule, if that is a limit.
 * @property {number} start
 * @property {number} end
 * @property {boolean} waived
 * @property {string | null} file
 * @property {number | null} line
 */

/**
 * @typedef {import("../shared/chart.js").Plot & { outlined: import("../shared/chart.js").Span[] }} FlownPlot
 * Of the spans that are `outlined`, a plot has only a few values, the least and the most among them.
 */

/**
 * @typedef {object} Flight
 * @property {number} seconds
 * @property {Command[]} commands
 * @property {Violation[]} violations
 * @property {{ file: string, lines: string[] }[]} sources
 * @property {FlownPlot[]} plots
 * @property {(import("../shared/chart.js").Limit & { variable: string })[]} limits
 */

/** CSS pixels within the margins of A4 and of letter paper. */
const PAPER_WIDTH = 690;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

// The page holds the flight's data as gzipped JSON in base 64.
const bytes = Uint8Array.from(atob(byId("flight").textContent ?? ""), (character) => character.charCodeAt(0));
/** @type {Flight} */
const flight = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();

byId("charts").replaceChildren();
byId("listing").replaceChildren();
const listing = new Listing(byId("listing"), flight);
const timeline = new Timeline(byId("charts"), flight, (command) => listing.reveal(command.file, command.line));

/**
 * Shows what a link points to: `#line-FILE-LINE` in the listing, or `#when-VIOLATION` in the timeline.
 * @param {string} hash
 */
function follow(hash) {
  const [, target, first, second] = hash.match(/^#(line|when)-(\d+)(?:-(\d+))?$/) ?? [];
  const source = flight.sources[Number(first)];
  const violation = flight.violations[Number(first)];
  if (target === "line" && source) listing.reveal(source.file, Number(second));
  if (target === "when" && violation) timeline.reveal([violation.start, violation.end]);
}

follow(location.hash);
addEventListener("hashchange", () => follow(location.hash));
// A second click on the same link does not change the hash.
addEventListener("click", ({ target }) => {
  if (target instanceof HTMLAnchorElement && target.hash === location.hash) follow(target.hash);
});
byId("theme").addEventListener("click", switchTheme);

let screenTheme = "";
addEventListener("beforeprint", () => {
  screenTheme = document.documentElement.dataset.theme ?? "";
  setTheme("light");
  timeline.charts.forEach((chart) => chart.fit(PAPER_WIDTH));
  listing.draw(/* isForPaper */ true);
});
addEventListener("afterprint", () => {
  setTheme(screenTheme);
  timeline.charts.forEach((chart) => chart.fit(chart.figure.clientWidth));
  listing.draw();
});
