// The failure modes that the craft declares, each with a button.

import { html, render } from "lit-html";

import { choice, pane, singleClick, table } from "../parts.js";
import { hasWords } from "../typed.js";

/** @import { App, View } from "../app.js" */

/** @typedef {{ path: string, failed: boolean, help: string }} Failure */

/** @type {[string, string][]} */
const ENDINGS = [
  ["never", "never"],
  ["reset", "on a reset"],
  ["power_cycle", "on a power cycle"],
  ["1 s", "after 1 s"],
  ["10 s", "after 10 s"],
  ["1 min", "after 1 min"],
];

/**
 * @param {App} app
 * @param {HTMLElement} panel
 * @returns {View}
 */
export function failuresView(app, panel) {
  let search = "";
  /** What ends the next failure that the user injects. */
  let clears = "never";

  /** @param {Failure} failure */
  function row({ path, failed, help }) {
    // A path is an element's name, a dot, and the failure mode.
    const dot = path.lastIndexOf(".");
    // Each action has a button of its own, so that a second click cannot undo the first.
    const inject = singleClick(() => app.change("set_failure", { path, clears }));
    const clear = singleClick(() => app.change("clear_failure", { path }));
    return html`<tr>
      <td><nobr>
        <button class="small" aria-label="Inject ${path}" @click=${inject}>Inject</button>
        <button class="small" aria-label="Clear ${path}" ?disabled=${!failed} @click=${clear}>Clear</button>
      </nobr></td>
      <td><span class="badge ${failed ? "bad" : ""}">${failed ? "✕ failed" : "sound"}</span></td>
      <td class="mono">${path.slice(0, dot)}</td><td class="mono">${path.slice(dot + 1)}</td><td class="rest">${help}</td>
    </tr>`;
  }

  /** @param {{ target: HTMLInputElement }} event */
  function find({ target }) {
    search = target.value.trim();
    app.refresh();
  }

  return {
    async refresh() {
      /** @type {Failure[]} */
      const failures = await app.link.call("failures");
      const shown = failures.filter(({ path, help }) => hasWords(`${path} ${help}`, search));
      const tools = html`<input type="search" aria-label="Search failures" placeholder="Search" @input=${find} />
        ${choice("A new one clears", ENDINGS, clears, (ending) => (clears = ending))}
        <span class="grow"></span><span class="quiet">${failures.filter((failure) => failure.failed).length} of ${failures.length} have failed</span>`;
      const emptyText = search ? "No failure mode matches." : "This craft declares no failure modes.";
      render(
        pane(
          "Failures",
          tools,
          table(["Action", "State", "Element", "Mode", "What it does"], shown.map(row), emptyText),
        ),
        panel,
      );
    },
  };
}
