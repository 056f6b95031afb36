// The failure modes that the craft declares, each with a button.

import { html, render } from "lit-html";

import { choice, pane, table } from "../parts.js";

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
    const verb = failed ? "Clear" : "Inject";
    // A path is an element's name, a dot, and the failure mode.
    const dot = path.lastIndexOf(".");
    const toggle = () => (failed ? app.act("clear_failure", { path }) : app.act("set_failure", { path, clears }));
    return html`<tr>
      <td><button class="small" aria-label="${verb} ${path}" @click=${toggle}>${verb}</button></td>
      <td><span class="badge ${failed ? "bad" : ""}">${failed ? "✕ failed" : "sound"}</span></td>
      <td class="mono">${path.slice(0, dot)}</td><td class="mono">${path.slice(dot + 1)}</td><td class="rest">${help}</td>
    </tr>`;
  }

  /** @param {{ target: HTMLInputElement }} event */
  function find({ target }) {
    search = target.value.trim().toLowerCase();
    app.refresh();
  }

  return {
    async refresh() {
      /** @type {Failure[]} */
      const failures = await app.link.call("failures");
      const shown = failures.filter(({ path, help }) => `${path} ${help}`.toLowerCase().includes(search));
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
