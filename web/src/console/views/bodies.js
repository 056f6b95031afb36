// The craft's body in three dimensions, and the same in figures.

import { html, render } from "lit-html";

import { choice, empty, pane } from "../parts.js";
import { Stage } from "./stage.js";

/** @import { App, View } from "../app.js" */
/** @import { Body, Thruster } from "./stage.js" */

const DEGREES_PER_RADIAN = 180 / Math.PI;

/** The buttons that move the camera: by an angle in radians about the vertical, and by a factor of its distance. */
const CAMERA_MOVES = [
  { label: "Turn left", angle: -0.4, factor: 1 },
  { label: "Turn right", angle: 0.4, factor: 1 },
  { label: "Nearer", angle: 0, factor: 0.8 },
  { label: "Farther", angle: 0, factor: 1.25 },
];

const NO_BODY = html`This craft has no <code>multibody</code>. Galileo and Cassini have one with <code>--set dynamics=true</code>.`;

/**
 * A list item that shows a vector, or nothing if there is none.
 * @param {string} name
 * @param {number[] | null} vector
 */
function vectorItem(name, vector) {
  if (!vector?.length) return "";
  // Rounding twice keeps a tiny negative number from showing as -0.0000.
  const components = vector.map((component) => Number(component.toFixed(4)).toFixed(4));
  return html`<li><div class="quiet">${name}</div><code>${components.join(", ")}</code></li>`;
}

/**
 * @param {Thruster} thruster
 * @param {boolean} isFiring It is pushing now, or has pulsed since the last picture.
 */
function thrusterItem({ name, force }, isFiring) {
  let state = isFiring ? "pulsed" : "off";
  if (force > 0) state = `firing, ${force.toFixed(2)} N`;
  return html`<div>${name} <span class="badge ${isFiring ? "warn" : ""}">${state}</span></div>`;
}

/**
 * @param {Body} body
 * @param {boolean[]} firing For each thruster.
 */
function stateList(body, firing) {
  const rate = body.omega.map((component) => component * DEGREES_PER_RADIAN);
  const thrusters = body.thrusters.map((thruster, index) => thrusterItem(thruster, firing[index]));
  return html`<ul class="details">
    ${vectorItem("Attitude (w, x, y, z)", body.quaternion)} ${vectorItem("Rate, in its own frame (°/s)", rate)}
    ${vectorItem("Towards the Sun, inertial", body.sun)}
    <li ?hidden=${thrusters.length === 0}><div class="quiet">Thrusters</div>${thrusters}</li>
  </ul>`;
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
  /**
   * Each thruster's count of pulses when the last picture was drawn.
   * @type {(number | null)[]}
   */
  let earlierPulses = [];

  /** @param {Body} body */
  function createStage(body) {
    const holder = Object.assign(document.createElement("div"), {
      className: "stage",
      role: "img",
      ariaLabel: `${name} in three dimensions`,
    });
    const hasWebGl = document.createElement("canvas").getContext("webgl2") !== null;
    const created = { holder, stage: hasWebGl ? new Stage(holder, body) : null };
    stages.set(name, created);
    return created;
  }

  /** @param {string} chosenName */
  function chooseBody(chosenName) {
    name = chosenName;
    earlierPulses = [];
    app.refresh();
  }

  /**
   * A pulse is far shorter than the time between two pictures, so a thruster that has pulsed since is shown as firing.
   * @param {Thruster} thruster
   * @param {number} index
   */
  function isFiring({ force, pulses }, index) {
    const hasPulsed = (pulses ?? 0) > (earlierPulses[index] ?? Infinity);
    return force > 0 || (hasPulsed && app.status.state === "running");
  }

  /** @param {Stage | null} stage */
  function tools(stage) {
    /** @type {[string, string][]} */
    const bodies = app.craft.bodies.map((bodyName) => [bodyName, bodyName]);
    const buttons = CAMERA_MOVES.map(
      ({ label, angle, factor }) => html`<button @click=${() => stage?.move(angle, factor)}>${label}</button>`,
    );
    return html`${bodies.length > 1 ? choice("of", bodies, name, chooseBody) : ""} ${buttons}
      <span class="quiet">Drag to look round. The camera stands still among the stars.</span>`;
  }

  return {
    async refresh() {
      if (!name) return void render(empty(NO_BODY), panel);
      const requestedName = name;
      /** @type {Body} */
      const body = await app.link.call("body", { name });
      // The user may have chosen another body while the answer was on its way.
      if (requestedName !== name) return;
      const { holder, stage } = stages.get(name) ?? createStage(body);
      const firing = body.thrusters.map(isFiring);
      earlierPulses = body.thrusters.map((thruster) => thruster.pulses);

      const picture = stage ? holder : empty("This browser has no WebGL 2, which the picture needs.");
      render(html`${pane("Body", tools(stage), picture)} ${pane("State", "", stateList(body, firing))}`, panel);
      stage?.show(body, firing);
    },
  };
}
