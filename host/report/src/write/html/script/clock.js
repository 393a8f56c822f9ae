// Times in the input's own unit, and rates. An input without times has its events' numbers.

/** @import { Timeline } from "./data.js" */
import { UNKNOWN, grouped, prefixed, roundUp, rounded } from "./words.js";

const TIME_UNITS = ["fs", "ps", "ns", "µs", "ms", "s"];

export class Clock {
  /** @param {Timeline} timeline */
  constructor({ unit, tick }) {
    this.unit = unit;
    /** The index of the largest unit that a tick is a whole number of. */
    this.power = TIME_UNITS.findLastIndex((_, power) => tick % 1000n ** BigInt(power) === 0n);
    /** How many of those a tick is. */
    this.factor = tick / 1000n ** BigInt(this.power);
    this.name = unit === "time" ? TIME_UNITS[this.power] : unit;
    /** The ticks that a rate is given for. */
    this.period = { time: 1e15 / Number(tick), ticks: 1, events: 1000 }[unit];
    this.per = { time: "per second", ticks: "per tick", events: "per 1000 events" }[unit];
  }

  /** @param {{ start: bigint, end: bigint }} span */
  span({ start, end }) {
    const ends = `${grouped(start * this.factor)} – ${grouped(end * this.factor)}`;
    return this.unit === "time" ? `${ends} ${this.name}` : `${this.name} ${ends}`;
  }

  /** @param {number} amount @param {{ start: bigint, end: bigint }} span */
  rate(amount, { start, end }) {
    return (amount * this.period) / Number(end - start);
  }

  /** Without `per`, unless that is a second. @param {number} rate @param {boolean} isBytes */
  rateInWords(rate, isBytes) {
    if (Number.isNaN(rate)) return UNKNOWN;
    if (this.unit === "time") return prefixed(rate, isBytes ? "B/s" : "/s");
    return isBytes ? prefixed(rate, "B") : rounded(rate);
  }

  /**
   * Round times for an axis, each with its place from 0 to 1.
   * @param {{ start: bigint, end: bigint }} span @param {number} pixels
   */
  marks(span, pixels) {
    const [start, end] = [span.start * this.factor, span.end * this.factor];
    // Only where the input's unit would give every label six zeros does a larger one take over.
    const isLong = this.unit === "time" && end - start >= 10_000_000n;
    const fitting = Math.floor((`${end - start}`.length - 2) / 3);
    const larger = isLong ? Math.min(fitting, TIME_UNITS.length - 1 - this.power) : 0;
    const divisor = 1000n ** BigInt(larger);
    const name = this.unit === "time" ? ` ${TIME_UNITS[this.power + larger]}` : "";
    const most = Math.max(1, pixels / (7 * (grouped(end / divisor) + name).length + 40));
    const step =
      BigInt(roundUp(Math.max(1, Number((end - start) / divisor) / most), [1, 2, 5])) * divisor;
    const marks = [];
    for (let time = ((start + step - 1n) / step) * step; time <= end; time += step) {
      const place = Number(time - start) / Number(end - start);
      marks.push({ place, label: grouped(time / divisor) + name });
    }
    return marks;
  }
}
