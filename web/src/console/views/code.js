// Disassembly beside source, with a mark on each breakpoint.

import { html } from "lit-html";
import { guard } from "lit-html/directives/guard.js";

import { fileName, hex } from "../../shared/words.js";
import { empty, pane, submitted } from "../parts.js";

/** @import { TemplateResult } from "lit-html" */
/** @import { App } from "../app.js" */
/** @import { Breakpoint, Place } from "./processors.js" */

/**
 * @typedef {Place & { symbol: string | null, instruction: string, units: number[] }} Instruction `units` are its bytes
 * or words. `symbol` is its label, or an earlier label with `+` and an offset.
 */

/** Lines of source that are shown on each side of the line that is sought. */
const CONTEXT_LINES = 150;

/**
 * Returns a function that makes the two panes. Its `place` changes whenever they show another address or processor.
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
     * The dot beside a row, which sets or removes its breakpoint. The breakpoints' pane does the same by keyboard.
     * @param {string} at The row's place, as `break_at` takes it.
     * @param {(place: Place) => boolean} isHere
     */
    function mark(at, isHere) {
      const existing = breakpoints.find(
        (breakpoint) => breakpoint.processor === processor && breakpoint.places.some(isHere),
      );
      const toggle = () => {
        if (existing) app.act("remove_breakpoint", { number: existing.number });
        else app.act("break_at", { processor, at });
      };
      return html`<button class="plain mark" tabindex="-1" aria-label="Breakpoint at ${at}" aria-pressed=${Boolean(existing)} @click=${toggle}>●</button>`;
    }

    /** @param {Instruction} row */
    const instructionRow = ({ address, units, instruction, symbol }) =>
      html`<tr class="${address === next.address ? "chosen" : ""} ${address === shown.address ? "sought" : ""}">
        <td>${mark(`0x${hex(address, 16)}`, (place) => place.address === address)}${address === next.address ? "▶" : " "}</td>
        <td class="quiet">${hex(address, 16)}</td><td class="quiet">${units.map((unit) => hex(unit, bits)).join(" ")}</td>
        <td>${symbol?.includes("+") ? "" : symbol}</td><td class="rest">${instruction}</td>
      </tr>`;

    const first = Math.max((line ?? 0) - CONTEXT_LINES, 1);
    /** @type {(text: string, index: number) => TemplateResult} */
    const sourceRow = (text, index) => {
      const number = first + index;
      const isNext = file === next.file && number === next.line;
      return html`<tr class="${isNext ? "chosen" : ""} ${number === line ? "sought" : ""}">
        <td>${mark(`${file}:${number}`, (place) => place.file === file && place.line === number)}${isNext ? "▶" : " "}</td>
        <td class="number quiet">${number}</td><td class="rest">${text}</td>
      </tr>`;
    };
    const lines = () =>
      sources
        .get(file ?? "")
        ?.slice(first - 1, first + 2 * CONTEXT_LINES)
        .map(sourceRow);
    const listing = (/** @type {unknown} */ rows) => html`<table class="dense mono"><tbody>${rows}</tbody></table>`;
    // The source's many rows are drawn again only when this changes.
    const state = JSON.stringify([processor, next, shown, breakpoints]);
    const tools = html`<form class="tools grow" @submit=${seek}>
      <input class="grow" name="at" aria-label="Show code at" placeholder="Following. Or give a symbol, address or file:line"
        .value=${sought.get(processor) ?? ""} autocomplete="off" />
    </form>`;
    const codeRows = instructions.length
      ? listing(instructions.map(instructionRow))
      : empty("There is no memory at this address.");
    const sourceName = html`<span class="quiet" title=${file ?? ""}>${fileName(file ?? "")}</span>`;
    const sourceRows = file ? guard([state], () => listing(lines())) : empty("No source is known for this address.");
    return {
      place: `${processor} ${shown.address}`,
      panes: html`${pane("Code", tools, codeRows)} ${pane("Source", sourceName, sourceRows)}`,
    };
  };
}
