// A page of memory, which can be typed over.

import { html } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";

import { hex } from "../../shared/words.js";
import { choice, field, hexSetter, pane, placeForm } from "../parts.js";
import { save, saved } from "../saved.js";

/** @import { TemplateResult } from "lit-html" */
/** @import { App } from "../app.js" */

/** @typedef {{ path: string, value: number } | null} Unit A byte or word; `null` if no memory is there. */

const UNITS_IN_PAGE = 128;
const WIDE_WINDOW = matchMedia("(min-width: 1360px)");
const unitsInRow = () => (WIDE_WINDOW.matches ? 16 : 8);

/**
 * Arrows move among the units, so that the whole table is one stop of the tab key.
 * @param {KeyboardEvent & { target: HTMLElement, currentTarget: HTMLElement }} event
 */
function move(event) {
  const offset = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -unitsInRow(), ArrowDown: unitsInRow() }[event.key];
  // A field is marked `typed` while it is being edited, and then keeps the arrows for its cursor.
  if (!offset || event.target.dataset.typed) return;
  const inputs = [...event.currentTarget.querySelectorAll("input")];
  inputs[inputs.findIndex((input) => input === event.target) + offset]?.focus();
  event.preventDefault();
}

/**
 * Bytes as ASCII, with a dot for each that cannot be printed.
 * @param {Unit[]} bytes
 * @returns {string}
 */
function asCharacters(bytes) {
  return String.fromCharCode(...bytes.map((byte) => byte?.value ?? 0)).replace(/[^!-~]/g, ".");
}

/**
 * @param {App} app
 * @returns {(processor: string) => Promise<TemplateResult>}
 */
export function memoryPane(app) {
  const starts = new Map(saved.memoryStarts);

  return async (processor) => {
    const memory = app.craft.memories.includes(saved.memory) ? saved.memory : "";
    const name = memory || processor;
    const fetchFrom = (/** @type {number} */ at) => app.link.call("memory", { name, at, count: UNITS_IN_PAGE });
    // A saved address may be one that this craft's memory lacks.
    /** @type {{ start: number, size: number, bits: number, units: Unit[] }} */
    const { start, size, bits, units } = await fetchFrom(starts.get(name) ?? 0).catch(() => fetchFrom(0));

    /** @param {number} address */
    const go = (address) => {
      starts.set(name, address);
      save({ memoryStarts: [...starts] });
      app.refresh();
    };
    /** @param {Record<string, string>} fields */
    const seek = async ({ at }) => {
      // This call turns a symbol into an address, or shows the error and gives nothing.
      const page = await app.actAt("memory", { name, at, count: 1 });
      if (page) go(page.start);
    };
    /** @param {string} chosenMemory */
    const choose = (chosenMemory) => {
      save({ memory: chosenMemory });
      app.refresh();
    };
    /** @type {(unit: Unit, address: number) => TemplateResult} */
    const cell = (unit, address) => {
      if (!unit) return html`<td><span class="field quiet">${"·".repeat(Math.ceil(bits / 4))}</span></td>`;
      const tabindex = unit === units.find(Boolean) ? 0 : -1;
      const label = `Address ${hex(address, 16)}`;
      return html`<td>${field(label, hex(unit.value, bits), hexSetter(app, unit.path, bits), tabindex)}</td>`;
    };
    const rows = [];
    for (let offset = 0; offset < units.length; offset += unitsInRow()) {
      const rowUnits = units.slice(offset, offset + unitsInRow());
      const address = start + offset;
      const cells = rowUnits.map((unit, column) => cell(unit, address + column));
      const text = bits > 8 ? "" : asCharacters(rowUnits);
      rows.push(
        html`<tr><th class="quiet" scope="row">${hex(address, 16)}</th>${cells}<td class="quiet">${text}</td></tr>`,
      );
    }
    /** @type {[string, string][]} */
    const memories = app.craft.memories.map((memoryName) => [memoryName, memoryName]);
    const box = html`<input class="grow" name="at" aria-label="Show memory at" placeholder="Symbol or address" required autocomplete="off" />`;
    const tools = html`${choice("of", [["", processor], ...memories], memory, choose)}
      ${placeForm(name, seek, box)}
      <span class="pair"><button class="small" ?disabled=${start === 0} @click=${() => go(Math.max(start - UNITS_IN_PAGE, 0))} aria-label="Lower addresses">↑</button>
      <button class="small" ?disabled=${start + UNITS_IN_PAGE >= size} @click=${() => go(start + UNITS_IN_PAGE)} aria-label="Higher addresses">↓</button></span>`;
    const cells = html`<table class="dense mono cells" @keydown=${(/** @type {any} */ event) => move(event)}><tbody>${rows}</tbody></table>`;
    // The cells are made anew for each page, so that a cell with the focus never comes to stand for another address.
    return pane("Memory", tools, keyed(`${name} ${start}`, cells));
  };
}
