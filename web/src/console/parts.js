// Small pieces of several views.

import { html } from "lit-html";
import { ref } from "lit-html/directives/ref.js";

/** @import { TemplateResult } from "lit-html" */
/** @import { App } from "./app.js" */

/**
 * A value that can be typed over. Enter sets it, and leaving it puts it back.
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
  return html`<input class="field" aria-label=${label} size=${Math.max(shown.length, 1)} tabindex=${tabindex}
    spellcheck="false" autocomplete="off" @keydown=${press}
    @focus=${(/** @type {{ target: HTMLInputElement }} */ { target }) => target.select()}
    @input=${(/** @type {{ target: HTMLInputElement }} */ { target }) => (target.dataset.typed = "yes")}
    @blur=${(/** @type {{ target: HTMLInputElement }} */ { target }) => restore(target)}
    ${ref((input) => input instanceof HTMLInputElement && !input.dataset.typed && restore(input))} />`;
}

/**
 * What sets a variable from hexadecimal digits.
 * @param {App} app
 * @param {string} path
 * @returns {(typed: string) => void}
 */
export function hexSetter(app, path) {
  return (typed) =>
    /^(0x)?[0-9a-f]+$/i.test(typed)
      ? app.act("poke", { path, value: parseInt(typed, 16) })
      : app.complain(new Error(`\`${typed}\` is not a hexadecimal number`));
}

/**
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
 * A handler of a form's `submit`.
 * @param {(fields: Record<string, string>, form: HTMLFormElement) => void} take
 * @returns {(event: SubmitEvent & { target: HTMLFormElement }) => void}
 */
export function submitted(take) {
  return (event) => {
    event.preventDefault();
    take(
      Object.fromEntries([...new FormData(event.target)].map(([name, value]) => [name, `${value}`.trim()])),
      event.target,
    );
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
 * @param {string[]} headings One that begins with `#` is of numbers.
 * @param {unknown[]} rows
 * @param {string} otherwise What is said where there are no rows.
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
  const box = row?.closest(".scroll");
  if (!row || !box) return;
  const [own, outer] = [row, box].map((it) => it.getBoundingClientRect());
  if (own.top < outer.top + 2 * own.height || own.bottom > outer.bottom - own.height) {
    box.scrollTop += own.top - outer.top - outer.height / 2;
  }
}
