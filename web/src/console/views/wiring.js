// The wiring diagram, beside a list of the chosen box's splices, which are connections between
// ports. An assembly is the elements whose names share a prefix, such as `cds_a.`, and it can be
// folded into one box.

import { html, nothing, render, svg } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";

import { hex, quantity } from "../../shared/words.js";
import { empty, pane } from "../parts.js";
import { assembliesOf, layOut } from "./layout.js";

/** @import { App, Splice, View } from "../app.js" */
/** @import { Box, Wire } from "./layout.js" */

/** At a smaller scale than this the names cannot be read, so a diagram that does not fit scrolls instead. */
const LEAST_FIT = 0.75;

/** A small diagram is enlarged to fill its pane, but by no more than this. */
const MOST_FIT = 1.25;

/**
 * A curve that passes near each point.
 * @param {Wire["points"]} points
 * @returns {string}
 */
function curve([first, ...rest]) {
  const bends = rest.slice(0, -1).map(({ x, y }, index) => {
    const next = rest[index + 1];
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return `M${first.x} ${first.y}${bends.join("")}L${rest.at(-1)?.x} ${rest.at(-1)?.y}`;
}

/** @param {Splice} splice */
function describe({ from, to, carries, latency, at, size }) {
  const range = at === null || size === null ? "" : `, 0x${hex(at, 16)} to 0x${hex(at + size - 1, 16)}`;
  // The latency is in nanoseconds.
  const delay = latency < 1e6 ? quantity(latency / 1e3, "µs") : quantity(latency / 1e6, "ms");
  return html`<li><code>${from.element}.${from.port}</code> → <code>${to.element}.${to.port}</code>
    <div class="quiet">${carries}${range}${latency ? `, after ${delay}` : ""}</div></li>`;
}

/**
 * @param {App} app
 * @param {HTMLElement} panel
 * @returns {View}
 */
export function wiringView(app, panel) {
  const { craft } = app;
  const assemblies = craft.elements.flatMap(({ name }) => assembliesOf(name));
  let unfolded = new Set(/** @type {string[]} */ ([]));
  let layout = layOut(craft, unfolded);
  /** The name of the element or assembly whose splices are listed. */
  let chosen = "";
  let zoom = 1;
  let isDrawn = false;
  const isWithinChosen = (/** @type {string} */ name) => `${name}.`.startsWith(`${chosen}.`);

  /** @param {string[]} names */
  function unfold(names) {
    unfolded = new Set(names);
    layout = layOut(craft, unfolded);
    draw();
  }

  /** @param {Box} box */
  function drawBox({ name, label, kind, form, x, y, width, height }) {
    const press = () => {
      chosen = name;
      if (form === "element") return draw();
      unfold(form === "open" ? [...unfolded].filter((assembly) => assembly !== name) : [...unfolded, name]);
      panel.querySelector("g.chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    };
    /** @param {KeyboardEvent} event */
    const key = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      press();
    };
    const texts =
      form === "open"
        ? svg`<text x=${6 - width / 2} y=${12 - height / 2}>− ${label}</text>`
        : svg`<text y="-2">${form === "folded" ? "+ " : ""}${label}</text> <text class="kind" y="12">${kind}</text>`;
    return svg`<g class="${form} ${name === chosen ? "chosen" : ""}" transform="translate(${x} ${y})" role="button" tabindex="0"
      aria-expanded=${form === "element" ? nothing : form === "open"} @click=${press} @keydown=${key}>
      <rect x=${-width / 2} y=${-height / 2} width=${width} height=${height} rx="5" />${texts}
    </g>`;
  }

  /** @param {Wire} wire */
  function drawWire({ from, to, splices, isTwoWay, points }) {
    const forms = [
      // The style sheet draws this class dashed.
      splices.every((splice) => splice.latency > 0) && "crossing",
      isTwoWay && "two-way",
      [from, to].includes(chosen) && "chosen",
    ];
    return svg`<path class=${forms.filter(Boolean).join(" ")} d=${curve(points)} />`;
  }

  /** @param {number} factor */
  const zoomBy = (factor) => () => {
    zoom = Math.min(Math.max(zoom * factor, 1 / 8), 8);
    draw();
  };

  function draw() {
    if (craft.elements.length === 0) return void render(empty("This craft has no elements."), panel);
    const { boxes, wires, width, height } = layout;
    const room = panel.querySelector(".scroll");
    const fit = room ? Math.min((room.clientWidth - 2) / width, (room.clientHeight - 2) / height, MOST_FIT) : 1;
    const scale = zoom * Math.max(fit, LEAST_FIT);
    const diagram = html`<svg class="wiring" role="group" aria-label="Elements" viewBox="0 0 ${width} ${height}" width=${width * scale} height=${height * scale}>
      <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" markerUnits="userSpaceOnUse" orient="auto-start-reverse"><path d="M0 0L8 4L0 8z" /></marker>
      ${wires.map(drawWire)} ${repeat(boxes, (box) => box.name, drawBox)}
    </svg>`;
    const tools = html`<button @click=${zoomBy(1.25)}>Zoom in</button><button @click=${zoomBy(0.8)}>Zoom out</button>
      <button ?disabled=${!assemblies.length} @click=${() => unfold(assemblies)}>Unfold all</button>
      <button ?disabled=${!assemblies.length} @click=${() => unfold([])}>Fold all</button>
      <span class="quiet">Dashed splices have a latency.</span>`;
    const element = craft.elements.find(({ name }) => name === chosen);
    // For an assembly, only the splices that cross its border are listed.
    const splices = craft.splices.filter(({ from, to }) =>
      element
        ? [from, to].some((end) => end.element === chosen)
        : isWithinChosen(from.element) !== isWithinChosen(to.element),
    );
    const details = chosen
      ? html`<ul class="details"><li><strong>${chosen}</strong> ${element?.kind}<div>${element?.help}</div></li>${splices.map(describe)}</ul>`
      : empty("Choose a box to see its splices. One marked + unfolds.");
    render(html`${pane("Wiring", tools, diagram)} ${pane("Splices", "", details)}`, panel);
    // The pane's size is known only once it has been drawn.
    if (!room) draw();
  }

  return {
    async refresh() {
      if (!isDrawn) draw();
      isDrawn = true;
    },
  };
}
