// The WebSocket to `flatsat serve`, which docs/console.md describes.

/**
 * @typedef {object} Status
 * @property {"running" | "paused"} state
 * @property {boolean} working A long call is under way, and the rest of the status is from before it.
 * @property {string | null} reason Why the craft has paused, if the user did not pause it.
 * @property {string | null} processor The processor that a breakpoint has stopped.
 * @property {number} nanoseconds The craft's instant. All times are from time zero.
 * @property {number} start The earliest instant that history can go back to.
 * @property {number} present The latest instant that has been flown.
 * @property {string | null} date
 * @property {number | "max"} rate The seconds of flight that are asked for in each second.
 * @property {number | null} achieved The rate that is being reached.
 * @property {number} revision A number that changes whenever the craft's wiring does.
 * @property {number} alarms How many alarms have been raised.
 * @property {number} lines How many lines scripts have printed.
 */

const ENDED = "Flatsat has ended";

export class Link {
  /**
   * What to do with the reply to each unanswered call, by the call's number.
   * @type {Map<number, (reply: { result?: unknown, error?: string }) => void>}
   */
  #replyHandlers = new Map();
  #lastId = 0;
  /** When Flatsat last sent anything, on the clock of `performance.now`. */
  lastHeard = performance.now();

  /**
   * @param {(status: Status) => void} onStatus
   * @param {() => void} onClose
   */
  constructor(onStatus, onClose) {
    // The page's query carries the token that lets it in.
    this.socket = new WebSocket(`ws://${location.host}/api/socket${location.search}`);
    this.socket.onmessage = ({ data }) => {
      this.lastHeard = performance.now();
      const message = JSON.parse(data);
      if (message.status) {
        onStatus(message.status);
      } else {
        this.#replyHandlers.get(message.id)?.(message);
        this.#replyHandlers.delete(message.id);
      }
    };
    this.socket.onclose = () => {
      onClose();
      for (const handler of this.#replyHandlers.values()) handler({ error: ENDED });
      this.#replyHandlers.clear();
    };
  }

  /**
   * @param {string} call
   * @param {object} [callArguments]
   * @returns {Promise<any>}
   */
  call(call, callArguments = {}) {
    return new Promise((resolve, reject) => {
      if (this.socket.readyState !== WebSocket.OPEN) throw new Error(ENDED);
      this.#lastId += 1;
      this.#replyHandlers.set(this.#lastId, ({ result, error }) => {
        if (error) reject(new Error(error));
        else resolve(result);
      });
      this.socket.send(JSON.stringify({ id: this.#lastId, call, arguments: callArguments }));
    });
  }
}
