// Adds up tallies.

/** @import { Tallies } from "./data.js" */
/** @typedef {"count" | "bytes" | "latency"} Metric */

/** Bytes and latencies that are unknown for any of its accesses are NaN. */
export class Sum {
  count = 0;
  bytes = 0;
  timed = 0;
  sum = 0;
  max = 0;
  waited = 0;

  /** @param {Tallies} tallies @param {number} index */
  take(tallies, index) {
    this.count += tallies.count[index];
    this.bytes += tallies.bytes[index];
    this.timed += tallies.timed[index];
    this.sum += tallies.sum[index];
    this.max = Math.max(this.max, tallies.max[index]);
    this.waited += tallies.waited[index];
  }

  /** @param {Sum[]} sums */
  static of(sums) {
    const all = new Sum();
    for (const more of sums) {
      all.count += more.count;
      all.bytes += more.bytes;
      all.timed += more.timed;
      all.sum += more.sum;
      all.max = Math.max(all.max, more.max);
      all.waited += more.waited;
    }
    return all;
  }

  /** The mean, which is unknown if no access was timed. */
  get latency() {
    return this.timed > 0 ? this.sum / this.timed : NaN;
  }

  get longest() {
    return this.timed > 0 ? this.max : NaN;
  }
}

/** @param {number} length */
export const emptySums = (length) => Array.from({ length }, () => new Sum());

/** The largest that is known, or 0. @param {number[]} numbers */
export const largest = (numbers) => numbers.reduce((most, it) => (it > most ? it : most), 0);
