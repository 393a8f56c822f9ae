// Says in words and numbers what is at a spot, and what is in view.

/** @import { Band } from "./bands.js" */
/** @import { Clock } from "./clock.js" */
/** @import { Data } from "./data.js" */
/** @import { Layout, Spot } from "./layout.js" */
/** @import { Picture } from "./picture.js" */
/** @import { View } from "./view.js" */
import { nameOf } from "./bands.js";
import { html, swatch } from "./dom.js";
import { Sum } from "./sums.js";
import { between, counted, grouped, percent, size, tenths } from "./words.js";

const LISTED_SOURCES = 8;

/** @param {boolean} isExact */
export const verdict = (isExact) =>
  html(
    "b",
    { class: isExact ? "good" : "bad" },
    isExact ? "exact" : "NOT exact: counts are lower bounds",
  );

/** @param {Picture} picture */
function addressesInView({ view, rows, bands }) {
  const [first, last] = [rows.at(0) ?? bands.at(0), rows.at(-1) ?? bands.at(-1)];
  return view.hasAllAddresses || !first || !last
    ? "All addresses"
    : between(first.address, last.end);
}

/** @param {Picture} picture @param {Clock | null} clock */
export function describeView(picture, clock) {
  const [{ hasBytes, hasLatency }, sum] = [picture.view.data, Sum.of(picture.lanes)];
  const figures = [
    counted(sum.count, "access", "accesses"),
    ...(hasBytes ? [`${grouped(sum.bytes)} bytes`] : []),
    ...(hasLatency && sum.count > 0 ? [`mean latency ${tenths(sum.latency)}`] : []),
  ];
  const place = addressesInView(picture) + (clock ? `, ${clock.span(picture.span)}` : "");
  return [`${place}: `, html("b", {}, figures.join(", ")), " (", verdict(picture.isExact), ")"];
}

/** @param {Data} data @param {Band} band */
function describeBand({ ranges }, band) {
  const names = ranges.names.map((names) => nameOf(ranges, names, band)).filter(Boolean);
  return [
    ...names.map((name) => html("p", { class: "name" }, name)),
    html("p", {}, `${between(band.address, band.end)} (${size(band.end - band.address)})`),
  ];
}

/**
 * What a spot covers, and its text. The whole run has nothing below its bands.
 * @param {Layout} layout @param {Clock | null} clock @param {Spot} spot
 */
export function describeSpot(layout, clock, { line, column }) {
  const { picture } = layout;
  const { data } = picture.view;
  const [band, span] = [picture.bands.at(line), picture.columns.at(column)];
  let height = layout.lines[line];
  let isExact = data.hasExactRanges;
  let place, lanes;
  if (!span || !clock) {
    if (!band) return null;
    [place, lanes] = [describeBand(data, band), picture.wholeRun[line]];
  } else if (band) {
    const row = picture.rows.findIndex((row) => line < row.bands.to);
    [place, lanes] = [describeBand(data, picture.rows[row]), picture.ofCell(column, row)];
    height = layout.heightOf(row);
    isExact &&= picture.isExact;
  } else if (height === layout.coarse) {
    place = [html("p", { class: "name" }, "Counted only coarsely: in no row above")];
    [lanes, isExact] = [picture.ofCell(column, picture.rows.length), picture.isExact];
  } else {
    place = [html("p", {}, addressesInView(picture))];
    [lanes, isExact] = [picture.series[column], picture.isExact];
  }
  const rate = clock && span ? rateColumn(data, clock, span) : [];
  const text = [
    ...place,
    html("p", {}, clock && span ? clock.span(span) : "whole run"),
    tableOf(picture.view, lanes, rate),
    ...(isExact ? [] : [html("p", {}, verdict(false))]),
  ];
  return { box: { ...layout.columns[column], ...height }, text };
}

/** @typedef {[heading: string, cell: (sum: Sum) => string]} Figure */

/** @type {(data: Data, clock: Clock, span: { start: bigint, end: bigint }) => Figure[]} */
const rateColumn = ({ hasBytes }, clock, span) => [
  [
    clock.unit === "time" ? "rate" : clock.per,
    (sum) => clock.rateInWords(clock.rate(hasBytes ? sum.bytes : sum.count, span), hasBytes),
  ],
];

/** @param {View} view @param {Sum[]} lanes @param {Figure[]} rate */
function tableOf({ data, colours }, lanes, rate) {
  const active = [...lanes.keys()].filter((lane) => lanes[lane].count > 0);
  if (active.length === 0) return html("p", {}, "no access counted");
  active.sort((one, other) => lanes[other].count - lanes[one].count);
  /** @type {Figure[]} */
  const figures = [["accesses", (sum) => grouped(sum.count)]];
  if (data.hasBytes) figures.push(["bytes", (sum) => grouped(sum.bytes)]);
  figures.push(...rate);
  if (data.hasLatency) {
    figures.push(["latency", (sum) => tenths(sum.latency)], ["max", (sum) => grouped(sum.longest)]);
    if (active.some((lane) => lanes[lane].timed < lanes[lane].count))
      figures.push(["timed", (sum) => grouped(sum.timed)]);
    figures.push(["waiting", (sum) => percent(sum.waited, sum.timed > 0 ? sum.sum : NaN)]);
  }
  /** @param {Sum} sum @param {(Node | string)[]} name */
  const row = (sum, ...name) =>
    html(
      "tr",
      {},
      html("td", {}, ...name),
      ...figures.map(([, cell]) => html("td", {}, cell(sum))),
    );
  const listed = active.slice(0, LISTED_SOURCES);
  const all =
    active.length > listed.length ? `all, with ${active.length - listed.length} more` : "all";
  return html(
    "table",
    {},
    html("tr", {}, html("th", {}), ...figures.map(([heading]) => html("th", {}, heading))),
    ...listed.map((lane) => row(lanes[lane], swatch(colours[lane]), data.lanes[lane])),
    ...(active.length > 1 ? [row(Sum.of(lanes), all)] : []),
  );
}
