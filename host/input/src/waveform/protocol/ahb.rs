//! AHB-Lite and AHB5. Each beat is a transfer, whose data phase lies under the next one's address.

use std::collections::VecDeque;

use hsc_host::TransactionType;

use super::costs::{Answer, Gauges, Moves, Size, Widths, word_bytes};
use super::follower::{Follower, Held, Offer};
use super::rules::{Channel, Protocol};
use crate::waveform::evidence::Finding::{Breach, Doubt};
use crate::waveform::evidence::Findings;
use crate::waveform::options::BusProtocol;
use crate::waveform::role::SignalRole::{
    Data, HAddr, HExcl, HMastLock, HMaster, HReady, HReadyOut, HResp, HSel, HSize, HTrans, HWrite,
    HwData,
};
use crate::waveform::sample::{Requests, Sample};

const CHANNEL: Channel =
    Channel { asks: &[HTrans], address: HAddr, id: Some(HMaster), needs: &[HAddr, HReady] };

pub const AHB: Protocol = Protocol {
    name: "ahb",
    family: BusProtocol::Ahb,
    roles: &[HTrans, HAddr, HReady, HSel, HWrite, HSize, HMaster, HExcl, HMastLock, HResp],
    marks: &[HTrans],
    telltales: &[HReady, HSize, HWrite],
    stand_ins: &[(HReadyOut, HReady), (HwData, Data)],
    clock_prefixes: &["h"],
    handshakes: &[HTrans],
    select: Some(HSel),
    channels: &[CHANNEL],
    numbers: &[HTrans],
    tied_low: &[HWrite],
    remarks: &[(&[HWrite], "It has no hwrite, so every transfer is a read.")],
    gauges,
    follower: |width| {
        let (word, sees_one_target) = (word_bytes(width), width(HReadyOut).is_some());
        Box::new(Ahb {
            word,
            sees_one_target,
            has_kinds: width(HTrans) == Some(2),
            ..Ahb::default()
        })
    },
    ..Protocol::USUAL
};

const IDLE: u32 = 0;
const SEQ: u32 = 3;

#[derive(Default)]
struct Ahb {
    word: Option<u32>,
    /// HREADYOUT stands in for HREADY, so another target's wait states do not show.
    sees_one_target: bool,
    /// HTRANS has its low bit too.
    has_kinds: bool,
    phases: Phases,
    moves: Moves,
}

#[derive(Default)]
struct Phases {
    address: Held,
    /// A transfer that was seen is in its data phase.
    has_data: bool,
    /// One for another target is.
    has_others_data: bool,
    /// HRESP in the last clock, if that was a wait state of the data phase.
    waited_with: Option<Option<bool>>,
    was_idle: bool,
}

impl Ahb {
    fn check(&mut self, sample: &Sample, findings: &mut Findings) {
        let (phases, is_ready) = (&mut self.phases, sample.is_high(HReady));
        let fields = sample.requests[0].map(|address| {
            [address, sample.level(HWrite).map(u64::from), sample.bytes[0].map(u64::from)]
        });
        // A master may give up its next transfer after an error, perhaps one that does not show.
        let must_stay = phases.waited_with.is_some_and(|error| !error.unwrap_or(is_ready));
        if phases.address.is_broken(fields, is_ready) && must_stay {
            findings.add(sample, Breach("a transfer went or changed while HREADY was low"));
        }
        let was_warned = phases.waited_with.is_some_and(|error| error != Some(false));
        if phases.has_data && is_ready && sample.is_high(HResp) && !was_warned {
            findings.add(sample, Breach("an error response took one clock, not two"));
        }
        if fields.is_none() || !is_ready {
            return;
        }
        if phases.was_idle && sample.numbers[0] == Some(SEQ) {
            findings.add(sample, Breach("HTRANS went from IDLE to SEQ"));
        }
        if self.word.is_some_and(|word| sample.bytes[0] > Some(word)) {
            findings.add(sample, Breach("HSIZE was wider than the data"));
        }
        if self.sees_one_target && phases.has_others_data {
            let doubt = "Transfers that may have waited for another target, which HREADYOUT does \
                         not show (--signal hready=PATH names the bus's HREADY)";
            findings.add(sample, Doubt(doubt));
        }
    }
}

impl Follower for Ahb {
    fn take(
        &mut self,
        sample: &Sample,
        offers: &mut VecDeque<Offer>,
        findings: &mut Findings,
    ) -> Requests {
        self.check(sample, findings);
        let (phases, is_ready) = (&mut self.phases, sample.is_high(HReady));
        let taken = sample.requests[0].filter(|_| is_ready);
        if taken.is_some() {
            let offer = Offer::new(sample, (0, &CHANNEL), sample.level(HWrite));
            let is_locked = sample.is_high(HExcl) || sample.is_high(HMastLock);
            let transaction = is_locked.then_some(TransactionType::LOCK).or(offer.transaction);
            // All masters share one pipeline, so no id is needed to match an answer.
            offers.push_back(Offer { transaction, answer_id: Some(0), ..offer });
        }
        self.moves.releases[0] = is_ready;
        self.moves.answers[0] = (is_ready && phases.has_data).then_some(Answer::Matched);
        phases.waited_with = (phases.has_data && !is_ready).then(|| sample.level(HResp));
        if is_ready {
            phases.has_data = taken.is_some();
            phases.has_others_data = taken.is_none() && sample.is_high(HTrans);
            phases.was_idle = self.has_kinds && sample.numbers[0] == Some(IDLE);
        }
        [taken, None, None]
    }

    fn moves(&self, _: &Sample, _: BusProtocol) -> Moves {
        self.moves
    }

    fn restart(&mut self) -> Option<Offer> {
        self.phases = Phases::default();
        None
    }
}

fn gauges(width: Widths) -> Gauges {
    let gauges = match width(HSize) {
        Some(..=3) => Gauges { sizes: [Some(Size::Power(HSize)), None, None], ..Gauges::default() },
        // Narrow transfers are usual, so the width of the data would be a guess.
        _ => Gauges::lacking(HSize),
    };
    gauges.timed_by(width, HReady)
}
