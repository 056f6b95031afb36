// The timeline's chart of one variable, with its limits and the times at which this variable broke them.

import { LineChart, countUpTo } from "../shared/chart.js";
import { colour } from "../shared/theme.js";
import { quantity } from "../shared/words.js";
import { during, hatch, underPointer } from "./marks.js";

/** @import { ChartOptions, Limit, Span } from "../shared/chart.js" */
/** @import { Flight, FlownPlot } from "./main.js" */

/** The chart's height in pixels. */
const HEIGHT = 150;

/** A stretch of which the page has only an outline is hatched once it is this many pixels wide. */
const WIDE_OUTLINE = 4;

/**
 * The least and the most of some values. There can be too many to pass as arguments.
 * @param {(number | null)[]} values
 * @returns {[number | null, number | null]}
 */
function rangeOf(values) {
  const numbers = values.filter((value) => value !== null);
  if (numbers.length === 0) return [null, null];
  return [numbers.reduce((a, b) => Math.min(a, b)), numbers.reduce((a, b) => Math.max(a, b))];
}

/**
 * Such as `POWER_BUDGET: at most 470 W`.
 * @param {Limit} limit
 * @param {string} unit
 * @returns {string}
 */
function describe({ rule, min, max }, unit) {
  const bounds = [];
  if (min !== null) bounds.push(`at least ${min} ${unit}`.trim());
  if (max !== null) bounds.push(`at most ${max} ${unit}`.trim());
  return `${rule}: ${bounds.join(", ")}`;
}

export class VariableChart extends LineChart {
  /** The caption names the limits, as on the plot their names would lie on the trace and on each other. */
  labelsLimits = false;

  /**
   * @param {HTMLElement} parent
   * @param {Omit<ChartOptions, "title" | "height">} options
   * @param {Flight} flight
   * @param {FlownPlot} plot
   */
  constructor(parent, options, flight, plot) {
    const { path, unit } = plot;
    const limits = flight.limits.filter((limit) => limit.variable === path);
    /** @type {(waived: boolean) => Span[]} */
    const spans = (waived) =>
      flight.violations
        .filter((violation) => violation.variable === path && violation.waived === waived)
        .map(({ start, end }) => [start, end]);
    super(parent, { ...options, title: unit ? `${path} (${unit})` : path, height: HEIGHT }, limits, spans(false));
    for (const limit of limits) {
      this.readout.before(Object.assign(document.createElement("small"), { textContent: describe(limit, unit) }));
    }
    this.flown = plot;
    this.waivedSpans = spans(true);
    this.setPlot(plot, this.span);
    const [least, most] = rangeOf(plot.values);
    const thinning = plot.outlined.length > 0 ? "; thinned, with every peak kept" : "";
    this.setNote(`from ${quantity(least)} to ${quantity(most, unit)}${thinning}`);
  }

  /**
   * Gives the range of the values under the pointer, where one value would hide a peak or claim more than is known.
   * @param {number} time
   * @returns {string}
   */
  read(time) {
    const { seconds, values, unit, outlined } = this.flown;
    let [from, to] = underPointer(this, time);
    const outlines = outlined.filter(([start, end]) => start <= to && end >= from);
    if (outlines.length > 0) {
      from = Math.min(from, outlines[0][0]);
      to = Math.max(to, outlines[outlines.length - 1][1]);
    }
    // The span is widened by a nanosecond, to include a point at its very start.
    const first = countUpTo(seconds, from - 1e-9);
    const end = countUpTo(seconds, to);
    const [least, most] = rangeOf(values.slice(first, end));
    if (least === most) return super.read(time);
    return `between ${quantity(least)} and ${quantity(most, unit)} ${during(seconds[first], seconds[end - 1])}`;
  }

  /**
   * @param {Limit[]} limits
   * @param {Span[]} shaded
   */
  drawLimits(limits, shaded) {
    this.paint((pen, _, height) => {
      Object.assign(pen, { fillStyle: colour("warn"), globalAlpha: 0.18 });
      this.boxes(this.waivedSpans).forEach(([left, width]) => pen.fillRect(left, 0, width, height));
      pen.globalAlpha = 0.4;
      const wideSeconds = this.uplot.posToVal(WIDE_OUTLINE, "x") - this.uplot.posToVal(0, "x");
      const wideOutlines = this.flown.outlined.filter(([start, end]) => end - start >= wideSeconds);
      this.boxes(wideOutlines).forEach(([left, width]) => hatch(pen, [left, 0, width, height], "quiet"));
    });
    super.drawLimits(limits, shaded);
  }
}
