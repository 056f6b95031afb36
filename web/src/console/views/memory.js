// A page of memory, which can be typed over.

import { html } from "lit-html";

import { hex } from "../../shared/words.js";
import { choice, field, hexSetter, pane, submitted } from "../parts.js";

/** @import { TemplateResult } from "lit-html" */
/** @import { App } from "../app.js" */

/** @typedef {{ path: string, value: number } | null} Unit `null` is a device's, or nothing's. */

const PAGE = 128;
const IN_A_ROW = 16;

/**
 * Arrows move among the units, so that the whole is one stop of the tab key.
 * @param {KeyboardEvent & { target: HTMLElement, currentTarget: HTMLElement }} event
 */
function move(event) {
  const way = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -IN_A_ROW, ArrowDown: IN_A_ROW }[event.key];
  if (!way || event.target.dataset.typed) return;
  const inputs = [...event.currentTarget.querySelectorAll("input")];
  inputs[inputs.findIndex((it) => it === event.target) + way]?.focus();
  event.preventDefault();
}

/**
 * @param {App} app
 * @returns {(processor: string) => Promise<TemplateResult>}
 */
export function memoryPane(app) {
  /** A memory, or nothing for all that the processor sees. */
  let memory = "";
  /** @type {Map<string, number>} */
  const starts = new Map();

  return async (processor) => {
    const name = memory || processor;
    /** @type {{ start: number, size: number, bits: number, units: Unit[] }} */
    const { start, size, bits, units } = await app.link.call("memory", {
      name,
      at: starts.get(name) ?? 0,
      count: PAGE,
    });

    /** @param {string | number} at */
    const go = async (at) => {
      const page = await app.act("memory", { name, at, count: 1 });
      if (page) starts.set(name, page.start);
      app.refresh();
    };
    /** @param {string} other */
    const choose = (other) => {
      memory = other;
      app.refresh();
    };
    /** @type {(unit: Unit, address: number) => TemplateResult} */
    const cell = (unit, address) =>
      html`<td>${
        unit
          ? field(
              `Address ${hex(address, 16)}`,
              hex(unit.value, bits),
              hexSetter(app, unit.path),
              unit === units.find(Boolean) ? 0 : -1,
            )
          : html`<span class="field quiet">${"·".repeat(Math.ceil(bits / 4))}</span>`
      }</td>`;
    const rows = Array.from({ length: Math.ceil(units.length / IN_A_ROW) }, (_, row) => {
      const [own, address] = [units.slice(row * IN_A_ROW, (row + 1) * IN_A_ROW), start + row * IN_A_ROW];
      const bytes = bits > 8 ? [] : own.map((unit) => unit?.value ?? 0);
      const text = String.fromCharCode(...bytes).replace(/[^!-~]/g, ".");
      return html`<tr><th class="quiet" scope="row">${hex(address, 16)}</th>${own.map((unit, at) => cell(unit, address + at))}<td class="quiet">${text}</td></tr>`;
    });
    const tools = html`${choice("of", [["", processor], ...app.craft.memories.map((it) => /** @type {[string, string]} */ ([it, it]))], memory, choose)}
      <form class="tools grow" @submit=${submitted(({ at }) => go(at))}>
        <input class="grow" name="at" aria-label="Show memory at" placeholder="Symbol or address" required autocomplete="off" />
      </form>
      <button ?disabled=${start === 0} @click=${() => go(Math.max(start - PAGE, 0))}>Lower</button>
      <button ?disabled=${start + PAGE >= size} @click=${() => go(start + PAGE)}>Higher</button>`;
    return pane(
      "Memory",
      tools,
      html`<table class="dense mono cells" @keydown=${(/** @type {any} */ event) => move(event)}><tbody>${rows}</tbody></table>`,
    );
  };
}
