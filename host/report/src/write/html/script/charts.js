// Draws bandwidth and latency by source over time, and the time axis.

/** @import { Clock } from "./clock.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Picture } from "./picture.js" */
import { coloured, outline, svg } from "./dom.js";
import { CHARACTER, LINE } from "./layout.js";
import { label } from "./map.js";
import { Sum, largest } from "./sums.js";
import { COLOURS } from "./view.js";
import { UNKNOWN, brief, roundUp, shortened } from "./words.js";

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {(sum: Sum, span: { start: bigint, end: bigint }) => number} value
 * @property {(value: number) => string} inWords
 * @property {boolean} isRate It is 0 between columns, where a mean has no value.
 */

/** @param {Layout} layout @param {Clock} clock */
export function drawCharts(layout, clock) {
  const { hasBytes } = layout.picture.view.data;
  const per = clock.unit === "time" ? "" : ` ${clock.per}`;
  /** @type {Chart[]} */
  const charts = [
    {
      title: hasBytes ? `Bandwidth by source${per && `, bytes${per}`}` : `Accesses by source${per}`,
      value: (sum, span) => clock.rate(hasBytes ? sum.bytes : sum.count, span),
      inWords: (value) => clock.rateInWords(value, hasBytes),
      isRate: true,
    },
    {
      title: "Mean latency by source, in bus clocks",
      value: (sum) => sum.latency,
      inWords: (value) => brief("latency", value),
      isRate: false,
    },
  ];
  const drawn = layout.charts.flatMap((line, index) => drawChart(layout, line, charts[index]));
  return [...drawn, ...drawTimeAxis(layout, clock)];
}

/** @param {Layout} layout @param {{ top: number, bottom: number }} line @param {Chart} chart */
function drawChart(layout, { top, bottom }, chart) {
  const { picture, columns, time } = layout;
  const groups = groupsOf(picture);
  const series = groups.map(({ of }) =>
    picture.series.map((lanes, column) => chart.value(of(lanes), picture.columns[column])),
  );
  const isUnknown = series.flat().length > 0 && series.flat().every(Number.isNaN);
  const most = roundUp(largest(series.flat()) || 1, [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8]);
  /** @param {number} value */
  const y = (value) => (bottom - (value / most) * (bottom - top)).toFixed(1);
  const lines = series.map((values, group) => {
    let [line, area] = ["", ""];
    values.forEach((value, column) => {
      if (Number.isNaN(value)) return;
      const { left, right } = columns[column];
      const follows = column > 0 && !Number.isNaN(values[column - 1]);
      const isAfterPause =
        follows && picture.columns[column - 1].end < picture.columns[column].start;
      if (isAfterPause && chart.isRate) line += `V${bottom}H${left}`;
      line += `${follows && (chart.isRate || !isAfterPause) ? "L" : "M"}${left} ${y(value)}H${right}`;
      if (chart.isRate) area += `M${left} ${bottom}V${y(value)}H${right}V${bottom}z`;
    });
    const shapes = [
      svg("path", { class: "area", d: area }),
      svg("path", { class: "line", d: line }),
    ];
    return svg("g", { style: coloured(groups[group].colour) }, ...shapes);
  });
  const rules = [top, (top + bottom) / 2, bottom].map((at) => `M${time.left} ${at}H${time.right}`);
  return [
    svg("path", { class: "rule", d: rules.join("") }),
    ...lines.reverse(),
    ...drawKey(layout, { top, bottom }, chart),
    label("title", time.left, top - 5, chart.title + (isUnknown ? `: ${UNKNOWN}` : "")),
    label("end", time.left - 10, top + 4, chart.inWords(most)),
    label("end", time.left - 10, (top + bottom) / 2 + 4, chart.inWords(most / 2)),
    label("end", time.left - 10, bottom + 2, "0"),
  ];
}

/** The lanes that have a line: one of each colour, and the grey ones together. @param {Picture} picture */
function groupsOf({ view, lanes }) {
  return [...Array(COLOURS).keys()].flatMap((colour) => {
    const own = [...lanes.keys()].filter(
      (lane) => view.colours[lane] === colour && lanes[lane].count > 0,
    );
    /** @param {Sum[]} sums */
    const of = (sums) => Sum.of(own.map((lane) => sums[lane]));
    return own.length > 0
      ? [{ colour, name: own.length > 1 ? "the rest" : view.data.lanes[own[0]], of }]
      : [];
  });
}

/**
 * Names the highest lines, each with its mean over the view.
 * @param {Layout} layout @param {{ top: number, bottom: number }} line @param {Chart} chart
 */
function drawKey({ picture, wholeRun: { left, right } }, { top, bottom }, chart) {
  const means = groupsOf(picture).map((group) => ({
    ...group,
    mean: chart.value(group.of(picture.lanes), picture.span),
  }));
  means.sort((one, other) => (other.mean || 0) - (one.mean || 0));
  return means.slice(0, (bottom - top) / LINE).flatMap(({ colour, name, mean }, index) => {
    const [y, figure] = [top + LINE * (index + 1), chart.inWords(mean)];
    const room = Math.floor((right - left - 12) / CHARACTER) - figure.length - 1;
    const mark = outline({ left, right: left + 8, top: y - 8, bottom: y });
    return [
      svg("path", { class: "solid", style: coloured(colour), d: mark }),
      label("", left + 12, y, shortened(name, Math.max(room, 2))),
      label("end", right, y, figure),
    ];
  });
}

/** @param {Layout} layout @param {Clock} clock */
function drawTimeAxis(layout, clock) {
  const { time, bottom, picture } = layout;
  const marks = clock.marks(picture.span, time.right - time.left).flatMap((mark) => {
    const x = layout.across(mark.place);
    const centre = Math.max(x, time.left + (mark.label.length * CHARACTER) / 2 - 6);
    return [
      svg("path", {
        class: "mark",
        d: outline({ left: x, right: x, top: bottom, bottom: bottom + 4 }),
      }),
      label("middle", centre, bottom + LINE + 3, mark.label),
    ];
  });
  return [
    ...marks,
    label("end", time.left - 10, bottom + LINE + 3, clock.unit === "time" ? "" : clock.name),
  ];
}
