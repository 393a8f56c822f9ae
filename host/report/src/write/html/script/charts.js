// Draws bandwidth and latency by source over time, and the time axis.

/** @import { Clock } from "./clock.js" */
/** @import { Layout } from "./layout.js" */
import { coloured, outline, svg } from "./dom.js";
import { CHARACTER, LINE } from "./layout.js";
import { label } from "./map.js";
import { Sum, largest } from "./sums.js";
import { COLOURS } from "./view.js";
import { brief, roundUp } from "./words.js";

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {(sum: Sum, column: number) => number} value
 * @property {(value: number) => string} inWords
 * @property {boolean} isRate It is 0 between columns, where a mean has no value.
 */

/** @param {Layout} layout @param {Clock} clock */
export function drawCharts(layout, clock) {
  const { columns, view } = layout.picture;
  const { hasBytes } = view.data;
  const per = clock.unit === "time" ? "" : ` ${clock.per}`;
  /** @type {Chart[]} */
  const charts = [
    {
      title: hasBytes ? `Bandwidth by source${per && `, bytes${per}`}` : `Accesses by source${per}`,
      value: (sum, column) => clock.rate(hasBytes ? sum.bytes : sum.count, columns[column]),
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
function drawChart({ picture, columns, time }, { top, bottom }, chart) {
  const series = Array.from({ length: COLOURS }, (_, colour) => {
    /** @param {Sum[]} lanes */
    const sum = (lanes) => Sum.of(lanes.filter((_, lane) => picture.view.colours[lane] === colour));
    const isShown = sum(picture.lanes).count > 0;
    return isShown ? picture.series.map((lanes, column) => chart.value(sum(lanes), column)) : [];
  });
  const grey = picture.lanes.filter(
    (sum, lane) => sum.count > 0 && picture.view.colours[lane] === COLOURS - 1,
  );
  const most = roundUp(largest(series.flat()) || 1, [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8]);
  /** @param {number} value */
  const y = (value) => (bottom - (value / most) * (bottom - top)).toFixed(1);
  const lines = series.map((values, colour) => {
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
    return svg("g", { style: coloured(colour) }, ...shapes);
  });
  const rules = [top, (top + bottom) / 2, bottom].map((at) => `M${time.left} ${at}H${time.right}`);
  return [
    svg("path", { class: "rule", d: rules.join("") }),
    ...lines.reverse(),
    label("title", time.left, top - 5, chart.title),
    label("end", time.right, top - 5, grey.length > 1 ? "grey: the other sources together" : ""),
    label("end", time.left - 10, top + 4, chart.inWords(most)),
    label("end", time.left - 10, (top + bottom) / 2 + 4, chart.inWords(most / 2)),
    label("end", time.left - 10, bottom + 2, "0"),
  ];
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
