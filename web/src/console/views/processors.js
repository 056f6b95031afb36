// One processor: its registers, its code beside its source, its memory and its breakpoints.

import { html, render } from "lit-html";

import { hex, quantity } from "../../shared/words.js";
import { bringIntoSight, empty, field, hexSetter, pane, submitted, table } from "../parts.js";
import { codePanes } from "./code.js";
import { memoryPane } from "./memory.js";

/** @import { App, View } from "../app.js" */

/** @typedef {{ name: string, path: string, value: number, bits: number | null, writable: boolean, help: string }} Register */
/** @typedef {{ number: number, watches: string, processor: string | null, places: Place[] }} Breakpoint */
/** @typedef {{ address: number, file: string | null, line: number | null }} Place */

/**
 * Counters and registers with long names need a wide cell, and are listed last.
 * @param {Register} register
 */
const isWide = ({ bits, name }) => !bits || name.length > 6;

/**
 * @param {App} app
 * @param {HTMLElement} panel
 * @returns {View}
 */
export function processorsView(app, panel) {
  const code = codePanes(app);
  const memory = memoryPane(app);
  /** The place to which the code was last scrolled. It is left alone until the place changes. */
  let followed = "";

  /** @param {Register} register */
  function registerCell(register) {
    const { name, path, value, bits, writable, help } = register;
    const text = bits ? hex(value, bits) : quantity(value);
    return html`<div class=${isWide(register) ? "wide" : ""} title=${help}>
      <span class="quiet">${name}</span>
      ${writable && bits ? field(`Register ${name}`, text, hexSetter(app, path)) : html`<span class="field">${text}</span>`}
    </div>`;
  }

  /** @param {{ name: string, idle: number | null }} processor */
  function processorRow({ name, idle }) {
    const choose = () => {
      app.processor = name;
      app.refresh();
    };
    return html`<tr class=${name === app.processor ? "chosen" : ""}>
      <td><label><input type="radio" name="processor" .checked=${name === app.processor} @change=${choose} /> ${name}</label></td>
      <td class="number">${idle === null ? "" : `${(100 * idle).toFixed(1)} % idle`}</td>
    </tr>`;
  }

  /** @param {Breakpoint} breakpoint */
  function breakpointRow({ number, watches }) {
    return html`<tr>
      <td class="number">${number}</td><td class="typed rest">${watches}</td>
      <td><button class="small" aria-label="Remove breakpoint ${number}" @click=${() => app.act("remove_breakpoint", { number })}>Remove</button></td>
    </tr>`;
  }

  const add = submitted(async ({ at, condition }, form) => {
    const added = await app.act("break_at", { processor: app.processor, at, condition: condition || null });
    if (added !== undefined) form.reset();
  });

  return {
    async refresh() {
      const { processor, link } = app;
      if (!processor) return void render(empty("This craft has no processor."), panel);
      /** @type {[Register[], Breakpoint[], { name: string, idle: number | null }[]]} */
      const [registers, breakpoints, processors] = await Promise.all([
        link.call("registers", { processor }),
        link.call("breakpoints"),
        link.call("idle"),
      ]);
      const [listed, dump] = await Promise.all([code(processor, breakpoints), memory(processor)]);
      const sorted = registers.toSorted((a, b) => Number(isWide(a)) - Number(isWide(b)));
      const adding = html`<form class="tools grow" @submit=${add}>
        <input class="grow" name="at" aria-label="Break at" placeholder="Symbol, file:line" required autocomplete="off" />
        <input name="condition" size="8" aria-label="Condition" placeholder="Condition" autocomplete="off" />
        <button>Add</button>
      </form>`;
      const registerGrid = html`<div class="registers">${sorted.map(registerCell)}</div>`;
      const processorTable = html`<table class="dense"><tbody>${processors.map(processorRow)}</tbody></table>`;
      // A `#` marks the heading of a column of numbers.
      const breakpointTable = table(
        ["#No.", "Watches", "Action"],
        breakpoints.map(breakpointRow),
        "None. Add one here, or click left of an instruction or a line.",
      );
      render(
        html`${pane("Registers", html`<span class="quiet">of ${processor}</span>`, registerGrid)} ${listed.panes}
          ${pane("Processors", html`<span class="quiet">over the last second</span>`, processorTable)}
          <div class="lower">${dump} ${pane("Breakpoints", adding, breakpointTable)}</div>`,
        panel,
      );
      // The sought rows are those of the place that the user asked to see, or else of the next instruction.
      if (listed.place !== followed) panel.querySelectorAll("tr.sought").forEach(bringIntoSight);
      followed = listed.place;
    },
  };
}
