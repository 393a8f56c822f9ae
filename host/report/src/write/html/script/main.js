// Wires the controls to the figure and the table.

/** @import { Metric } from "./sums.js" */
import { readData } from "./data.js";
import { byId, coloured } from "./dom.js";
import { Plot } from "./figure.js";
import { listenToKeys, listenToPointer, zoom } from "./input.js";
import { Table } from "./table.js";
import { View } from "./view.js";
import { brief } from "./words.js";

/** The milliseconds that the table waits for the next zoom or letter, if it is long. */
const PATIENCE = 150;
const LONG_TABLE = 50_000;

/** @param {string} name */
const inputs = (name) =>
  [...byId("controls").querySelectorAll("input")].filter((it) => it.name === name);

/** @param {View} view */
function readControls(view) {
  view.metric = /** @type {Metric} */ (inputs("metric").find((input) => input.checked)?.value);
  for (const { value, checked } of inputs("kind")) view.kinds[Number(value)] = checked;
  view.showLanes(inputs("lane").map((input) => input.checked));
  inputs("lane").forEach((input, lane) => (input.style.cssText = coloured(view.colours[lane])));
}

/** @param {Plot} plot */
function writeControls({ view, layout: { picture } }) {
  byId("lanes")
    .querySelectorAll("small")
    .forEach((figure, lane) => {
      const sum = picture.lanes[lane];
      figure.textContent = sum.count > 0 ? brief(view.metric, sum[view.metric]) : "";
    });
}

function explore() {
  const view = new View(readData(byId("data").textContent));
  const { ranges, timeline } = view.data;
  readControls(view);
  byId("explorer").hidden = false;
  byId("ranges").hidden = ranges.length === 0;
  byId("time-zoom").hidden = !timeline;
  document.getElementById("hottest")?.remove();
  const [plot, table] = [new Plot(view), new Table(view)];

  let timer = 0;
  const updateTable = (patience = PATIENCE) => {
    clearTimeout(timer);
    if (ranges.length < LONG_TABLE) return table.update();
    byId("ranges").ariaBusy = "true";
    timer = window.setTimeout(() => {
      table.update();
      byId("ranges").ariaBusy = null;
    }, patience);
  };
  let listed = view.axis;
  const redraw = () => {
    plot.draw();
    writeControls(plot);
    if (view.axis !== listed) updateTable();
    listed = view.axis;
  };
  const filter = () => {
    const before = view.metric;
    readControls(view);
    if (view.metric !== before) table.order = { column: table.metricColumn, isFalling: true };
    redraw();
    updateTable();
  };
  /** @param {string} id @param {() => void} action */
  const onClick = (id, action) => document.getElementById(id)?.addEventListener("click", action);

  byId("controls").addEventListener("change", filter);
  for (const choice of ["all", "none"]) {
    onClick(`${choice}-lanes`, () => {
      for (const input of inputs("lane")) input.checked = choice === "all";
      filter();
    });
  }
  for (const [way, factor] of Object.entries({ in: 0.5, out: 2 })) {
    onClick(`address-${way}`, () => zoom(plot, redraw, [factor, 1]));
    onClick(`time-${way}`, () => zoom(plot, redraw, [1, factor]));
  }
  onClick("reset", () => {
    view.showAll();
    redraw();
  });
  listenToKeys(plot, redraw);
  listenToPointer(plot, redraw);
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  search.addEventListener("input", () => {
    table.search(search.value);
    updateTable();
  });
  search.addEventListener("keydown", ({ key }) => {
    const found = key === "Enter" && table.found();
    if (!found) return;
    view.showRanges(found);
    redraw();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  addEventListener("resize", () => {
    plot.measure();
    redraw();
  });

  plot.draw(plot.layout);
  writeControls(plot);
  updateTable(0);
}

explore();
