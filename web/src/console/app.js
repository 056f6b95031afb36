// What the views share: the link, the latest status, and when to draw.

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
 * @typedef {object} View
 * @property {() => Promise<void>} refresh Asks for what it shows, and draws it.
 * @property {() => Promise<unknown>} [keep] It is called now and then, shown or not.
 */

export class App {
  /** @type {Status} */
  status = /** @type {Status} */ ({});
  /** @type {Craft} */
  craft = /** @type {Craft} */ ({});
  /** The one that the step buttons and its view are for. */
  processor = "";
  /** Why the last thing that the user asked for was refused. */
  complaint = "";
  /** Changes that have yet to be answered. */
  pending = 0;
  isLost = false;
  #revision = -1;
  #isDrawing = false;
  #isStale = false;

  /**
   * @param {{ frame: () => void, panels: (isNewCraft: boolean) => Promise<void>, stop: () => void }} page `stop` is told
   *   of a breakpoint.
   */
  constructor(page) {
    this.page = page;
    const hear = (/** @type {Status} */ status) => {
      const isNewStop =
        status.processor && (status.reason !== this.status.reason || status.nanoseconds !== this.status.nanoseconds);
      this.status = status;
      if (isNewStop) {
        this.processor = status.processor ?? "";
        page.stop();
      }
      this.refresh();
    };
    this.link = new Link(hear, () => {
      this.isLost = true;
      page.frame();
    });
  }

  /** Draws afresh. One drawing is under way at a time, so a slow page asks for less. */
  async refresh() {
    if (this.#revision >= 0) this.page.frame();
    this.#isStale = true;
    if (this.#isDrawing || document.hidden || this.isLost || !this.status.state) return;
    [this.#isDrawing, this.#isStale] = [true, false];
    try {
      const revision = this.status.revision;
      const isNewCraft = revision !== this.#revision;
      if (isNewCraft) {
        this.craft = await this.link.call("craft");
        this.#revision = revision;
        if (!this.craft.processors.includes(this.processor)) this.processor = this.craft.processors[0] ?? "";
        this.page.frame();
      }
      await this.page.panels(isNewCraft);
    } catch (error) {
      this.complain(error);
    }
    this.#isDrawing = false;
    if (this.#isStale) this.refresh();
  }

  /** @param {unknown} error */
  complain(error) {
    this.complaint = error instanceof Error ? error.message : "";
    this.page.frame();
  }

  /**
   * Does what the user has asked for. A refusal is shown, and gives `undefined`.
   * @param {string} call
   * @param {object} [given]
   * @returns {Promise<any>}
   */
  async act(call, given) {
    this.pending += 1;
    this.complain(null);
    const result = await this.link.call(call, given).catch((error) => this.complain(error));
    this.pending -= 1;
    this.refresh();
    return result;
  }
}
