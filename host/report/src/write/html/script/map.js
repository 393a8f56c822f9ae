// Draws address against time, the whole run beside it, and their labels.

/** @import { Clock } from "./clock.js" */
/** @import { Box } from "./dom.js" */
/** @import { Layout } from "./layout.js" */
import { nameOf } from "./bands.js";
import { coloured, html, outline, svg } from "./dom.js";
import { CHARACTER, LINE } from "./layout.js";
import { Sum, largest } from "./sums.js";
import { COLOURS } from "./view.js";
import { UNKNOWN, brief, hex, shortened, size } from "./words.js";

/** @typedef {Box & { value: number }} Cell */

/** The classes `h0` to `h7` of the style sheet. */
const SHADES = 8;
const METRIC_NAMES = { count: "Accesses", bytes: "Bytes", latency: "Mean latency" };

/** @param {string} kind @param {number} x @param {number} y @param {string} text */
export const label = (kind, x, y, text) => svg("text", { class: kind, x, y }, text);

/** @param {{ top: number, bottom: number }} line */
const baseline = ({ top, bottom }) => (top + bottom) / 2 + 4;

/**
 * Columns differ in length, so a cell's colour is that of its rate.
 * @param {Layout} layout @param {Clock} clock
 */
export function drawCells(layout, clock) {
  const { cells, columns, view } = layout.picture;
  const { metric } = view;
  const heights = cells[0].map((_, row) => layout.heightOf(row));
  /** @type {Cell[]} */
  const filled = [];
  cells.forEach((sums, column) => {
    const { left, right } = layout.columns[column];
    const scale = metric === "latency" ? 1 : clock.rate(1, columns[column]);
    sums.forEach((sum, row) => {
      const { top, bottom } = heights[row];
      if (sum.count > 0) filled.push({ left, right, top, bottom, value: sum[metric] * scale });
    });
  });
  const per = metric === "latency" || clock.unit === "time" ? "" : ` ${clock.per}`;
  const { shapes, legend } = shade(filled, METRIC_NAMES[metric] + per, (value) =>
    metric === "latency" ? brief(metric, value) : clock.rateInWords(value, metric === "bytes"),
  );
  const ground = heights.map((height) => outline({ ...layout.time, ...height })).join("");
  return { shapes: [svg("path", { class: "ground", d: ground }), ...shapes], legend };
}

/** Without time there is one cell a band, which shows what is too small for a bar. @param {Layout} layout */
export function drawTimeless({ picture, bands, time }) {
  const { metric } = picture.view;
  const filled = picture.wholeRun.flatMap((lanes, band) => {
    const sum = Sum.of(lanes);
    return sum.count > 0 ? [{ ...time, ...bands[band], value: sum[metric] }] : [];
  });
  return shade(filled, METRIC_NAMES[metric], (value) => brief(metric, value));
}

/**
 * Colours cells on a logarithmic scale that fits them, and gives its legend.
 * @param {Cell[]} cells @param {string} title @param {(value: number) => string} inWords
 */
function shade(cells, title, inWords) {
  const most = largest(cells.map((cell) => cell.value));
  // A narrow spread would make noise look like contrast.
  const least = cells.reduce(
    (low, { value }) => (value > 0 && value < low ? value : low),
    most / 2,
  );
  const classes = ["unknown", ...Array.from({ length: SHADES }, (_, step) => `h${step}`)];
  const paths = classes.map(() => "");
  for (const cell of cells) {
    const step = Math.floor((SHADES * Math.log(cell.value / least)) / Math.log(most / least)) || 0;
    paths[Number.isNaN(cell.value) ? 0 : 1 + Math.max(0, Math.min(SHADES - 1, step))] +=
      outline(cell);
  }
  const [unknown, ...shades] = classes.map((name) => html("i", { class: name }));
  const hasZero = cells.some((cell) => cell.value === 0);
  const low = html("span", {}, hasZero && most > 0 ? `0 to ${inWords(least)}` : inWords(least));
  const scale = most > 0 ? [...shades, html("span", {}, inWords(most))] : [shades[0]];
  return {
    shapes: paths.map((d, path) => svg("path", { class: classes[path], d })),
    legend: [
      ...(most > 0 || hasZero ? [`${title}, log scale:`, low, ...scale] : []),
      ...(paths[0] ? [unknown, html("span", {}, UNKNOWN)] : []),
    ],
  };
}

/** A bar for each band, in the colours of its sources. @param {Layout} layout */
export function drawWholeRun({ picture, bands, wholeRun, map }) {
  const { metric } = picture.view;
  const sums = picture.wholeRun.map((lanes) => Sum.of(lanes));
  const most = largest(sums.map((sum) => sum[metric]));
  const paths = Array.from({ length: COLOURS }, () => "");
  let unknown = "";
  picture.wholeRun.forEach((lanes, index) => {
    const [all, { top, bottom }] = [sums[index], bands[index]];
    const line = bottom - top > 6 ? { top: top + 1, bottom: bottom - 1 } : { top, bottom };
    let { left } = wholeRun;
    if (Number.isNaN(all[metric])) {
      if (all.count > 0) unknown += outline({ ...line, left, right: left + 2 });
      return;
    }
    lanes.forEach((sum, lane) => {
      // A mean is divided as the clocks are that it comes from.
      const part = metric === "latency" ? sum.sum / all.timed : sum[metric];
      const right = left + (part / most) * (wholeRun.right - wholeRun.left);
      if (part > 0) paths[picture.view.colours[lane]] += outline({ ...line, left, right });
      left = right;
    });
  });
  const ground = bands.map((band) => outline({ ...band, ...wholeRun })).join("");
  return [
    svg("path", { class: "ground", d: ground }),
    svg("path", { class: "unknown", d: unknown }),
    ...paths.map((d, colour) => svg("path", { class: "solid", style: coloured(colour), d })),
    label("title", wholeRun.left, map.top - 6, "Whole run"),
    label("", wholeRun.left, map.bottom + LINE, "0"),
    label("end", wholeRun.right, map.bottom + LINE, most > 0 ? brief(metric, most) : ""),
  ];
}

/** Marks each gap, and labels the bands as densely as they can be read. @param {Layout} layout */
export function drawAddresses({ picture, bands, time, wholeRun, coarse, map }) {
  const shapes = [];
  const centre = (time.left + wholeRun.right) / 2;
  let [gaps, marks, labelled] = ["", "", -Infinity];
  bands.forEach((band, index) => {
    if (band.hasRoom) {
      const y = band.top - LINE / 2;
      gaps += `M${time.left} ${y}H${centre - 70}M${centre + 70} ${y}H${wholeRun.right}`;
      shapes.push(label("middle", centre, y + 4, `${size(band.skipped)} skipped`));
    } else if (band.skipped > 0n) {
      gaps += `M${time.left - 8} ${band.top}h8`;
    }
    const y = baseline(band);
    const isTall = band.bottom - band.top >= LINE;
    const next = bands.find((later, at) => at > index && later.hasRoom);
    const yields = !band.hasRoom && next !== undefined && baseline(next) - y < LINE;
    if (!yields && y - labelled >= (isTall || band.hasRoom ? LINE : 2 * LINE)) {
      labelled = y;
      shapes.push(label("end", time.left - 10, y, hex(picture.bands[index].address)));
      if (!isTall)
        marks += outline({ left: time.left - 5, right: time.left, top: y - 4, bottom: y - 3 });
    }
  });
  if (coarse) shapes.push(label("end name", time.left - 10, baseline(coarse), "coarse"));
  const [band, row] = [picture.bands.at(0), picture.rows.at(0)];
  if (band)
    shapes.push(
      label("end", time.left - 10, map.top - 6, `${size(band.end - band.address)} a row`),
    );
  if (band && row) {
    const bytes = row.end - row.address;
    const limit = bytes > band.end - band.address ? `: known only for ${size(bytes)} together` : "";
    shapes.push(label("title", time.left, map.top - 6, `Over time${limit}`));
  }
  return [
    ...shapes,
    svg("path", { class: "gap", d: gaps }),
    svg("path", { class: "mark", d: marks }),
  ];
}

/** Brackets each run of bands with one name. A symbol goes before its region, and where labels
 * collide, the busier wins. @param {Layout} layout */
export function drawNames({ picture, bands, wholeRun, width }) {
  const { ranges } = picture.view.data;
  /** @type {{ name: string, top: number, bottom: number, count: number }[]} */
  const runs = [];
  picture.bands.forEach((band, index) => {
    const name = ranges.names.reduceRight(
      (found, names) => found || nameOf(ranges, names, band),
      "",
    );
    const [last, { count }, { top, bottom }] = [
      runs.at(-1),
      Sum.of(picture.wholeRun[index]),
      bands[index],
    ];
    if (last?.name === name) Object.assign(last, { bottom, count: last.count + count });
    else runs.push({ name, top, bottom, count });
  });
  /** @type {number[]} */
  const taken = [];
  const left = wholeRun.right + 5;
  const named = runs.filter((run) => run.name).sort((one, other) => other.count - one.count);
  return named.flatMap(({ name, top, bottom }) => {
    const y = baseline({ top, bottom });
    if (taken.some((other) => Math.abs(other - y) < LINE)) return [];
    taken.push(y);
    return [
      svg("path", {
        class: "mark",
        d: outline({ left, right: left + 2, top: top + 1, bottom: bottom - 1 }),
      }),
      label("name", left + 6, y, shortened(name, Math.floor((width - left - 6) / CHARACTER))),
    ];
  });
}
