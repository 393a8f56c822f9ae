// The numbers of a view. Cells come from the timeline, and the whole run's from the ranges.

/** @import { Band, Interval } from "./bands.js" */
/** @import { Timeline } from "./data.js" */
/** @import { View } from "./view.js" */
import { rangeAt } from "./data.js";
import { Sum, emptySums } from "./sums.js";

/** @typedef {Band & { bands: Interval }} Row A row of cells, which may be larger than a band. */

export class Picture {
  /** @param {View} view */
  constructor(view) {
    const { lanes, timeline } = view.data;
    this.view = view;
    this.bands = view.axis.bands;
    /** By band and lane. */
    this.wholeRun = this.bands.map((band) => this.ofRanges(band));
    this.columns = timeline?.columns.slice(view.columns.from, view.columns.to) ?? [];
    this.rows = timeline ? rowsOf(view, timeline) : [];
    const places = new Map(this.rows.map((row, index) => [row.address, index]));
    const shift = BigInt(Math.max(view.axis.shift, timeline?.rowShift ?? 0));
    /** For each of the timeline's rows its place among `rows`, or -1. */
    this.places = (timeline?.rows ?? []).map((row) => places.get((row >> shift) << shift) ?? -1);
    /** Coarse counts may lie anywhere, so only a view of all addresses has them, in one more row. */
    this.hasCoarse = view.hasAllAddresses && (timeline?.row.includes(-1) ?? false);
    /** By column and row. */
    this.cells = this.columns.map(() => emptySums(this.rows.length + Number(this.hasCoarse)));
    /** By column and lane. */
    this.series = this.columns.map(() => emptySums(lanes.length));
    this.columns.forEach((_, column) => {
      this.eachPart(column, (row, { tallies }, part) => {
        this.cells[column][row].take(tallies, part);
        this.series[column][tallies.lane[part]].take(tallies, part);
      });
    });
    const parts = timeline ? this.series : this.wholeRun;
    /** All that is in view, by lane. */
    this.lanes = lanes.map((_, lane) => Sum.of(parts.map((sums) => sums[lane])));
  }

  get span() {
    return { start: this.columns.at(0)?.start ?? 0n, end: this.columns.at(-1)?.end ?? 1n };
  }

  /** Whether a sum over all rows is exact. With the coarse counts it can be, where no cell is. */
  get isExact() {
    const { hasExactRanges, hasExactSources, timeline } = this.view.data;
    return (timeline?.isWhole ?? true) && (hasExactRanges || (hasExactSources && this.hasCoarse));
  }

  /** By lane. @param {number} column @param {number} wanted A row. */
  ofCell(column, wanted) {
    const sums = emptySums(this.view.data.lanes.length);
    this.eachPart(column, (row, { tallies }, part) => {
      if (row === wanted) sums[tallies.lane[part]].take(tallies, part);
    });
    return sums;
  }

  /** By lane. @param {Interval} interval */
  ofRanges({ from, to }) {
    const { starts, tallies } = this.view.data.ranges;
    const sums = emptySums(this.view.data.lanes.length);
    for (let at = starts[from]; at < starts[to]; at++) {
      if (this.view.shows(tallies, at)) sums[tallies.lane[at]].take(tallies, at);
    }
    return sums;
  }

  /** @param {number} column @param {(row: number, timeline: Timeline, part: number) => void} visit */
  eachPart(column, visit) {
    const { timeline } = this.view.data;
    const coarse = this.hasCoarse ? this.rows.length : -1;
    const { firstPart, endPart } = this.columns[column];
    for (let part = firstPart; timeline && part < endPart; part++) {
      const row = timeline.row[part] < 0 ? coarse : this.places[timeline.row[part]];
      if (row >= 0 && this.view.shows(timeline.tallies, part)) visit(row, timeline, part);
    }
  }
}

/** @param {View} view @param {Timeline} timeline */
function rowsOf({ axis, data: { ranges } }, { rowShift }) {
  const shift = BigInt(Math.max(axis.shift, rowShift));
  /** @type {Row[]} */
  const rows = [];
  axis.bands.forEach((band, index) => {
    const [address, last] = [(band.address >> shift) << shift, rows.at(-1)];
    if (last?.address === address) {
      last.bands.to++;
    } else {
      const end = address + (1n << shift);
      const [from, to] = [rangeAt(ranges, address), rangeAt(ranges, end)];
      rows.push({ address, end, from, to, bands: { from: index, to: index + 1 } });
    }
  });
  return rows;
}
