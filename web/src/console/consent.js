// Asks before a change discards history: what follows a change in the past, or all of it at a rewiring.

import { html, render } from "lit-html";

import { elapsed } from "../shared/words.js";
import { singleClick } from "./parts.js";

/** @import { Status } from "./link.js" */

/**
 * @param {Status} status
 * @param {boolean} isWhole Whether all history would go, and not only its later part.
 * @param {string} remark What else the user should know before deciding.
 * @returns {Promise<boolean>} Whether the user has agreed.
 */
export function askToDiscardHistory({ nanoseconds, present }, isWhole, remark) {
  const title = isWhole ? "Discard all history?" : "Discard the later history?";
  const warnings = [];
  if (nanoseconds < present) {
    warnings.push(`The craft stands in its past, at ${elapsed(nanoseconds / 1e9, 6)}.`);
    warnings.push(
      `A change here discards all that was flown and changed after that, up to ${elapsed(present / 1e9, 6)}.`,
    );
  }
  if (isWhole) {
    warnings.push("Once the craft is rewired or restored, it cannot go back to any earlier instant.");
    warnings.push("The input log keeps the inputs so far.");
  }
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.setAttribute("aria-labelledby", "consent-title");
  render(
    html`<h2 id="consent-title">${title}</h2>
      <p>${warnings.join(" ")} ${remark}</p>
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
