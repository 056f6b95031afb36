// The lanes of the timeline: one for the commands, one for each broken rule, and one for each device's state.

import { countUpTo } from "../shared/chart.js";
import { colour } from "../shared/theme.js";
import { elapsed, fileName } from "../shared/words.js";
import { during, hatch, marksOf, underPointer } from "./marks.js";

/** @import { Chart } from "../shared/chart.js" */
/** @import { Command, Flight, FlownPlot, Violation } from "./main.js" */
/** @import { Mark, Stretch } from "./marks.js" */

/**
 * @typedef {object} Lane
 * @property {string} label
 * @property {(chart: Chart, pen: CanvasRenderingContext2D) => void} draw Draws the lane with its top at y = 0.
 * @property {(chart: Chart, seconds: number) => string} read Describes what is under the pointer, for the caption.
 */

/** A lane's height in pixels. */
export const HEIGHT = 20;

/** The pixels above and below a lane's bars. */
const INSET = 3;

/**
 * Draws a bar, with its text where that fits. One that stands for several stretches is hatched.
 * @param {CanvasRenderingContext2D} pen
 * @param {Mark} mark
 * @param {string} tone One of the page's colours.
 * @param {string} textOfSeveral
 */
function bar(pen, { left, right, first, count }, tone, textOfSeveral) {
  const width = right - left;
  const height = HEIGHT - 2 * INSET;
  const isMixed = count > 1 || first.isMixed;
  const text = isMixed ? textOfSeveral : first.word;
  Object.assign(pen, { fillStyle: colour(`${tone}-wash`), strokeStyle: colour(tone) });
  pen.fillRect(left, INSET, width, height);
  if (isMixed) hatch(pen, [left, INSET, width, height], tone);
  const widthOfText = width > 16 ? pen.measureText(text).width + 10 : Infinity;
  if (widthOfText < width) {
    pen.fillRect(left, INSET, widthOfText, height);
    pen.fillStyle = colour("text");
    pen.fillText(text, left + 5, HEIGHT / 2);
  }
  pen.strokeRect(left + 0.5, INSET + 0.5, width - 1, height - 1);
}

/** @param {Command} command */
const timeOf = (command) => command.executed ?? command.due ?? 0;

/** @param {Command} command */
const hasFailed = (command) => command.executed === null || command.rejected !== null;

/** @param {Command} command */
function outcomeOf(command) {
  const time = elapsed(timeOf(command), 3);
  if (command.rejected !== null) return `rejected at ${time}: ${command.rejected}`;
  return command.executed === null ? `never executed, due at ${time}` : `executed at ${time}`;
}

/**
 * @param {Flight} flight
 * @returns {Lane & { nearest: (chart: Chart, seconds: number) => Command | undefined }}
 */
export function commandLane(flight) {
  const commands = flight.commands
    .filter((command) => (command.executed ?? command.due) !== null)
    .sort((a, b) => timeOf(a) - timeOf(b));
  const times = commands.map(timeOf);
  /**
   * @param {Chart} chart
   * @param {number} seconds
   */
  const commandsUnderPointer = (chart, seconds) =>
    commands.slice(...underPointer(chart, seconds).map((time) => countUpTo(times, time)));
  /**
   * A command that has failed is drawn over its neighbours, so it is preferred to them.
   * @param {Chart} chart
   * @param {number} seconds
   */
  const nearest = (chart, seconds) => {
    const next = countUpTo(times, seconds);
    const isPreviousNearer = next === times.length || seconds - times[next - 1] < times[next] - seconds;
    return commandsUnderPointer(chart, seconds).find(hasFailed) ?? commands[isPreviousNearer ? next - 1 : next];
  };
  return {
    label: "commands",
    nearest,
    draw(chart, pen) {
      // The span is widened by a nanosecond, to include a command at its very start.
      const inView = commands.slice(countUpTo(times, chart.span[0] - 1e-9), countUpTo(times, chart.span[1]));
      /** @type {Map<number, { command: Command, count: number }>} */
      const columns = new Map();
      for (const command of inView) {
        const x = Math.round(chart.uplot.valToPos(timeOf(command), "x"));
        const earlier = columns.get(x);
        const shown = earlier && hasFailed(earlier.command) ? earlier.command : command;
        columns.set(x, { command: shown, count: (earlier?.count ?? 0) + 1 });
      }
      const edges = [...columns.keys(), chart.uplot.valToPos(chart.span[1], "x")];
      for (const [index, [x, { command, count }]] of [...columns].entries()) {
        const room = edges[index + 1] - x;
        const label = `${hasFailed(command) ? "✕ " : ""}${command.stem}${count > 1 ? ` and ${count - 1} more` : ""}`;
        pen.fillStyle = colour(hasFailed(command) ? "bad" : "text");
        pen.fillRect(x - 0.5, INSET, 1.5, HEIGHT - 2 * INSET);
        if (room > 16 && pen.measureText(label).width + 8 < room) pen.fillText(label, x + 4, HEIGHT / 2);
      }
    },
    read(chart, seconds) {
      const command = nearest(chart, seconds);
      if (!command) return "";
      const line = flight.sources.length > 1 ? `${fileName(command.file)}:${command.line}` : `line ${command.line}`;
      const step = `${command.stem} ${command.arguments}`.trim();
      const others = commandsUnderPointer(chart, seconds).length - 1;
      return `${line}: ${step}, ${outcomeOf(command)}${others > 0 ? `; ${others} more here` : ""}`;
    },
  };
}

/**
 * Says how a rule stands under the pointer.
 * @param {string} rule
 * @param {Violation[]} violations Those under the pointer, in the order of their starts.
 * @returns {string}
 */
function standing(rule, violations) {
  if (violations.length === 0) return `${rule} is kept`;
  const lastEnd = violations.reduce((latest, { end }) => Math.max(latest, end), -Infinity);
  const variables = [...new Set(violations.flatMap(({ variable }) => variable ?? []))];
  const culprits = variables.length > 0 ? ` by ${variables.join(", ")}` : "";
  const count = violations.length > 1 ? ` ${violations.length} times` : "";
  const waiver = violations.every(({ waived }) => waived) ? ", and waived" : "";
  return `${rule} is broken${culprits}${count} ${during(violations[0].start, lastEnd)}${waiver}`;
}

/**
 * A lane for each rule that has violations which are waived, or for each that has ones which are not.
 * @param {Violation[]} violations All of the flight's.
 * @param {boolean} waived
 * @returns {Lane[]}
 */
export function ruleLanes(violations, waived) {
  const rules = new Set(violations.filter((violation) => violation.waived === waived).map(({ rule }) => rule));
  const word = waived ? "waived" : "broken";
  return [...rules].map((rule) => {
    const ofRule = violations.filter((violation) => violation.rule === rule);
    const drawn = ofRule.filter((violation) => violation.waived === waived);
    const stretches = drawn.map(({ start, end }) => ({ start, end, word }));
    return {
      label: waived ? `${rule} (waived)` : `✕ ${rule}`,
      draw(chart, pen) {
        for (const mark of marksOf(chart, stretches)) {
          bar(pen, mark, waived ? "warn" : "bad", `${word} ${mark.count} times`);
        }
      },
      read(chart, seconds) {
        const [from, to] = underPointer(chart, seconds);
        const isHere = (/** @type {Violation} */ { start, end }) => start <= to && end >= from;
        // A rule is not kept during a violation that lies in its other lane.
        return standing(rule, (drawn.some(isHere) ? drawn : ofRule).filter(isHere));
      },
    };
  });
}

/**
 * The lane of a flag, or of a text variable whose values are indices into `words`.
 * @param {FlownPlot} plot
 * @returns {Lane}
 */
export function stateLane({ path, words, seconds, values, outlined }) {
  const wordOf = (/** @type {number | null} */ value) => words?.[value ?? -1] ?? (value ? "on" : "off");
  const changes = [...values.keys()].filter((index) => index === 0 || values[index] !== values[index - 1]);
  const times = changes.map((index) => seconds[index]);
  const held = changes.map((index) => values[index]);
  const outlineStarts = outlined.map(([start]) => start);

  /** @type {Stretch[]} */
  const stretches = outlined.map(([start, end]) => ({ start, end, word: "", isMixed: true }));
  for (const [index, value] of values.entries()) {
    // A flag has a bar only while it is on.
    if (!words && !value) continue;
    const start = seconds[index];
    const end = seconds[index + 1] ?? start;
    const outline = outlined[countUpTo(outlineStarts, start) - 1];
    if (outline && end <= outline[1]) continue;
    const previous = stretches.at(-1);
    if (previous?.end === start && previous.word === wordOf(value)) previous.end = end;
    else stretches.push({ start, end, word: wordOf(value) });
  }
  stretches.sort((a, b) => a.start - b.start);

  return {
    label: path,
    draw(chart, pen) {
      for (const mark of marksOf(chart, stretches)) bar(pen, mark, "accent", "switching");
    },
    read(chart, time) {
      const [from, to] = underPointer(chart, time);
      const outline = outlined[countUpTo(outlineStarts, to) - 1];
      if (outline && outline[1] >= from) return `${path} is switching more often than the page can hold`;
      // The first value is no change.
      const first = Math.max(countUpTo(times, from), 1);
      const last = countUpTo(times, to) - 1;
      if (last < first) return `${path} is ${wordOf(held[first - 1])} at ${elapsed(time, 3)}`;
      const when = during(times[first], times[last]);
      if (last === first) return `${path} goes from ${wordOf(held[first - 1])} to ${wordOf(held[first])} ${when}`;
      if (last === first + 1) return `${path} is ${wordOf(held[first])} ${when}`;
      return `${path} is switching: it changes ${last - first + 1} times ${when}`;
    },
  };
}
