//! What a protocol has to say about itself.

use super::costs::{Gauges, Widths};
use super::follower::Follower;
use crate::waveform::options::BusProtocol;
use crate::waveform::role::{RESET, Roles, SignalRole as Role};
use crate::waveform::sample::Sample;

/// A row of the table.
pub struct Protocol {
    pub name: &'static str,
    /// The protocol whose signals it shares, or itself.
    pub family: BusProtocol,
    /// The signal that suggests it in place of its family's plain one.
    pub sign: Option<Role>,
    /// Its signals, without the stand-ins, and the data and the reset that any bus may have.
    pub roles: &'static [Role],
    /// A bus has one of these. Messages name the first two.
    pub marks: &'static [Role],
    /// Where the marks are common words: signals are a bus, unasked, only with one of these.
    pub telltales: &'static [Role],
    /// Each plays the role beside it if the bus has no signal for that.
    pub stand_ins: &'static [(Role, Role)],
    /// What may come before `clk` and `reset` in the names of its own.
    pub clock_prefixes: &'static [&'static str],
    /// What is the same in every scope that sees one bus. Simulators often give an address a net
    /// of its own in each.
    pub handshakes: &'static [Role],
    /// Picks one of the targets that share the handshakes. A request needs it, if the bus has it.
    pub select: Option<Role>,
    pub channels: &'static [Channel],
    /// A role that a bus with these signals lacks, beyond its channels' needs.
    pub also_needs: fn(Widths) -> Option<Role>,
    /// The signals whose values a sample has, in this order.
    pub numbers: &'static [Role],
    /// The levels of signals that a bus does without.
    pub tied_high: &'static [Role],
    pub tied_low: &'static [Role],
    /// What follows for a bus that lacks all of some roles.
    pub remarks: &'static [(&'static [Role], &'static str)],
    pub units: Units,
    /// Whether the target answers, so that the bus is busy even with no request.
    pub is_answering: fn(&Sample) -> bool,
    /// A quiet clock changes nothing in its follower and its rules, unless a request was waiting.
    pub ignores_quiet: bool,
    /// For a bus that has these roles.
    pub rules: fn(Roles) -> Box<dyn Rules>,
    /// What a bus with these signals can tell of bytes and latency. The same for a whole family.
    pub gauges: fn(Widths) -> Gauges,
    pub follower: fn(Widths) -> Box<dyn Follower>,
}

/// What a protocol's addresses count, unless the user says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Units {
    Bytes,
    /// Words, if the address lacks just the bits within one.
    ByWidth,
    /// Bytes at a host and words at an agent, so names and addresses have to tell.
    BySide,
}

impl Protocol {
    /// What a row has where it says nothing else.
    pub const USUAL: Self = Self {
        name: "",
        family: BusProtocol::Axi,
        sign: None,
        roles: &[],
        marks: &[],
        telltales: &[],
        stand_ins: &[],
        clock_prefixes: &[],
        handshakes: &[],
        select: None,
        channels: &[],
        also_needs: |_| None,
        numbers: &[],
        tied_high: &[],
        tied_low: &[],
        remarks: &[],
        units: Units::Bytes,
        is_answering: |_| false,
        ignores_quiet: false,
        rules: |_| Box::new(Settled),
        gauges: |_| Gauges::default(),
        follower: super::axi::follower,
    };

    #[inline]
    pub fn is_quiet(&self, sample: &Sample) -> bool {
        !sample.asks() && !(self.is_answering)(sample)
    }

    pub fn knows(&self, role: Role) -> bool {
        role == Role::Data
            || role.is(RESET)
            || self.roles.contains(&role)
            || self.stand_ins.iter().any(|it| it.0 == role)
    }
}

/// A way for requests to come.
pub struct Channel {
    /// It asks for a transfer when all of these are high.
    pub asks: &'static [Role],
    pub address: Role,
    pub id: Option<Role>,
    /// What a bus that has the channel cannot do without.
    pub needs: &'static [Role],
}

/// What a family's samples show about the right way to read them.
pub trait Rules: Send {
    /// Weighs a sample outside reset.
    fn observe(&mut self, sample: &Sample);

    /// A reset, or else a pause in dumping, breaks the run of samples. A reset comes once, however
    /// long it lasts.
    fn interrupt(&mut self, is_reset: bool);

    /// The protocol that the samples show, which must be the one already `taken`, if any is.
    fn verdict(
        &self,
        suggested: BusProtocol,
        _taken: Option<BusProtocol>,
    ) -> Result<BusProtocol, Unclear> {
        Ok(suggested)
    }

    /// Why a protocol that the user did not give was taken.
    fn grounds(&self, _suggested: BusProtocol, _taken: BusProtocol) -> Option<String> {
        None
    }

    /// What speaks against the counts that a protocol gives.
    fn doubt(&self, taken: BusProtocol) -> Option<String>;

    /// The time of the first sample behind that doubt, if it is about a breach of the protocol.
    fn first_breach(&self, _taken: BusProtocol) -> Option<u64> {
        None
    }

    /// What else a report should say.
    fn note(&self, _taken: BusProtocol) -> Option<String> {
        None
    }
}

/// The evidence, and the options that settle it.
pub struct Unclear(pub String, pub [&'static str; 2]);

/// For a protocol with one reading, whose follower finds all that speaks against it.
struct Settled;

impl Rules for Settled {
    fn observe(&mut self, _: &Sample) {}

    fn interrupt(&mut self, _: bool) {}

    fn doubt(&self, _: BusProtocol) -> Option<String> {
        None
    }
}
