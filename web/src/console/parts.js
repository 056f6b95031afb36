// Small controls and layouts that several views use.

import { html } from "lit-html";
import { ref } from "lit-html/directives/ref.js";

/** @import { TemplateResult } from "lit-html" */
/** @import { App } from "./app.js" */

/**
 * A value that can be typed over. Enter calls `set`; Escape, or leaving the field, shows the old value again.
 * @param {string} label
 * @param {string} shown
 * @param {(typed: string) => void} set
 * @param {number} [tabindex]
 * @returns {TemplateResult}
 */
export function field(label, shown, set, tabindex = 0) {
  /** @param {HTMLInputElement} input */
  const restore = (input) => {
    delete input.dataset.typed;
    if (input.value !== shown) input.value = shown;
  };
  /** @param {KeyboardEvent & { target: HTMLInputElement }} event */
  const press = ({ key, target }) => {
    if (key === "Enter" && target.dataset.typed) set(target.value.trim());
    if (key === "Enter" || key === "Escape") restore(target);
  };
  /**
   * Redrawing the page must not wipe what the user is typing.
   * @param {Element | undefined} input
   */
  const showUnlessTyped = (input) => {
    if (input instanceof HTMLInputElement && !input.dataset.typed) restore(input);
  };
  return html`<input class="field" aria-label=${label} size=${Math.max(shown.length, 1)} tabindex=${tabindex}
    spellcheck="false" autocomplete="off" @keydown=${press}
    @focus=${(/** @type {{ target: HTMLInputElement }} */ { target }) => target.select()}
    @input=${(/** @type {{ target: HTMLInputElement }} */ { target }) => (target.dataset.typed = "yes")}
    @blur=${(/** @type {{ target: HTMLInputElement }} */ { target }) => restore(target)}
    ${ref(showUnlessTyped)} />`;
}

/**
 * Returns a function that sets the variable at `path` from typed hexadecimal digits.
 * @param {App} app
 * @param {string} path
 * @returns {(typed: string) => void}
 */
export function hexSetter(app, path) {
  return (typed) => {
    if (/^(0x)?[0-9a-f]+$/i.test(typed)) app.act("poke", { path, value: parseInt(typed, 16) });
    else app.showError(new Error(`\`${typed}\` is not a hexadecimal number`));
  };
}

/**
 * A labelled drop-down list.
 * @template {string | number} T
 * @param {string} label
 * @param {[T, string][]} options Each value, with its text.
 * @param {T} current
 * @param {(value: T) => void} choose
 * @returns {TemplateResult}
 */
export function choice(label, options, current, choose) {
  /** @param {{ target: HTMLSelectElement }} event */
  const change = ({ target }) => choose(options[target.selectedIndex][0]);
  return html`<label>${label} <select aria-label=${label} @change=${change}>
    ${options.map(([value, text]) => html`<option .selected=${value === current}>${text}</option>`)}
  </select></label>`;
}

/**
 * Returns a handler of a form's `submit` event, which gives `take` the text of each field.
 * @param {(fields: Record<string, string>, form: HTMLFormElement) => void} take
 * @returns {(event: SubmitEvent & { target: HTMLFormElement }) => void}
 */
export function submitted(take) {
  return (event) => {
    event.preventDefault();
    const fields = [...new FormData(event.target)].map(([name, value]) => [name, `${value}`.trim()]);
    take(Object.fromEntries(fields), event.target);
  };
}

/**
 * A part of a view with a heading, whose contents scroll.
 * @param {string} title
 * @param {unknown} tools
 * @param {unknown} contents
 * @returns {TemplateResult}
 */
export function pane(title, tools, contents) {
  return html`<div class="pane">
    <div class="tools"><h2>${title}</h2>${tools}</div>
    <div class="scroll" role="region" aria-label=${title} tabindex="0">${contents}</div>
  </div>`;
}

/**
 * @param {string[]} headings A heading that begins with `#` marks a column of numbers, which is aligned right.
 * @param {unknown[]} rows
 * @param {string} otherwise The text that is shown if there are no rows.
 * @returns {TemplateResult}
 */
export function table(headings, rows, otherwise) {
  const heading = (/** @type {string} */ text) =>
    html`<th class=${text[0] === "#" ? "number" : ""}>${text.replace("#", "")}</th>`;
  return rows.length
    ? html`<table><thead><tr>${headings.map(heading)}</tr></thead><tbody>${rows}</tbody></table>`
    : empty(otherwise);
}

/**
 * @param {unknown} text
 * @returns {TemplateResult}
 */
export function empty(text) {
  return html`<p class="empty quiet">${text}</p>`;
}

/**
 * Scrolls a row to the middle of its pane, unless it is in sight.
 * @param {Element | null} row
 */
export function bringIntoSight(row) {
  const scroller = row?.closest(".scroll");
  if (!row || !scroller) return;
  const rowBox = row.getBoundingClientRect();
  const paneBox = scroller.getBoundingClientRect();
  const isNearTop = rowBox.top < paneBox.top + 2 * rowBox.height;
  const isNearBottom = rowBox.bottom > paneBox.bottom - rowBox.height;
  if (isNearTop || isNearBottom) scroller.scrollTop += rowBox.top - paneBox.top - paneBox.height / 2;
}
