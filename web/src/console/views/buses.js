// The latest messages of a bus or a serial line, and its load.

import { html, render } from "lit-html";

import { counted } from "../../shared/words.js";
import { choice, empty, pager, pane, table } from "../parts.js";

/** @import { App, View } from "../app.js" */

/**
 * @typedef {object} Message
 * @property {number} nanoseconds
 * @property {string | null} channel
 * @property {string} transfer
 * @property {string[]} names Those of the terminals that take part.
 * @property {string | null} command The ground command that it carries, or else the protocol's name for its command.
 * @property {string} data
 * @property {string[]} errors
 */

/** @typedef {{ nanoseconds: number, command: string }} Execution That of a command of the sequence. */

/** @type {[string, string][]} */
const WINDOWS = [
  ["1 s", "second"],
  ["10 s", "10 seconds"],
  ["1 min", "minute"],
  ["10 min", "10 minutes"],
];

/** How many messages are listed at a time. */
const PAGE = 100;

const ANY_TERMINAL = -1;

/** MIL-STD-1553B 4.3.3.5.1.2: terminal address 31 is a broadcast. */
const BROADCAST = 31;

/**
 * Each address of MIL-STD-1553, where a message may go to one that no terminal has, and any others that the bus has.
 * @param {{ address: number, name: string }[]} terminals
 * @returns {[number, string][]}
 */
function terminalOptions(terminals) {
  const names = new Map([[ANY_TERMINAL, "any"]]);
  for (let address = 0; address < BROADCAST; address += 1) names.set(address, `${address}`);
  names.set(BROADCAST, "broadcast");
  for (const { address, name } of terminals) names.set(address, `${address} ${name}`);
  return [...names];
}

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
    skip: 0,
  };

  /** @param {Partial<typeof query>} change */
  function changeQuery(change) {
    Object.assign(query, { skip: 0 }, change);
    app.refresh();
  }

  /** @param {Message} message */
  const row = ({ nanoseconds, channel, transfer, names, command, data, errors }) =>
    html`<tr>
      <td class="number mono">${(nanoseconds / 1e9).toFixed(6)}</td><td class="mono">${channel}</td>
      <td class="mono"><nobr>${transfer}</nobr></td><td class="mono">${names.join(", ")}</td>
      <td class="typed rest">${command ? html`<div><strong>${command}</strong></div>` : ""}${data}</td>
      <td class="bad">${errors.map((error) => html`<div><nobr>✕ ${error.replaceAll("_", " ")}</nobr></div>`)}</td>
    </tr>`;

  /** @param {Execution} execution */
  const executionRow = ({ nanoseconds, command }) =>
    html`<tr class="chosen">
      <td class="number mono">${(nanoseconds / 1e9).toFixed(6)}</td><td colspan="5">The craft executed <code>${command}</code></td>
    </tr>`;

  return {
    async refresh() {
      if (!query.name) return void render(empty("This craft has no bus or serial line."), panel);
      /** @type {{ seen: number, matched: number, load: number | null, messages: Message[], executed: Execution[] }} */
      const { seen, matched, load, messages, executed } = await app.link.call("bus", { ...query, count: PAGE });
      const buses = app.craft.buses.map(
        ({ name, protocol }) => /** @type {[string, string]} */ ([name, `${name} (${protocol})`]),
      );
      const terminals = app.craft.buses.find(({ name }) => name === query.name)?.terminals ?? [];
      const shownPart = { skipped: query.skip, shown: messages.length, total: matched, pageLength: PAGE };
      const tools = html`${choice("Bus", buses, query.name, (name) => changeQuery({ name, terminal: null }))}
        ${choice("In the last", WINDOWS, query.window, (window) => changeQuery({ window }))}
        ${choice("Terminal", terminalOptions(terminals), query.terminal ?? ANY_TERMINAL, (address) => changeQuery({ terminal: address === ANY_TERMINAL ? null : address }))}
        <label>With <input type="search" size="10" @input=${(/** @type {any} */ { target }) => changeQuery({ text: target.value })} /></label>
        <label><input type="checkbox" @change=${() => changeQuery({ errors: !query.errors })} /> Only errors</label>
        <span class="grow"></span>
        ${pager("message", shownPart, (skip) => changeQuery({ skip }))}
        <span class="quiet" ?hidden=${matched === seen}>The filters hide ${counted(seen - matched, "message")}.</span>
        <label ?hidden=${load === null}>Load <meter value=${load ?? 0}></meter> ${(100 * (load ?? 0)).toFixed(1)} %</label>`;
      // Only a MIL-STD-1553 message has a channel.
      const dataHeading = messages[0]?.channel ? "Words, with each response time in µs after ~" : "Data";
      let emptyText = seen ? "No message passes the filters." : "Nothing was sent in that time.";
      if (matched) emptyText = "There are no messages so far back.";
      const latestFirst = [...messages, ...executed].sort((a, b) => a.nanoseconds - b.nanoseconds).reverse();
      render(
        pane(
          "Messages",
          tools,
          table(
            ["#At (s), latest first", "Channel", "Transfer", "Terminal", dataHeading, "Errors"],
            latestFirst.map((item) => ("transfer" in item ? row(item) : executionRow(item))),
            emptyText,
          ),
        ),
        panel,
      );
    },
  };
}
