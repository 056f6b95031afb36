// The bar that runs, steps and rewinds the craft.

import { html } from "lit-html";
import { ref } from "lit-html/directives/ref.js";

import { switchTheme } from "../shared/theme.js";
import { counted, elapsed } from "../shared/words.js";
import { choice, submitted } from "./parts.js";

/** @import { TemplateResult } from "lit-html" */
/** @import { App } from "./app.js" */

/** Seconds of flight in each second. */
const RATES = [0.01, 0.1, 1, 10, 100, 1000];
const SLIDER_STEPS = 1000;

/** @typedef {{ key: string, label: string, call: string, stride?: string }} StepButton `key` is pressed with Alt. */

/** @type {StepButton[]} */
const STEP_BUTTONS = [
  { key: "b", label: "Step back", call: "step_back" },
  { key: "s", label: "Step", call: "step" },
  { key: "o", label: "Step over", call: "step", stride: "over" },
  { key: "u", label: "Step out", call: "step", stride: "out" },
];

/**
 * @param {App} app
 * @param {StepButton} button
 */
const step = (app, { call, stride }) => app.act(call, { processor: app.processor, stride });

/** @param {App} app */
const isMoving = (app) => app.status.state === "running" || app.pendingRequests > 0;

/** @param {App} app */
const runOrPause = (app) => app.act(isMoving(app) ? "pause" : "run");

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 */
export function shortcut(app, event) {
  if (!event.altKey || event.ctrlKey || event.metaKey) return;
  const letter = event.code.replace("Key", "").toLowerCase();
  const button = STEP_BUTTONS.find(({ key }) => key === letter);
  if (button) step(app, button);
  else if (letter === "r") runOrPause(app);
  else return;
  event.preventDefault();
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
 * The slider over the recorded history, which runs from `start` to `present`, the latest instant that has been flown.
 * The craft stands at `nanoseconds`.
 * @param {App} app
 * @returns {TemplateResult}
 */
function slider(app) {
  const { start, present, nanoseconds } = app.status;
  /** @param {{ target: HTMLInputElement }} event */
  const goToThumb = async ({ target }) => {
    const share = target.valueAsNumber / SLIDER_STEPS;
    await app.act("go_to", { time: Math.round(start + share * (present - start)) });
    delete target.dataset.held;
  };
  /**
   * Moves the thumb to the craft's instant, unless the user is holding it.
   * @param {Element | undefined} input
   */
  const placeThumb = (input) => {
    if (!(input instanceof HTMLInputElement) || input.dataset.held) return;
    const share = present > start ? (nanoseconds - start) / (present - start) : 1;
    input.value = `${SLIDER_STEPS * share}`;
  };
  const jump = submitted(({ time }) => {
    // A bare number is seconds. Flatsat itself reads a time that has a unit.
    const isBareNumber = /^-?[\d.]+$/.test(time);
    app.act("go_to", { time: isBareNumber ? Math.round(Number(time) * 1e9) : time });
  });
  return html`<div class="tools history">
    <span class="quiet number">${elapsed(start / 1e9, 0)}</span>
    <input class="grow" type="range" max=${SLIDER_STEPS} aria-label="Time" aria-valuetext=${elapsed(nanoseconds / 1e9, 3)}
      @input=${(/** @type {{ target: HTMLInputElement }} */ { target }) => (target.dataset.held = "yes")}
      @change=${goToThumb} ${ref(placeThumb)} />
    <span class="quiet number">${elapsed(present / 1e9, 0)}</span>
    <button ?disabled=${nanoseconds === present} @click=${() => app.act("go_to", { time: present })}>To the present</button>
    <form @submit=${jump}><label>Go to <input name="time" size="8" placeholder="90 s" required autocomplete="off" /></label></form>
  </div>`;
}

/**
 * The usual rates, and among them any other that the command line has set.
 * @param {number | "max"} currentRate
 * @returns {[number | "max", string][]}
 */
function speedOptions(currentRate) {
  const rates = new Set(RATES);
  if (currentRate !== "max") rates.add(currentRate);
  /** @type {[number, string][]} */
  const options = [...rates].sort((a, b) => a - b).map((rate) => [rate, `${rate}×`]);
  return [...options, ["max", "Fastest"]];
}

/**
 * @param {App} app
 * @returns {string}
 */
function describeState({ status, pendingRequests }) {
  if (status.state !== "running") return pendingRequests > 0 ? "Working" : "Paused";
  // `achieved` is the measured rate, in seconds of flight in each second.
  if (status.achieved === null) return "Running";
  const rounded = Number(status.achieved.toPrecision(2));
  return `Running at ${rounded.toLocaleString("en", { maximumFractionDigits: 6 })}×`;
}

/**
 * @param {App} app
 * @param {() => void} showAlarms
 * @returns {TemplateResult}
 */
export function controls(app, showAlarms) {
  const { state, nanoseconds, present, date, rate, alarms, reason } = app.status;
  const stepButton = (/** @type {StepButton} */ button) =>
    html`<button ?disabled=${!app.processor} title="${app.processor}; Alt+${button.key.toUpperCase()}"
      aria-keyshortcuts="Alt+${button.key}" @click=${() => step(app, button)}>${button.label}</button>`;
  return html`<div class="tools">
      <h1>${app.craft.name}</h1>
      <time class="mono" data-nanoseconds=${nanoseconds}>${elapsed(nanoseconds / 1e9, state === "running" ? 1 : 6)}</time>
      <span class="quiet">${date}</span>
      <span class="badge ${state === "running" ? "good" : ""}" id="state">${describeState(app)}</span>
      <span class="badge warn" ?hidden=${nanoseconds === present}>In the past</span>
      <span class="grow quiet reason" role="status" title=${reason ?? ""}>${reason}</span>
      <button class=${alarms ? "alarming" : ""} @click=${showAlarms}>${alarms ? `⚠ ${counted(alarms, "alarm")}` : "No alarms"}</button>
      <button title="The log of all that was changed, which replays" @click=${() => saveInputs(app)}>Save inputs</button>
      <button @click=${switchTheme}>Light or dark</button>
    </div>
    <div class="tools">
      <button class="main" title="Alt+R" aria-keyshortcuts="Alt+r" @click=${() => runOrPause(app)}>${isMoving(app) ? "Pause" : "Run"}</button>
      ${choice("Speed", speedOptions(rate), rate, (chosen) => app.act("rate", { rate: chosen }))}
      ${STEP_BUTTONS.map(stepButton)}
      <button title="To the last breakpoint that was passed" @click=${() => app.act("run_back")}>Run back</button>
      ${slider(app)}
    </div>`;
}
