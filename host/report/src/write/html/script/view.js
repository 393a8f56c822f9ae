// What the reader has chosen to see.

/** @import { Interval } from "./bands.js" */
/** @import { Data, Tallies } from "./data.js" */
/** @import { Metric } from "./sums.js" */
import { bandsOf, edge } from "./bands.js";

/** The last is grey, for all the lanes that have none of their own. */
export const COLOURS = 9;

export class View {
  /** @type {Metric} */
  metric = "count";
  /** Whether each is shown, by its number. @type {boolean[]} */
  kinds = [];
  /** @type {boolean[]} */
  lanes = [];
  /** By lane. @type {number[]} */
  colours = [];

  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.allColumns = data.timeline?.columns.length ?? 0;
    this.columns = { from: 0, to: this.allColumns };
    this.axis = bandsOf(data.ranges, { from: 0, to: data.ranges.length });
  }

  /** @returns {Interval} */
  get ranges() {
    const { bands } = this.axis;
    return { from: bands.at(0)?.from ?? 0, to: bands.at(-1)?.to ?? 0 };
  }

  get hasAllAddresses() {
    return this.ranges.to - this.ranges.from === this.data.ranges.length;
  }

  get hasAllTime() {
    return this.columns.to - this.columns.from === this.allColumns;
  }

  /** @param {Tallies} tallies @param {number} index */
  shows(tallies, index) {
    return this.lanes[tallies.lane[index]] && this.kinds[tallies.kind[index]];
  }

  /** The busiest keep their colours, and lend them to others while they are off. @param {boolean[]} lanes */
  showLanes(lanes) {
    const grey = COLOURS - 1;
    const free = [...Array(grey).keys()].filter((colour) => !lanes[colour]);
    this.lanes = lanes;
    this.colours = lanes.map((isOn, lane) =>
      lane < grey ? lane : ((isOn ? free.shift() : grey) ?? grey),
    );
  }

  /** @param {Interval} ranges */
  showRanges(ranges) {
    this.axis = bandsOf(this.data.ranges, ranges);
  }

  showAll() {
    this.showRanges({ from: 0, to: this.data.ranges.length });
    this.columns = { from: 0, to: this.allColumns };
  }

  /** They may lie outside the view, which then grows or moves. @param {Interval} wanted */
  showBands(wanted) {
    const { ranges } = this.data;
    const { shift } = this.axis;
    const from = edge(ranges, shift, this.ranges.from, wanted.from);
    const to = edge(ranges, shift, from, wanted.to - wanted.from);
    this.showRanges({ from: edge(ranges, shift, to, wanted.from - wanted.to), to });
  }

  /** Likewise, counted from the first in view. @param {Interval} wanted */
  showColumns(wanted) {
    const length = Math.min(wanted.to - wanted.from, this.allColumns);
    const from = Math.max(0, Math.min(this.columns.from + wanted.from, this.allColumns - length));
    this.columns = { from, to: from + length };
  }

  /** @param {number} factor Below 1 it zooms in. @param {number} [band] It keeps its place. */
  zoomAddresses(factor, band) {
    this.showBands(scaled(this.axis.bands.length, factor, band));
  }

  /** @param {number} factor @param {number} [column] */
  zoomTime(factor, column) {
    this.showColumns(scaled(this.columns.to - this.columns.from, factor, column));
  }

  /** @param {number} bands @param {number} columns */
  move(bands, columns) {
    if (bands) this.showBands({ from: bands, to: this.axis.bands.length + bands });
    this.showColumns({ from: columns, to: this.columns.to - this.columns.from + columns });
  }
}

/** @param {number} length @param {number} factor @param {number} anchor */
function scaled(length, factor, anchor = (length - 1) / 2) {
  const wanted = Math.max(1, (factor < 1 ? Math.floor : Math.ceil)(length * factor));
  const place = length > 1 ? anchor / (length - 1) : 0.5;
  const from = Math.round(place * (length - wanted));
  return { from, to: from + wanted };
}
