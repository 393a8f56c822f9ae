//! A host's serial port on the pins of a bench.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use hsc_host::transport::ByteLink;
use hsc_regmap::uart::FRAME_BITS;

use crate::bench::{Bench, Pin};

/// Longer than a development board's own reset.
const POWER_UP_CLOCKS: u64 = 160;

/// Sends and receives 8N1 frames in simulated time, which passes only inside its calls.
pub struct SerialLine {
    bench: Bench,
    to_design: Pin,
    from_design: Pin,
    clock_hz: u64,
    baud: u64,
    /// The frame that is arriving: the clock in which it began, and its bits so far.
    arriving: Option<(u64, Vec<bool>)>,
    received: VecDeque<u8>,
}

impl SerialLine {
    /// Takes the design's input `rx` and output `tx`, and lets it power up with the line idle.
    ///
    /// A bit lasts `clock_hz / baud` clocks of the bench, which need not be a whole number.
    pub fn new(mut bench: Bench, [rx, tx]: [&str; 2], clock_hz: u32, baud: u32) -> Self {
        let (to_design, from_design) = (bench.pin(rx), bench.pin(tx));
        bench.set(to_design, true);
        (0..POWER_UP_CLOCKS).for_each(|_| bench.tick());
        let (clock_hz, baud) = (clock_hz.into(), baud.into());
        let received = VecDeque::new();
        Self { bench, to_design, from_design, clock_hz, baud, arriving: None, received }
    }

    /// The bench that holds the design.
    pub fn bench(&mut self) -> &mut Bench {
        &mut self.bench
    }

    /// Holds the design's input at a level for some clocks.
    pub fn hold(&mut self, level: bool, clocks: u64) {
        self.bench.set(self.to_design, level);
        (0..clocks).for_each(|_| self.tick());
    }

    /// The clocks that make up a time.
    pub fn clocks_in(&self, time: Duration) -> u64 {
        (time.as_secs_f64() * self.clock_hz as f64) as u64
    }

    fn half_bits(&self, halves: u64) -> u64 {
        halves * self.clock_hz / (2 * self.baud)
    }

    fn tick(&mut self) {
        self.bench.tick();
        let (now, level) = (self.bench.clocks(), self.bench.is_high(self.from_design));
        let Some((start, mut bits)) = self.arriving.take() else {
            self.arriving = (!level).then(|| (now, Vec::new()));
            return;
        };
        if now - start >= self.half_bits(2 * bits.len() as u64 + 1) {
            bits.push(level);
        }
        if bits.len() < FRAME_BITS as usize {
            self.arriving = Some((start, bits));
        } else if let [false, data @ .., true] = &bits[..] {
            self.received.push_back(data.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit)));
        }
    }
}

impl ByteLink for SerialLine {
    fn baud(&self) -> u32 {
        self.baud as u32
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let frames = bytes.iter().map(|&byte| (u32::from(byte) | 0x100) << 1);
        let levels = frames.flat_map(|frame| (0..FRAME_BITS).map(move |bit| frame >> bit & 1 == 1));
        for (bit, level) in (0..).zip(levels) {
            self.hold(level, self.half_bits(2 * bit + 2) - self.half_bits(2 * bit));
        }
        Ok(())
    }

    fn read(&mut self, bytes: &mut [u8], timeout: Duration) -> io::Result<usize> {
        let deadline = self.bench.clocks().saturating_add(self.clocks_in(timeout));
        while self.received.is_empty() && self.bench.clocks() < deadline {
            self.tick();
        }
        io::Read::read(&mut self.received, bytes)
    }

    fn discard_input(&mut self) -> io::Result<()> {
        self.received.clear();
        Ok(())
    }
}
