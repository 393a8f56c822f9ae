//! A protocol checker that knows only the wires: nothing of the master's or the target's state.

use super::{Rule, TargetDrive, Violation, Wires};

// The last edges allowed, from the start of a phase. Checkers count the target's 16 and 8 clocks
// differently, so these take the stricter reading.
const INITIAL_LATENCY: u32 = 15;
const SUBSEQUENT_LATENCY: u32 = 7;
const MASTER_LATENCY: u32 = 8;
const SLOW_CLAIM: u32 = 3;
const SUBTRACTIVE_CLAIM: u32 = 4;

/// Watches a bus with one master and one memory target.
#[derive(Debug, Default)]
pub struct Checker {
    clock: u64,
    before: Wires,
    transaction: Option<Transaction>,
    /// What AD carried in the last clock.
    carried: Option<Word>,
    /// What it carried in the clock before, if the parity was wrong.
    corrupt: Option<Word>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Word {
    Address,
    WriteData,
}

#[derive(Clone, Copy, Debug)]
struct Transaction {
    writing: bool,
    claimable: bool,
    claimed: bool,
    /// The address phase is edge 0.
    edge: u32,
    /// The edge that ended the last phase.
    phase_start: u32,
}

fn forbid(broken: bool, rule: Rule) -> Result<(), Rule> {
    if broken { Err(rule) } else { Ok(()) }
}

impl Checker {
    /// Takes the bus at the next rising edge, and gives the first rule that it breaks. What
    /// follows a violation may be reported as more of them, until a reset.
    pub fn observe(&mut self, now: &Wires) -> Result<(), Violation> {
        let clock = self.clock;
        let verdict = if now.reset {
            *self = Self::default();
            forbid(now.target != TargetDrive::default(), Rule::DrivenInReset)
        } else {
            let verdict = self.drivers(now).and(self.parity(now)).and(self.sequence(now));
            self.before = *now;
            verdict
        };
        self.clock = clock + 1;
        verdict.map_err(|rule| Violation { clock, rule })
    }

    fn drivers(&self, now: &Wires) -> Result<(), Rule> {
        let (master, target, before) = (&now.master, &now.target, &self.before);
        forbid(master.ad.and(target.ad).is_some(), Rule::Contention)?;
        forbid(master.par.and(target.par).is_some(), Rule::Contention)?;
        forbid(before.master.ad.and(target.ad).is_some(), Rule::Turnaround)?;
        forbid(before.target.ad.and(master.ad).is_some(), Rule::Turnaround)?;
        let floated = (before.devsel() && target.devsel.is_none())
            || (before.trdy() && target.trdy.is_none())
            || (before.stop() && target.stop.is_none())
            || (before.perr() && target.perr.is_none());
        forbid(floated, Rule::NotDrivenHigh)
    }

    fn parity(&mut self, now: &Wires) -> Result<(), Rule> {
        let before = &self.before;
        let wrong = before.master.ad.or(before.target.ad).is_some() && now.par() != before.parity();
        let corrupt = std::mem::replace(&mut self.corrupt, self.carried.take().filter(|_| wrong));
        forbid(now.master.par.is_some() != before.master.ad.is_some(), Rule::ParityOwner)?;
        forbid(now.target.par.is_some() != before.target.ad.is_some(), Rule::ParityOwner)?;
        forbid(wrong && !now.master.par_spoiled, Rule::Parity)?;
        forbid(now.perr() && corrupt != Some(Word::WriteData), Rule::FalseParityError)?;
        forbid(now.target.serr && corrupt != Some(Word::Address), Rule::FalseSystemError)
    }

    fn sequence(&mut self, now: &Wires) -> Result<(), Rule> {
        let Some(mut transaction) = self.transaction.take() else {
            return self.between_transactions(now);
        };
        transaction.edge = transaction.edge.saturating_add(1);
        let abandoned = transaction.may_abort() && !self.before.master.frame && !now.master.irdy;
        if abandoned {
            return self.between_transactions(now);
        }
        let verdict =
            transaction.master(&self.before, now).and(transaction.target(&self.before, now));
        transaction.claimed |= now.devsel();
        if now.moves_data() && transaction.writing {
            self.carried = Some(Word::WriteData);
        }
        if now.ends_phase() {
            transaction.phase_start = transaction.edge;
        }
        if now.master.frame || !now.ends_phase() {
            self.transaction = Some(transaction);
        }
        verdict
    }

    /// An idle clock or an address phase.
    fn between_transactions(&mut self, now: &Wires) -> Result<(), Rule> {
        let (master, target) = (&now.master, &now.target);
        if master.frame {
            self.transaction = Some(Transaction::begin(now));
            self.carried = Some(Word::Address);
            forbid(master.ad.is_none() || master.cbe_n.is_none(), Rule::Floating)?;
        }
        forbid(master.irdy, Rule::StrayIrdy)?;
        forbid(now.devsel() || now.trdy() || now.stop() || target.ad.is_some(), Rule::StrayTarget)?;
        let driven = target.devsel.or(target.trdy).or(target.stop).is_some();
        forbid(driven && !self.before.ends_phase(), Rule::NotReleased)
    }
}

impl Transaction {
    fn begin(now: &Wires) -> Self {
        let claimable = match now.cbe_n() {
            0x6 | 0x7 | 0xc | 0xe | 0xf => true,
            0xa | 0xb => now.master.idsel && now.ad() & 3 == 0,
            _ => false,
        };
        Self { writing: now.cbe_n() & 1 == 1, claimable, claimed: false, edge: 0, phase_start: 0 }
    }

    fn may_abort(&self) -> bool {
        !self.claimed && self.edge > SUBTRACTIVE_CLAIM
    }

    /// The clocks of this phase, this one included.
    fn age(&self) -> u32 {
        self.edge - self.phase_start
    }

    fn master(&self, before: &Wires, now: &Wires) -> Result<(), Rule> {
        let (was, master) = (&before.master, &now.master);
        forbid(master.cbe_n.is_none(), Rule::Floating)?;
        forbid(self.writing && master.irdy && master.ad.is_none(), Rule::Floating)?;
        forbid(was.frame && !master.frame && !master.irdy, Rule::FrameWithoutIrdy)?;
        if self.age() > 1 {
            forbid(master.cbe_n != was.cbe_n, Rule::MasterUnstable)?;
            let frame_held = master.frame == was.frame || (self.may_abort() && !master.frame);
            let held = master.irdy && frame_held && master.ad == was.ad;
            forbid(was.irdy && !held, Rule::MasterUnstable)?;
        }
        forbid(before.stop() && master.irdy && master.frame, Rule::StopIgnored)?;
        forbid(!master.irdy && self.age() >= MASTER_LATENCY, Rule::MasterLatency)
    }

    fn target(&self, before: &Wires, now: &Wires) -> Result<(), Rule> {
        let target = &now.target;
        let answers = now.trdy() || now.stop();
        if !self.claimed {
            if !now.devsel() {
                let driven = target.devsel.or(target.trdy).or(target.stop).is_some();
                return forbid(driven || target.ad.is_some(), Rule::StrayTarget);
            }
            forbid(!self.claimable, Rule::WrongClaim)?;
            forbid(self.edge > SLOW_CLAIM, Rule::LateClaim)?;
        }
        forbid(!now.devsel() && (now.trdy() || !now.stop()), Rule::DevselDropped)?;
        forbid(!self.writing && now.trdy() && target.ad.is_none(), Rule::Floating)?;
        if (before.trdy() || before.stop()) && !before.master.irdy {
            let levels = |wires: &Wires| {
                (
                    wires.devsel(),
                    wires.trdy(),
                    wires.stop(),
                    wires.target.ad.filter(|_| wires.trdy()),
                )
            };
            forbid(levels(before) != levels(now), Rule::TargetUnstable)?;
        }
        forbid(before.stop() && !now.stop(), Rule::StopDropped)?;
        forbid(before.stop() && before.master.irdy && now.trdy(), Rule::DataAfterStop)?;
        if self.phase_start == 0 {
            forbid(!answers && self.age() >= INITIAL_LATENCY, Rule::InitialLatency)
        } else {
            forbid(!answers && self.age() >= SUBSEQUENT_LATENCY, Rule::SubsequentLatency)
        }
    }
}
