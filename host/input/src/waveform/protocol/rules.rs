//! What a protocol has to say about itself.

use std::collections::VecDeque;

use hsc_host::TransactionType;

use super::costs::{Gauges, Moves, Widths};
use crate::waveform::options::BusProtocol;
use crate::waveform::role::{RESET, Roles, SignalRole as Role};
use crate::waveform::sample::{Requests, Sample};

/// A row of the table.
pub struct Protocol {
    pub name: &'static str,
    /// The protocol whose signals it shares, or itself.
    pub family: BusProtocol,
    /// The signal that suggests it in place of its family's plain one.
    pub sign: Option<Role>,
    /// Its signals, without the data and the reset that any bus may have.
    pub roles: &'static [Role],
    /// A bus has one of these. Messages name the first two.
    pub marks: &'static [Role],
    /// What is the same in every scope that sees one bus. Simulators often give an address a net
    /// of its own in each.
    pub handshakes: &'static [Role],
    pub channels: &'static [Channel],
    /// The levels of signals that a bus does without.
    pub tied_high: &'static [Role],
    pub tied_low: &'static [Role],
    /// What follows for a bus that lacks all of some roles.
    pub remarks: &'static [(&'static [Role], &'static str)],
    pub may_count_words: bool,
    /// Whether the target answers, so that the bus is busy even with no request.
    pub is_answering: fn(&Sample) -> bool,
    /// For a bus that has these roles.
    pub rules: fn(Roles) -> Box<dyn Rules>,
    /// What a bus with these signals can tell of bytes and latency. The same for a whole family.
    pub gauges: fn(Widths) -> Gauges,
    pub moves: fn(&Sample) -> Moves,
}

impl Protocol {
    pub fn knows(&self, role: Role) -> bool {
        role == Role::Data || role.is(RESET) || self.roles.contains(&role)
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

/// How a family's samples make transfers, and what they show about the right way to read them.
pub trait Rules: Send {
    /// Adds what any of the family's protocols would take, and gives the handshakes that end here.
    fn take(&self, sample: &Sample, offers: &mut VecDeque<Offer>) -> Requests;

    /// Weighs a sample outside reset.
    fn observe(&mut self, sample: &Sample);

    /// A reset, or else a pause in dumping, breaks the run of samples.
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

    /// What else a report should say.
    fn note(&self, _taken: BusProtocol) -> Option<String> {
        None
    }
}

/// The evidence, and the options that settle it.
pub struct Unclear(pub String, pub [&'static str; 2]);

/// A request that the bus took, under some rule. What was unknown is `None`.
pub struct Offer {
    pub time: u64,
    pub line: Option<u64>,
    /// The number of its channel.
    pub channel: usize,
    /// The queue in which it waits for its answer.
    pub queue: Option<usize>,
    pub address_role: Role,
    pub address: Option<u64>,
    pub id: Option<u64>,
    pub transaction: Option<TransactionType>,
    pub bytes: Option<u32>,
    pub reset: Option<bool>,
    /// The rule that does not take it, if one does not.
    pub except: Option<BusProtocol>,
}

impl Offer {
    /// The request on the channel with this number.
    pub fn new(
        sample: &Sample,
        (number, channel): (usize, &Channel),
        writes: Option<bool>,
    ) -> Self {
        let operation =
            |writes| if writes { TransactionType::WRITE } else { TransactionType::READ };
        Self {
            time: sample.time,
            line: sample.line,
            channel: number,
            queue: Some(0),
            address_role: channel.address,
            address: sample.requests[number].flatten(),
            id: sample.ids[number],
            transaction: writes.map(operation),
            bytes: sample.bytes[number],
            reset: sample.reset(),
            except: None,
        }
    }
}
