//! The bus-functional master: one transaction at a time, clock by clock.

use super::slot::Slot;
use super::{Checker, Cycle, Data, Ending, Harness, MasterDrive, Outcome, Phase, Violation, Wires};
use crate::bench::Bench;

/// The last edge at which any target, even a subtractive one, may claim.
const LAST_CLAIM: u32 = 4;

/// IRDY# must fall within eight clocks of a phase's start.
const MOST_WAITS: u32 = 7;

/// What the master has seen since it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Observed {
    pub clocks: u64,
    pub transactions: u64,
    /// Clocks with PERR# low.
    pub parity_errors: u64,
    /// Clocks with SERR# low.
    pub system_errors: u64,
}

/// The only master on a bus with one slot. Its checker sees every clock that it runs, and an
/// operation stops at the first violation; [`reset`](Self::reset) then frees the bus.
pub struct Master {
    slot: Slot,
    checker: Checker,
    last: Wires,
    /// The word on AD in the last clock is to get the wrong parity.
    spoil: bool,
    waits: Option<fastrand::Rng>,
    observed: Observed,
}

impl Master {
    /// A master for the design on `bench`.
    ///
    /// # Panics
    /// If the design lacks `rst` or one of the `pci_` ports.
    pub fn new(bench: &Bench) -> Self {
        Self {
            slot: Slot::find(bench),
            checker: Checker::default(),
            last: Wires::default(),
            spoil: false,
            waits: None,
            observed: Observed::default(),
        }
    }

    /// Holds IRDY# back in half of the data phases, for up to seven clocks.
    #[must_use]
    pub fn with_waits(self, seed: u64) -> Self {
        Self { waits: Some(fastrand::Rng::with_seed(seed)), ..self }
    }

    /// The counts so far.
    pub fn observed(&self) -> Observed {
        self.observed
    }

    /// The bus at the last edge.
    pub fn wires(&self) -> &Wires {
        &self.last
    }

    /// Whether INTA# was low at the last edge.
    pub fn interrupt(&self) -> bool {
        self.last.target.inta
    }

    /// Holds `rst` high for two clocks, then idles for one.
    pub fn reset(&mut self, harness: &mut impl Harness) -> Result<(), Violation> {
        self.last = Wires::default();
        harness.bench().set(self.slot.reset, true);
        let held = self.idle(harness, 2);
        harness.bench().set(self.slot.reset, false);
        held?;
        self.idle(harness, 1)
    }

    /// Leaves the bus idle.
    pub fn idle(&mut self, harness: &mut impl Harness, clocks: u64) -> Result<(), Violation> {
        (0..clocks).try_for_each(|_| self.clock(harness, MasterDrive::default(), false))
    }

    /// Runs one transaction and the idle clock after it. Without words it does nothing.
    pub fn transact(
        &mut self,
        harness: &mut impl Harness,
        cycle: Cycle,
        mut data: Data,
    ) -> Result<Outcome, Violation> {
        let mut outcome =
            Outcome { ending: Ending::Completed, moved: 0, claimed_at: None, ended_at: 0 };
        if data.len() == 0 {
            return Ok(outcome);
        }
        self.observed.transactions += 1;
        // On a board IDSEL is tied to an AD line, so it means nothing after the address phase.
        // Holding it shows a target that looks at it later.
        let mut drive = MasterDrive {
            frame: true,
            idsel: cycle.idsel,
            ad: Some(cycle.address),
            cbe_n: Some(cycle.command),
            ..MasterDrive::default()
        };
        self.clock(harness, drive, cycle.bad_parity == Some(Phase::Address))?;

        let mut waits = self.draw_waits();
        let mut leaving = false;
        loop {
            let index = outcome.moved;
            drive.irdy = waits == 0 || leaving;
            drive.frame = !(drive.irdy && (leaving || index + 1 == data.len()));
            drive.cbe_n = Some(!cycle.byte_enables.get(index).unwrap_or(&0xf) & 0xf);
            drive.ad = match data {
                Data::Read(_) => None,
                // Data is valid only with IRDY#; a target that takes it early gets it wrong.
                Data::Write(words) => Some(if drive.irdy { words[index] } else { !words[index] }),
            };
            self.clock(harness, drive, cycle.bad_parity == Some(Phase::Data(index)))?;
            outcome.ended_at += 1;
            waits = waits.saturating_sub(1);

            if self.last.devsel() {
                outcome.claimed_at.get_or_insert(outcome.ended_at);
            }
            if self.last.moves_data() {
                if let Data::Read(words) = &mut data {
                    words[index] = self.last.ad();
                }
                outcome.moved += 1;
                waits = self.draw_waits();
            }
            let unanswered = outcome.claimed_at.is_none() && outcome.ended_at >= LAST_CLAIM;
            if !drive.frame && (self.last.ends_phase() || unanswered) {
                break;
            }
            leaving |= self.last.stop() || unanswered;
        }

        outcome.ending = match outcome.moved {
            _ if outcome.claimed_at.is_none() => Ending::MasterAbort,
            _ if !self.last.devsel() => Ending::TargetAbort,
            moved if moved == data.len() => Ending::Completed,
            0 => Ending::Retry,
            _ => Ending::Disconnect,
        };
        if let (Ending::MasterAbort, Data::Read(words)) = (outcome.ending, &mut data) {
            words.fill(u32::MAX);
        }
        let may_follow = matches!(data, Data::Write(_)) && outcome.claimed_at.is_some();
        if !(cycle.back_to_back && may_follow) {
            self.idle(harness, 1)?;
        }
        Ok(outcome)
    }

    fn draw_waits(&mut self) -> u32 {
        self.waits.as_mut().map_or(0, |rng| if rng.bool() { rng.u32(1..=MOST_WAITS) } else { 0 })
    }

    /// Runs one clock, adding PAR for the one before. `spoil` is for this clock's word.
    fn clock(
        &mut self,
        harness: &mut impl Harness,
        mut drive: MasterDrive,
        spoil: bool,
    ) -> Result<(), Violation> {
        drive.par = self.last.master.ad.map(|_| self.last.parity() ^ self.spoil);
        drive.par_spoiled = self.spoil && drive.par.is_some();
        self.spoil = spoil;

        harness.before_settle();
        let bench = harness.bench();
        self.slot.drive(bench, drive);
        bench.settle();
        self.last = self.slot.sample(bench, drive);
        harness.after_settle();
        harness.bench().rise();

        self.observed.clocks += 1;
        self.observed.parity_errors += u64::from(self.last.perr());
        self.observed.system_errors += u64::from(self.last.target.serr);
        self.checker.observe(&self.last)
    }
}
