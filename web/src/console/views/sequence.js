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

/** How many commands are shown at a time. */
const PAGE = 100;

/** @typedef {{ text: string, style: string }} State `style` is a class of the style sheet. */

/**
 * @param {Command} command
 * @param {boolean} isNext
 * @returns {State}
 */
function commandState({ rejected, executed }, isNext) {
  if (rejected) return { text: `✕ rejected: ${rejected}`, style: "bad" };
  if (executed !== null) return { text: "✓ executed", style: "good" };
  return { text: isNext ? "▶ next" : "waiting", style: "quiet" };
}

/**
 * @param {Alarm} alarm
 * @returns {State}
 */
function alarmState({ kind, end }) {
  if (kind === "warning") return { text: kind, style: "warn" };
  if (kind === "halt") return { text: kind, style: "bad" };
  if (end === null) return { text: "broken now", style: "bad" };
  return { text: `ended at ${(end / 1e9).toFixed(3)} s`, style: "" };
}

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
  /** The command to which the list was last scrolled. */
  let followed = -1;

  /** @param {number | null} first */
  const turnTo = (first) => () => {
    from = first;
    followed = -1;
    app.refresh();
  };

  /**
   * @param {Command} command
   * @param {boolean} isNext
   */
  function commandRow(command, isNext) {
    const { file, line, stem, due, executed } = command;
    const state = commandState(command, isNext);
    return html`<tr class=${isNext ? "chosen" : ""}>
      <td class="number quiet" title=${file}>${line}</td><td class="typed">${stem} ${command.arguments}</td>
      <td class="number">${due?.toFixed(3)}</td><td class="number">${executed?.toFixed(3)}</td>
      <td class=${state.style}>${state.text}</td>
    </tr>`;
  }

  /** @param {Alarm} alarm */
  function alarmRow(alarm) {
    const { name, start, message, file, line } = alarm;
    const state = alarmState(alarm);
    // "Go there" goes to 1 ns after the alarm began, but not past the latest instant reached.
    return html`<tr>
      <td class="number">${(start / 1e9).toFixed(3)}</td>
      <td class="rest">
        <strong>${name}</strong> <span class="badge ${state.style}">${state.text}</span>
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
      const rows = commands.map((command, index) => commandRow(command, first + index === next));
      // A `#` before a heading marks a column of numbers.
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
