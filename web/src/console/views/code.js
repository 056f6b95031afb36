// Disassembly beside source, with a mark on each breakpoint.

import { html } from "lit-html";
import { guard } from "lit-html/directives/guard.js";

import { hex } from "../../shared/words.js";
import { choice, empty, pane, placeForm, shortName, singleClick } from "../parts.js";

/** @import { TemplateResult } from "lit-html" */
/** @import { App } from "../app.js" */
/** @import { Breakpoint, Place } from "./processors.js" */

/**
 * @typedef {Place & { symbol: string | null, instruction: string, units: number[] }} Instruction `units` are its bytes
 * or words. `symbol` is its label, or an earlier label with `+` and an offset.
 */

/** How many lines of source are shown at a time. */
const PAGE_LINES = 300;

/**
 * @typedef {object} Detour What the user has asked to see of a processor, in place of its next instruction.
 * @property {number} [address]
 * @property {{ file: string, first: number }} [page] The source that is shown, if it is not that of the address.
 */

/**
 * Returns a function that makes the two panes. Its `place` changes whenever they show another stop, address or processor.
 * @param {App} app
 * @returns {(processor: string, breakpoints: Breakpoint[]) => Promise<{ panes: TemplateResult, place: string }>}
 */
export function codePanes(app) {
  /** @type {Map<string, string[]>} */
  const sources = new Map();
  /**
   * By the processor's name. They end at the next stop, whose line must be shown.
   * @type {Map<string, Detour>}
   */
  const detours = new Map();
  let stopsShown = app.stopsShown;

  return async (processor, breakpoints) => {
    if (stopsShown !== app.stopsShown) detours.clear();
    stopsShown = app.stopsShown;
    const detour = detours.get(processor) ?? {};
    /** @type {{ next: Place, sought: Place, bits: number, instructions: Instruction[], files: string[] }} */
    const {
      next,
      sought: shown,
      bits,
      instructions,
      files,
    } = await app.link.call("code", { processor, at: detour.address });
    const file = detour.page?.file ?? shown.file;
    const line = detour.page ? null : shown.line;
    if (file && !sources.has(file)) sources.set(file, await app.link.call("source", { file }));
    const allLines = sources.get(file ?? "") ?? [];
    const firstOfLastPage = allLines.length - PAGE_LINES + 1;
    const first = detour.page?.first ?? Math.max(Math.min((line ?? 0) - PAGE_LINES / 2, firstOfLastPage), 1);

    /** @param {Detour} newDetour */
    function turnTo(newDetour) {
      detours.set(processor, newDetour);
      app.refresh();
    }

    /** @type {(fields: Record<string, string>, form: HTMLFormElement) => Promise<void>} */
    const seek = async ({ at }, form) => {
      if (!at) return turnTo({});
      const found = await app.actAt("code", { processor, at, count: 0 });
      if (!found) return;
      form.reset();
      turnTo({ address: found.sought.address });
    };

    /** @type {(pageFile: string, firstLine: number) => void} */
    const browse = (pageFile, firstLine) => turnTo({ ...detour, page: { file: pageFile, first: firstLine } });

    /**
     * The dot beside a row, which sets or removes its breakpoint. The breakpoints' pane does the same by keyboard.
     * @param {string} at The row's place, as `break_at` takes it.
     * @param {(place: Place) => boolean} isHere
     */
    function mark(at, isHere) {
      const existing = breakpoints.filter(
        (breakpoint) => breakpoint.processor === processor && breakpoint.places.some(isHere),
      );
      const toggle = () => {
        if (existing.length === 0) app.act("break_at", { processor, at });
        for (const { number } of existing) app.act("remove_breakpoint", { number });
      };
      return html`<button class="plain mark" tabindex="-1" aria-label="Breakpoint at ${at}" aria-pressed=${existing.length > 0} @click=${singleClick(toggle)}>●</button>`;
    }

    /** @param {Instruction} row */
    const instructionRow = ({ address, units, instruction, symbol }) =>
      html`${symbol && !/\+\d+$/.test(symbol) ? html`<tr><td></td><td class="rest" colspan="3">${symbol}:</td></tr>` : ""}
      <tr class="${address === next.address ? "chosen" : ""} ${address === shown.address ? "sought" : ""}">
        <td>${mark(`0x${hex(address, 16)}`, (place) => place.address === address)}${address === next.address ? "▶" : " "}</td>
        <td class="quiet">${hex(address, 16)}</td><td class="quiet">${units.map((unit) => hex(unit, bits)).join(" ")}</td>
        <td class="rest">${instruction}</td>
      </tr>`;

    /** @type {(text: string, index: number) => TemplateResult} */
    const sourceRow = (text, index) => {
      const number = first + index;
      const isNext = file === next.file && number === next.line;
      return html`<tr class="${isNext ? "chosen" : ""} ${number === (line ?? first) ? "sought" : ""}">
        <td>${mark(`${file}:${number}`, (place) => place.file === file && place.line === number)}${isNext ? "▶" : " "}</td>
        <td class="number quiet">${number}</td><td class="rest">${text}</td>
      </tr>`;
    };
    const lines = () => allLines.slice(first - 1, first - 1 + PAGE_LINES).map(sourceRow);
    const listing = (/** @type {unknown} */ rows) => html`<table class="dense mono"><tbody>${rows}</tbody></table>`;
    // The source's many rows are drawn again only when this changes.
    const state = JSON.stringify([processor, next, file, first, line, breakpoints]);
    const box = html`<input class="grow" name="at" aria-label="Show code at" placeholder="Symbol, address, file:line" autocomplete="off" />`;
    const isFollowing = detour.address === undefined && !detour.page;
    const codeTools = html`${placeForm(processor, seek, box)}
      <button title="Show the next instruction" ?hidden=${isFollowing} @click=${() => turnTo({})}>Follow</button>`;
    const codeRows = instructions.length
      ? listing(instructions.map(instructionRow))
      : empty("There is no memory at this address.");

    /** @type {[string, string][]} */
    const fileOptions = files.map((path) => [path, shortName(path, files)]);
    if (!file) fileOptions.unshift(["", "none"]);
    const sourceTools = html`${files.length ? choice("File", fileOptions, file ?? "", (path) => path && browse(path, 1)) : ""}
      <span class="tools" ?hidden=${first === 1 && allLines.length <= PAGE_LINES}>
        <button aria-label="Earlier lines" ?disabled=${first === 1} @click=${() => browse(file ?? "", Math.max(first - PAGE_LINES, 1))}>↑</button>
        <button aria-label="Later lines" ?disabled=${first + PAGE_LINES > allLines.length} @click=${() => browse(file ?? "", first + PAGE_LINES)}>↓</button>
        <span class="quiet">${allLines.length} lines</span>
      </span>`;
    const sourceRows = file ? guard([state], () => listing(lines())) : empty("No source is known for this address.");
    return {
      place: JSON.stringify([stopsShown, processor, shown.address, detour.page]),
      panes: html`${pane("Code", codeTools, codeRows)} ${pane("Source", sourceTools, sourceRows)}`,
    };
  };
}
