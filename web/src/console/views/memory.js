// A page of memory, which can be typed over.

import { html } from "lit-html";

import { hex } from "../../shared/words.js";
import { choice, field, hexSetter, pane, submitted } from "../parts.js";

/** @import { TemplateResult } from "lit-html" */
/** @import { App } from "../app.js" */

/** @typedef {{ path: string, value: number } | null} Unit A byte or word; `null` if no memory is there. */

const UNITS_IN_PAGE = 128;
const UNITS_IN_ROW = 16;

/**
 * Arrows move among the units, so that the whole table is one stop of the tab key.
 * @param {KeyboardEvent & { target: HTMLElement, currentTarget: HTMLElement }} event
 */
function move(event) {
  const offset = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -UNITS_IN_ROW, ArrowDown: UNITS_IN_ROW }[event.key];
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
  /** The name of the memory that is shown. If it is empty, memory is shown as the processor sees it. */
  let memory = "";
  /**
   * The first address that is shown of each memory.
   * @type {Map<string, number>}
   */
  const starts = new Map();

  return async (processor) => {
    const name = memory || processor;
    /** @type {{ start: number, size: number, bits: number, units: Unit[] }} */
    const { start, size, bits, units } = await app.link.call("memory", {
      name,
      at: starts.get(name) ?? 0,
      count: UNITS_IN_PAGE,
    });

    /** @param {string | number} at */
    const go = async (at) => {
      // This call turns a symbol into an address, or shows the error and gives nothing.
      const page = await app.act("memory", { name, at, count: 1 });
      if (page) starts.set(name, page.start);
      app.refresh();
    };
    /** @param {string} chosenMemory */
    const choose = (chosenMemory) => {
      memory = chosenMemory;
      app.refresh();
    };
    /** @type {(unit: Unit, address: number) => TemplateResult} */
    const cell = (unit, address) => {
      if (!unit) return html`<td><span class="field quiet">${"·".repeat(Math.ceil(bits / 4))}</span></td>`;
      const tabindex = unit === units.find(Boolean) ? 0 : -1;
      const label = `Address ${hex(address, 16)}`;
      return html`<td>${field(label, hex(unit.value, bits), hexSetter(app, unit.path), tabindex)}</td>`;
    };
    const rows = [];
    for (let offset = 0; offset < units.length; offset += UNITS_IN_ROW) {
      const rowUnits = units.slice(offset, offset + UNITS_IN_ROW);
      const address = start + offset;
      const cells = rowUnits.map((unit, column) => cell(unit, address + column));
      const text = bits > 8 ? "" : asCharacters(rowUnits);
      rows.push(
        html`<tr><th class="quiet" scope="row">${hex(address, 16)}</th>${cells}<td class="quiet">${text}</td></tr>`,
      );
    }
    /** @type {[string, string][]} */
    const memories = app.craft.memories.map((memoryName) => [memoryName, memoryName]);
    const tools = html`${choice("of", [["", processor], ...memories], memory, choose)}
      <form class="tools grow" @submit=${submitted(({ at }) => go(at))}>
        <input class="grow" name="at" aria-label="Show memory at" placeholder="Symbol or address" required autocomplete="off" />
      </form>
      <button ?disabled=${start === 0} @click=${() => go(Math.max(start - UNITS_IN_PAGE, 0))}>Lower</button>
      <button ?disabled=${start + UNITS_IN_PAGE >= size} @click=${() => go(start + UNITS_IN_PAGE)}>Higher</button>`;
    return pane(
      "Memory",
      tools,
      html`<table class="dense mono cells" @keydown=${(/** @type {any} */ event) => move(event)}><tbody>${rows}</tbody></table>`,
    );
  };
}
