// What the page must show, worked out from `--json` alone.

/**
 * @typedef {{ count: number, sum: number, max: number, waited: number }} Latency
 * @typedef {{ count: number, moved_bytes: number | null, latency: Latency | null }} Tally
 * @typedef {Tally & { row: number | null, src: number | null, kind: string }} Part
 * @typedef {{ first_event: number, span: [number, number] | null, parts: Part[] }} Column
 * @typedef {object} RangeKeys
 * @property {string} address
 * @property {number} src
 * @property {number} reads
 * @property {number} writes
 * @property {number | null} at_most
 * @property {string} [region]
 * @typedef {Tally & RangeKeys} Range
 * @typedef {{ ranges: Range[], timeline: { rows: string[], columns: Column[] } }} Report
 */

/** @param {number | null} number */
export const shown = (number) => number?.toLocaleString("en-US") ?? "unknown";

/** As the page writes them. @param {Tally[]} tallies */
export function figures(tallies) {
  /** @param {(tally: Tally) => number | null | undefined} of */
  const total = (of) => tallies.reduce((sum, tally) => sum + (of(tally) ?? NaN), 0);
  const [bytes, timed] = [total((it) => it.moved_bytes), total((it) => it.latency?.count)];
  return {
    accesses: shown(total((it) => it.count)),
    bytes: shown(Number.isNaN(bytes) ? null : bytes),
    latency: timed > 0 ? (total((it) => it.latency?.sum) / timed).toFixed(1) : "unknown",
    max: shown(timed > 0 ? Math.max(...tallies.map((it) => it.latency?.max ?? 0)) : null),
  };
}

/** Whether an address is among those that a text names. Naming none, it has all. @param {string} text */
export function addressesIn(text) {
  const [, first = 0, last = 2n ** 64n] = text.match(/(0x\w+) – (0x[0-9a-f]+)/) ?? [];
  return (/** @type {string} */ address) =>
    BigInt(address) >= BigInt(first) && BigInt(address) <= BigInt(last);
}

/** The parts at the addresses and times that a text names. @param {Report} report @param {string} text */
export function partsIn({ timeline: { rows, columns } }, text) {
  const times = text.match(/([\d,]+) – ([\d,]+) ns|events ([\d,]+) – ([\d,]+)/);
  if (!times) throw new Error(`no time in ${text}`);
  const [start, end] = times
    .slice(1)
    .filter(Boolean)
    .map((it) => Number(it.replaceAll(",", "")));
  const holds = addressesIn(text);
  return columns
    .filter(({ span, first_event }) => (span?.[0] ?? first_event) >= start)
    .filter(({ span, first_event }) => (span?.[0] ?? first_event) < end)
    .flatMap((column) => column.parts)
    .filter(({ row }) => (row === null ? !text.includes("0x") : holds(rows[row])));
}
