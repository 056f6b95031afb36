// The tree of variables, beside the strip charts of those that have been picked.

import { html, render } from "lit-html";

import { quantity } from "../../shared/words.js";
import { field, pane, table } from "../parts.js";
import { stripCharts } from "./strips.js";

/** @import { App, View } from "../app.js" */
/** @import { Value } from "../../shared/words.js" */

/** @typedef {{ path: string, type: string, length: number | null, unit: string, writable: boolean, help: string }} Variable */

/** @typedef {{ path: string, label: string, depth: number, variable?: Variable, folds: boolean }} Row */

const MAX_ROWS = 400;

/** Items of an array that the tree lists. The search takes any other, as `NAME[INDEX]`. */
const LISTED_ITEMS = 64;

/**
 * The rows below `parent`, whose names have `depth` parts.
 * @param {Variable[]} variables
 * @param {Set<string>} unfolded
 * @param {string} parent
 * @param {number} depth
 * @returns {Row[]}
 */
function branch(variables, unfolded, parent = "", depth = 0) {
  const labels = new Set(variables.map(({ path }) => path.split(".")[depth]));
  return [...labels].flatMap((label) => {
    const path = parent + label;
    const [variable, inner] = [
      variables.find((it) => it.path === path),
      variables.filter((it) => it.path.startsWith(`${path}.`)),
    ];
    const row = { path, label, depth, variable, folds: inner.length > 0 || Boolean(variable?.length) };
    return unfolded.has(path)
      ? [row, ...items(variable, depth + 1), ...branch(inner, unfolded, `${path}.`, depth + 1)]
      : [row];
  });
}

/**
 * @param {Variable | undefined} array
 * @param {number} depth
 * @param {number[]} [indices]
 * @returns {Row[]}
 */
function items(array, depth, indices = [...Array(Math.min(array?.length ?? 0, LISTED_ITEMS)).keys()]) {
  if (!array) return [];
  return indices
    .filter((index) => index < (array.length ?? 0))
    .map((index) => {
      const path = `${array.path}[${index}]`;
      return {
        path,
        label: depth ? `[${index}]` : path,
        depth,
        variable: { ...array, path, length: null },
        folds: false,
      };
    });
}

/**
 * Those whose path, unit or help has each word that was typed.
 * @param {Variable[]} variables
 * @param {Set<string>} unfolded
 * @param {string} search
 * @returns {Row[]}
 */
function found(variables, unfolded, search) {
  const [, text, index] = search.toLowerCase().match(/^(.*?)(?:\[(\w+)\]?)?$/) ?? [];
  const has = (/** @type {string} */ about) => text.split(/\s+/).every((word) => about.toLowerCase().includes(word));
  const byPath = variables.filter(({ path }) => has(path));
  const byHelp = variables.filter(({ path, help }) => !has(path) && has(`${path} ${help}`));
  return [...byPath, ...byHelp].flatMap((variable) => {
    if (index) return items(variable, 0, [Number(index)]);
    const row = { path: variable.path, label: variable.path, depth: 0, variable, folds: Boolean(variable.length) };
    return unfolded.has(row.path) ? [row, ...items(variable, 1)] : [row];
  });
}

/**
 * @param {App} app
 * @param {HTMLElement} panel
 * @returns {View}
 */
export function variablesView(app, panel) {
  /** @type {Promise<Variable[]>} */
  const listed = app.link.call("variables");
  /** @type {Set<string>} */
  const unfolded = new Set();
  const strips = stripCharts(app);
  let search = "";

  /**
   * @param {Variable} variable
   * @param {string} typed
   */
  function set({ path, type }, typed) {
    const isNumber = typed !== "" && type !== "text" && !Number.isNaN(Number(typed));
    app.act("poke", { path, value: isNumber ? Number(typed) : typed });
  }

  /**
   * @param {Row} row
   * @param {Value | undefined} value
   */
  function draw({ path, label, depth, variable, folds }, value) {
    const fold = () => {
      if (!unfolded.delete(path)) unfolded.add(path);
      app.refresh();
    };
    const name = folds
      ? html`<button class="plain" aria-expanded=${unfolded.has(path)} @click=${fold}><span aria-hidden="true">${unfolded.has(path) ? "▾" : "▸"}</span> ${label}</button>`
      : label;
    const isScalar = variable && !variable.length;
    const text = value === undefined ? variable && `${variable.length} items` : quantity(value);
    return html`<tr title=${variable?.help ?? ""}>
      <td style="padding-left: ${0.6 + depth * 1.1 + (folds || search ? 0 : 0.8)}rem">${name}</td>
      <td class="mono">${isScalar && variable.writable ? field(path, text ?? "", (typed) => set(variable, typed)) : html`<span class="field">${text}</span>`}
        <span class="quiet">${variable?.unit}</span></td>
      <td>${
        isScalar
          ? html`<button class="small" aria-label="${strips.has(path) ? "Remove the chart of" : "Chart"} ${path}"
        @click=${() => strips.toggle(path)}>${strips.has(path) ? "Remove" : "Chart"}</button>`
          : ""
      }</td>
    </tr>`;
  }

  /** @param {{ target: HTMLInputElement }} event */
  function find({ target }) {
    search = target.value.trim();
    app.refresh();
  }

  return {
    keep: strips.keep,
    async refresh() {
      const all = search ? found(await listed, unfolded, search) : branch(await listed, unfolded);
      const rows = all.slice(0, MAX_ROWS);
      const paths = rows.filter(({ variable }) => variable && (variable.length ?? 1) <= 4).map(({ path }) => path);
      const [values, charts] = await Promise.all([app.link.call("peek", { paths }), strips.pane()]);
      const tools = html`<input class="grow" type="search" aria-label="Search variables" placeholder="Search names and descriptions" @input=${find} />
        <span class="quiet" ?hidden=${all.length <= MAX_ROWS}>the first ${MAX_ROWS} of ${all.length}</span>`;
      const drawn = rows.map((row) => draw(row, values[paths.indexOf(row.path)]));
      render(
        html`${pane("Variables", tools, html`<div class="tree">${table(["Name", "Value", "Chart"], drawn, "No variable matches.")}</div>`)} ${charts}`,
        panel,
      );
    },
  };
}
