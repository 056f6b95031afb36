// Where the boxes and the wires of the wiring diagram go.

import dagre from "@dagrejs/dagre";

/** @import { Craft, Splice } from "../app.js" */

/**
 * @typedef {object} Box An element, or an assembly that is folded or open. `x` and `y` are its centre.
 * @property {string} name
 * @property {string} label
 * @property {string} kind
 * @property {"element" | "folded" | "open"} form
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 */

/** @typedef {{ from: string, to: string, splices: Splice[], isTwoWay: boolean, points: { x: number, y: number }[] }} Wire */

/**
 * The assemblies that hold an element, the outermost first.
 * @param {string} name
 * @returns {string[]}
 */
export function assembliesOf(name) {
  return [...name.matchAll(/\./g)].map(({ index }) => name.slice(0, index));
}

/**
 * @param {Craft} craft
 * @param {Set<string>} unfolded
 * @returns {{ boxes: Box[], wires: Wire[], width: number, height: number }}
 */
export function layOut({ elements, splices }, unfolded) {
  const graph = new dagre.graphlib.Graph({ compound: true });
  graph.setGraph({ rankdir: "LR", nodesep: 14, edgesep: 6, ranksep: 56, marginx: 12, marginy: 12 });
  // The library keeps its nodes as an object's properties, so a user's name must not stand alone.
  const id = (/** @type {string} */ name) => `:${name}`;
  const boxOf = (/** @type {string} */ name) => assembliesOf(name).find((it) => !unfolded.has(it)) ?? name;

  for (const element of elements) {
    const name = boxOf(element.name);
    if (graph.hasNode(id(name))) continue;
    const held = elements.filter((it) => it.name.startsWith(`${name}.`)).length;
    const [label, kind] = [name.split(".").at(-1) ?? name, held ? `${held} elements` : element.kind];
    const width = 22 + Math.max(7.2 * (label.length + (held ? 2 : 0)), 6 * kind.length);
    graph.setNode(id(name), { name, label, kind, form: held ? "folded" : "element", width, height: 36 });
    [...assembliesOf(name), name].reduce((outer, inner) => {
      graph
        .setNode(id(outer), { name: outer, label: outer, kind: "assembly", form: "open" })
        .setParent(id(inner), id(outer));
      return inner;
    });
  }
  for (const splice of splices) {
    const [from, to] = [splice.from, splice.to].map(({ element }) => boxOf(element));
    if (from === to) continue;
    const known = graph.edge(id(from), id(to)) ?? graph.edge(id(to), id(from));
    if (!known) graph.setEdge(id(from), id(to), { from, to, splices: [splice], isTwoWay: false });
    else Object.assign(known, { splices: [...known.splices, splice], isTwoWay: known.isTwoWay || known.from !== from });
  }
  dagre.layout(graph);
  const { width, height } = graph.graph();
  const boxes = graph.nodes().map((it) => /** @type {Box} */ (graph.node(it)));
  return { boxes, wires: graph.edges().map((it) => /** @type {Wire} */ (graph.edge(it))), width, height };
}
