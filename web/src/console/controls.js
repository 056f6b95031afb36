// The bar that runs, steps and rewinds the craft.

import { html } from "lit-html";
import { ref } from "lit-html/directives/ref.js";

import { switchTheme } from "../shared/theme.js";
import { counted, elapsed } from "../shared/words.js";
import { choice, singleClick, submitted } from "./parts.js";
import { save } from "./saved.js";
import { typedTime } from "./typed.js";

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
const isMoving = ({ status, pendingRequests, isDisconnected }) =>
  !isDisconnected && (status.state === "running" || status.working || pendingRequests > 0);

/** @param {App} app */
const runOrPause = (app) => app.act(isMoving(app) ? "pause" : "run");

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 */
export function shortcut(app, event) {
  if (!event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog")) return;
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

function switchAndSaveTheme() {
  switchTheme();
  save({ theme: document.documentElement.dataset.theme });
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
    target.dataset.travelling = "yes";
    await app.act("go_to", { time: Math.round(start + share * (present - start)) });
    delete target.dataset.travelling;
    app.refresh();
  };
  /** @param {{ target: HTMLInputElement }} event */
  const hold = ({ target }) => {
    target.dataset.held = "yes";
    // A drag that ends where it began has no `change` event, and the pointer may be anywhere when it ends.
    const ended = new AbortController();
    const release = () => {
      delete target.dataset.held;
      ended.abort();
    };
    for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, release, ended);
  };
  /**
   * Moves the thumb to the craft's instant, unless the user is holding it, or the craft is on its way to the thumb.
   * @param {Element | undefined} input
   */
  const placeThumb = (input) => {
    if (!(input instanceof HTMLInputElement) || input.dataset.held || input.dataset.travelling) return;
    const share = present > start ? (nanoseconds - start) / (present - start) : 1;
    input.value = `${SLIDER_STEPS * share}`;
  };
  const jump = submitted(({ time }) => app.act("go_to", { time: typedTime(time) }));
  // The ends are rounded inwards, so that each is a time that "Go to" can reach. A short history needs finer steps.
  const hasWholeSecond = Math.ceil(start / 1e9) <= Math.floor(present / 1e9);
  const digits = hasWholeSecond ? 0 : 9;
  const step = 10 ** (9 - digits);
  return html`<div class="tools history">
    <span class="quiet number">${elapsed((Math.ceil(start / step) * step) / 1e9, digits)}</span>
    <input class="grow" type="range" max=${SLIDER_STEPS} aria-label="Time" aria-valuetext=${elapsed(nanoseconds / 1e9, 3)}
      @pointerdown=${hold} @change=${goToThumb} ${ref(placeThumb)} />
    <span class="quiet number">${elapsed((Math.floor(present / step) * step) / 1e9, digits)}</span>
    <button ?disabled=${nanoseconds === present} @click=${() => app.act("go_to", { time: present })}>To the present</button>
    <form @submit=${jump}><label>Go to <input name="time" size="12" placeholder="Time or date" required autocomplete="off" /></label></form>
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
function describeState({ status, pendingRequests, isDisconnected, isSilent }) {
  if (isDisconnected) return "Disconnected";
  if (isSilent) return "No answer";
  if (status.working) return "Working";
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
  let stateStyle = state === "running" ? "good" : "";
  if (app.isDisconnected || app.isSilent) stateStyle = "bad";
  const stepButton = (/** @type {StepButton} */ button) =>
    html`<button ?disabled=${!app.processor} title="${app.processor}; Alt+${button.key.toUpperCase()}"
      aria-keyshortcuts="Alt+${button.key}" @click=${() => step(app, button)}>${button.label}</button>`;
  return html`<div class="tools">
      <h1>${app.craft.name ?? "Flatsat"}</h1>
      <time class="mono" data-nanoseconds=${nanoseconds}>${elapsed(nanoseconds / 1e9, state === "running" ? 1 : 6)}</time>
      <span class="quiet">${date}</span>
      <span class="badge ${stateStyle}" id="state">${describeState(app)}</span>
      <span class="badge warn" ?hidden=${nanoseconds === present}>In the past</span>
      <span class="grow"></span>
      <button class=${alarms ? "alarming" : ""} @click=${showAlarms}>${alarms ? `⚠ ${counted(alarms, "alarm")}` : "No alarms"}</button>
      <button ?disabled=${app.isDisconnected} title="The log of all that was changed, which replays" @click=${() => saveInputs(app)}>Save inputs</button>
      <button @click=${switchAndSaveTheme}>Light or dark</button>
    </div>
    <fieldset class="tools" ?disabled=${app.isDisconnected}>
      <button class="main" title="Alt+R" aria-keyshortcuts="Alt+r" @click=${singleClick(() => runOrPause(app))}>${isMoving(app) ? "Pause" : "Run"}</button>
      ${choice("Speed", speedOptions(rate), rate, (chosen) => app.act("rate", { rate: chosen }))}
      ${STEP_BUTTONS.map(stepButton)}
      <button title="To the last breakpoint that was passed" @click=${() => app.act("run_back")}>Run back</button>
      ${slider(app)}
    </fieldset>
    <div class="reason" role="status">${reason}</div>`;
}
