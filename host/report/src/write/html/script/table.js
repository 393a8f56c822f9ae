// The table of all ranges. Only the rows that can be seen are in the document.

/** @import { Names } from "./data.js" */
/** @import { View } from "./view.js" */
import { byId, html, swatch } from "./dom.js";
import { verdict } from "./readout.js";
import { chosenRanges, matching, sorted } from "./rows.js";
import { Sum } from "./sums.js";
import { counted, grouped, hex, percent, size, tenths } from "./words.js";

/**
 * @typedef {object} Column
 * @property {string} heading
 * @property {(range: number) => number} key
 * @property {(range: number) => string} cell
 * @property {boolean} [rises] Whether it is first sorted from the least.
 * @property {boolean} [isText]
 */

/** In pixels, as in the style sheet. */
const ROW_HEIGHT = 24;
const VISIBLE_ROWS = 16;
/** Browsers limit an element's height. In a longer table, a pixel stands for more. */
const MOST_PIXELS = 8_000_000;
const KIND_HEADINGS = ["", "reads", "writes", "locks"];

/** @param {View} view */
function columnsOf(view) {
  const { ranges, hasBytes, hasLatency } = view.data;
  const { starts, tallies, slack, dst } = ranges;
  /** @type {(range: number, kind?: number) => Sum} */
  const sumOf = (range, kind = -1) => {
    const sum = new Sum();
    for (let at = starts[range]; at < starts[range + 1]; at++) {
      if (view.shows(tallies, at) && (kind < 0 || tallies.kind[at] === kind)) sum.take(tallies, at);
    }
    return sum;
  };
  /** @type {(heading: string, key: Column["key"], inWords?: (key: number) => string) => Column} */
  const number = (heading, key, inWords = grouped) => ({
    heading,
    key,
    cell: (range) => inWords(key(range)),
  });
  /** @type {Column[]} */
  const columns = [
    { heading: "address", key: (it) => it, cell: (it) => hex(ranges.address(it)), rises: true },
    ...ranges.names.map(textColumn),
    textColumn(ranges.sources),
  ];
  if (dst.some(Boolean)) columns.push({ ...number("dst", (it) => dst[it], String), rises: true });
  const count = number("count", (range) => sumOf(range).count);
  columns.push(count);
  if (slack) columns.push(number("at most", (range) => count.key(range) + slack[range]));
  columns.push(number("share", count.key, (part) => percent(part, view.data.counted)));
  KIND_HEADINGS.forEach((heading, kind) => {
    // The controls have a box for each kind that there is.
    if (heading && kind in view.kinds) columns.push(number(heading, (it) => sumOf(it, kind).count));
  });
  if (hasBytes) columns.push(number("bytes", (range) => sumOf(range).bytes));
  if (hasLatency) {
    columns.push(number("latency", (range) => sumOf(range).latency, tenths));
    columns.push(number("max", (range) => sumOf(range).longest));
  }
  return columns;
}

/** @param {Names} names @returns {Column} */
function textColumn({ heading, texts, index }) {
  /** @type {Map<string, number> | undefined} */
  let ranks;
  const rank = () => {
    const { compare } = new Intl.Collator("en", { numeric: true });
    return new Map(texts.toSorted(compare).map((text, rank) => [text, rank]));
  };
  /** @param {number} range */
  const cell = (range) => (index[range] < 0 ? "" : texts[index[range]]);
  /** @param {number} range */
  const key = (range) => (ranks ??= rank()).get(cell(range)) ?? NaN;
  return { heading, key, cell, rises: true, isText: true };
}

export class Table {
  /** The ranges, in order. @type {Uint32Array} */
  rows = new Uint32Array();
  /** The first row that is seen, and where that put the scroll bar. */
  first = 0;
  scrolled = 0;
  /** The length of the longest bar. */
  most = 0;
  scroller = byId("scroller");

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.columns = columnsOf(view);
    this.fits = matching(view.data.ranges, "");
    this.order = { column: this.metricColumn, isFalling: true };
    this.headings = this.columns.map((column) => {
      const button = html("button", { type: "button" }, column.heading);
      button.addEventListener("click", () => {
        const isFalling = this.order.column === column ? !this.order.isFalling : !column.rises;
        this.order = { column, isFalling };
        this.update();
      });
      return html("th", { scope: "col", class: column.isText ? "text" : "" }, button);
    });
    byId("headings").replaceChildren(...this.headings, html("td", { class: "bar" }));
    this.scroller.addEventListener("scroll", () => {
      const { scrollTop } = this.scroller;
      if (scrollTop !== this.scrolled)
        this.show(Math.round((scrollTop / this.reach) * this.hidden));
    });
    this.scroller.addEventListener("keydown", (event) => this.press(event));
  }

  get metricColumn() {
    return this.columns.find((column) => column.heading === this.view.metric) ?? this.columns[0];
  }

  /** The rows that are not seen, and how far the scroll bar goes for them. */
  get hidden() {
    return Math.max(0, this.rows.length - VISIBLE_ROWS);
  }

  get reach() {
    return Math.max(1, this.scroller.scrollHeight - this.scroller.clientHeight);
  }

  /** @param {string} text */
  search(text) {
    this.fits = matching(this.view.data.ranges, text);
  }

  /** From the first range that was found to the last, in view or not. */
  found() {
    const all = chosenRanges(this.view, this.fits, { from: 0, to: this.fits.length });
    return all.length > 0 ? { from: all[0], to: all[all.length - 1] + 1 } : null;
  }

  update() {
    const { view, order, metricColumn } = this;
    const chosen = chosenRanges(view, this.fits);
    const keys = new Float64Array(chosen.length);
    this.most = 0;
    for (let at = 0; at < chosen.length; at++) {
      keys[at] = order.column.key(chosen[at]);
      const length = order.column === metricColumn ? keys[at] : metricColumn.key(chosen[at]);
      if (length > this.most) this.most = length;
    }
    this.rows = sorted(chosen, keys, order.isFalling);
    this.headings.forEach((heading, index) => {
      const way = order.isFalling ? "descending" : "ascending";
      heading.ariaSort = this.columns[index] === order.column ? way : null;
    });

    const { ranges, hasExactRanges, hasExactSources, timeline } = view.data;
    const all = `${counted(ranges.length, "range")} of ${size(ranges.bytes)}`;
    const part = chosen.length < ranges.length ? `${grouped(chosen.length)} of ` : "";
    const where = view.hasAllAddresses ? "" : ", at the addresses in view";
    const when = timeline ? ", over the whole run" : "";
    const skew = hasExactSources ? "" : ". Loss is biased, and may skew the shares.";
    byId("found").replaceChildren(
      `${part}${all}${where}${when} (`,
      verdict(hasExactRanges),
      `)${skew}`,
    );
    // The height stays, so that the page does not move under a search.
    const height = (1 + Math.min(ranges.length, VISIBLE_ROWS)) * ROW_HEIGHT + 1;
    byId("extent").style.height = `${height + Math.min(this.hidden * ROW_HEIGHT, MOST_PIXELS)}px`;
    this.scroller.style.height = `${height}px`;
    this.scrollTo(0);
    const bar = this.scroller.offsetHeight - this.scroller.clientHeight;
    this.scroller.style.height = `${height + bar}px`;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, number | undefined>} */
    const steps = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -VISIBLE_ROWS,
      PageDown: VISIBLE_ROWS,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    this.scrollTo(Math.max(0, Math.min(this.first + step, this.hidden)));
  }

  /** @param {number} first */
  scrollTo(first) {
    this.scroller.scrollTop = first > 0 ? (first / this.hidden) * this.reach : 0;
    this.show(first);
  }

  /** @param {number} first */
  show(first) {
    const { starts, tallies, sources } = this.view.data.ranges;
    [this.first, this.scrolled] = [first, this.scroller.scrollTop];
    const rows = [...this.rows.subarray(first, first + VISIBLE_ROWS)].map((range) => {
      const cells = this.columns.map(({ heading, cell, isText }) => {
        const text = cell(range);
        const mark =
          heading === sources.heading
            ? [swatch(this.view.colours[tallies.lane[starts[range]]])]
            : [];
        return html("td", isText ? { class: "text", title: text } : {}, ...mark, text);
      });
      const share = this.metricColumn.key(range) / this.most;
      const bar = share > 0 ? [html("div", { style: `--share:${share}` })] : [];
      return html("tr", {}, ...cells, html("td", { class: "bar" }, ...bar));
    });
    byId("rows").replaceChildren(...rows);
    // Columns only grow, so that they do not shake under a scroll.
    const widths = this.headings.map((heading) => heading.getBoundingClientRect().width);
    this.headings.forEach((heading, index) => (heading.style.minWidth = `${widths[index]}px`));
  }
}
