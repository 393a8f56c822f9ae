// The address axis: aligned bands of one size, with none where nothing was touched.

/** @import { Names, Ranges } from "./data.js" */
import { counted } from "./words.js";

/**
 * @typedef {{ from: number, to: number }} Interval Indices, without `to`.
 * @typedef {Interval & { address: bigint, end: bigint }} Band Its ranges and its bytes.
 */

const MOST_BANDS = 128;

/**
 * The finest bands that hold these ranges. They are whole, so those at the ends may hold more.
 * @param {Ranges} ranges @param {Interval} wanted
 */
export function bandsOf(ranges, wanted) {
  const { differing } = ranges;
  const edges = new Uint32Array(65);
  for (let index = wanted.from + 1; index < wanted.to; index++) edges[differing[index]]++;
  const finest = Math.floor(Math.log2(ranges.bytes));
  let shift = 63;
  for (let count = 1 + edges[64]; shift > finest && count + edges[shift] <= MOST_BANDS; shift--) {
    count += edges[shift];
  }
  /** @type {Band[]} */
  const bands = [];
  for (let from = edge(ranges, shift, wanted.from + 1, -1); from < wanted.to;) {
    const to = edge(ranges, shift, from, 1);
    const address = (ranges.address(from) >> BigInt(shift)) << BigInt(shift);
    bands.push({ from, to, address, end: address + (1n << BigInt(shift)) });
    from = to;
  }
  return { shift, bands };
}

/**
 * The first range of the band that starts so many edges above a range, or below it.
 * @param {Ranges} ranges @param {number} shift @param {number} index @param {number} steps
 */
export function edge({ differing, length }, shift, index, steps) {
  const way = Math.sign(steps);
  for (let left = Math.abs(steps); left > 0;) {
    index += way;
    if (index <= 0 || index >= length) return way > 0 ? length : 0;
    if (differing[index] > shift) left--;
  }
  return index;
}

/**
 * What these ranges are called: of many names, the one with the most accesses.
 * @param {Ranges} ranges @param {Names} names @param {Interval} interval
 */
export function nameOf({ starts, tallies }, { index, texts }, { from, to }) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (let first = from, end = from; first < to; first = end) {
    while (end < to && index[end] === index[first]) end++;
    let count = counts.get(index[first]) ?? 0;
    for (let at = starts[first]; at < starts[end]; at++) count += tallies.count[at];
    counts.set(index[first], count);
  }
  const isPartial = counts.delete(-1);
  if (counts.size === 0) return "";
  const [busiest] = [...counts].reduce((most, it) => (it[1] > most[1] ? it : most));
  if (counts.size === 2) return [...counts.keys()].map((name) => texts[name]).join(", ");
  if (counts.size > 2) return `${texts[busiest]} and ${counted(counts.size - 1, "other")}`;
  return isPartial ? `${texts[busiest]}, in part` : texts[busiest];
}
