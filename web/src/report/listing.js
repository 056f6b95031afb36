// The sequences' lines, each with its commands' times, a page at a time.

import { html, nothing, render } from "lit-html";
import { live } from "lit-html/directives/live.js";

import { counted, fileName } from "../shared/words.js";

/** @import { Command, Flight, Violation } from "./main.js" */

/** @typedef {{ text: string, waived: boolean }} Finding */
/** @typedef {{ file: string, line: number, text: string, command?: Command, rules: Finding[] }} Row */

/** How many rows are on the screen at a time. */
const PAGE = 200;

/** The most rows that are printed on paper. */
const PRINTED = 2_000;

/**
 * Returns a function that finds the items of one source line.
 * @template {{ file: string | null, line: number | null }} T
 * @param {T[]} items
 * @returns {(file: string, line: number) => T[]}
 */
function byLine(items) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = `${item.line} ${item.file}`;
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return (file, line) => groups.get(`${line} ${file}`) ?? [];
}

/**
 * The rules of some violations, each once.
 * @param {Violation[]} violations
 * @returns {Finding[]}
 */
function brokenRules(violations) {
  const texts = new Map(violations.map(({ rule, waived }) => [waived ? `${rule} (waived)` : rule, waived]));
  return [...texts].map(([text, waived]) => ({ text, waived }));
}

/**
 * One row for each source line. A line that gives several commands, or a command that its text does
 * not name, has a further row for each.
 * @param {Flight} flight
 * @returns {Row[]}
 */
function rowsOf({ sources, commands, violations }) {
  const commandsAt = byLine(commands);
  const violationsAt = byLine(violations);
  /** @type {Row[]} */
  const rows = [];
  for (const { file, lines } of sources) {
    for (const [index, text] of lines.entries()) {
      const line = index + 1;
      const rules = brokenRules(violationsAt(file, line));
      const lineCommands = commandsAt(file, line);
      if (lineCommands.length === 1 && text.includes(lineCommands[0].stem)) {
        rows.push({ file, line, text, command: lineCommands[0], rules });
        continue;
      }
      rows.push({ file, line, text, rules });
      for (const command of lineCommands) {
        rows.push({ file, line, text: `↳ ${command.stem} ${command.arguments}`, command, rules: [] });
      }
    }
  }
  return rows;
}

/**
 * The rules that a row has broken, and anything that went wrong with its command.
 * @param {Row} row
 * @returns {Finding[]}
 */
function findings({ command, rules }) {
  if (command?.rejected) return [...rules, { text: `rejected: ${command.rejected}`, waived: false }];
  if (command?.executed === null) return [...rules, { text: "never executed", waived: false }];
  return rules;
}

/** @param {Finding} finding */
const findingOf = ({ text, waived }) => html`<div class=${waived ? "waived" : "bad"}>${text}</div>`;

export class Listing {
  /** The index in `shown` of the page's first row. */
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
    this.rows = rowsOf(flight);
    /** The rows that pass the filters. */
    this.shown = this.rows;
    this.draw();
  }

  /**
   * @param {string} filter
   * @param {boolean} onlyFindings
   */
  narrow(filter, onlyFindings) {
    const wanted = filter.trim().toLowerCase();
    /** @param {Row} row */
    const fits = (row) => {
      const texts = [row.text, ...findings(row).map(({ text }) => text)];
      const places = [`${row.line}`, fileName(row.file), `${fileName(row.file)}:${row.line}`];
      return (
        texts.some((text) => text.toLowerCase().includes(wanted)) ||
        places.some((place) => place.toLowerCase() === wanted)
      );
    };
    this.shown = this.rows.filter((row) => fits(row) && (!onlyFindings || findings(row).length > 0));
    this.filter = filter;
    this.onlyFindings = onlyFindings;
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
    const { file, line, text, command } = row;
    const isChosen = row === this.chosen;
    const due = command?.due ?? null;
    const executed = command?.executed ?? null;
    return html`<tr class=${isChosen ? "chosen" : ""} tabindex=${isChosen ? -1 : nothing} aria-current=${isChosen}>
      <td class="number quiet" title=${file}>${isChosen ? "▶ " : ""}${this.hasSeveralFiles ? `${fileName(file)}:` : ""}${line}</td>
      <td class="typed">${text}</td>
      <td class="number" data-heading="Due (s)">${due?.toFixed(3)}</td>
      <td class="number" data-heading="Executed (s)">${executed?.toFixed(3)}</td>
      <td class="number" data-heading="Delay (s)">${due === null || executed === null ? "" : (executed - due).toFixed(3)}</td>
      <td class="findings">${findings(row).map(findingOf)}</td>
    </tr>`;
  }

  draw(isForPaper = false) {
    const { first, shown } = this;
    const capacity = isForPaper ? PRINTED : PAGE;
    const rows = shown.length <= capacity ? shown : shown.slice(first, first + capacity);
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
