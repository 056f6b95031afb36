// The Rhai prompt, below what scripts and the craft have printed.

import { html, render } from "lit-html";

import { submitted } from "./parts.js";

/** @import { App, View } from "./app.js" */

const KEPT_LINES = 500;

/**
 * Whether the cursor is on the first line of an entry, for a move up, or on its last, for a move down.
 * @param {HTMLTextAreaElement} input
 * @param {number} offset
 */
function isAtEdge({ value, selectionStart }, offset) {
  const beyond = offset < 0 ? value.slice(0, selectionStart) : value.slice(selectionStart);
  return !beyond.includes("\n");
}

/**
 * @param {App} app
 * @param {HTMLElement} panel
 * @returns {View}
 */
export function promptView(app, panel) {
  /** @type {{ kind: string, text: string }[]} */
  let lines = [];
  /**
   * What the user has entered so far.
   * @type {string[]}
   */
  const entries = [];
  /** How many of the lines that were printed have been fetched. */
  let fetchedLines = 0;
  /** The index in `entries` that the arrow keys have gone back to. */
  let recalled = 0;
  /**
   * What the arrow keys have left unsent in the box, by the index in `entries` at which it was typed.
   * @type {Map<number, string>}
   */
  const unsent = new Map();
  let isTall = false;

  const enter = submitted(({ entry }, form) => {
    if (!entry) return;
    entries.push(entry);
    recalled = entries.length;
    unsent.clear();
    form.reset();
    // An entry's error comes among the printed lines, so it is not shown a second time.
    app.change("evaluate", { entry }, "The entry will be run again from its start.").then(() => app.clearError());
  });

  /**
   * Completes the word before the cursor as far as all the candidates agree, and lists them if there are several.
   * @param {HTMLTextAreaElement} input
   */
  async function complete(input) {
    const before = input.value.slice(0, input.selectionStart);
    /** @type {{ word: string, candidates: string[] }} */
    const { word, candidates } = await app.link.call("complete", { entry: before });
    if (candidates.length === 0) return;
    // The candidates are sorted, so whatever the first and the last share, all share.
    const first = candidates[0];
    const last = candidates[candidates.length - 1];
    const firstDifference = [...first].findIndex((letter, index) => letter !== last[index]);
    const completion = firstDifference < 0 ? first : first.slice(0, Math.max(firstDifference, word.length));
    input.setRangeText(completion, before.length - word.length, before.length, "end");
    if (candidates.length > 1) show([{ kind: "hint", text: candidates.join("  ") }]);
  }

  /** @param {KeyboardEvent & { target: HTMLTextAreaElement }} event */
  function press(event) {
    const { key, target } = event;
    const offset = { ArrowUp: -1, ArrowDown: 1 }[key];
    if (key === "Enter" && !event.shiftKey) {
      target.form?.requestSubmit();
    } else if (key === " " && event.ctrlKey) {
      complete(target).catch((error) => app.showError(error));
    } else if (offset && isAtEdge(target, offset)) {
      unsent.set(recalled, target.value);
      recalled = Math.min(Math.max(recalled + offset, 0), entries.length);
      target.value = unsent.get(recalled) ?? entries[recalled] ?? "";
    } else {
      return;
    }
    event.preventDefault();
  }

  function resize() {
    isTall = !isTall;
    show([]);
  }

  /** @param {typeof lines} more */
  function show(more) {
    lines = [...lines, ...more].slice(-KEPT_LINES);
    const marks = /** @type {Record<string, string>} */ ({
      entry: "› ",
      error: "error: ",
      warning: "warning: ",
      halt: "halt: ",
    });
    render(
      html`<div class="scroll ${isTall ? "tall" : ""}" role="log" aria-label="Output" tabindex="0" ?hidden=${lines.length === 0}>
          ${lines.map(({ kind, text }) => html`<div class="typed ${kind}">${marks[kind]}${text}</div>`)}
        </div>
        <form class="tools" @submit=${enter}>
          <label class="grow">Rhai
            <textarea class="grow mono" name="entry" rows="1" spellcheck="false" @keydown=${press}
              placeholder="help, or any script. Ctrl+Space completes; Shift+Enter starts a new line"></textarea>
          </label>
          <button type="button" ?hidden=${lines.length === 0} @click=${resize}>${isTall ? "Less output" : "More output"}</button>
        </form>`,
      panel,
    );
    panel.firstElementChild?.scrollTo(0, Number.MAX_SAFE_INTEGER);
  }

  show([]);
  return {
    async refresh() {
      if (fetchedLines >= app.status.lines) return;
      const output = await app.link.call("output", { from: Math.max(fetchedLines, app.status.lines - KEPT_LINES) });
      fetchedLines = output.next;
      show(output.lines);
    },
  };
}
