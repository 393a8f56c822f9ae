// Unpacks what data.rs and packed.rs write. What is unknown becomes NaN, which spreads to any sum.

/**
 * @typedef {string} Packed
 * @typedef {"count" | "bytes" | "timed" | "sum" | "max" | "waited"} Field
 * @typedef {Record<Field, Packed> & { length: number }} PackedTallies
 * @typedef {{ heading: string, texts: string[], index: Packed }} PackedNames
 * @typedef {object} PackedRanges
 * @property {number} length
 * @property {number} bytes
 * @property {Packed} high
 * @property {Packed} low
 * @property {number} unit
 * @property {Packed} dst
 * @property {Packed | null} slack
 * @property {[label: string, lane: number][]} sources
 * @property {PackedNames[]} names
 * @property {Packed} who
 * @property {PackedTallies} tallies
 */
/**
 * @typedef {object} PackedTimeline
 * @property {boolean} isWhole
 * @property {"time" | "ticks" | "events"} unit
 * @property {string} tickFemtoseconds
 * @property {number} rowShift
 * @property {string[]} rows
 * @property {{ start: string, end: string, parts: number }[]} columns
 * @property {Packed} row
 * @property {Packed} who
 * @property {PackedTallies} tallies
 */
/**
 * @typedef {object} PackedData
 * @property {boolean} hasExactRanges
 * @property {boolean} hasExactSources
 * @property {boolean} hasBytes
 * @property {boolean} hasLatency
 * @property {number} counted
 * @property {string[]} lanes
 * @property {PackedRanges} ranges
 * @property {PackedTimeline | null} timeline
 */
/**
 * @typedef {ReturnType<typeof readData>} Data
 * @typedef {ReturnType<typeof readRanges>} Ranges
 * @typedef {ReturnType<typeof readTimeline>} Timeline
 * @typedef {ReturnType<typeof readNames>} Names
 * @typedef {ReturnType<typeof readTallies>} Tallies
 */

const KINDS = 4;

/**
 * A loop that stores to more than a few types of array is several times slower.
 * @template {Float64Array | Int32Array} T
 * @param {Packed} packed @param {T} numbers
 * @param {number} [none] For optional numbers, what to put for a missing one.
 */
function unpack(packed, numbers, none) {
  const bytes = atob(packed);
  for (let index = 0, at = 0; at < bytes.length;) {
    let byte = bytes.charCodeAt(at++);
    const isLong = byte & 1;
    let number = (byte & 0x7f) >> 1;
    for (let weight = 0x40; byte >= 0x80; weight *= 0x80) {
      byte = bytes.charCodeAt(at++);
      number += (byte & 0x7f) * weight;
    }
    if (none !== undefined) number = number === 0 ? none : number - 1;
    if (!isLong) {
      numbers[index++] = number;
      continue;
    }
    let end = index;
    for (let shift = 0, more = 0x80; more >= 0x80; shift += 7) {
      more = bytes.charCodeAt(at++);
      end += (more & 0x7f) << shift;
    }
    if (number === 0) index = end;
    while (index < end) numbers[index++] = number;
  }
  return numbers;
}

/** @param {PackedTallies} packed */
function readTallies({ length, ...packed }) {
  /** Those that were not measured are all alike, and share their memory. @type {Map<string, Float64Array>} */
  const known = new Map();
  /** @param {Packed} column @param {number} [none] */
  const sums = (column, none) => {
    const key = column.length < 100 ? `${column} ${none}` : "";
    const numbers = (key && known.get(key)) || unpack(column, new Float64Array(length), none);
    known.set(key, numbers);
    return numbers;
  };
  return {
    // Their owner fills these two.
    lane: new Uint8Array(length),
    kind: new Uint8Array(length),
    count: sums(packed.count),
    bytes: sums(packed.bytes, NaN),
    timed: sums(packed.timed, NaN),
    sum: sums(packed.sum),
    max: sums(packed.max),
    waited: sums(packed.waited),
  };
}

/** An index of -1 has no text. @param {PackedNames} packed @param {number} length */
function readNames({ heading, texts, index }, length) {
  return { heading, texts, index: unpack(index, new Int32Array(length), -1) };
}

/** @param {PackedRanges} packed */
function readRanges(packed) {
  const { length, unit } = packed;
  const high = unpack(packed.high, new Int32Array(length));
  const low = unpack(packed.low, new Int32Array(length));
  /** How many low bits of each address reach up to the last that differs from the one before. */
  const differing = new Uint8Array(length);
  for (let index = 0, upper = 0, lower = 0; index < length; index++) {
    high[index] += upper;
    low[index] = lower + Math.imul(low[index], unit);
    const above = high[index] ^ upper;
    differing[index] = above ? 64 - Math.clz32(above) : 32 - Math.clz32(low[index] ^ lower);
    upper = high[index];
    lower = low[index];
  }
  return {
    length,
    bytes: packed.bytes,
    /** @param {number} index */
    address: (index) => (BigInt(high[index] >>> 0) << 32n) | BigInt(low[index] >>> 0),
    differing,
    dst: unpack(packed.dst, new Int32Array(length)),
    slack: packed.slack === null ? null : unpack(packed.slack, new Float64Array(length)),
    names: packed.names.map((names) => readNames(names, length)),
    ...readSources(packed),
  };
}

/** @param {PackedRanges} packed */
function readSources({ length, sources, who, tallies: packed }) {
  const index = unpack(who, new Int32Array(length));
  const tallies = readTallies(packed);
  const lanes = sources.map(([, lane]) => lane);
  /** Where each range's tallies start, and where the last one's end. */
  const starts = new Int32Array(length + 1);
  for (let range = 0, at = 0; range < length; range++) {
    const source = index[range] >> KINDS;
    for (let kinds = index[range] ^ (source << KINDS); kinds > 0; kinds &= kinds - 1) {
      tallies.lane[at] = lanes[source];
      tallies.kind[at++] = 31 - Math.clz32(kinds & -kinds);
    }
    index[range] = source;
    starts[range + 1] = at;
  }
  const texts = sources.map(([label]) => label);
  return { sources: { heading: "src", texts, index }, starts, tallies };
}

/** @param {PackedTimeline} packed */
function readTimeline(packed) {
  const tallies = readTallies(packed.tallies);
  const who = unpack(packed.who, new Int32Array(packed.tallies.length));
  for (let part = 0; part < who.length; part++) {
    tallies.lane[part] = Math.floor(who[part] / KINDS);
    tallies.kind[part] = who[part] % KINDS;
  }
  let parts = 0;
  return {
    isWhole: packed.isWhole,
    unit: packed.unit,
    tick: BigInt(packed.tickFemtoseconds),
    rowShift: packed.rowShift,
    rows: packed.rows.map(BigInt),
    columns: packed.columns.map((column) => ({
      start: BigInt(column.start),
      end: BigInt(column.end),
      firstPart: parts,
      endPart: (parts += column.parts),
    })),
    /** Coarse counts have -1. */
    row: unpack(packed.row, new Int32Array(packed.tallies.length), -1),
    tallies,
  };
}

/** @param {string} json */
export function readData(json) {
  /** @type {PackedData} */
  const packed = JSON.parse(json);
  const timeline = packed.timeline && readTimeline(packed.timeline);
  return { ...packed, ranges: readRanges(packed.ranges), timeline };
}

/** The first range at or above an address. @param {Ranges} ranges @param {bigint} address */
export function rangeAt(ranges, address) {
  let [from, to] = [0, ranges.length];
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (ranges.address(middle) < address) from = middle + 1;
    else to = middle;
  }
  return from;
}
