// Disassembly beside source, with a mark on each breakpoint.

import { html } from "lit-html";
import { guard } from "lit-html/directives/guard.js";

import { fileName, hex } from "../../shared/words.js";
import { empty, pane, submitted } from "../parts.js";

/** @import { TemplateResult } from "lit-html" */
/** @import { App } from "../app.js" */
/** @import { Breakpoint, Place } from "./processors.js" */

/** @typedef {Place & { symbol: string | null, instruction: string, units: number[] }} Instruction */

/** Lines of source on each side of the one that is sought. */
const CONTEXT = 150;

/**
 * @param {App} app
 * @returns {(processor: string, breakpoints: Breakpoint[]) => Promise<{ panes: TemplateResult, place: string }>}
 */
export function codePanes(app) {
  /** @type {Map<string, string[]>} */
  const sources = new Map();
  /**
   * What the user has asked to see of each processor, in place of its next instruction.
   * @type {Map<string, string>}
   */
  const sought = new Map();

  const seek = submitted(async ({ at }) => {
    const { processor } = app;
    if (await app.act("code", { processor, at: at || null })) sought.set(processor, at);
    app.refresh();
  });

  return async (processor, breakpoints) => {
    /** @type {{ next: Place, sought: Place, bits: number, instructions: Instruction[] }} */
    const {
      next,
      sought: shown,
      bits,
      instructions,
    } = await app.link.call("code", { processor, at: sought.get(processor) || null });
    const { file, line } = shown;
    if (file && !sources.has(file)) sources.set(file, await app.link.call("source", { file }));

    /**
     * The form of the breakpoints' pane does the same from the keyboard.
     * @param {string} at
     * @param {(place: Place) => boolean} isHere
     */
    function mark(at, isHere) {
      const own = breakpoints.find((it) => it.processor === processor && it.places.some(isHere));
      const toggle = () =>
        own ? app.act("remove_breakpoint", { number: own.number }) : app.act("break_at", { processor, at });
      return html`<button class="plain mark" tabindex="-1" aria-label="Breakpoint at ${at}" aria-pressed=${Boolean(own)} @click=${toggle}>●</button>`;
    }

    /** @param {Instruction} it */
    const instructionRow = ({ address, units, instruction, symbol }) =>
      html`<tr class="${address === next.address ? "chosen" : ""} ${address === shown.address ? "sought" : ""}">
        <td>${mark(`0x${hex(address, 16)}`, (it) => it.address === address)}${address === next.address ? "▶" : " "}</td>
        <td class="quiet">${hex(address, 16)}</td><td class="quiet">${units.map((unit) => hex(unit, bits)).join(" ")}</td>
        <td>${symbol?.includes("+") ? "" : symbol}</td><td class="rest">${instruction}</td>
      </tr>`;

    const first = Math.max((line ?? 0) - CONTEXT, 1);
    /** @type {(text: string, index: number) => TemplateResult} */
    const sourceRow = (text, index) => {
      const [own, isNext] = [first + index, file === next.file && first + index === next.line];
      return html`<tr class="${isNext ? "chosen" : ""} ${own === line ? "sought" : ""}">
        <td>${mark(`${file}:${own}`, (it) => it.file === file && it.line === own)}${isNext ? "▶" : " "}</td>
        <td class="number quiet">${own}</td><td class="rest">${text}</td>
      </tr>`;
    };
    const lines = () =>
      sources
        .get(file ?? "")
        ?.slice(first - 1, first + 2 * CONTEXT)
        .map(sourceRow);
    const listing = (/** @type {unknown} */ rows) => html`<table class="dense mono"><tbody>${rows}</tbody></table>`;
    const state = JSON.stringify([processor, next, shown, breakpoints]);
    const tools = html`<form class="tools grow" @submit=${seek}>
      <input class="grow" name="at" aria-label="Show code at" placeholder="Following. Or give a symbol, address or file:line"
        .value=${sought.get(processor) ?? ""} autocomplete="off" />
    </form>`;
    return {
      place: `${processor} ${shown.address}`,
      panes: html`${pane("Code", tools, instructions.length ? listing(instructions.map(instructionRow)) : empty("There is no memory at this address."))}
      ${pane("Source", html`<span class="quiet" title=${file ?? ""}>${fileName(file ?? "")}</span>`, file ? guard([state], () => listing(lines())) : empty("No source is known for this address."))}`,
    };
  };
}
