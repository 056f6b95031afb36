// Strip charts. Flatsat records a variable for as long as it is asked about it.

import { html } from "lit-html";

import { LineChart } from "../../shared/chart.js";
import { quantity } from "../../shared/words.js";
import { choice, empty, pane } from "../parts.js";

/** @import { TemplateResult } from "lit-html" */
/** @import { Plot, Span } from "../../shared/chart.js" */
/** @import { App } from "../app.js" */

/** @type {[number, string][]} */
const WINDOWS = [
  [1, "second"],
  [10, "10 seconds"],
  [60, "minute"],
  [600, "10 minutes"],
  [3600, "hour"],
  [86_400, "day"],
];

/**
 * @param {App} app
 * @returns {{ has: (path: string) => boolean, toggle: (path: string) => Promise<void>, keep: () => Promise<unknown>, pane: () => Promise<TemplateResult> }}
 */
export function stripCharts(app) {
  /** @type {Map<string, LineChart>} */
  const charts = new Map();
  const holder = document.createElement("div");
  let seconds = 60;

  /**
   * @param {string[]} paths
   * @param {number} points
   */
  const request = (paths, points) => ({ paths, window: `${seconds} s`, points });

  /** @param {string} path */
  async function toggle(path) {
    charts.get(path)?.remove();
    if (!charts.delete(path) && (await app.act("charts", request([...charts.keys(), path], 0))) && !charts.has(path)) {
      const chart = new LineChart(
        holder,
        { title: path, height: 130, gutter: 76 },
        app.craft.limits.filter((it) => it.variable === path),
        [],
      );
      const remove = Object.assign(document.createElement("button"), { className: "small", textContent: "Remove" });
      chart.caption.appendChild(remove).onclick = () => toggle(path);
      charts.set(path, chart);
    }
    app.refresh();
  }

  /** @param {number} length */
  function choose(length) {
    seconds = length;
    app.refresh();
  }

  return {
    has: (path) => charts.has(path),
    toggle,
    keep: async () => charts.size > 0 && app.link.call("charts", request([...charts.keys()], 0)),
    async pane() {
      const paths = [...charts.keys()];
      /** @type {Plot[]} */
      const plots = paths.length ? await app.link.call("charts", request(paths, 1200)) : [];
      plots.forEach((plot, at) => {
        const first = Math.max((plot.seconds.at(-1) ?? 0) - seconds, app.status.start / 1e9);
        const last = plot.values.at(-1) ?? null;
        charts.get(paths[at])?.setPlot(plot, /** @type {Span} */ ([first, first + seconds]));
        charts.get(paths[at])?.say(plot.words?.[last ?? -1] ?? quantity(last, plot.unit));
      });
      const hint = charts.size ? "" : empty("Press Chart beside any variable.");
      return pane("Charts", choice("The last", WINDOWS, seconds, choose), html`${holder}${hint}`);
    },
  };
}
