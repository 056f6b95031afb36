// Strip charts of variables. Flatsat records a variable only for as long as the page keeps asking about it.

import { html } from "lit-html";

import { LineChart } from "../../shared/chart.js";
import { quantity } from "../../shared/words.js";
import { choice, empty, pane, singleClick } from "../parts.js";
import { save, saved } from "../saved.js";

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

const KEEP_ALIVE_MILLISECONDS = 5_000;

/**
 * @param {string[]} paths
 * @param {number} points About how many points each plot is thinned to. It is 0 where the plots are not wanted.
 */
const request = (paths, points) => ({ paths, window: `${saved.chartSeconds} s`, points });

/**
 * Keeps asking about the charts, even while they are hidden.
 * @param {App} app
 */
export async function keepChartsAlive(app) {
  while (!app.isDisconnected) {
    await new Promise((resolve) => setTimeout(resolve, KEEP_ALIVE_MILLISECONDS));
    // Any error is shown when the charts are.
    if (saved.charts.length > 0) await app.link.call("charts", request(saved.charts, 0)).catch(() => {});
  }
}

/**
 * @param {App} app
 * @returns {{ has: (path: string) => boolean, toggle: (path: string) => Promise<void>, pane: () => Promise<TemplateResult> }}
 */
export function stripCharts(app) {
  /** @type {Map<string, LineChart>} */
  const charts = new Map();
  const holder = document.createElement("div");
  const restored = restore();

  /** Brings back the saved charts, apart from those whose variables this craft lacks. */
  async function restore() {
    for (const path of saved.charts) {
      await app.link.call("charts", request([path], 0)).then(
        () => add(path),
        () => {},
      );
    }
    if (!app.isDisconnected) save({ charts: [...charts.keys()] });
  }

  /** @param {string} path */
  function add(path) {
    // A second click may have added the chart while the answer was on its way.
    if (charts.has(path)) return;
    const limits = app.craft.limits.filter((limit) => limit.variable === path);
    // No span of time is shaded.
    const chart = new LineChart(holder, { title: path, height: 130, gutter: 76 }, limits, []);
    const remove = Object.assign(document.createElement("button"), { className: "small", textContent: "Remove" });
    remove.onclick = singleClick(() => toggle(path));
    chart.caption.append(remove);
    charts.set(path, chart);
  }

  /** @param {string} path */
  async function toggle(path) {
    const chart = charts.get(path);
    if (chart) {
      chart.remove();
      charts.delete(path);
    } else if (await app.act("charts", request([...charts.keys(), path], 0))) {
      add(path);
    }
    save({ charts: [...charts.keys()] });
    app.refresh();
  }

  /** @param {number} chartSeconds */
  function choose(chartSeconds) {
    save({ chartSeconds });
    app.refresh();
  }

  return {
    has: (path) => charts.has(path),
    toggle,
    async pane() {
      await restored;
      const seconds = saved.chartSeconds;
      const paths = [...charts.keys()];
      /** @type {Plot[]} */
      const plots = paths.length ? await app.link.call("charts", request(paths, 1200)) : [];
      plots.forEach((plot, index) => {
        const first = Math.max((plot.seconds.at(-1) ?? 0) - seconds, app.status.start / 1e9);
        const last = plot.values.at(-1) ?? null;
        charts.get(paths[index])?.setPlot(plot, /** @type {Span} */ ([first, first + seconds]));
        // The values of a text variable are indices into `words`.
        charts.get(paths[index])?.setNote(plot.words?.[last ?? -1] ?? quantity(last, plot.unit));
      });
      const hint = charts.size ? "" : empty("Press Chart beside any variable.");
      return pane("Charts", choice("The last", WINDOWS, saved.chartSeconds, choose), html`${holder}${hint}`);
    },
  };
}
