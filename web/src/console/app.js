// The state that the console's views share: the link to Flatsat, the craft's latest status, and when to draw.

import { askToDiscardHistory } from "./consent.js";
import { Link } from "./link.js";
import { isEditing } from "./parts.js";
import { save, saved } from "./saved.js";
import { placeReadings } from "./typed.js";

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
 * @property {{ name: string, protocol: string, terminals: { address: number, name: string }[] }[]} buses
 * @property {string[]} bodies
 * @property {(import("../shared/chart.js").Limit & { variable: string })[]} limits
 */

/**
 * @typedef {object} View One of the console's tabs.
 * @property {() => Promise<void>} refresh Asks Flatsat for what the view shows, and draws it.
 */

/**
 * @typedef {object} Page
 * @property {() => void} drawFrame Draws the controls and the tabs, which need only the status.
 * @property {(isNewCraft: boolean) => Promise<void>} drawPanels Draws the open view and the prompt.
 * @property {() => void} onBreakpoint Called when a breakpoint has stopped the craft.
 */

/** A running craft sends its status several times a second, so this long a silence means that something is wrong. */
const LONGEST_SILENCE_MILLISECONDS = 5_000;

export class App {
  /** @type {Status} */
  status = /** @type {Status} */ ({});
  /** @type {Craft} */
  craft = /** @type {Craft} */ ({});
  /** How many times the page has turned to a stop: a breakpoint, the end of a step, or any other pause. */
  stopsShown = 0;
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
    setInterval(() => this.isSilent && page.drawFrame(), LONGEST_SILENCE_MILLISECONDS / 5);
  }

  /** The processor that the step buttons move and the Processors view shows. */
  get processor() {
    const processors = this.craft.processors ?? [];
    return processors.includes(saved.processor) ? saved.processor : (processors[0] ?? "");
  }

  set processor(processor) {
    save({ processor });
  }

  /** Whether Flatsat has stopped sending statuses, though it has neither paused nor closed the connection. */
  get isSilent() {
    const shouldSend = this.status.state === "running" || this.status.working;
    return shouldSend && performance.now() - this.link.lastHeard > LONGEST_SILENCE_MILLISECONDS;
  }

  /** @param {Status} status */
  #receiveStatus(status) {
    this.status = status;
    this.refresh();
  }

  /**
   * Shows where the craft has stopped. That waits while the user is typing, so that the box stays what it was.
   * @returns {boolean} Whether there was a stop to turn to.
   */
  #turnToNewStop() {
    const { state, working, nanoseconds, reason, processor } = this.status;
    const stop = `${nanoseconds} ${reason}`;
    if (state !== "paused" || working || stop === saved.shownStop || isEditing()) return false;
    save({ shownStop: stop });
    this.stopsShown += 1;
    if (processor) {
      this.processor = processor;
      this.page.onBreakpoint();
    }
    return true;
  }

  /** Turns to any stop that has waited for the user to finish typing. */
  showWaitingStop() {
    if (this.#turnToNewStop()) this.refresh();
  }

  /** Draws the page afresh. Only one drawing is under way at a time, so a slow page makes fewer requests. */
  async refresh() {
    this.#turnToNewStop();
    this.page.drawFrame();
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
  act(call, callArguments) {
    return this.#request(() => this.link.call(call, callArguments));
  }

  /**
   * Like `act`, for a call whose argument `at` is a place in a program or a memory, as the user has typed it.
   * @param {string} call
   * @param {{ at: string } & Record<string, unknown>} callArguments
   * @returns {Promise<any>}
   */
  actAt(call, callArguments) {
    const [first, second] = placeReadings(callArguments.at);
    const callAt = (/** @type {string} */ at) => this.link.call(call, { ...callArguments, at });
    return this.#request(() => callAt(first).catch((error) => (second ? callAt(second) : Promise.reject(error))));
  }

  /**
   * Like `act`, for a call that may change the craft. If it would discard history, the user is asked first.
   * @param {string} call
   * @param {object} callArguments
   * @param {string} [remark] What the question is to say besides.
   * @returns {Promise<void>}
   */
  async change(call, callArguments, remark = "") {
    const result = await this.act(call, { ...callArguments, keep_history: true });
    if (result?.would_discard_history && (await askToDiscardHistory(this.status, result.whole, remark))) {
      await this.act(call, callArguments);
    }
  }

  /** @param {() => Promise<unknown>} send */
  async #request(send) {
    this.pendingRequests += 1;
    this.clearError();
    const result = await send().catch((error) => this.showError(error));
    this.pendingRequests -= 1;
    this.refresh();
    return result;
  }
}
