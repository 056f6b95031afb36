// The sequences' lines, each with its commands' times, a page at a time.

import { html, nothing, render } from "lit-html";
import { live } from "lit-html/directives/live.js";

import { counted, fileName } from "../shared/words.js";

/** @import { Command, Flight } from "./main.js" */

/** @typedef {{ file: string, line: number, text: string, command?: Command, rules: string[] }} Row */

const PAGE = 200;
const PRINTED = 2_000;

/**
 * @template {{ file: string | null, line: number | null }} T
 * @param {T[]} items
 * @returns {(file: string, line: number) => T[]}
 */
function byLine(items) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = `${item.line} ${item.file}`;
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return (file, line) => groups.get(`${line} ${file}`) ?? [];
}

/**
 * A line that does not show its one command as it is has a row for each of them.
 * @param {Flight} flight
 * @returns {Row[]}
 */
function rowsOf({ sources, commands, violations }) {
  const [commandsAt, violationsAt] = [byLine(commands), byLine(violations)];
  return sources.flatMap(({ file, lines }) =>
    lines.flatMap((text, index) => {
      const [line, own] = [index + 1, commandsAt(file, index + 1)];
      const rules = [...new Set(violationsAt(file, line).map((it) => (it.waived ? `${it.rule} (waived)` : it.rule)))];
      if (own.length === 1 && text.includes(own[0].stem)) return [{ file, line, text, command: own[0], rules }];
      const further = own.map((command) => ({
        file,
        line,
        text: `↳ ${command.stem} ${command.arguments}`,
        command,
        rules: [],
      }));
      return [{ file, line, text, rules }, ...further];
    }),
  );
}

/** @param {Row} row */
function findings({ command, rules }) {
  const fate = command?.rejected ? `rejected: ${command.rejected}` : command?.executed === null ? "never executed" : [];
  return rules.concat(fate);
}

export class Listing {
  first = 0;
  filter = "";
  onlyFindings = false;
  /** @type {Row | undefined} */
  chosen;

  /**
   * @param {HTMLElement} parent
   * @param {Flight} flight
   */
  constructor(parent, flight) {
    this.parent = parent;
    this.hasSeveralFiles = flight.sources.length > 1;
    this.rows = this.shown = rowsOf(flight);
    this.draw();
  }

  /**
   * @param {string} filter
   * @param {boolean} onlyFindings
   */
  narrow(filter, onlyFindings) {
    const wanted = filter.toLowerCase();
    const fits = (/** @type {Row} */ row) => row.text.toLowerCase().includes(wanted) || `${row.line}` === wanted;
    this.shown = this.rows.filter((row) => fits(row) && (!onlyFindings || findings(row).length > 0));
    [this.filter, this.onlyFindings] = [filter, onlyFindings];
    this.turnTo(0);
  }

  /** @param {number} first */
  turnTo(first) {
    this.first = first;
    this.draw();
  }

  /**
   * @param {string} file
   * @param {number} line
   */
  reveal(file, line) {
    this.narrow("", false);
    const position = this.rows.findIndex((row) => row.file === file && row.line === line);
    this.chosen = this.rows[position];
    this.turnTo(Math.max(position - (position % PAGE), 0));
    const row = /** @type {HTMLElement | null} */ (this.parent.querySelector("tr.chosen"));
    row?.scrollIntoView({ block: "center" });
    row?.focus({ preventScroll: true });
  }

  /** @param {Row} row */
  row(row) {
    const [{ file, line, text, command }, isChosen] = [row, row === this.chosen];
    const [due, executed] = [command?.due ?? null, command?.executed ?? null];
    return html`<tr class=${isChosen ? "chosen" : ""} tabindex=${isChosen ? -1 : nothing} aria-current=${isChosen}>
      <td class="number quiet" title=${file}>${isChosen ? "▶ " : ""}${this.hasSeveralFiles ? `${fileName(file)}:` : ""}${line}</td>
      <td class="typed">${text}</td>
      <td class="number">${due?.toFixed(3)}</td>
      <td class="number">${executed?.toFixed(3)}</td>
      <td class="number">${due === null || executed === null ? "" : (executed - due).toFixed(3)}</td>
      <td class="bad">${findings(row).join(", ")}</td>
    </tr>`;
  }

  draw(isForPaper = false) {
    const { first, shown } = this;
    const rows =
      isForPaper && shown.length <= PRINTED ? shown : shown.slice(first, first + (isForPaper ? PRINTED : PAGE));
    const isPart = rows.length < shown.length;
    const part = isPart ? `${first + 1} to ${first + rows.length} of ` : "";
    /** @param {{ target: HTMLInputElement }} event */
    const find = ({ target }) => this.narrow(target.value, this.onlyFindings);
    render(
      html`<div class="tools">
          <label class="screen">Find <input type="search" .value=${live(this.filter)} @input=${find} /></label>
          <label class="screen">
            <input type="checkbox" .checked=${live(this.onlyFindings)} @change=${() => this.narrow(this.filter, !this.onlyFindings)} />
            Only lines with findings
          </label>
          <span class="grow"></span>
          <output>${part}${counted(shown.length, shown.length < this.rows.length ? "matching row" : "row")}</output>
          <span class="tools screen" ?hidden=${!isPart}>
            <button ?disabled=${first === 0} @click=${() => this.turnTo(first - PAGE)}>Previous</button>
            <button ?disabled=${first + PAGE >= shown.length} @click=${() => this.turnTo(first + PAGE)}>Next</button>
          </span>
        </div>
        <table>
          <thead>
            <tr>
              <th class="number">Line</th><th>Source</th><th class="number">Due (s)</th><th class="number">Executed (s)</th>
              <th class="number">Delay (s)</th><th>Findings</th>
            </tr>
          </thead>
          <tbody>${rows.map((row) => this.row(row))}</tbody>
        </table>`,
      this.parent,
    );
  }
}
