// The Rhai prompt, below what scripts and the craft have printed.

import { html, render } from "lit-html";

import { submitted } from "./parts.js";

/** @import { App, View } from "./app.js" */

const KEPT_LINES = 500;

/**
 * @param {App} app
 * @param {HTMLElement} panel
 * @returns {View}
 */
export function promptView(app, panel) {
  /** @type {{ kind: string, text: string }[]} */
  let lines = [];
  /** @type {string[]} */
  const entries = [];
  let [heard, recalled, isTall] = [0, 0, false];

  const enter = submitted(({ entry }, form) => {
    if (!entry) return;
    recalled = entries.push(entry);
    form.reset();
    // Its answer or its error comes among the lines.
    app.act("evaluate", { entry }).then(() => app.complain(null));
  });

  /** @param {HTMLTextAreaElement} input */
  async function complete(input) {
    const before = input.value.slice(0, input.selectionStart);
    /** @type {{ word: string, candidates: string[] }} */
    const { word, candidates } = await app.link.call("complete", { entry: before });
    const [first, last] = [candidates[0] ?? "", candidates.at(-1) ?? ""];
    const shared = [...first].findIndex((letter, at) => letter !== last[at]);
    if (first)
      input.setRangeText(
        first.slice(0, shared < 0 ? undefined : Math.max(shared, word.length)),
        before.length - word.length,
        before.length,
        "end",
      );
    if (candidates.length > 1) show([{ kind: "hint", text: candidates.join("  ") }]);
  }

  /** @param {KeyboardEvent & { target: HTMLTextAreaElement }} event */
  function press(event) {
    const [{ key, target }, way] = [event, { ArrowUp: -1, ArrowDown: 1 }[event.key]];
    if (key === "Enter" && !event.shiftKey) {
      target.form?.requestSubmit();
    } else if (key === " " && event.ctrlKey) {
      complete(target).catch((error) => app.complain(error));
    } else if (way && !target.value.includes("\n")) {
      recalled = Math.min(Math.max(recalled + way, 0), entries.length);
      target.value = entries[recalled] ?? "";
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
      if (heard >= app.status.lines) return;
      const output = await app.link.call("output", { from: Math.max(heard, app.status.lines - KEPT_LINES) });
      heard = output.next;
      show(output.lines);
    },
  };
}
