// The console: controls at the top, one view at a time, and the prompt below.

import "./console.css";

import { html, render } from "lit-html";

import { App } from "./app.js";
import { controls, shortcut } from "./controls.js";
import { promptView } from "./prompt.js";
import { bodiesView } from "./views/bodies.js";
import { busesView } from "./views/buses.js";
import { failuresView } from "./views/failures.js";
import { processorsView } from "./views/processors.js";
import { sequenceView } from "./views/sequence.js";
import { variablesView } from "./views/variables.js";
import { wiringView } from "./views/wiring.js";

/** @import { View } from "./app.js" */

/** @type {Record<string, [string, (app: App, panel: HTMLElement) => View]>} */
const VIEWS = {
  sequence: ["Sequence and alarms", sequenceView],
  processors: ["Processors", processorsView],
  buses: ["Buses", busesView],
  variables: ["Variables", variablesView],
  failures: ["Failures", failuresView],
  wiring: ["Wiring", wiringView],
  bodies: ["3D", bodiesView],
};

/** Milliseconds between two calls of a view's `keep`. */
const KEEPING = 5_000;

const names = Object.keys(VIEWS);
const root = document.body.appendChild(document.createElement("div"));
const current = () => names.find((name) => location.hash === `#${name}`) ?? names[0];
const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Map<string, View>} */
const made = new Map();
/** @type {View | undefined} */
let prompt;

/** @param {string} name */
function open(name) {
  location.hash = name;
}

/** @param {KeyboardEvent} event */
function moveAmongTabs({ key }) {
  const way = { ArrowLeft: names.length - 1, ArrowRight: 1 }[key];
  if (!way) return;
  const next = names[(names.indexOf(current()) + way) % names.length];
  open(next);
  byId(`tab-${next}`).focus();
}

function frame() {
  const alert = app.isLost
    ? "The connection to Flatsat has ended. If it is still running, load this page again."
    : app.complaint;
  if (!app.craft.name) return render(html`<p class="complaint" role="alert">${alert}</p>`, root);
  const tab = (/** @type {string} */ name) =>
    html`<button role="tab" id="tab-${name}" aria-controls="view-${name}" aria-selected=${name === current()}
      tabindex=${name === current() ? 0 : -1} @click=${() => open(name)}>${VIEWS[name][0]}</button>`;
  const panel = (/** @type {string} */ name) =>
    html`<div role="tabpanel" id="view-${name}" aria-labelledby="tab-${name}" ?hidden=${name !== current()}></div>`;
  document.title = `${app.craft.name} · Flatsat`;
  render(
    html`<header>${controls(app, () => open("sequence"))}</header>
      <main>
        <div role="tablist" aria-label="Views" @keydown=${moveAmongTabs}>${names.map(tab)}</div>
        <div class="complaint tools" role="alert" ?hidden=${!alert}>
          <span class="grow">${alert}</span><button ?hidden=${app.isLost} @click=${() => app.complain(null)}>Dismiss</button>
        </div>
        ${names.map(panel)}
      </main>
      <footer id="prompt"></footer>`,
    root,
  );
}

/** @param {boolean} isNewCraft */
async function panels(isNewCraft) {
  if (isNewCraft) {
    made.clear();
    names.forEach((name) => byId(`view-${name}`).replaceChildren());
  }
  const name = current();
  if (!made.has(name))
    made.set(name, VIEWS[name][1](app, byId(`view-${name}`).appendChild(document.createElement("div"))));
  prompt ??= promptView(app, byId("prompt"));
  await Promise.all([made.get(name)?.refresh(), prompt.refresh()]);
}

const app = new App({ frame, panels, stop: () => open("processors") });
addEventListener("hashchange", () => app.refresh());
addEventListener("keydown", (event) => shortcut(app, event));
document.addEventListener("visibilitychange", () => app.refresh());
setInterval(() => made.forEach((view) => view.keep?.().catch((error) => app.complain(error))), KEEPING);
