// The sequence's progress, and the alarms of rules and monitors.

import { html, render } from "lit-html";

import { counted, fileName } from "../../shared/words.js";
import { bringIntoSight, pane, table } from "../parts.js";

/** @import { App, View } from "../app.js" */
/** @import { Command } from "../../report/main.js" */

/**
 * @typedef {object} Alarm
 * @property {"rule" | "warning" | "halt"} kind
 * @property {string | null} name
 * @property {number} start In nanoseconds.
 * @property {number | null} end
 * @property {string} message
 * @property {string | null} file
 * @property {number | null} line
 */

const PAGE = 100;

/**
 * @param {App} app
 * @param {HTMLElement} panel
 * @returns {View}
 */
export function sequenceView(app, panel) {
  /**
   * The first command shown, or `null` to follow the next one.
   * @type {number | null}
   */
  let from = null;
  let followed = -1;

  /** @param {number | null} first */
  const turnTo = (first) => () => {
    [from, followed] = [first, -1];
    app.refresh();
  };

  /**
   * @param {Command} command
   * @param {boolean} isNext
   */
  function commandRow({ file, line, stem, arguments: given, due, executed, rejected }, isNext) {
    const fate = rejected
      ? `✕ rejected: ${rejected}`
      : executed !== null
        ? "✓ executed"
        : isNext
          ? "▶ next"
          : "waiting";
    return html`<tr class=${isNext ? "chosen" : ""}>
      <td class="number quiet" title=${file}>${line}</td><td class="typed">${stem} ${given}</td>
      <td class="number">${due?.toFixed(3)}</td><td class="number">${executed?.toFixed(3)}</td>
      <td class=${rejected ? "bad" : executed === null ? "quiet" : "good"}>${fate}</td>
    </tr>`;
  }

  /** @param {Alarm} alarm */
  function alarmRow({ kind, name, start, end, message, file, line }) {
    const state = kind !== "rule" ? kind : end === null ? "broken now" : `ended at ${(end / 1e9).toFixed(3)} s`;
    return html`<tr>
      <td class="number">${(start / 1e9).toFixed(3)}</td>
      <td class="rest">
        <strong>${name}</strong> <span class="badge ${kind === "warning" ? "warn" : end === null || kind === "halt" ? "bad" : ""}">${state}</span>
        <div>${message} <span class="quiet">${file && `(${fileName(file)}:${line})`}</span></div>
      </td>
      <td><button class="small" @click=${() => app.act("go_to", { time: Math.min(start + 1, app.status.present) })}>Go there</button></td>
    </tr>`;
  }

  return {
    async refresh() {
      /** @type {[{ total: number, executed: number, next: number, from: number, commands: Command[] }, { total: number, alarms: Alarm[] }]} */
      const [{ total, executed, next, commands, from: first }, { alarms, total: raised }] = await Promise.all([
        app.link.call("commands", { from, count: PAGE }),
        app.link.call("alarms"),
      ]);
      const progress = html`<progress max=${total} value=${executed} aria-label="Commands executed" ?hidden=${!total}></progress>
        <span ?hidden=${!total}>${executed.toLocaleString("en")} of ${counted(total, "command")} executed</span>
        <span class="tools" ?hidden=${total <= PAGE}>
          <button @click=${turnTo(Math.max(first - PAGE, 0))}>Earlier</button>
          <button @click=${turnTo(Math.min(first + PAGE, total - PAGE))}>Later</button>
          <button ?disabled=${from === null} @click=${turnTo(null)}>Follow</button>
        </span>`;
      const rows = commands.map((command, at) => commandRow(command, first + at === next));
      render(
        html`${pane("Sequence", progress, table(["#Line", "Command", "#Due (s)", "#Executed (s)", "State"], rows, "No sequence is being flown."))}
        ${pane(
          "Alarms",
          html`<span class="quiet">${raised > alarms.length ? `the last ${alarms.length} of ${raised}` : "the latest first"}</span>`,
          table(
            ["#At (s)", "Alarm", "History"],
            alarms.map(alarmRow),
            "No rule has been broken, and no monitor has warned.",
          ),
        )}`,
        panel,
      );
      if (next !== followed) bringIntoSight(panel.querySelector("tr.chosen"));
      followed = next;
    },
  };
}
