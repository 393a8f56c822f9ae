//! Columns of numbers, small enough for a page to hold a million rows. `script/data.js` reads them.

use base64::prelude::{BASE64_STANDARD, Engine};
use hsc_host::Tally;
use serde::{Serialize, Serializer};

/// Runs of equal numbers, in base 64. A run is twice its number, as LEB128; if it is longer than
/// one, that is made odd and the length follows.
#[derive(Clone, Default)]
pub(super) struct Packed {
    bytes: Vec<u8>,
    /// The run that is still open.
    number: u64,
    length: u64,
}

impl Packed {
    pub fn push(&mut self, number: u64) {
        if number != self.number {
            self.end_run();
        }
        (self.number, self.length) = (number, self.length + 1);
    }

    /// 0 stands for none, and every number is one larger.
    pub fn push_optional(&mut self, number: Option<u64>) {
        self.push(number.map_or(0, |number| number.saturating_add(1)));
    }

    fn end_run(&mut self) {
        match (2 * u128::from(self.number), std::mem::take(&mut self.length)) {
            (_, 0) => {}
            (twice, 1) => self.write(twice),
            (twice, length) => [twice + 1, length.into()].into_iter().for_each(|it| self.write(it)),
        }
    }

    fn write(&mut self, mut number: u128) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut ended = self.clone();
        ended.end_run();
        serializer.serialize_str(&BASE64_STANDARD.encode(ended.bytes))
    }
}

/// Accesses, whose place, source and kind their owner knows.
#[derive(Default, Serialize)]
pub(super) struct Tallies {
    pub length: usize,
    count: Packed,
    bytes: Packed,
    timed: Packed,
    sum: Packed,
    max: Packed,
    waited: Packed,
}

impl Tallies {
    pub fn push(&mut self, tally: &Tally) {
        self.length += 1;
        self.count.push(tally.count);
        self.bytes.push_optional(tally.bytes);
        self.timed.push_optional(tally.latency.map(|latency| latency.count));
        let latency = tally.latency.unwrap_or_default();
        self.sum.push(latency.sum);
        self.max.push(latency.max);
        self.waited.push(latency.waited);
    }
}
