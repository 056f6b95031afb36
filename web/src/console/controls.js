// The bar that runs, steps and rewinds the craft.

import { html } from "lit-html";
import { ref } from "lit-html/directives/ref.js";

import { switchTheme } from "../shared/theme.js";
import { counted, elapsed } from "../shared/words.js";
import { choice, submitted } from "./parts.js";

/** @import { TemplateResult } from "lit-html" */
/** @import { App } from "./app.js" */

const RATES = [0.01, 0.1, 1, 10, 100, 1000];
const SLIDER_STEPS = 1000;

/**
 * Each with its key, its name, its call and what more that takes.
 * @type {[string, string, string, object][]}
 */
const STEPS = [
  ["b", "Step back", "step_back", {}],
  ["s", "Step", "step", {}],
  ["o", "Step over", "step", { stride: "over" }],
  ["u", "Step out", "step", { stride: "out" }],
];

/** @param {App} app */
const isMoving = (app) => app.status.state === "running" || app.pending > 0;

/** @param {App} app */
const toggle = (app) => app.act(isMoving(app) ? "pause" : "run");

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 */
export function shortcut(app, event) {
  if (!event.altKey || event.ctrlKey || event.metaKey) return;
  const letter = event.code.replace("Key", "").toLowerCase();
  const step = STEPS.find(([key]) => key === letter);
  if (step) app.act(step[2], { processor: app.processor, ...step[3] });
  if (letter === "r") toggle(app);
  if (step || letter === "r") event.preventDefault();
}

/** @param {App} app */
async function saveInputs(app) {
  const log = await app.act("inputs");
  if (!log) return;
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(new Blob([log])),
    download: "inputs.jsonl",
  });
  link.click();
  URL.revokeObjectURL(link.href);
}

/**
 * @param {App} app
 * @returns {TemplateResult}
 */
function slider(app) {
  const { start, present, nanoseconds } = app.status;
  /** @param {{ target: HTMLInputElement }} event */
  const go = async ({ target }) => {
    const share = target.valueAsNumber / SLIDER_STEPS;
    await app.act("go_to", { time: Math.round(start + share * (present - start)) });
    delete target.dataset.held;
  };
  /** @param {Element | undefined} input */
  const place = (input) => {
    if (!(input instanceof HTMLInputElement) || input.dataset.held) return;
    input.value = `${present > start ? (SLIDER_STEPS * (nanoseconds - start)) / (present - start) : SLIDER_STEPS}`;
  };
  const jump = submitted(({ time }) =>
    app.act("go_to", { time: /^-?[\d.]+$/.test(time) ? Math.round(Number(time) * 1e9) : time }),
  );
  return html`<div class="tools history">
    <span class="quiet number">${elapsed(start / 1e9, 0)}</span>
    <input class="grow" type="range" max=${SLIDER_STEPS} aria-label="Time" aria-valuetext=${elapsed(nanoseconds / 1e9, 3)}
      @input=${(/** @type {{ target: HTMLInputElement }} */ { target }) => (target.dataset.held = "yes")}
      @change=${go} ${ref(place)} />
    <span class="quiet number">${elapsed(present / 1e9, 0)}</span>
    <button ?disabled=${nanoseconds === present} @click=${() => app.act("go_to", { time: present })}>To the present</button>
    <form @submit=${jump}><label>Go to <input name="time" size="8" placeholder="90 s" required autocomplete="off" /></label></form>
  </div>`;
}

/**
 * @param {App} app
 * @param {() => void} showAlarms
 * @returns {TemplateResult}
 */
export function controls(app, showAlarms) {
  const { state, nanoseconds, present, date, rate, achieved, alarms, reason } = app.status;
  const rates = [...new Set([...RATES, rate].filter((it) => it !== "max"))].sort((a, b) => a - b);
  /** @type {[number | "max", string][]} */
  const speeds = [...rates.map((it) => /** @type {[number, string]} */ ([it, `${it}×`])), ["max", "Fastest"]];
  const pace =
    achieved === null
      ? ""
      : ` at ${Number(achieved.toPrecision(2)).toLocaleString("en", { maximumFractionDigits: 6 })}×`;
  const words = state === "running" ? `Running${pace}` : app.pending ? "Working" : "Paused";
  const step = (/** @type {(typeof STEPS)[0]} */ [key, name, call, more]) =>
    html`<button ?disabled=${!app.processor} title="${app.processor}; Alt+${key.toUpperCase()}" aria-keyshortcuts="Alt+${key}"
      @click=${() => app.act(call, { processor: app.processor, ...more })}>${name}</button>`;
  return html`<div class="tools">
      <h1>${app.craft.name}</h1>
      <time class="mono" data-nanoseconds=${nanoseconds}>${elapsed(nanoseconds / 1e9, state === "running" ? 1 : 6)}</time>
      <span class="quiet">${date}</span>
      <span class="badge ${state === "running" ? "good" : ""}" id="state">${words}</span>
      <span class="badge warn" ?hidden=${nanoseconds === present}>In the past</span>
      <span class="grow quiet reason" role="status" title=${reason ?? ""}>${reason}</span>
      <button class=${alarms ? "alarming" : ""} @click=${showAlarms}>${alarms ? `⚠ ${counted(alarms, "alarm")}` : "No alarms"}</button>
      <button title="The log of all that was changed, which replays" @click=${() => saveInputs(app)}>Save inputs</button>
      <button @click=${switchTheme}>Light or dark</button>
    </div>
    <div class="tools">
      <button class="main" title="Alt+R" aria-keyshortcuts="Alt+r" @click=${() => toggle(app)}>${isMoving(app) ? "Pause" : "Run"}</button>
      ${choice("Speed", speeds, rate, (it) => app.act("rate", { rate: it }))} ${STEPS.map(step)}
      <button title="To the last breakpoint that was passed" @click=${() => app.act("run_back")}>Run back</button>
      ${slider(app)}
    </div>`;
}
