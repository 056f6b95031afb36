// Asks before a change in the past discards the history that follows it.

import { html, render } from "lit-html";

import { elapsed } from "../shared/words.js";
import { singleClick } from "./parts.js";

/** @import { Status } from "./link.js" */

/**
 * @param {Status} status
 * @param {string} remark What else the user should know before deciding.
 * @returns {Promise<boolean>} Whether the user has agreed.
 */
export function askToDiscardHistory({ nanoseconds, present }, remark) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.setAttribute("aria-labelledby", "consent-title");
  render(
    html`<h2 id="consent-title">Discard the later history?</h2>
      <p>The craft stands in its past, at ${elapsed(nanoseconds / 1e9, 6)}. A change here discards all that was flown and
        changed after that, up to ${elapsed(present / 1e9, 6)}. ${remark}</p>
      <div class="tools">
        <button autofocus @click=${singleClick(() => dialog.close())}>Keep the history</button>
        <button class="alarming" @click=${singleClick(() => dialog.close("discard"))}>Discard it and change</button>
      </div>`,
    dialog,
  );
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "discard");
    };
  });
}
