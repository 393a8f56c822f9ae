// Where the parts of the figure lie, in pixels.

/** @import { Picture } from "./picture.js" */
import { hex } from "./words.js";

/**
 * A place that can be read. Its line is a band, then the coarse counts, if they are shown, and
 * then the charts. Its column is one of time, and then the whole run.
 * @typedef {{ line: number, column: number }} Spot
 */

/** The height of a line of text, and the width of a character. */
export const LINE = 13;
export const CHARACTER = 6.7;
const HEADING = 18;
/** A chart takes what few bands leave. */
const [LOWEST_CHART, HIGHEST_CHART] = [72, 130];
const SPACE = 22;
const WHOLE_RUN = 160;
const TIMELESS = 60;
const NAMES = 170;
const TALLEST_BAND = 30;
/** Only the widest gaps get room for their size. */
const LABELLED_GAPS = 6;

/** @param {number} count @param {(index: number) => number} distance */
function nearest(count, distance) {
  let best = 0;
  for (let index = 1; index < count; index++) if (distance(index) < distance(best)) best = index;
  return best;
}

export class Layout {
  /**
   * @param {Picture} picture @param {number} width @param {number} height The most to take.
   * @param {number} allBands Those of the whole run, so that a zoom moves nothing else.
   */
  constructor(picture, width, height, allBands) {
    const { ranges, timeline, hasLatency } = picture.view.data;
    const charts = timeline ? 1 + Number(hasLatency) : 0;
    const longest = ranges.length > 0 ? hex(ranges.address(ranges.length - 1)).length : 0;
    const left = Math.round(Math.max(longest, 13) * CHARACTER) + 12;
    const right = width - (ranges.names.length > 0 ? Math.min(NAMES, width / 6) : 4);
    this.picture = picture;
    this.width = width;
    this.time = { left, right: timeline ? right - WHOLE_RUN - 10 : left + TIMELESS };
    this.wholeRun = { left: this.time.right + 10, right };
    const room = height - HEADING - charts * (LOWEST_CHART + SPACE) - SPACE;
    const bottom = HEADING + Math.max(120, Math.min(room, (allBands + 1) * TALLEST_BAND));
    this.map = { top: HEADING, bottom };
    this.coarse = picture.hasCoarse ? { top: bottom - 16, bottom } : null;
    const spare = Math.max(0, HEADING + room - bottom);
    const chart = Math.min(HIGHEST_CHART, LOWEST_CHART + Math.floor(spare / charts));
    this.charts = Array.from({ length: charts }, (_, index) => {
      const top = bottom + SPACE + index * (chart + SPACE);
      return { top, bottom: top + chart };
    });
    this.bottom = this.charts.at(-1)?.bottom ?? bottom;
    this.height = this.bottom + SPACE;
    this.bands = placeBands(picture, HEADING, this.coarse ? this.coarse.top - 6 : bottom);
    const { start, end } = picture.span;
    /** @param {bigint} time */
    const x = (time) => this.across(Number(time - start) / Number(end - start));
    const columns = picture.columns.map((it) => ({ left: x(it.start), right: x(it.end) }));
    /** Those of a spot. */
    this.columns = [...columns, this.wholeRun];
    this.lines = [...this.bands, ...(this.coarse ? [this.coarse] : [])];
    if (timeline) this.lines.push({ top: bottom + SPACE, bottom: this.bottom });
  }

  /** @param {number} place From 0 to 1. */
  across(place) {
    return this.time.left + place * (this.time.right - this.time.left);
  }

  /** The nearest. @param {number} x @param {number} y @returns {Spot} */
  spotAt(x, y) {
    const { columns, lines } = this;
    return {
      line: nearest(lines.length, (at) => Math.max(lines[at].top - y, y - lines[at].bottom)),
      column: nearest(columns.length, (at) =>
        Math.max(columns[at].left - x, x - columns[at].right),
      ),
    };
  }

  /** The height of a row of cells, or of the coarse counts after them. @param {number} row */
  heightOf(row) {
    const { from, to } = this.picture.rows[row]?.bands ?? {
      from: this.bands.length,
      to: this.bands.length + 1,
    };
    return { top: this.lines[from].top, bottom: this.lines[to - 1].bottom };
  }
}

/** @param {Picture} picture @param {number} top @param {number} bottom */
function placeBands({ bands, rows }, top, bottom) {
  const skipped = bands.map((band, index) =>
    index > 0 ? band.address - bands[index - 1].end : 0n,
  );
  // A cell that spans several bands is not cut.
  const mayPart = new Set(rows.length > 0 ? rows.map((row) => row.bands.from) : bands.keys());
  const wide = [...mayPart].filter((at) => skipped[at] >= 8n * (bands[at].end - bands[at].address));
  wide.sort((one, other) => Number(skipped[other] - skipped[one]));
  // To label some of many equal gaps would make them look special.
  const unlabelled = wide.at(Math.min(LABELLED_GAPS, (bottom - top) / (4 * LINE)));
  const labelled = new Set(
    wide.filter((at) => skipped[at] > (unlabelled ? skipped[unlabelled] : 0n)),
  );
  const height = (bottom - top - labelled.size * LINE) / bands.length;
  return bands.map((_, index) => {
    const hasRoom = labelled.has(index);
    const start = top + (hasRoom ? LINE : 0);
    top = start + height;
    return { top: Math.round(start), bottom: Math.round(top), skipped: skipped[index], hasRoom };
  });
}
