// The craft's body in three dimensions, and the same in figures.

import { html, render } from "lit-html";

import { choice, empty, pane } from "../parts.js";
import { Stage } from "./stage.js";

/** @import { App, View } from "../app.js" */
/** @import { Body } from "./stage.js" */

const DEGREES = 180 / Math.PI;

/** @type {[string, number, number][]} */
const MOVES = [
  ["Turn left", -0.4, 1],
  ["Turn right", 0.4, 1],
  ["Nearer", 0, 0.8],
  ["Farther", 0, 1.25],
];

/**
 * @param {string} name
 * @param {number[] | null} numbers
 * @param {number} digits
 */
function figures(name, numbers, digits) {
  const text = numbers?.map((it) => (Number(it.toFixed(digits)) + 0).toFixed(digits)).join(", ");
  return text ? html`<li><div class="quiet">${name}</div><code>${text}</code></li>` : "";
}

/**
 * @param {App} app
 * @param {HTMLElement} panel
 * @returns {View}
 */
export function bodiesView(app, panel) {
  /** @type {Map<string, { holder: HTMLElement, stage: Stage | null }>} */
  const stages = new Map();
  let name = app.craft.bodies[0];
  /** @type {(number | null)[]} */
  let pulses = [];

  /** @param {Body} body */
  function open(body) {
    const holder = Object.assign(document.createElement("div"), {
      className: "stage",
      role: "img",
      ariaLabel: `${name} in three dimensions`,
    });
    const hasWebGl = document.createElement("canvas").getContext("webgl2") !== null;
    const made = { holder, stage: hasWebGl ? new Stage(holder, body) : null };
    stages.set(name, made);
    return made;
  }

  /** @param {string} other */
  function choose(other) {
    [name, pulses] = [other, []];
    app.refresh();
  }

  return {
    async refresh() {
      if (!name)
        return void render(
          empty(
            html`This craft has no <code>multibody</code>. Galileo and Cassini have one with <code>--set dynamics=true</code>.`,
          ),
          panel,
        );
      const asked = name;
      /** @type {Body} */
      const body = await app.link.call("body", { name });
      if (asked !== name) return;
      const { holder, stage } = stages.get(name) ?? open(body);
      // A pulse is far shorter than the time between two pictures.
      const hasPulsed = (/** @type {number} */ at) =>
        app.status.state === "running" && (body.thrusters[at].pulses ?? 0) > (pulses[at] ?? Infinity);
      const firing = body.thrusters.map(({ force }, at) => force > 0 || hasPulsed(at));
      pulses = body.thrusters.map((it) => it.pulses);

      const tools = html`${
        app.craft.bodies.length > 1
          ? choice(
              "of",
              app.craft.bodies.map((it) => [it, it]),
              name,
              choose,
            )
          : ""
      }
        ${MOVES.map(([text, angle, factor]) => html`<button @click=${() => stage?.move(angle, factor)}>${text}</button>`)}
        <span class="quiet">Drag to look round. The camera stands still among the stars.</span>`;
      const thrusters = body.thrusters.map(
        ({ name: own, force }, at) =>
          html`<div>${own} <span class="badge ${firing[at] ? "warn" : ""}">${force > 0 ? `firing, ${force.toFixed(2)} N` : firing[at] ? "pulsed" : "off"}</span></div>`,
      );
      const details = html`<ul class="details">
        ${figures("Attitude (w, x, y, z)", body.quaternion, 4)} ${figures(
          "Rate, in its own frame (°/s)",
          body.omega.map((it) => it * DEGREES),
          4,
        )}
        ${figures("Towards the Sun, inertial", body.sun, 4)}
        <li ?hidden=${thrusters.length === 0}><div class="quiet">Thrusters</div>${thrusters}</li>
      </ul>`;
      render(
        html`${pane("Body", tools, stage ? holder : empty("This browser has no WebGL 2, which the picture needs."))} ${pane("State", "", details)}`,
        panel,
      );
      stage?.show(body, firing);
    },
  };
}
