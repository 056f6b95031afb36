// The tree of variables, beside the strip charts of the variables that have been picked.

import { html, render } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";

import { quantity } from "../../shared/words.js";
import { field, pane, singleClick, table } from "../parts.js";
import { hasWords, typedValue } from "../typed.js";
import { stripCharts } from "./strips.js";

/** @import { App, View } from "../app.js" */
/** @import { Value } from "../../shared/words.js" */

/** @typedef {{ path: string, type: string, length: number | null, unit: string, writable: boolean, help: string }} Variable */

/** @typedef {{ path: string, label: string, depth: number, variable?: Variable, folds: boolean }} Row */

const MAX_ROWS = 400;

/** An array of up to this many items, such as a quaternion, shows its value in its own row. */
const MAX_INLINE_ITEMS = 4;

/** The tree lists this many items of an array. The search finds any other item as `NAME[INDEX]`. */
const LISTED_ITEMS = 64;

/**
 * The tree's rows below `parent`, which is a path of `depth` parts with a dot at its end.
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
    const variable = variables.find((candidate) => candidate.path === path);
    const inner = variables.filter((candidate) => candidate.path.startsWith(`${path}.`));
    const row = { path, label, depth, variable, folds: inner.length > 0 || Boolean(variable?.length) };
    return unfolded.has(path)
      ? [row, ...items(variable, depth + 1), ...branch(inner, unfolded, `${path}.`, depth + 1)]
      : [row];
  });
}

/**
 * The rows of an array's items.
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
 * The rows of the variables whose path or help has each word that was typed. Matches of the path alone come first.
 * @param {Variable[]} variables
 * @param {Set<string>} unfolded
 * @param {string} search
 * @returns {Row[]}
 */
function searchResults(variables, unfolded, search) {
  // A search may end in an array's index, whose closing bracket need not be typed yet.
  const [, text, index] = search.toLowerCase().match(/^(.*?)(?:\[(\w+)\]?)?$/) ?? [];
  const has = (/** @type {string} */ about) => hasWords(about, text);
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
   * @param {Row} row
   * @param {Value | undefined} value
   */
  function draw({ path, label, depth, variable, folds }, value) {
    const fold = () => {
      if (unfolded.has(path)) unfolded.delete(path);
      else unfolded.add(path);
      app.refresh();
    };
    const name = folds
      ? html`<button class="plain" aria-expanded=${unfolded.has(path)} @click=${fold}><span aria-hidden="true">${unfolded.has(path) ? "▾" : "▸"}</span> ${label}</button>`
      : label;
    const isScalar = variable && !variable.length;
    let text = "";
    // Each item of an array has a line, so that no number is broken in two.
    if (Array.isArray(value)) text = value.map((item) => quantity(item)).join(",\n");
    else if (value !== undefined) text = quantity(value);
    else if (variable) text = `${variable.length} items`;
    const valueCell =
      isScalar && variable.writable
        ? keyed(
            path,
            field(path, text, (typed) => app.change("poke", { path, value: typedValue(typed, variable) })),
          )
        : html`<span class="field">${text}</span>`;
    // A row with no arrow is indented by an arrow's width, so that the names line up.
    const indent = 0.6 + depth * 1.1 + (folds || search ? 0 : 0.8);
    return html`<tr title=${variable?.help ?? ""}>
      <td style="padding-left: ${indent}rem">${name}</td>
      <td class="mono">${valueCell} <span class="quiet">${variable?.unit}</span></td>
      <td>${isScalar ? chartButton(path) : ""}</td>
    </tr>`;
  }

  /** @param {string} path */
  function chartButton(path) {
    const isCharted = strips.has(path);
    return html`<button class="small" aria-label="${isCharted ? "Remove the chart of" : "Chart"} ${path}"
      @click=${singleClick(() => strips.toggle(path))}>${isCharted ? "Remove" : "Chart"}</button>`;
  }

  /** @param {{ target: HTMLInputElement }} event */
  function find({ target }) {
    search = target.value.trim();
    app.refresh();
  }

  return {
    async refresh() {
      const all = search ? searchResults(await listed, unfolded, search) : branch(await listed, unfolded);
      const rows = all.slice(0, MAX_ROWS);
      const paths = rows
        .filter(({ variable }) => variable && (variable.length ?? 1) <= MAX_INLINE_ITEMS)
        .map(({ path }) => path);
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
