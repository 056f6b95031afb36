// The latest messages of a bus or a serial line, and its load.

import { html, render } from "lit-html";

import { counted } from "../../shared/words.js";
import { choice, empty, pane, table } from "../parts.js";

/** @import { App, View } from "../app.js" */

/** @typedef {{ nanoseconds: number, channel: string | null, transfer: string, data: string, errors: string[] }} Message */

/** @type {[string, string][]} */
const WINDOWS = [
  ["1 s", "second"],
  ["10 s", "10 seconds"],
  ["1 min", "minute"],
  ["10 min", "10 minutes"],
];

/** The most messages that are listed. */
const MAX_MESSAGES = 100;

const ANY_TERMINAL = -1;

/** MIL-STD-1553B 4.3.3.5.1.2: terminal address 31 is a broadcast. */
const BROADCAST = 31;

/** @type {[number, string][]} */
const TERMINALS = [[ANY_TERMINAL, "any"]];
for (let address = 0; address < BROADCAST; address += 1) TERMINALS.push([address, `${address}`]);
TERMINALS.push([BROADCAST, "broadcast"]);

/**
 * @param {App} app
 * @param {HTMLElement} panel
 * @returns {View}
 */
export function busesView(app, panel) {
  const query = {
    name: app.craft.buses[0]?.name,
    window: "1 s",
    terminal: /** @type {number | null} */ (null),
    text: "",
    errors: false,
  };

  /** @param {Partial<typeof query>} change */
  function changeQuery(change) {
    Object.assign(query, change);
    app.refresh();
  }

  /** @param {Message} message */
  const row = ({ nanoseconds, channel, transfer, data, errors }) =>
    html`<tr>
      <td class="number mono">${(nanoseconds / 1e9).toFixed(6)}</td><td class="mono">${channel}</td>
      <td class="mono"><nobr>${transfer}</nobr></td><td class="typed rest">${data}</td>
      <td class="bad"><nobr>${errors.map((error) => `✕ ${error.replaceAll("_", " ")}`).join(" ")}</nobr></td>
    </tr>`;

  return {
    async refresh() {
      if (!query.name) return void render(empty("This craft has no bus or serial line."), panel);
      /** @type {{ seen: number, matched: number, load: number | null, messages: Message[] }} */
      const { seen, matched, load, messages } = await app.link.call("bus", { ...query, count: MAX_MESSAGES });
      const buses = app.craft.buses.map(
        ({ name, protocol }) => /** @type {[string, string]} */ ([name, `${name} (${protocol})`]),
      );
      const tools = html`${choice("Bus", buses, query.name, (name) => changeQuery({ name }))}
        ${choice("In the last", WINDOWS, query.window, (window) => changeQuery({ window }))}
        ${choice("Terminal", TERMINALS, query.terminal ?? ANY_TERMINAL, (address) => changeQuery({ terminal: address === ANY_TERMINAL ? null : address }))}
        <label>With <input type="search" size="10" @input=${(/** @type {any} */ { target }) => changeQuery({ text: target.value })} /></label>
        <label><input type="checkbox" @change=${() => changeQuery({ errors: !query.errors })} /> Only errors</label>
        <span class="grow"></span>
        <span class="quiet">${matched < seen ? `${matched} of ` : ""}${counted(seen, "message")}</span>
        <label ?hidden=${load === null}>Load <meter value=${load ?? 0}></meter> ${(100 * (load ?? 0)).toFixed(1)} %</label>`;
      // Only a MIL-STD-1553 message has a channel.
      const dataHeading = messages[0]?.channel ? "Words, with each response time in µs after ~" : "Data";
      const emptyText = seen ? "No message passes the filters." : "Nothing was sent in that time.";
      render(
        pane(
          "Messages",
          tools,
          table(
            ["#At (s), latest first", "Channel", "Transfer", dataHeading, "Errors"],
            messages.toReversed().map(row),
            emptyText,
          ),
        ),
        panel,
      );
    },
  };
}
