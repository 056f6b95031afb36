// The WebSocket to `flatsat serve`, which docs/console.md describes.

/**
 * @typedef {object} Status
 * @property {"running" | "paused"} state
 * @property {string | null} reason Why it has paused by itself.
 * @property {string | null} processor The one that a breakpoint has stopped.
 * @property {number} nanoseconds
 * @property {number} start
 * @property {number} present
 * @property {string | null} date
 * @property {number | "max"} rate
 * @property {number | null} achieved
 * @property {number} revision
 * @property {number} alarms
 * @property {number} lines
 */

export class Link {
  /** @type {Map<number, (reply: { result?: unknown, error?: string }) => void>} */
  #waiting = new Map();
  #calls = 0;

  /**
   * @param {(status: Status) => void} hear
   * @param {() => void} lose
   */
  constructor(hear, lose) {
    this.socket = new WebSocket(`ws://${location.host}/api/socket${location.search}`);
    this.socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.status) return hear(message.status);
      this.#waiting.get(message.id)?.(message);
      this.#waiting.delete(message.id);
    };
    this.socket.onclose = lose;
  }

  /**
   * @param {string} call
   * @param {object} [given]
   * @returns {Promise<any>}
   */
  call(call, given = {}) {
    return new Promise((resolve, reject) => {
      if (this.socket.readyState !== WebSocket.OPEN) throw new Error("Flatsat has ended");
      this.#waiting.set(++this.#calls, ({ result, error }) => (error ? reject(new Error(error)) : resolve(result)));
      this.socket.send(JSON.stringify({ id: this.#calls, call, arguments: given }));
    });
  }
}
