// Numbers as the page shows them.

/** @import { Metric } from "./sums.js" */

export const UNKNOWN = "unknown";
const WHOLE = new Intl.NumberFormat("en-US");
const ROUNDED = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** @param {number | bigint} number */
export function grouped(number) {
  if (Number.isNaN(number)) return UNKNOWN;
  const isRounded = typeof number === "number" && number > Number.MAX_SAFE_INTEGER;
  return (isRounded ? "≈" : "") + WHOLE.format(number);
}

/** @param {number} number */
export const rounded = (number) => (Number.isNaN(number) ? UNKNOWN : ROUNDED.format(number));

/** @param {number} number */
export const tenths = (number) => (Number.isNaN(number) ? UNKNOWN : number.toFixed(1));

/** @param {number} part @param {number} whole */
export const percent = (part, whole) => (whole > 0 ? `${tenths((100 * part) / whole)}%` : UNKNOWN);

/** @param {number} count @param {string} one @param {string} many */
export const counted = (count, one, many = `${one}s`) =>
  `${grouped(count)} ${count === 1 ? one : many}`;

/** @param {bigint} address */
export const hex = (address) => `0x${address.toString(16)}`;

/** @param {bigint} first @param {bigint} end */
export const between = (first, end) => `${hex(first)} – ${hex(end - 1n)}`;

/** With a decimal prefix, as in `1.5 GB/s`. @param {number} number @param {string} unit */
export function prefixed(number, unit) {
  if (Number.isNaN(number)) return UNKNOWN;
  const near = Number(number.toPrecision(3));
  const power = Math.max(0, Math.min(6, Math.floor(Math.log10(near) / 3)));
  return `${rounded(near / 1000 ** power)} ${["", ..."kMGTPE"][power]}${unit}`.trimEnd();
}

/** @param {number | bigint} bytes */
export function size(bytes) {
  if (Number.isNaN(bytes)) return UNKNOWN;
  const power = Math.max(0, Math.floor(Math.log2(Number(bytes)) / 10));
  const unit = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", "ZiB"][power];
  return `${Number((Number(bytes) / 1024 ** power).toFixed(1))} ${unit}`;
}

/** In a few characters. @param {Metric} metric @param {number} value */
export function brief(metric, value) {
  if (metric === "bytes") return size(value);
  if (metric === "count") return value < 1e5 ? grouped(value) : prefixed(value, "");
  return Number.isNaN(value) ? UNKNOWN : `${rounded(value)} clk`;
}

/** @param {string} text @param {number} most */
export function shortened(text, most) {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/** The least of these factors times a power of ten that is not below a number.
 * @param {number} least @param {number[]} factors */
export function roundUp(least, factors) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * (factors.find((factor) => factor * power >= least) ?? 10);
}
