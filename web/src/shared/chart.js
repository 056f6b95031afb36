// Charts over time: the frame that all share, and the line of one variable.

import "./chart.css";

import uPlot from "uplot";

import { colour, onThemeChange } from "./theme.js";
import { elapsed, quantity } from "./words.js";

/** @typedef {[number, number]} Span Seconds from time zero. */

/**
 * @typedef {object} Plot
 * @property {string} path
 * @property {string} unit
 * @property {string[] | null} words What the values stand for, if the variable is text.
 * @property {boolean} flag The variable is 0 or 1.
 * @property {boolean} stepped A value holds until the next.
 * @property {boolean} thinned Some points have been left out, though no peak.
 * @property {number[]} seconds
 * @property {(number | null)[]} values
 */

/** @typedef {{ rule: string, min: number | null, max: number | null }} Limit */

/**
 * @typedef {object} ChartOptions
 * @property {string} title
 * @property {number} height
 * @property {number} gutter The width of the labels on the left. A line chart widens it for labels that need more.
 * @property {(span: Span) => void} [zoom] Called with a span that the user has dragged over.
 */

/**
 * @typedef {object} Content What one kind of chart puts within the frame.
 * @property {uPlot.Axis} [axis] Options for the vertical axis.
 * @property {uPlot.Scale.Range} range The vertical range.
 * @property {() => void} draw
 * @property {(seconds: number) => string} read Describes the chart at the instant under the pointer.
 */

const FONT = "12px system-ui, sans-serif";
const LINE_HEIGHT = 12;

/** The round numbers of seconds that can lie between two marks of the time axis. */
const TIME_STEPS = [
  ...[1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1].flatMap((unit) => [unit, 2 * unit, 5 * unit]),
  ...[1, 60].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12, 24, 48, 120, 240, 720, 1440].map((hours) => hours * 3600),
];

/** The pixels between an axis's labels and its plot, and a few to the left of the labels. */
const LABEL_MARGINS = 14;

/** A text variable's value is cut to this many characters on the axis. The caption gives it whole. */
const LONGEST_WORD = 24;

/**
 * The width that an axis needs for its labels.
 * @param {uPlot} plot
 * @param {string[] | null} labels There are none before the first drawing.
 * @returns {number}
 */
function widthOfLabels({ ctx: pen }, labels) {
  pen.save();
  pen.font = FONT;
  const widths = (labels ?? []).map((label) => pen.measureText(label).width);
  pen.restore();
  return Math.ceil(Math.max(0, ...widths)) + LABEL_MARGINS;
}

/**
 * A mark of an axis, with all the digits that tell it from its neighbours.
 * @param {number} value
 * @returns {string}
 */
function markLabel(value) {
  // The marks are round numbers, so any digits beyond these are the noise of adding them up.
  const rounded = Number(value.toPrecision(14));
  const plain = `${rounded}`;
  const exponential = rounded.toExponential().replace("e+", "e");
  const isExtreme = rounded !== 0 && (Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= 1e7);
  return isExtreme && exponential.length < plain.length ? exponential : plain;
}

/** @returns {uPlot.Axis} */
function axis() {
  const line = { stroke: () => colour("line"), width: 1 };
  return { font: FONT, stroke: () => colour("quiet"), grid: line, ticks: { ...line, size: 4 } };
}

/**
 * How many of the sorted `numbers` are at most `limit`.
 * @param {number[]} numbers
 * @param {number} limit
 * @returns {number}
 */
export function countUpTo(numbers, limit) {
  let low = 0;
  let high = numbers.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Chart {
  /** @type {Span} */
  span = [0, 1];

  /**
   * @param {HTMLElement} parent
   * @param {ChartOptions} chartOptions
   * @param {Content} content
   */
  constructor(parent, { title, height, gutter, zoom }, content) {
    this.figure = parent.appendChild(Object.assign(document.createElement("figure"), { className: "chart" }));
    this.caption = this.figure.appendChild(document.createElement("figcaption"));
    this.caption.appendChild(document.createElement("strong")).textContent = title;
    this.readout = this.caption.appendChild(Object.assign(document.createElement("span"), { className: "quiet grow" }));
    const holder = this.figure.appendChild(Object.assign(document.createElement("div"), { role: "img" }));
    holder.ariaLabel = `Chart of ${title}`;
    /** What the caption says while the pointer is elsewhere. */
    this.note = "";

    /** @type {uPlot.Axis.DynamicValues} */
    const times = (_, splits, __, ___, step) =>
      splits.map((seconds) => elapsed(seconds, Math.max(0, -Math.floor(Math.log10(step)))));
    /** @param {uPlot} plot */
    const point = (plot) => {
      const left = plot.cursor.left ?? -1;
      this.readout.textContent = left < 0 ? this.note : content.read(plot.posToVal(left, "x"));
    };
    /** @param {uPlot} plot */
    const select = (plot) => {
      const { left, width } = plot.select;
      // A drag of 2 pixels or less is taken for a click.
      if (width > 2) zoom?.([plot.posToVal(left, "x"), plot.posToVal(left + width, "x")]);
      plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    };
    /** @type {uPlot.Options} */
    const options = {
      width: holder.clientWidth,
      height,
      padding: [8, 44, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { x: Boolean(zoom), setScale: false }, sync: { key: "time" } },
      scales: { x: { time: false, range: () => this.span }, y: { range: content.range } },
      axes: [
        { ...axis(), size: 24, space: 120, incrs: TIME_STEPS, values: times },
        { ...axis(), size: gutter, space: 24, ...content.axis },
      ],
      series: [{}, { stroke: () => colour("accent"), width: 1.5, points: { show: false } }],
      hooks: { draw: [content.draw], setCursor: [point], setSelect: [select] },
    };
    this.uplot = new uPlot(options, [[], []], holder);
    this.resizes = new ResizeObserver(() => {
      if (holder.clientWidth > 0) this.fit(holder.clientWidth);
    });
    this.resizes.observe(holder);
    this.forgetTheme = onThemeChange(() => this.uplot.batch(() => this.uplot.redraw(true, true)));
  }

  /** @param {number} width */
  fit(width) {
    this.uplot.batch(() => this.uplot.setSize({ width, height: this.uplot.height }));
  }

  /** @param {Span} span */
  show(span) {
    this.span = span;
    this.uplot.setScale("x", { min: span[0], max: span[1] });
  }

  /** @param {string} note */
  setNote(note) {
    this.note = note;
    if ((this.uplot.cursor.left ?? -1) < 0) this.readout.textContent = note;
  }

  /**
   * Lets `paint` draw within the axes, in CSS pixels from their top left corner.
   * @param {(pen: CanvasRenderingContext2D, width: number, height: number) => void} paint
   */
  paint(paint) {
    const { ctx: pen, bbox } = this.uplot;
    pen.save();
    pen.beginPath();
    pen.rect(bbox.left, bbox.top, bbox.width, bbox.height);
    pen.clip();
    pen.translate(bbox.left, bbox.top);
    pen.scale(uPlot.pxRatio, uPlot.pxRatio);
    Object.assign(pen, { font: FONT, textAlign: "left", textBaseline: "middle", lineWidth: 1 });
    paint(pen, bbox.width / uPlot.pxRatio, bbox.height / uPlot.pxRatio);
    pen.restore();
  }

  /**
   * The left edge and the width of each span, in pixels. Boxes that touch are joined, and none is too thin to see.
   * @param {Span[]} spans In the order of their starts.
   * @returns {[number, number][]}
   */
  boxes(spans) {
    /** @type {[number, number][]} */
    const boxes = [];
    for (const span of spans.filter(([start, end]) => end >= this.span[0] && start <= this.span[1])) {
      const [left, right] = span.map((seconds) =>
        this.uplot.valToPos(Math.min(Math.max(seconds, this.span[0]), this.span[1]), "x"),
      );
      const last = boxes.at(-1);
      if (last && left - 1 <= last[0] + last[1]) last[1] = Math.max(last[1], right + 1 - last[0]);
      else boxes.push([left - 1, right - left + 2]);
    }
    return boxes;
  }

  remove() {
    this.resizes.disconnect();
    this.forgetTheme();
    this.uplot.destroy();
    this.figure.remove();
  }
}

export class LineChart extends Chart {
  /** @type {Plot | null} */
  plot = null;
  /** Whether each limit's name and bound are written on its line. */
  labelsLimits = true;

  /**
   * @param {HTMLElement} parent
   * @param {ChartOptions} chartOptions
   * @param {Limit[]} limits
   * @param {Span[]} shaded The spans in which a limit's rule was broken.
   */
  constructor(parent, chartOptions, limits, shaded) {
    const bounds = limits.flatMap(({ min, max }) => [min, max]).filter((bound) => bound !== null);
    super(parent, chartOptions, {
      range: (_, least, most) => {
        const all = [least, most, ...bounds].filter((value) => value !== null);
        const [low, high] = all.length ? [Math.min(...all), Math.max(...all)] : [0, 1];
        // The margin above and below the values is this share of their range.
        const room = (high - low || Math.abs(high) || 1) * 0.22;
        return [low - room, high + room];
      },
      axis: {
        values: (_, splits) => splits.map((value) => this.label(value)),
        size: (plot, labels) => Math.max(chartOptions.gutter, widthOfLabels(plot, labels)),
      },
      draw: () => this.drawLimits(limits, shaded),
      read: (seconds) => this.read(seconds),
    });
  }

  /**
   * @param {number} value
   * @returns {string}
   */
  label(value) {
    if (this.plot?.words) {
      const word = this.plot.words[value] ?? "";
      return word.length > LONGEST_WORD ? `${word.slice(0, LONGEST_WORD - 1)}…` : word;
    }
    if (this.plot?.flag) return value === 0 || value === 1 ? `${value}` : "";
    return markLabel(value);
  }

  /**
   * @param {Plot} plot
   * @param {Span} span
   */
  setPlot(plot, span) {
    const { seconds, values, stepped } = plot;
    this.plot = plot;
    this.span = span;
    // Steps are drawn as a line, as only that keeps the least and the most of each pixel's points.
    const corners = stepped
      ? [
          seconds.flatMap((time) => [time, time]),
          values.flatMap((value, index) => [values[Math.max(index - 1, 0)], value]),
        ]
      : [seconds, values];
    this.uplot.setData(/** @type {uPlot.AlignedData} */ (corners));
  }

  /**
   * @param {number} time
   * @returns {string}
   */
  read(time) {
    const index = countUpTo(this.plot?.seconds ?? [], time) - 1;
    if (!this.plot || index < 0) return "";
    const { seconds, values, stepped, words, unit } = this.plot;
    const before = values[index];
    const after = values[index + 1] ?? null;
    const isBetween = !stepped && before !== null && after !== null;
    const value = isBetween
      ? before + ((after - before) * (time - seconds[index])) / (seconds[index + 1] - seconds[index])
      : before;
    return `${words?.[value ?? -1] ?? quantity(value, unit)} at ${elapsed(time, 3)}`;
  }

  /**
   * @param {Limit[]} limits
   * @param {Span[]} shaded
   */
  drawLimits(limits, shaded) {
    this.paint((pen, width, height) => {
      Object.assign(pen, {
        fillStyle: colour("bad"),
        strokeStyle: colour("bad"),
        globalAlpha: 0.18,
        textAlign: "right",
      });
      this.boxes(shaded).forEach(([left, length]) => pen.fillRect(left, 0, length, height));
      pen.globalAlpha = 1;
      pen.setLineDash([6, 4]);
      /** @type {{ y: number, left: number }[]} */
      const labels = [];
      for (const { rule, min, max } of limits) {
        const bounds = [
          { bound: min, words: "at least", textOffset: 8 },
          { bound: max, words: "at most", textOffset: -7 },
        ];
        for (const { bound, words, textOffset } of bounds) {
          if (bound === null) continue;
          const y = this.uplot.valToPos(bound, "y");
          pen.stroke(new Path2D(`M0 ${y}H${width}`));
          if (!this.labelsLimits) continue;
          // A label that would lie over others goes to the left of them.
          const text = `${rule}: ${words} ${quantity(bound, this.plot?.unit)}`;
          const neighbours = labels.filter((label) => Math.abs(label.y - y - textOffset) < LINE_HEIGHT);
          const right = Math.min(width - 4, ...neighbours.map(({ left }) => left - LINE_HEIGHT));
          pen.fillText(text, right, y + textOffset);
          labels.push({ y: y + textOffset, left: right - pen.measureText(text).width });
        }
      }
    });
  }
}
