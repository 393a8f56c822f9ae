//! How a protocol's samples make transfers.

use std::collections::VecDeque;

use hsc_host::TransactionType;

use super::costs::Moves;
use super::rules::Channel;
use crate::waveform::evidence::{Findings, Strides};
use crate::waveform::options::BusProtocol;
use crate::waveform::role::SignalRole as Role;
use crate::waveform::sample::{Requests, Sample};

/// Follows a bus from clock to clock. It gets every sample, since the reset's polarity is not
/// known yet.
pub trait Follower: Send {
    /// Adds what any of the family's protocols would take, and gives the handshakes that end here.
    fn take(
        &mut self,
        sample: &Sample,
        offers: &mut VecDeque<Offer>,
        findings: &mut Findings,
    ) -> Requests;

    /// What the sample that it took last does under one of those protocols.
    fn moves(&self, sample: &Sample, protocol: BusProtocol) -> Moves;

    /// Forgets what is under way, at a reset, a pause or the end. Gives a burst that is cut short.
    fn restart(&mut self) -> Option<Offer> {
        None
    }

    /// The bytes of the requests that came without any, where later samples tell them.
    fn usual_bytes(&self) -> Option<u32> {
        None
    }

    /// What the addresses show of their unit.
    fn strides(&self) -> Option<&Strides> {
        None
    }
}

/// A request that the bus took, under some rule. What was unknown is `None`.
#[derive(Clone, Copy)]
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
    /// The id that its answer will have.
    pub answer_id: Option<u64>,
    pub transaction: Option<TransactionType>,
    pub bytes: Option<u32>,
    pub reset: Option<bool>,
    /// The rule that does not take it, if one does not.
    pub except: Option<BusProtocol>,
    pub span: Span,
}

/// What a request's latency is measured from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Span {
    /// Its own offer.
    Own,
    /// That of the beat at which the follower's moves last began a burst.
    Burst,
    /// A clock that the waveform does not show. Its answer is still to come.
    Unseen,
    /// Nothing: no answer will come for it.
    None,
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
            answer_id: sample.ids[number],
            transaction: writes.map(operation),
            bytes: sample.bytes[number],
            reset: sample.reset(),
            except: None,
            span: Span::Own,
        }
    }

    /// For a burst that is counted in a later clock than its first.
    pub fn at(self, sample: &Sample, span: Span) -> Self {
        Self { time: sample.time, line: sample.line, span, ..self }
    }

    /// Adds a beat's bytes.
    pub fn grow(&mut self, bytes: Option<u32>) {
        self.bytes = self.bytes.zip(bytes).map(|(sum, more)| sum.saturating_add(more));
    }
}

/// A request that was offered and not taken, which has to stay as it is.
#[derive(Default)]
pub struct Held(Option<[Option<u64>; 3]>);

impl Held {
    pub fn waits(&self) -> bool {
        self.0.is_some()
    }

    /// Takes the fields of this clock's request, if there is one. Tells whether the one that waited
    /// has gone or changed.
    #[inline]
    pub fn is_broken(&mut self, request: Option<[Option<u64>; 3]>, is_taken: bool) -> bool {
        let is_broken = self.0.is_some_and(|before| request.is_none_or(|now| differ(before, now)));
        self.0 = request.filter(|_| !is_taken);
        is_broken
    }
}

/// Whether some field is known to have changed.
pub fn differ<const N: usize>(before: [Option<u64>; N], now: [Option<u64>; N]) -> bool {
    before.iter().zip(&now).any(|pair| matches!(pair, (Some(one), Some(other)) if one != other))
}
