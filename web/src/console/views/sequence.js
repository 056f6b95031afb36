// The sequence's progress, and the alarms of rules and monitors.

import { html, render } from "lit-html";

import { counted, fileName } from "../../shared/words.js";
import { bringIntoSight, pager, pane, shortName, table } from "../parts.js";

/** @import { App, View } from "../app.js" */

/** @typedef {import("../../report/main.js").Command & { abandoned: "given_up" | "cancelled" | null }} Command */
/** @typedef {{ total: number, executed: number, next: number, from: number, files: string[], commands: Command[] }} CommandPage */
/** @typedef {{ standing: number, forgotten: number, matched: number, before: number, alarms: Alarm[] }} AlarmPage */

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

/** How many commands, and how many alarms, are shown at a time. */
const PAGE = 100;

/** @typedef {{ text: string, style: string }} State `style` is a class of the style sheet. */

/**
 * @param {Command} command
 * @param {boolean} isNext
 * @returns {State}
 */
function commandState({ rejected, executed, abandoned }, isNext) {
  if (rejected) return { text: `✕ rejected: ${rejected}`, style: "bad" };
  if (executed !== null) return { text: "✓\u00A0executed", style: "good" };
  if (abandoned) return { text: `✕ ${abandoned.replace("_", " ")}`, style: "bad" };
  return { text: isNext ? "▶\u00A0next" : "waiting", style: "quiet" };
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
  /** `before` is the number of the alarm above the page, counted from the earliest, or `null` to follow the latest. */
  const alarmQuery = { before: /** @type {number | null} */ (null), standing: false, count: PAGE };

  /** @param {Partial<typeof alarmQuery>} change */
  function changeAlarmQuery(change) {
    Object.assign(alarmQuery, change);
    app.refresh();
  }

  /** @param {number | null} first */
  const turnTo = (first) => () => {
    from = first;
    followed = -1;
    app.refresh();
  };

  /**
   * @param {Command} command
   * @param {boolean} isNext
   * @param {string[]} files
   */
  function commandRow(command, isNext, files) {
    const { file, line, stem, due, executed } = command;
    const state = commandState(command, isNext);
    const place = files.length > 1 ? html`<div class="quiet">${shortName(file, files)}:${line}</div>` : "";
    return html`<tr class=${isNext ? "chosen" : ""}>
      <td class="number quiet" title=${file}>${line}</td><td class="typed rest">${stem} ${command.arguments}${place}</td>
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

  /** @param {AlarmPage} page */
  function alarmPane({ standing, forgotten, matched, before, alarms }) {
    const shownPart = { skipped: matched - before, shown: alarms.length, total: matched, pageLength: PAGE };
    const turn = (/** @type {number} */ skipped) => changeAlarmQuery({ before: skipped ? matched - skipped : null });
    const filter = () => changeAlarmQuery({ standing: !alarmQuery.standing, before: null });
    const tools = html`<label><input type="checkbox" @change=${filter} /> Only the ${standing} broken now</label>
      <span class="grow"></span>${pager("alarm", shownPart, turn)}
      <span class="quiet" ?hidden=${!forgotten}>Older warnings and halts that are no longer kept: ${forgotten}</span>`;
    const emptyText = alarmQuery.standing
      ? "No rule is broken now."
      : "No rule has been broken, and no monitor has warned.";
    return pane("Alarms", tools, table(["#At (s)", "Alarm, latest first", "History"], alarms.map(alarmRow), emptyText));
  }

  return {
    async refresh() {
      /** @type {[CommandPage, AlarmPage]} */
      const [{ total, executed, next, files, commands, from: first }, alarmPage] = await Promise.all([
        app.link.call("commands", { from, count: PAGE }),
        app.link.call("alarms", alarmQuery),
      ]);
      const progress = html`<progress max=${total} value=${executed} aria-label="Commands executed" ?hidden=${!total}></progress>
        <span ?hidden=${!total}>${executed.toLocaleString("en")} of ${counted(total, "command")} executed</span>
        <span class="tools" ?hidden=${total <= PAGE}>
          <button @click=${turnTo(Math.max(first - PAGE, 0))}>Earlier</button>
          <button @click=${turnTo(Math.min(first + PAGE, total - PAGE))}>Later</button>
          <button ?disabled=${from === null} @click=${turnTo(null)}>Follow</button>
        </span>`;
      const rows = commands.map((command, index) => commandRow(command, first + index === next, files));
      // A `#` before a heading marks a column of numbers.
      render(
        html`${pane("Sequence", progress, table(["#Line", "Command", "#Due (s)", "#Executed (s)", "State"], rows, "No sequence is being flown."))}
        ${alarmPane(alarmPage)}`,
        panel,
      );
      if (next !== followed) bringIntoSight(panel.querySelector("tr.chosen"));
      followed = next;
    },
  };
}
