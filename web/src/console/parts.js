// Small controls and layouts that several views use.

import { html } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { ref } from "lit-html/directives/ref.js";

import { counted } from "../shared/words.js";

/** @import { TemplateResult } from "lit-html" */
/** @import { App } from "./app.js" */

/**
 * For each field that is being typed into: what sets the place that it showed when the typing began.
 * @type {WeakMap<HTMLInputElement, (typed: string) => void>}
 */
const setters = new WeakMap();

/** Whether the user is typing into a `field` or a `placeForm`, or has gone into one and is about to. */
export function isEditing() {
  return Boolean(document.activeElement?.closest("[data-typed], [data-entered]"));
}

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
  /** @param {HTMLInputElement} input */
  const leave = (input) => {
    delete input.dataset.entered;
    restore(input);
  };
  /** @param {KeyboardEvent & { target: HTMLInputElement }} event */
  const press = ({ key, target }) => {
    if (key === "Enter" && target.dataset.typed) setters.get(target)?.(target.value.trim());
    if (key === "Enter" || key === "Escape") leave(target);
  };
  /** @param {{ target: HTMLInputElement }} event */
  const goInto = ({ target }) => {
    target.dataset.entered = "yes";
    target.select();
  };
  /** @param {{ target: HTMLInputElement }} event */
  const type = ({ target }) => {
    if (!target.dataset.typed) setters.set(target, set);
    target.dataset.typed = "yes";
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
    @focus=${goInto}
    @input=${type}
    @blur=${(/** @type {{ target: HTMLInputElement }} */ { target }) => leave(target)}
    ${ref(showUnlessTyped)} />`;
}

/**
 * Returns a function that sets the variable at `path` from typed hexadecimal digits.
 * @param {App} app
 * @param {string} path
 * @param {number} bits The variable's width.
 * @returns {(typed: string) => void}
 */
export function hexSetter(app, path, bits) {
  return (typed) => {
    const value = parseInt(typed, 16);
    if (!/^(0x)?[0-9a-f]+$/i.test(typed)) app.showError(new Error(`\`${typed}\` is not a hexadecimal number`));
    else if (value >= 2 ** bits) app.showError(new Error(`\`${typed}\` does not fit in ${counted(bits, "bit")}`));
    else app.change("poke", { path, value });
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
 * A form in which a place of one processor or memory is typed. It is made anew for each `owner`, so that what was
 * typed for one is never sent to another.
 * @param {string} owner
 * @param {(fields: Record<string, string>, form: HTMLFormElement) => void} take
 * @param {TemplateResult} controls
 */
export function placeForm(owner, take, controls) {
  /** @param {{ currentTarget: HTMLFormElement }} event */
  const type = ({ currentTarget }) => {
    currentTarget.dataset.typed = "yes";
  };
  const submit = submitted((fields, form) => {
    delete form.dataset.typed;
    take(fields, form);
  });
  return keyed(
    owner,
    html`<form class="tools grow place" @focusin=${type} @input=${type} @submit=${submit}>${controls}</form>`,
  );
}

/**
 * Returns a handler of clicks that takes a double click for one. It is for a button that the first click turns into
 * its opposite, or replaces with another.
 * @param {() => unknown} action
 * @returns {(event: MouseEvent) => void}
 */
export function singleClick(action) {
  return (event) => {
    if (event.detail <= 1) action();
  };
}

/**
 * Says which part of a list is shown, and has buttons for the rest. The list has its latest item first.
 * @param {string} thing What the list holds, in the singular.
 * @param {{ skipped: number, shown: number, total: number, pageLength: number }} page `skipped` items are later.
 * @param {(skipped: number) => void} turnTo
 * @returns {TemplateResult}
 */
export function pager(thing, { skipped, shown, total, pageLength }, turnTo) {
  if (skipped === 0 && shown === total) return html`<span class="quiet">${counted(total, thing)}</span>`;
  const range = [skipped + 1, skipped + shown].map((number) => number.toLocaleString("en"));
  return html`<span class="tools">
    <span class="quiet">${shown ? range.join(" to ") : "none"} of ${counted(total, thing)}</span>
    <button ?disabled=${skipped === 0} @click=${() => turnTo(0)}>Latest</button>
    <button ?disabled=${skipped === 0} aria-label="Later ${thing}s" @click=${() => turnTo(Math.max(skipped - pageLength, 0))}>Later</button>
    <button ?disabled=${skipped + shown >= total} aria-label="Earlier ${thing}s" @click=${() => turnTo(skipped + pageLength)}>Earlier</button>
  </span>`;
}

/**
 * The shortest end of a file's path that tells it from the other `paths`.
 * @param {string} path
 * @param {string[]} paths
 * @returns {string}
 */
export function shortName(path, paths) {
  const end = (/** @type {string} */ whole, /** @type {number} */ length) =>
    whole
      .split(/[/\\:]/)
      .slice(-length)
      .join("/");
  for (let length = 1; length < path.length; length += 1) {
    if (paths.every((other) => other === path || end(other, length) !== end(path, length))) return end(path, length);
  }
  return path;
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
