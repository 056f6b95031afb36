// One processor: its registers, its code beside its source, its memory and its breakpoints.

import { html, render } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";

import { hex, quantity } from "../../shared/words.js";
import { bringIntoSight, empty, field, hexSetter, pane, placeForm, singleClick, table } from "../parts.js";
import { codePanes } from "./code.js";
import { memoryPane } from "./memory.js";

/** @import { App, View } from "../app.js" */

/** @typedef {{ name: string, path: string, value: number, bits: number | null, writable: boolean, help: string }} Register */
/** @typedef {{ number: number, watches: string, condition: string | null, processor: string | null, places: Place[] }} Breakpoint */
/** @typedef {{ address: number, file: string | null, line: number | null }} Place */

/** @typedef {{ name: string, idle: number | null, window: number }} Idleness `window` is in nanoseconds. */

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
  // The sought rows are those of the place that the user asked to see, or else of the next instruction.
  const follow = () => panel.querySelectorAll("tr.sought").forEach(bringIntoSight);
  // The panes change their size when their tab is opened, and when a stop's reason or output takes some of the room.
  new ResizeObserver(follow).observe(panel);

  /** @param {Register} register */
  function registerCell(register) {
    const { name, path, value, bits, writable, help } = register;
    const text = bits ? hex(value, bits) : quantity(value);
    return html`<div class=${isWide(register) ? "wide" : ""} title=${help}>
      <span class="quiet">${name}</span>
      ${writable && bits ? field(`Register ${name}`, text, hexSetter(app, path, bits)) : html`<span class="field">${text}</span>`}
    </div>`;
  }

  /** @param {Idleness} processor */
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
  function breakpointRow({ number, watches, condition, places }) {
    const address = places.length === 1 ? hex(places[0].address, 16) : "";
    // A breakpoint that was set by its address has that in its name already.
    const addresses = watches.toUpperCase().endsWith(`0X${address}`) ? "" : address;
    const remove = singleClick(() => app.act("remove_breakpoint", { number }));
    return html`<tr>
      <td class="number">${number}</td>
      <td class="typed rest">${watches} <span class="quiet">${addresses}</span>${condition ? html`<div>if ${condition}</div>` : ""}</td>
      <td><button class="small" aria-label="Remove breakpoint ${number}" @click=${remove}>Remove</button></td>
    </tr>`;
  }

  /** @param {string} processor */
  function breakpointForm(processor) {
    /** @type {(fields: Record<string, string>, form: HTMLFormElement) => Promise<void>} */
    const add = async ({ at, condition }, form) => {
      const added = await app.actAt("break_at", { processor, at, condition: condition || null });
      if (added !== undefined) form.reset();
    };
    const controls = html`<input class="grow" name="at" aria-label="Break at" placeholder="Break at" title="A symbol, an address or file:line" required autocomplete="off" />
      <input class="grow" name="condition" aria-label="Condition" placeholder="Condition" autocomplete="off" />
      <button>Add</button>`;
    return placeForm(processor, add, controls);
  }

  return {
    async refresh() {
      const { processor, link } = app;
      if (!processor) return void render(empty("This craft has no processor."), panel);
      /** @type {[Register[], Breakpoint[], Idleness[]]} */
      const [registers, breakpoints, processors] = await Promise.all([
        link.call("registers", { processor }),
        link.call("breakpoints"),
        link.call("idle"),
      ]);
      const [listed, dump] = await Promise.all([code(processor, breakpoints), memory(processor)]);
      const sorted = registers.toSorted((a, b) => Number(isWide(a)) - Number(isWide(b)));
      // The fields are made anew for each processor, so that one with the focus never comes to stand for another.
      const registerGrid = keyed(processor, html`<div class="registers">${sorted.map(registerCell)}</div>`);
      const idleSeconds = (processors[0]?.window ?? 0) / 1e9;
      const idleWindow = idleSeconds === 1 ? "second" : quantity(idleSeconds * 1e3, "ms");
      const processorTable = html`<table class="dense"><tbody>${processors.map(processorRow)}</tbody></table>`;
      // A `#` marks the heading of a column of numbers.
      const breakpointTable = table(
        ["#No.", "Watches", "Action"],
        breakpoints.map(breakpointRow),
        "None. Add one here, or click left of an instruction or a line.",
      );
      render(
        html`${pane("Registers", html`<span class="quiet">of ${processor}</span>`, registerGrid)} ${listed.panes}
          ${pane("Processors", html`<span class="quiet" ?hidden=${!idleSeconds}>in the last ${idleWindow}</span>`, processorTable)}
          <div class="lower">${dump} ${pane("Breakpoints", breakpointForm(processor), breakpointTable)}</div>`,
        panel,
      );
      if (listed.place !== followed) follow();
      followed = listed.place;
    },
  };
}
