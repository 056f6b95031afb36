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

// Sizes in pixels. The two widths are those of one character of a box's name and of its kind.
const LABEL_CHARACTER_WIDTH = 7.2;
const KIND_CHARACTER_WIDTH = 6;
const BOX_PADDING = 22;
const BOX_HEIGHT = 36;

/**
 * A box that is wide enough for its text, and has no position yet.
 * @param {string} name
 * @param {string} elementKind
 * @param {number} members How many elements the box holds, if it is a folded assembly, and otherwise 0.
 * @returns {Omit<Box, "x" | "y">}
 */
function sizedBox(name, elementKind, members) {
  const isFolded = members > 0;
  const label = name.split(".").at(-1) ?? name;
  const kind = isFolded ? `${members} elements` : elementKind;
  const labelLength = isFolded ? `+ ${label}`.length : label.length;
  const width = BOX_PADDING + Math.max(LABEL_CHARACTER_WIDTH * labelLength, KIND_CHARACTER_WIDTH * kind.length);
  return { name, label, kind, form: isFolded ? "folded" : "element", width, height: BOX_HEIGHT };
}

/**
 * @param {Craft} craft
 * @param {Set<string>} unfolded The names of the assemblies that are open.
 * @returns {{ boxes: Box[], wires: Wire[], width: number, height: number }}
 */
export function layOut({ elements, splices }, unfolded) {
  const graph = new dagre.graphlib.Graph({ compound: true });
  graph.setGraph({ rankdir: "LR", nodesep: 14, edgesep: 6, ranksep: 56, marginx: 12, marginy: 12 });
  // The library keeps its nodes as an object's properties, so a prefix keeps a name like `constructor` safe.
  const id = (/** @type {string} */ name) => `:${name}`;
  /** The box that stands for an element: that of its outermost folded assembly, or else its own. */
  const boxOf = (/** @type {string} */ name) => assembliesOf(name).find((assembly) => !unfolded.has(assembly)) ?? name;

  for (const element of elements) {
    const name = boxOf(element.name);
    if (graph.hasNode(id(name))) continue;
    const members = elements.filter((member) => member.name.startsWith(`${name}.`)).length;
    graph.setNode(id(name), sizedBox(name, element.kind, members));
    // Each open assembly is a frame around the next one in, and the innermost around the box.
    const nesting = [...assembliesOf(name), name];
    for (let depth = 1; depth < nesting.length; depth += 1) {
      const outer = nesting[depth - 1];
      graph.setNode(id(outer), { name: outer, label: outer, kind: "assembly", form: "open" });
      graph.setParent(id(nesting[depth]), id(outer));
    }
  }

  // All the splices between two boxes share one wire.
  for (const splice of splices) {
    const from = boxOf(splice.from.element);
    const to = boxOf(splice.to.element);
    if (from === to) continue;
    const wire = graph.edge(id(from), id(to)) ?? graph.edge(id(to), id(from));
    if (wire) {
      wire.splices.push(splice);
      if (wire.from !== from) wire.isTwoWay = true;
    } else {
      graph.setEdge(id(from), id(to), { from, to, splices: [splice], isTwoWay: false });
    }
  }

  dagre.layout(graph);
  const { width, height } = graph.graph();
  const boxes = graph.nodes().map((node) => /** @type {Box} */ (graph.node(node)));
  const wires = graph.edges().map((edge) => /** @type {Wire} */ (graph.edge(edge)));
  return { boxes, wires, width, height };
}
