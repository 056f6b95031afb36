// The chart that holds the timeline's lanes. Their labels are text of the page, which wraps, so that none is cut.

import { html, render } from "lit-html";

import { Chart } from "../shared/chart.js";
import { colour } from "../shared/theme.js";
import { counted } from "../shared/words.js";
import { HEIGHT, commandLane, ruleLanes, stateLane } from "./lanes.js";

/** @import { ChartOptions, Span } from "../shared/chart.js" */
/** @import { Lane } from "./lanes.js" */
/** @import { Command, Flight, FlownPlot } from "./main.js" */

/** The pixels that a chart has above its plot, and below it for the time axis. */
const FRAME_HEIGHT = 32;

/**
 * A lane's label, which may wrap after a dot or an underscore, and an empty box where the lane is to be drawn.
 * @param {Lane} lane
 */
function labelOf({ label }) {
  const pieces = label.split(/(?<=[._])/).map((piece) => html`${piece}<wbr />`);
  return html`<li><span>${pieces}</span><i style="height: ${HEIGHT}px"></i></li>`;
}

/**
 * @param {HTMLElement} parent
 * @param {Omit<ChartOptions, "title" | "height">} options
 * @param {Flight} flight
 * @param {FlownPlot[]} states
 * @param {(command: Command) => void} choose Called with the command that is clicked.
 * @returns {Chart}
 */
export function lanesChart(parent, options, flight, states, choose) {
  const commands = commandLane(flight);
  const lanes = [
    commands,
    ...ruleLanes(flight.violations, /* waived */ false),
    ...ruleLanes(flight.violations, /* waived */ true),
    ...states.map(stateLane),
  ];
  /** @type {Span[]} */
  const unwaivedSpans = flight.violations.filter(({ waived }) => !waived).map(({ start, end }) => [start, end]);
  const labels = Object.assign(document.createElement("ul"), { className: "lanes" });
  labels.style.setProperty("--gutter", `${options.gutter}px`);
  render(lanes.map(labelOf), labels);
  const rows = [...labels.querySelectorAll("li")];
  const boxes = [...labels.querySelectorAll("i")];
  const laneUnderPointer = () => {
    const y = chart.uplot.cursor.top ?? 0;
    return lanes[rows.findLastIndex((row) => row.offsetTop <= y)] ?? commands;
  };

  /** @type {Chart} */
  const chart = new Chart(
    parent,
    { ...options, title: "Commands, rules and states", height: lanes.length * HEIGHT + FRAME_HEIGHT },
    {
      range: [0, 1],
      axis: { grid: { show: false }, splits: () => [] },
      draw: () =>
        chart.paint((pen, _, height) => {
          Object.assign(pen, { fillStyle: colour("bad"), globalAlpha: 0.1 });
          chart.boxes(unwaivedSpans).forEach(([left, width]) => pen.fillRect(left, 0, width, height));
          pen.globalAlpha = 1;
          for (const [index, lane] of lanes.entries()) {
            pen.save();
            pen.translate(0, boxes[index].offsetTop);
            lane.draw(chart, pen);
            pen.restore();
          }
        }),
      read: (seconds) => (chart.uplot.over.matches(":hover") ? laneUnderPointer() : commands).read(chart, seconds),
    },
  );
  chart.figure.classList.add("with-lanes");
  chart.figure.append(labels);
  // The labels take more lines in less room, and the chart is as high as they are.
  chart.fit = (width) => {
    labels.style.width = `${width}px`;
    chart.uplot.batch(() => chart.uplot.setSize({ width, height: labels.offsetHeight + FRAME_HEIGHT }));
  };
  chart.fit(chart.uplot.width);
  chart.setNote(counted(flight.commands.length, "command"));
  chart.uplot.over.addEventListener("click", ({ offsetX }) => {
    const command = commands.nearest(chart, chart.uplot.posToVal(offsetX, "x"));
    if (command && laneUnderPointer() === commands) choose(command);
  });
  return chart;
}
