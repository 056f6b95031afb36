// The state that the console's views share: the link to Flatsat, the craft's latest status, and when to draw.

import { Link } from "./link.js";

/** @import { Status } from "./link.js" */

/** @typedef {{ element: string, port: string }} End */
/** @typedef {{ from: End, to: End, carries: string, latency: number, at: number | null, size: number | null }} Splice */

/**
 * @typedef {object} Craft
 * @property {string} name
 * @property {{ name: string, kind: string, help: string }[]} elements
 * @property {Splice[]} splices
 * @property {string[]} processors
 * @property {string[]} memories
 * @property {{ name: string, protocol: string }[]} buses
 * @property {string[]} bodies
 * @property {(import("../shared/chart.js").Limit & { variable: string })[]} limits
 */

/**
 * @typedef {object} View One of the console's tabs.
 * @property {() => Promise<void>} refresh Asks Flatsat for what the view shows, and draws it.
 * @property {() => Promise<unknown>} [keepAlive] Called every few seconds, even while the view is hidden.
 */

/**
 * @typedef {object} Page
 * @property {() => void} drawFrame Draws the controls and the tabs, which need only the status.
 * @property {(isNewCraft: boolean) => Promise<void>} drawPanels Draws the open view and the prompt.
 * @property {() => void} onBreakpoint Called when a breakpoint has stopped the craft.
 */

export class App {
  /** @type {Status} */
  status = /** @type {Status} */ ({});
  /** @type {Craft} */
  craft = /** @type {Craft} */ ({});
  /** The processor that the step buttons move and the Processors view shows. */
  processor = "";
  /** Why the user's last request was refused. */
  errorMessage = "";
  /** How many of the user's requests have yet to be answered. */
  pendingRequests = 0;
  isDisconnected = false;
  /** The revision of the craft's wiring that `craft` describes, or -1 before it is first fetched. */
  #revision = -1;
  #isDrawing = false;
  /** Whether something has changed since the drawing that is under way began. */
  #isStale = false;

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.link = new Link(
      (status) => this.#receiveStatus(status),
      () => {
        this.isDisconnected = true;
        page.drawFrame();
      },
    );
  }

  /** @param {Status} status */
  #receiveStatus(status) {
    const isNewPause = status.reason !== this.status.reason || status.nanoseconds !== this.status.nanoseconds;
    this.status = status;
    if (isNewPause && status.processor) {
      this.processor = status.processor;
      this.page.onBreakpoint();
    }
    this.refresh();
  }

  /** Draws the page afresh. Only one drawing is under way at a time, so a slow page makes fewer requests. */
  async refresh() {
    if (this.#revision >= 0) this.page.drawFrame();
    this.#isStale = true;
    if (this.#isDrawing || document.hidden || this.isDisconnected || !this.status.state) return;
    this.#isDrawing = true;
    this.#isStale = false;
    try {
      const isNewCraft = this.status.revision !== this.#revision;
      if (isNewCraft) await this.#fetchCraft();
      await this.page.drawPanels(isNewCraft);
    } catch (error) {
      this.showError(error);
    }
    this.#isDrawing = false;
    if (this.#isStale) this.refresh();
  }

  /** Fetches the craft's elements and wiring, which a script can change at any time. */
  async #fetchCraft() {
    const { revision } = this.status;
    this.craft = await this.link.call("craft");
    this.#revision = revision;
    if (!this.craft.processors.includes(this.processor)) this.processor = this.craft.processors[0] ?? "";
    this.page.drawFrame();
  }

  /** @param {unknown} error */
  showError(error) {
    this.errorMessage = error instanceof Error ? error.message : "";
    this.page.drawFrame();
  }

  clearError() {
    this.errorMessage = "";
    this.page.drawFrame();
  }

  /**
   * Makes a call that the user has asked for. If Flatsat refuses, the reason is shown and the result is `undefined`.
   * @param {string} call
   * @param {object} [callArguments]
   * @returns {Promise<any>}
   */
  async act(call, callArguments) {
    this.pendingRequests += 1;
    this.clearError();
    const result = await this.link.call(call, callArguments).catch((error) => this.showError(error));
    this.pendingRequests -= 1;
    this.refresh();
    return result;
  }
}
