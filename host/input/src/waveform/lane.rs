//! The bus as one clock samples it: the transfers that any reading would take, and the evidence.

use std::collections::VecDeque;

use hsc_host::TransactionType;

use super::bus::{Bus, CHANNELS};
use super::evidence::{Activity, AxiEvidence, Polarity, ResetEvidence, WishboneEvidence};
use super::nets::Probe;
use super::sample::{Requests, Sample};
use super::{BusProtocol, SignalRole as Role};

/// A request that the bus took, under some rule. What was unknown is `None`.
pub struct Offer {
    pub time: u64,
    pub line: Option<u64>,
    pub address_role: Role,
    pub address: Option<u64>,
    pub id: Option<u64>,
    pub transaction: Option<TransactionType>,
    pub reset: Option<bool>,
    /// The rule that does not take it, if one does not.
    pub except: Option<BusProtocol>,
}

#[derive(Default)]
pub struct Lane {
    /// With its path. There is none where each time step is a sample.
    pub clock: Option<(Probe, String)>,
    /// The clock's first known level.
    pub starts_high: Option<bool>,
    pub samples: u64,
    pub offers: VecDeque<Offer>,
    pub activity: Activity,
    pub reset: ResetEvidence,
    /// For each of `Polarity::BOTH`.
    pub wishbone: [WishboneEvidence; 2],
    pub axi: [AxiEvidence; 2],
    handshakes: Requests,
    is_paused: bool,
    /// Dumping was off between two samples.
    pub has_hole: bool,
    is_axi: bool,
    has_ack: bool,
    has_reset: bool,
}

impl Lane {
    pub fn new(bus: &Bus, clock: Option<(Probe, String)>) -> Self {
        let (is_axi, has_ack) = (bus.protocol == BusProtocol::Axi, bus.has(Role::Ack));
        Self { clock, is_axi, has_ack, has_reset: bus.reset().is_some(), ..Self::default() }
    }

    pub fn clock_path(&self) -> Option<&str> {
        self.clock.as_ref().map(|(_, path)| path.as_str())
    }

    pub fn take(&mut self, sample: &Sample) {
        self.samples += 1;
        self.has_hole |= self.is_paused;
        let handshakes =
            if self.is_axi { self.take_axi(sample) } else { self.take_wishbone(sample) };
        let before = std::mem::replace(&mut self.handshakes, handshakes);
        if handshakes != Requests::default() {
            self.activity.handshakes += 1;
            self.activity.new_handshakes += u64::from(handshakes != before);
        }
        let reset = sample.reset();
        self.reset.observe(reset, handshakes, before);
        for &polarity in &Polarity::BOTH[..1 + usize::from(self.has_reset)] {
            let side = polarity as usize;
            match (self.is_axi, polarity.holds(reset)) {
                (true, true) => self.axi[side].interrupt(true),
                (true, false) => self.axi[side].observe(sample),
                (false, true) => self.wishbone[side].interrupt(),
                (false, false) => self.wishbone[side].observe(sample),
            }
        }
    }

    /// Dumping starts again after a pause.
    pub fn interrupt(&mut self) {
        self.is_paused = self.activity.handshakes > 0;
        self.activity.interrupt();
        self.axi.iter_mut().for_each(|evidence| evidence.interrupt(false));
        self.wishbone.iter_mut().for_each(WishboneEvidence::interrupt);
    }

    fn take_axi(&mut self, sample: &Sample) -> Requests {
        let mut handshakes = sample.requests;
        for (channel, [_, ready, address_role, _, lock]) in CHANNELS.into_iter().enumerate() {
            handshakes[channel] = handshakes[channel].filter(|_| sample.is_high(ready));
            if handshakes[channel].is_some() {
                let writes = [Some(false), Some(true), sample.level(Role::ArwWrite)][channel];
                let locked = sample.is_high(lock).then_some(TransactionType::LOCK);
                self.offer(sample, channel, address_role, locked.or(writes.map(operation)), None);
            }
        }
        handshakes
    }

    fn take_wishbone(&mut self, sample: &Sample) -> Requests {
        let (asks, is_acknowledged) = (sample.requests[0].is_some(), sample.is_high(Role::Ack));
        let is_taken = asks && sample.is_low(Role::Stall);
        if is_taken || asks && is_acknowledged {
            let except = (!is_taken).then_some(BusProtocol::WishbonePipelined);
            let except = except.or((!is_acknowledged).then_some(BusProtocol::Wishbone));
            self.offer(sample, 0, Role::Adr, sample.level(Role::We).map(operation), except);
        }
        // Under either rule a transfer has one ACK, while a request may wait for many clocks.
        let is_done =
            if self.has_ack { is_acknowledged && sample.is_high(Role::Cyc) } else { is_taken };
        [is_done.then_some(sample.requests[0].flatten()), None, None]
    }

    fn offer(
        &mut self,
        sample: &Sample,
        channel: usize,
        address_role: Role,
        transaction: Option<TransactionType>,
        except: Option<BusProtocol>,
    ) {
        self.offers.push_back(Offer {
            time: sample.time,
            line: sample.line,
            address_role,
            address: sample.requests[channel].flatten(),
            id: sample.ids[channel],
            transaction,
            reset: sample.reset(),
            except,
        });
    }
}

fn operation(writes: bool) -> TransactionType {
    if writes { TransactionType::WRITE } else { TransactionType::READ }
}
