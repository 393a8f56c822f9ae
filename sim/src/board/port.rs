//! An FPGA's configuration port, which checks every bit, the handshake and the timing.
//!
//! It shares no constant with the gateware or the driver, so that it is a check on both. Times are
//! in picoseconds.

use hsc_host::loader::Mode;

const NANOSECOND: u64 = 1000;
const MICROSECOND: u64 = 1000 * NANOSECOND;
/// From the fall of PROGRAM to that of INIT and DONE.
const ANSWER: u64 = 100 * NANOSECOND;
/// From the rise of PROGRAM to that of INIT.
const CLEARING: u64 = MICROSECOND;
/// The clocks from an image's last bit to DONE.
const CLOCKS_TO_DONE: usize = 5;

/// The pins that the loader drives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Drive {
    pub program: bool,
    pub select: bool,
    pub clock: bool,
    pub data: u8,
    /// The monitor's reset is released.
    pub released: bool,
}

/// A way to fail on purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    InitStaysHigh,
    InitStaysLow,
    DoneStaysHigh,
    DoneStaysLow,
    /// Takes the bit with this number for a CRC error.
    RejectsBit(usize),
}

/// What the loader did that no FPGA need put up with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Breach {
    #[error("PROGRAM was low for too short a time")]
    ShortPulse,
    #[error("SS was high when CRESET_B rose")]
    NotSlave,
    #[error("the configuration clock rose before the FPGA was ready")]
    Early,
    #[error("the configuration clock is too fast")]
    TooFast,
    #[error("the configuration clock is too slow")]
    TooSlow,
    #[error("the data or the select changed as the configuration clock rose")]
    Unstable,
    #[error("the monitor left reset before the FPGA had its clocks after DONE")]
    StillAsleep,
}

/// What a mode demands.
#[derive(Clone, Copy, Debug)]
struct Limits {
    pulse: u64,
    settle: u64,
    shortest_period: u64,
    longest_period: u64,
    wake_clocks: usize,
}

impl Limits {
    fn of(mode: Mode) -> Self {
        match mode {
            Mode::Spi => Self {
                pulse: 200 * NANOSECOND + 1,
                settle: 1200 * MICROSECOND,
                shortest_period: 40 * NANOSECOND,
                longest_period: MICROSECOND,
                wake_clocks: 49,
            },
            _ => Self {
                pulse: 500 * NANOSECOND,
                settle: 7500 * MICROSECOND,
                shortest_period: 100 * NANOSECOND,
                longest_period: u64::MAX,
                wake_clocks: 8,
            },
        }
    }
}

/// What has happened since PROGRAM last fell.
#[derive(Debug, Default)]
struct Attempt {
    began: u64,
    /// When PROGRAM rose.
    released: Option<u64>,
    last_rise: Option<u64>,
    bits: usize,
    /// The images that agree with every bit so far, if ones follow their ends.
    candidates: Vec<usize>,
    /// The clocks since DONE rose.
    after_done: Option<usize>,
    was_done: bool,
}

/// The port of an FPGA that accepts the images it has been shown, and no others.
#[derive(Debug)]
pub struct ConfigurationPort {
    mode: Mode,
    limits: Limits,
    images: Vec<Vec<u8>>,
    pub defect: Option<Defect>,
    before: Drive,
    time: u64,
    attempt: Option<Attempt>,
    pulses: usize,
}

impl ConfigurationPort {
    /// A blank FPGA with the timing of real parts.
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            limits: Limits::of(mode),
            images: Vec::new(),
            defect: None,
            before: Drive::default(),
            time: 0,
            attempt: None,
            pulses: 0,
        }
    }

    /// Shortens the one long wait, that before the first bit.
    pub fn set_settle(&mut self, settle: std::time::Duration) {
        self.limits.settle = settle.as_nanos() as u64 * NANOSECOND;
    }

    pub fn accept(&mut self, image: &[u8]) {
        self.images.push(image.to_vec());
    }

    /// How often PROGRAM has fallen.
    pub fn pulses(&self) -> usize {
        self.pulses
    }

    /// The number of the image that the FPGA holds.
    pub fn configured(&self) -> Option<usize> {
        let attempt = self.attempt.as_ref().filter(|attempt| attempt.after_done.is_some())?;
        attempt.candidates.first().copied()
    }

    pub fn done(&self) -> bool {
        let fading = |attempt: &Attempt| attempt.was_done && self.time < attempt.began + ANSWER;
        self.defect == Some(Defect::DoneStaysHigh)
            || self.configured().is_some()
            || self.attempt.as_ref().is_some_and(fading)
    }

    /// The level of INIT. An iCE40 has none, and leaves the pin to its pull-up.
    pub fn init(&self) -> bool {
        let Some(attempt) = self.attempt.as_ref().filter(|_| self.mode != Mode::Spi) else {
            return true;
        };
        match (self.defect, attempt.released) {
            (Some(Defect::InitStaysHigh), _) => true,
            (Some(Defect::InitStaysLow), _) => false,
            (_, None) => self.time < attempt.began + ANSWER,
            (_, Some(released)) => {
                self.time >= released + CLEARING
                    && (attempt.bits == 0 || !attempt.candidates.is_empty())
            }
        }
    }

    /// Shows the port its pins at `time`.
    pub fn step(&mut self, time: u64, now: Drive) -> Result<(), Breach> {
        let before = std::mem::replace(&mut self.before, now);
        self.time = time;
        if now.program && !before.program {
            let (candidates, was_done) = ((0..self.images.len()).collect(), self.done());
            self.attempt =
                Some(Attempt { began: time, candidates, was_done, ..Attempt::default() });
            self.pulses += 1;
        }
        let Some(attempt) = &mut self.attempt else { return Ok(()) };
        if before.program && !now.program {
            attempt.released = Some(time);
            require(time - attempt.began >= self.limits.pulse, Breach::ShortPulse)?;
            require(self.mode != Mode::Spi || (before.select && now.select), Breach::NotSlave)?;
        }
        let awake = attempt.after_done.is_some_and(|clocks| clocks >= self.limits.wake_clocks);
        require(awake || !now.released, Breach::StillAsleep)?;
        if now.clock && !before.clock {
            require((now.data, now.select) == (before.data, before.select), Breach::Unstable)?;
            self.rise(now)?;
        }
        Ok(())
    }

    fn rise(&mut self, now: Drive) -> Result<(), Breach> {
        let Some(attempt) = &mut self.attempt else { return Ok(()) };
        let wait = self.limits.settle + if self.mode == Mode::Spi { 0 } else { CLEARING };
        require(attempt.released.is_some_and(|at| self.time >= at + wait), Breach::Early)?;
        if let Some(last) = attempt.last_rise.replace(self.time) {
            require(self.time - last >= self.limits.shortest_period, Breach::TooFast)?;
            require(self.time - last <= self.limits.longest_period, Breach::TooSlow)?;
        }
        if !now.select && self.mode != Mode::Serial {
            return Ok(());
        }
        let width = if self.mode == Mode::Byte { 8 } else { 1 };
        for pin in 0..width {
            let (at, bit) = (attempt.bits, now.data >> pin & 1);
            let expected =
                |image: &[u8]| image.get(at / 8).map_or(1, |byte| byte >> (7 - at % 8) & 1);
            let rejected = self.defect == Some(Defect::RejectsBit(at));
            attempt.candidates.retain(|&image| !rejected && expected(&self.images[image]) == bit);
            attempt.bits += 1;
        }
        let longest = attempt.candidates.iter().map(|&image| self.images[image].len()).max();
        let complete =
            longest.is_some_and(|bytes| attempt.bits >= 8 * bytes + width * CLOCKS_TO_DONE);
        attempt.after_done = (complete && self.defect != Some(Defect::DoneStaysLow))
            .then(|| attempt.after_done.map_or(0, |clocks| clocks + 1));
        Ok(())
    }
}

fn require(holds: bool, breach: Breach) -> Result<(), Breach> {
    if holds { Ok(()) } else { Err(breach) }
}
