// The console: controls at the top, one view at a time, and the prompt below.

import "./console.css";

import { html, render } from "lit-html";

import { setTheme } from "../shared/theme.js";
import { App } from "./app.js";
import { controls, shortcut } from "./controls.js";
import { empty } from "./parts.js";
import { promptView } from "./prompt.js";
import { saved } from "./saved.js";
import { bodiesView } from "./views/bodies.js";
import { busesView } from "./views/buses.js";
import { failuresView } from "./views/failures.js";
import { processorsView } from "./views/processors.js";
import { sequenceView } from "./views/sequence.js";
import { keepChartsAlive } from "./views/strips.js";
import { variablesView } from "./views/variables.js";
import { wiringView } from "./views/wiring.js";

/** @import { View } from "./app.js" */

/**
 * The tabs, by the name that stands in the page's address.
 * @type {Record<string, { title: string, create: (app: App, panel: HTMLElement) => View }>}
 */
const VIEWS = {
  sequence: { title: "Sequence and alarms", create: sequenceView },
  processors: { title: "Processors", create: processorsView },
  buses: { title: "Buses", create: busesView },
  variables: { title: "Variables", create: variablesView },
  failures: { title: "Failures", create: failuresView },
  wiring: { title: "Wiring", create: wiringView },
  bodies: { title: "3D", create: bodiesView },
};

const BUSY = "Flatsat is busy with a long entry or step. The views appear when that ends, or when you press Pause.";

const names = Object.keys(VIEWS);
const root = document.body.appendChild(document.createElement("div"));
const current = () => names.find((name) => location.hash === `#${name}`) ?? names[0];
const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * A view is created when its tab is first opened.
 * @type {Map<string, View>}
 */
const createdViews = new Map();
/** @type {View | undefined} */
let prompt;

/** @param {string} name */
function open(name) {
  location.hash = name;
}

/** @param {KeyboardEvent} event */
function moveAmongTabs({ key }) {
  const offset = { ArrowLeft: names.length - 1, ArrowRight: 1 }[key];
  if (!offset) return;
  const next = names[(names.indexOf(current()) + offset) % names.length];
  open(next);
  byId(`tab-${next}`).focus();
}

function drawFrame() {
  const alert = app.isDisconnected
    ? "The connection to Flatsat has ended. If it is still running, load this page again."
    : app.errorMessage;
  if (!app.status.state) {
    const waiting = empty("Waiting for Flatsat. With --at, it first flies to that time.");
    return render(alert ? html`<p class="complaint" role="alert">${alert}</p>` : waiting, root);
  }
  const tab = (/** @type {string} */ name) =>
    html`<button role="tab" id="tab-${name}" aria-controls="view-${name}" aria-selected=${name === current()}
      tabindex=${name === current() ? 0 : -1} @click=${() => open(name)}>${VIEWS[name].title}</button>`;
  const panel = (/** @type {string} */ name) =>
    html`<div role="tabpanel" id="view-${name}" aria-labelledby="tab-${name}" ?hidden=${name !== current()}></div>`;
  if (app.craft.name) document.title = `${app.craft.name} · Flatsat`;
  render(
    html`<header>${controls(app, () => open("sequence"))}</header>
      <main>
        <div role="tablist" aria-label="Views" @keydown=${moveAmongTabs}>${names.map(tab)}</div>
        <div class="complaint tools" role="alert" ?hidden=${!alert}>
          <span class="grow">${alert}</span><button ?hidden=${app.isDisconnected} @click=${() => app.clearError()}>Dismiss</button>
        </div>
        ${app.craft.name ? "" : empty(app.status.working ? BUSY : "")} ${names.map(panel)}
      </main>
      <footer id="prompt"></footer>`,
    root,
  );
}

/** @param {boolean} isNewCraft */
async function drawPanels(isNewCraft) {
  if (isNewCraft) {
    createdViews.clear();
    for (const name of names) byId(`view-${name}`).replaceChildren();
  }
  const name = current();
  if (!createdViews.has(name)) {
    const panel = byId(`view-${name}`).appendChild(document.createElement("div"));
    createdViews.set(name, VIEWS[name].create(app, panel));
  }
  prompt ??= promptView(app, byId("prompt"));
  await Promise.all([createdViews.get(name)?.refresh(), prompt.refresh()]);
}

const app = new App({ drawFrame, drawPanels, onBreakpoint: () => open("processors") });
for (const type of ["hashchange", "resize"]) addEventListener(type, () => app.refresh());
addEventListener("keydown", (event) => shortcut(app, event));
document.addEventListener("visibilitychange", () => app.refresh());
// A stop is not shown while the user is typing, so the end of the typing is a reason to draw. Focus has yet to move on
// when these events come.
for (const type of ["focusout", "keyup"]) root.addEventListener(type, () => setTimeout(() => app.showWaitingStop()));
keepChartsAlive(app);
setTheme(saved.theme);
drawFrame();
