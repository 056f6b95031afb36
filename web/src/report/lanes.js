// The chart with a lane for the commands, for each broken rule, and for each device's state.

import { Chart, countUpTo } from "../shared/chart.js";
import { colour } from "../shared/theme.js";
import { counted, elapsed } from "../shared/words.js";

/** @import { ChartOptions, Plot, Span } from "../shared/chart.js" */
/** @import { Command, Flight, Violation } from "./main.js" */

/**
 * @typedef {object} Lane
 * @property {string} label
 * @property {(chart: Chart, pen: CanvasRenderingContext2D) => void} draw Draws the lane with its top at y = 0.
 * @property {(seconds: number) => string} read Describes the lane at an instant, for the caption.
 */

/** A lane's height in pixels. */
const HEIGHT = 20;

/** A lane's label is cut to this many characters. */
const LONGEST_LABEL = 21;

/**
 * A bar, with its text where that fits.
 * @param {CanvasRenderingContext2D} pen
 * @param {[number, number]} box The left edge and the width.
 * @param {string} tone One of the page's colours.
 * @param {string} text
 */
function bar(pen, [left, width], tone, text) {
  Object.assign(pen, { fillStyle: colour(`${tone}-wash`), strokeStyle: colour(tone) });
  pen.fillRect(left, 3, width, HEIGHT - 6);
  pen.strokeRect(left + 0.5, 3.5, width - 1, HEIGHT - 7);
  pen.fillStyle = colour("text");
  if (width > 16 && pen.measureText(text).width + 8 < width) pen.fillText(text, left + 5, HEIGHT / 2);
}

/**
 * @param {Command[]} flown
 * @returns {Lane & { nearest: (seconds: number) => Command | undefined }}
 */
function commandLane(flown) {
  const timeOf = (/** @type {Command} */ command) => command.executed ?? command.due ?? 0;
  const commands = flown
    .filter((command) => (command.executed ?? command.due) !== null)
    .sort((a, b) => timeOf(a) - timeOf(b));
  const times = commands.map(timeOf);
  /** @param {number} seconds */
  const nearest = (seconds) => {
    const next = countUpTo(times, seconds);
    const isPreviousNearer = next === times.length || seconds - times[next - 1] < times[next] - seconds;
    return commands[isPreviousNearer ? next - 1 : next];
  };
  return {
    label: "commands",
    nearest,
    draw(chart, pen) {
      // The span is widened by a nanosecond, to include a command at its very start.
      const first = countUpTo(times, chart.span[0] - 1e-9);
      const end = countUpTo(times, chart.span[1]);
      const columns = times.slice(first, end).map((time) => Math.round(chart.uplot.valToPos(time, "x")));
      for (const [index, x] of columns.entries()) {
        const { stem, executed } = commands[first + index];
        const room = (columns[index + 1] ?? Infinity) - x;
        // Of the commands in one column of pixels only the last is drawn, unless one was never executed.
        if (room === 0 && executed !== null) continue;
        const label = executed === null ? `✕ ${stem}` : stem;
        pen.fillStyle = colour(executed === null ? "bad" : "text");
        pen.fillRect(x - 0.5, 3, 1.5, HEIGHT - 6);
        if (room > 16 && pen.measureText(label).width + 8 < room) pen.fillText(label, x + 4, HEIGHT / 2);
      }
    },
    read(seconds) {
      const command = nearest(seconds);
      if (!command) return "";
      const outcome = command.executed === null ? "never executed, due" : "executed";
      const time = elapsed(timeOf(command), 3);
      return `line ${command.line}: ${command.stem} ${command.arguments}, ${outcome} at ${time}`;
    },
  };
}

/**
 * @param {string} rule
 * @param {boolean} waived
 * @param {Span[]} spans
 * @returns {Lane}
 */
function ruleLane(rule, waived, spans) {
  const word = waived ? "waived" : "broken";
  return {
    label: waived ? `${rule} (waived)` : `✕ ${rule}`,
    draw: (chart, pen) => chart.boxes(spans).forEach((box) => bar(pen, box, waived ? "warn" : "bad", word)),
    read: (seconds) => `${rule} is ${spans.some(([start, end]) => start <= seconds && seconds <= end) ? word : "kept"}`,
  };
}

/**
 * @param {Violation} violation
 * @returns {Span}
 */
const spanOf = ({ start, end }) => [start, end];

/**
 * A lane for each rule that is broken.
 * @param {Violation[]} violations Either all of them are waived, or none is.
 * @returns {Lane[]}
 */
function ruleLanes(violations) {
  const rules = new Set(violations.map((violation) => violation.rule));
  return [...rules].map((rule) => {
    const ofRule = violations.filter((violation) => violation.rule === rule);
    return ruleLane(rule, ofRule[0].waived, ofRule.map(spanOf));
  });
}

/**
 * The lane of a flag, or of a text variable whose values are indices into `words`.
 * @param {Plot} plot
 * @returns {Lane}
 */
function stateLane({ path, words, seconds, values }) {
  /** @type {Map<number | null, Span[]>} */
  const spans = new Map(values.map((value) => [value, []]));
  values.slice(0, -1).forEach((value, index) => spans.get(value)?.push([seconds[index], seconds[index + 1]]));
  // A flag has a bar only while it is on.
  if (!words) spans.delete(0);
  const word = (/** @type {number | null} */ value) => words?.[value ?? -1] ?? (value ? "on" : "off");
  return {
    label: path,
    draw(chart, pen) {
      for (const [value, spansOfValue] of spans) {
        for (const box of chart.boxes(spansOfValue)) bar(pen, box, "accent", word(value));
      }
    },
    read: (time) => `${path} is ${word(values[Math.max(countUpTo(seconds, time) - 1, 0)])} at ${elapsed(time, 3)}`,
  };
}

/**
 * @param {HTMLElement} parent
 * @param {Omit<ChartOptions, "title" | "height">} options
 * @param {Flight} flight
 * @param {Plot[]} states
 * @param {(command: Command) => void} choose Called with the command that is clicked.
 * @returns {Chart}
 */
export function lanesChart(parent, options, flight, states, choose) {
  const commands = commandLane(flight.commands);
  const unwaived = flight.violations.filter((violation) => !violation.waived);
  const waived = flight.violations.filter((violation) => violation.waived);
  const lanes = [commands, ...ruleLanes(unwaived), ...ruleLanes(waived), ...states.map(stateLane)];
  const unwaivedSpans = unwaived.map(spanOf);
  const laneUnderPointer = () => lanes[Math.floor((chart.uplot.cursor.top ?? 0) / HEIGHT)] ?? commands;

  /** @type {Chart} */
  const chart = new Chart(
    parent,
    { ...options, title: "Commands, rules and states", height: lanes.length * HEIGHT + 32 },
    {
      range: [0, lanes.length],
      axis: {
        grid: { show: false },
        splits: () => lanes.map((_, index) => lanes.length - index - 0.5),
        values: () =>
          lanes.map(({ label }) => (label.length > LONGEST_LABEL ? `…${label.slice(1 - LONGEST_LABEL)}` : label)),
      },
      draw: () =>
        chart.paint((pen, _, height) => {
          Object.assign(pen, { fillStyle: colour("bad"), globalAlpha: 0.1 });
          chart.boxes(unwaivedSpans).forEach(([left, width]) => pen.fillRect(left, 0, width, height));
          pen.globalAlpha = 1;
          for (const lane of lanes) {
            lane.draw(chart, pen);
            pen.translate(0, HEIGHT);
          }
        }),
      read: (seconds) => (chart.uplot.over.matches(":hover") ? laneUnderPointer() : commands).read(seconds),
    },
  );
  chart.setNote(counted(flight.commands.length, "command"));
  chart.uplot.over.addEventListener("click", ({ offsetX }) => {
    const command = commands.nearest(chart.uplot.posToVal(offsetX, "x"));
    if (command && laneUnderPointer() === commands) choose(command);
  });
  return chart;
}
