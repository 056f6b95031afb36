// Puts spans of time on a chart, where many can fall within one pixel, and says what lies under the pointer.

import { colour } from "../shared/theme.js";
import { elapsed } from "../shared/words.js";

/** @import { Chart, Span } from "../shared/chart.js" */

/**
 * @typedef {object} Stretch A span of time in which something held.
 * @property {number} start
 * @property {number} end
 * @property {string} word What held.
 * @property {boolean} [isMixed] The page has only an outline of what happened in it.
 */

/**
 * @typedef {object} Mark One bar, which stands for one stretch or for several brief ones.
 * @property {number} left In pixels.
 * @property {number} right In pixels.
 * @property {Stretch} first
 * @property {number} count
 */

/** A stretch of fewer pixels than this is brief, and shares a bar with the brief ones that it touches. */
const BRIEF = 3;

/** The pointer is on whatever lies within this many pixels of it. No bar reaches further beyond its times. */
const REACH = 3;

/** The distance between the lines of a hatching, in pixels. */
const HATCH_PITCH = 5;

/**
 * The span of time that the pointer covers.
 * @param {Chart} chart
 * @param {number} seconds The time at the pointer's very tip.
 * @returns {Span}
 */
export function underPointer({ uplot }, seconds) {
  const reach = uplot.posToVal(REACH, "x") - uplot.posToVal(0, "x");
  return [seconds - reach, seconds + reach];
}

/**
 * Such as `at 00:01:07.067`, or `from 00:00:59.067 to 00:01:54.067`.
 * @param {number} start
 * @param {number} end
 * @returns {string}
 */
export function during(start, end) {
  if (start === end) return `at ${elapsed(start, 3)}`;
  const digits = [3, 6].find((count) => elapsed(start, count) !== elapsed(end, count)) ?? 9;
  return `from ${elapsed(start, digits)} to ${elapsed(end, digits)}`;
}

/**
 * The bars for the stretches that are in view. None is too thin to see, and the brief ones come last, to be on top.
 * @param {Chart} chart
 * @param {Stretch[]} stretches In the order of their starts.
 * @returns {Mark[]}
 */
export function marksOf({ uplot, span: [first, last] }, stretches) {
  /** @type {Mark[]} */
  const long = [];
  /** @type {Mark[]} */
  const brief = [];
  for (const stretch of stretches) {
    if (stretch.end < first || stretch.start > last) continue;
    const left = uplot.valToPos(Math.max(stretch.start, first), "x");
    const right = uplot.valToPos(Math.min(stretch.end, last), "x");
    const previous = brief.at(-1);
    if (right - left >= BRIEF) {
      // A bar that reaches the edge of the view is left open there.
      const [before, after] = [stretch.start <= first ? 1 : 0, stretch.end >= last ? 1 : 0];
      long.push({ left: left - before, right: right + after, first: stretch, count: 1 });
    } else if (previous && left - 1 <= previous.right) {
      previous.right = Math.max(previous.right, right + 1);
      previous.count += 1;
    } else {
      brief.push({ left: left - 1, right: right + 1, first: stretch, count: 1 });
    }
  }
  return [...long, ...brief];
}

/**
 * Fills a box with slanting lines, which say that it stands for more than can be drawn.
 * @param {CanvasRenderingContext2D} pen
 * @param {[number, number, number, number]} box The left edge, the top, the width and the height.
 * @param {string} tone One of the page's colours.
 */
export function hatch(pen, [left, top, width, height], tone) {
  pen.save();
  pen.beginPath();
  pen.rect(left, top, width, height);
  pen.clip();
  pen.beginPath();
  for (let x = left - height; x < left + width; x += HATCH_PITCH) {
    pen.moveTo(x, top + height);
    pen.lineTo(x + height, top);
  }
  pen.strokeStyle = colour(tone);
  pen.stroke();
  pen.restore();
}
