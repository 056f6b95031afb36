// The timeline: charts that share one span of time, and the ways to change that span.

import { html, render } from "lit-html";

import { elapsed } from "../shared/words.js";
import { lanesChart } from "./lanes-chart.js";
import { VariableChart } from "./variable-chart.js";

/** @import { Chart, Span } from "../shared/chart.js" */
/** @import { Command, Flight } from "./main.js" */

/** The shortest span that can be zoomed to, in seconds. */
const SHORTEST = 1e-4;

/** The width of the labels left of the charts, in pixels. */
const GUTTER = 180;

/** On a screen this narrow, the lanes' labels go above them, and the gutter need hold only numbers. */
const NARROW = matchMedia("screen and (max-width: 600px)");
const NARROW_GUTTER = 56;

export class Timeline {
  /**
   * @param {HTMLElement} parent
   * @param {Flight} flight
   * @param {(command: Command) => void} choose Called with the command that is clicked.
   */
  constructor(parent, flight, choose) {
    this.parent = parent;
    /** @type {Span} */
    this.whole = [Math.min(0, flight.violations[0]?.start ?? 0), Math.max(flight.seconds, SHORTEST)];
    /** @type {Span} */
    this.span = this.whole;
    this.tools = parent.appendChild(document.createElement("div"));
    /** @type {Chart[]} */
    this.charts = [];
    this.addCharts(flight, choose);
    NARROW.addEventListener("change", () => {
      this.charts.forEach((chart) => chart.remove());
      this.addCharts(flight, choose);
    });
  }

  /**
   * @param {Flight} flight
   * @param {(command: Command) => void} choose
   */
  addCharts(flight, choose) {
    const { parent } = this;
    parent.classList.toggle("narrow", NARROW.matches);
    const gutter = NARROW.matches ? NARROW_GUTTER : GUTTER;
    const options = { gutter, zoom: (/** @type {Span} */ span) => this.show(span) };
    const hasLimit = (/** @type {string} */ path) => flight.limits.some((limit) => limit.variable === path);
    // A flag or a text that has no limit is shown as a lane, and any other variable as a line.
    const states = flight.plots.filter((plot) => (plot.flag || plot.words) && !hasLimit(plot.path));
    const lines = flight.plots.filter((plot) => !states.includes(plot));
    this.charts = [
      lanesChart(parent, options, flight, states, choose),
      ...lines.map((plot) => new VariableChart(parent, options, flight, plot)),
    ];
    for (const { uplot } of this.charts) {
      uplot.over.addEventListener("dblclick", () => this.show(this.whole));
      uplot.over.addEventListener("wheel", (event) => {
        if (!event.ctrlKey) return;
        event.preventDefault();
        this.zoom(Math.exp(event.deltaY / 300), uplot.posToVal(event.offsetX, "x"));
      });
    }
    this.show(this.span);
  }

  /** @param {Span} span */
  show([start, end]) {
    const length = Math.min(Math.max(end - start, SHORTEST), this.whole[1] - this.whole[0]);
    const first = Math.max(Math.min(start, this.whole[1] - length), this.whole[0]);
    this.span = [first, first + length];
    this.charts.forEach((chart) => chart.show(this.span));
    const move = (/** @type {number} */ by) => () => this.show([first + by * length, first + (by + 1) * length]);
    render(
      html`<div class="tools">
        <span class="tools screen">
          <button @click=${() => this.zoom(0.5)}>Zoom in</button>
          <button @click=${() => this.zoom(2)}>Zoom out</button>
          <button @click=${move(-0.5)}>Earlier</button>
          <button @click=${move(0.5)}>Later</button>
          <button @click=${() => this.show(this.whole)}>Whole flight</button>
        </span>
        <output class="grow">${elapsed(this.span[0], 3)} to ${elapsed(this.span[1], 3)}</output>
        <span class="quiet screen">Drag to zoom. Click a command to see its line.</span>
      </div>`,
      this.tools,
    );
  }

  /**
   * @param {number} factor
   * @param {number} [centre]
   */
  zoom(factor, centre = (this.span[0] + this.span[1]) / 2) {
    this.show([centre + (this.span[0] - centre) * factor, centre + (this.span[1] - centre) * factor]);
  }

  /**
   * Scrolls to the timeline, and shows a span with a margin of at least 5 s on each side.
   * @param {Span} span
   */
  reveal([start, end]) {
    const room = Math.max((end - start) / 2, 5);
    this.show([start - room, end + room]);
    this.parent.parentElement?.scrollIntoView();
    this.tools.querySelector("button")?.focus({ preventScroll: true });
  }
}
