// The chart with a lane for the commands, for each broken rule, and for each device's state.

import { Chart, countUpTo } from "../shared/chart.js";
import { colour } from "../shared/theme.js";
import { counted, elapsed } from "../shared/words.js";

/** @import { Look, Plot, Span } from "../shared/chart.js" */
/** @import { Command, Flight } from "./main.js" */

/**
 * @typedef {object} Lane
 * @property {string} label
 * @property {(chart: Chart, pen: CanvasRenderingContext2D) => void} draw Its top is at 0.
 * @property {(seconds: number) => string} read
 */

const HEIGHT = 20;
const LONGEST_LABEL = 21;

/**
 * A bar, with its text where that fits.
 * @param {CanvasRenderingContext2D} pen
 * @param {[number, number]} box
 * @param {string} tone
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
  const commands = flown.filter((it) => (it.executed ?? it.due) !== null).sort((a, b) => timeOf(a) - timeOf(b));
  const times = commands.map(timeOf);
  /** @param {number} seconds */
  const nearest = (seconds) => {
    const next = countUpTo(times, seconds);
    return commands[next === times.length || seconds - times[next - 1] < times[next] - seconds ? next - 1 : next];
  };
  return {
    label: "commands",
    nearest,
    draw(chart, pen) {
      const [first, end] = [countUpTo(times, chart.span[0] - 1e-9), countUpTo(times, chart.span[1])];
      const places = times.slice(first, end).map((time) => Math.round(chart.uplot.valToPos(time, "x")));
      places.forEach((x, at) => {
        const { stem, executed } = commands[first + at];
        if (x === places[at + 1] && executed !== null) return;
        const [label, room] = [executed === null ? `✕ ${stem}` : stem, (places[at + 1] ?? Infinity) - x];
        pen.fillStyle = colour(executed === null ? "bad" : "text");
        pen.fillRect(x - 0.5, 3, 1.5, HEIGHT - 6);
        if (room > 16 && pen.measureText(label).width + 8 < room) pen.fillText(label, x + 4, HEIGHT / 2);
      });
    },
    read(seconds) {
      const it = nearest(seconds);
      const fate = it?.executed === null ? "never executed, due" : "executed";
      return it ? `line ${it.line}: ${it.stem} ${it.arguments}, ${fate} at ${elapsed(timeOf(it), 3)}` : "";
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
 * @param {Plot} plot
 * @returns {Lane}
 */
function stateLane({ path, words, seconds, values }) {
  /** @type {Map<number | null, Span[]>} */
  const spans = new Map(values.map((value) => [value, []]));
  values.slice(0, -1).forEach((value, at) => spans.get(value)?.push([seconds[at], seconds[at + 1]]));
  if (!words) spans.delete(0);
  const word = (/** @type {number | null} */ value) => words?.[value ?? -1] ?? (value ? "on" : "off");
  return {
    label: path,
    draw: (chart, pen) =>
      spans.forEach((own, value) => chart.boxes(own).forEach((box) => bar(pen, box, "accent", word(value)))),
    read: (time) => `${path} is ${word(values[Math.max(countUpTo(seconds, time) - 1, 0)])} at ${elapsed(time, 3)}`,
  };
}

/**
 * @param {HTMLElement} parent
 * @param {Omit<Look, "title" | "height">} look
 * @param {Flight} flight
 * @param {Plot[]} states
 * @param {(command: Command) => void} choose
 * @returns {Chart}
 */
export function lanesChart(parent, look, flight, states, choose) {
  const commands = commandLane(flight.commands);
  /** @param {boolean} waived */
  const spansOf = (waived, rule = "") =>
    flight.violations
      .filter((it) => it.waived === waived && (!rule || it.rule === rule))
      .map((it) => /** @type {Span} */ ([it.start, it.end]));
  const rules = [false, true].flatMap((waived) => {
    const names = new Set(flight.violations.filter((it) => it.waived === waived).map((it) => it.rule));
    return [...names].map((rule) => ruleLane(rule, waived, spansOf(waived, rule)));
  });
  const [lanes, standing] = [[commands, ...rules, ...states.map(stateLane)], spansOf(false)];
  const pointed = () => lanes[Math.floor((chart.uplot.cursor.top ?? 0) / HEIGHT)] ?? commands;

  /** @type {Chart} */
  const chart = new Chart(
    parent,
    { ...look, title: "Commands, rules and states", height: lanes.length * HEIGHT + 32 },
    {
      range: [0, lanes.length],
      axis: {
        grid: { show: false },
        splits: () => lanes.map((_, at) => lanes.length - at - 0.5),
        values: () =>
          lanes.map(({ label }) => (label.length > LONGEST_LABEL ? `…${label.slice(1 - LONGEST_LABEL)}` : label)),
      },
      draw: () =>
        chart.paint((pen, _, height) => {
          Object.assign(pen, { fillStyle: colour("bad"), globalAlpha: 0.1 });
          chart.boxes(standing).forEach(([left, width]) => pen.fillRect(left, 0, width, height));
          pen.globalAlpha = 1;
          for (const lane of lanes) {
            lane.draw(chart, pen);
            pen.translate(0, HEIGHT);
          }
        }),
      read: (seconds) => (chart.uplot.over.matches(":hover") ? pointed() : commands).read(seconds),
    },
  );
  chart.say(counted(flight.commands.length, "command"));
  chart.uplot.over.addEventListener("click", ({ offsetX }) => {
    const command = commands.nearest(chart.uplot.posToVal(offsetX, "x"));
    if (command && pointed() === commands) choose(command);
  });
  return chart;
}
