// Which ranges the table has, and in what order. Both take time linear in their number.

/** @import { Ranges } from "./data.js" */
/** @import { View } from "./view.js" */
import { rangeAt } from "./data.js";

/**
 * Whether a range fits a search. Hexadecimal digits after `0x` find the range that holds that
 * address, and those whose own starts so. Other text is looked for in names and sources.
 * @param {Ranges} ranges @param {string} search
 */
export function matching(ranges, search) {
  const fits = new Uint8Array(ranges.length);
  const text = search.trim().toLowerCase();
  if (text === "" || text === "0x") return fits.fill(1);
  if (/^0x[0-9a-f_]*[0-9a-f]$/.test(text)) {
    const address = BigInt(text.replaceAll("_", ""));
    const first = address + 1n - BigInt(ranges.bytes);
    fits.fill(1, rangeAt(ranges, first), rangeAt(ranges, address + 1n));
    for (let shift = 0n; address > 0n && shift < 64n; shift += 4n) {
      fits.fill(1, rangeAt(ranges, address << shift), rangeAt(ranges, (address + 1n) << shift));
    }
  }
  for (const { texts, index } of [ranges.sources, ...ranges.names]) {
    const found = texts.map((name) => name.toLowerCase().includes(text));
    for (let range = 0; range < ranges.length; range++) {
      if (index[range] >= 0 && found[index[range]]) fits[range] = 1;
    }
  }
  return fits;
}

/** Those in view that fit, by address. @param {View} view @param {Uint8Array} fits */
export function chosenRanges(view, fits, { from, to } = view.ranges) {
  const { starts, tallies } = view.data.ranges;
  const chosen = new Uint32Array(to - from);
  let length = 0;
  for (let range = from; range < to; range++) {
    let at = starts[range];
    while (at < starts[range + 1] && !view.shows(tallies, at)) at++;
    if (fits[range] && at < starts[range + 1]) chosen[length++] = range;
  }
  return chosen.subarray(0, length);
}

/**
 * Sorts by keys that are not negative, and spoils those. Equal ones keep their order, and unknown
 * ones come last. The bits of such a number rise with it, which allows a radix sort.
 * @param {Uint32Array} ranges @param {Float64Array} keys @param {boolean} isFalling
 */
export function sorted(ranges, keys, isFalling) {
  const { length } = ranges;
  let order = new Uint32Array(length);
  let next = new Uint32Array(length);
  for (let at = 0; at < length; at++) {
    if (Number.isNaN(keys[at])) keys[at] = isFalling ? -0 : Infinity;
    order[at] = at;
  }
  // Every browser keeps the low digit first.
  const digits = new Uint16Array(keys.buffer);
  for (let digit = 0; digit < 4; digit++) {
    // A falling order inverts all but the sign, which only the unknown have.
    const inverted = isFalling ? (digit === 3 ? 0x7fff : 0xffff) : 0;
    if (distribute(digits.subarray(digit), inverted, order, next)) [order, next] = [next, order];
  }
  for (let at = 0; at < length; at++) next[at] = ranges[order[at]];
  return next;
}

/**
 * Puts `order` into `next` by every fourth of the digits, unless those are all the same.
 * @param {Uint16Array} digits @param {number} inverted
 * @param {Uint32Array} order @param {Uint32Array} next
 */
function distribute(digits, inverted, order, next) {
  const places = new Int32Array(0x10001);
  for (let at = 0; at < digits.length; at += 4) places[(digits[at] ^ inverted) + 1]++;
  if (places.includes(order.length)) return false;
  for (let digit = 0; digit < 0x10000; digit++) places[digit + 1] += places[digit];
  for (let at = 0; at < order.length; at++)
    next[places[digits[4 * order[at]] ^ inverted]++] = order[at];
  return true;
}
