//! Wishbone's requests against their answers, which tell a classic bus from a pipelined one.
//!
//! A classic master holds a request until it is answered. A pipelined one moves on once it is
//! taken, and gets one answer for each. Every bus cycle is judged by which of these it did.

use crate::waveform::evidence::CLEAR_MAJORITY;
use crate::waveform::options::BusProtocol;
use crate::waveform::role::SignalRole as Role;
use crate::waveform::sample::Sample;

/// More requests than any pipelined target keeps waiting.
const DEEPEST_PIPELINE: u64 = 1024;
/// The same where the address moves, yet many of them may be one request seen again.
const DEEPEST_REPEATS: u64 = 32;

/// What happened while CYC was high.
#[derive(Clone, Copy, Default)]
struct Cycle {
    /// The time of its first clock.
    start: Option<u64>,
    /// Requests that the pipelined rule takes, less their answers.
    open: u64,
    answers: u64,
    /// Answers when no request was open, and answers to an open one that came without STB.
    surplus: u64,
    late: u64,
    /// Requests that were taken and unanswered, and then stayed as they were.
    held: u64,
    /// Requests that went before their answer.
    left: u64,
    /// Requests that waited and went with their ACK, and those of them that were never taken.
    released: u64,
    withdrawn: u64,
    has_stalled: bool,
}

/// Bus cycles, by the rule that they speak for: classic, then pipelined.
#[derive(Clone, Copy, Default)]
struct Votes {
    proofs: [u64; 2],
    /// The cycle is odd under the other rule, but possible.
    hints: [u64; 2],
    /// The pipelined rule counts one request several times, and finds no answers for them.
    overcounted: u64,
    /// The cycle ended with its requests unanswered.
    ignored: u64,
    /// When the first cycle began that was a proof, overcounted or ignored.
    first_proofs: [Option<u64>; 2],
    first_overcounted: Option<u64>,
    first_ignored: Option<u64>,
}

impl Votes {
    fn add(&mut self, cycle: &Cycle, start_is_seen: bool, end_is_seen: bool) {
        let &Cycle { open, answers, surplus, late, held, left, released, withdrawn, .. } = cycle;
        let depth = if left > 0 && held * 3 >= open { DEEPEST_REPEATS } else { DEEPEST_PIPELINE };
        let lacks_answers = open > if end_is_seen { 0 } else { depth };
        self.overcounted += u64::from(lacks_answers && held > 0);
        self.ignored += u64::from(lacks_answers && answers == 0);
        // A target that stalls is pipelined, and its answers may come after the waveform ends.
        let is_short = open >= released && (lacks_answers || !cycle.has_stalled);
        if released > left && (is_short || withdrawn > left) {
            self.proofs[0] += 1;
        } else if left > 0 && answers > 0 && !lacks_answers {
            self.proofs[1] += 1;
        } else if left > 0 || late > 0 && held > 0 && open == 0 {
            self.hints[1] += 1;
        } else if held > 0 && open > 1 && is_short || surplus > late && held > 0 && start_is_seen {
            self.hints[0] += 1;
        }
        let [classic, pipelined] = &mut self.first_proofs;
        let firsts = [classic, pipelined, &mut self.first_overcounted, &mut self.first_ignored];
        let counts = [self.proofs[0], self.proofs[1], self.overcounted, self.ignored];
        for (first, count) in firsts.into_iter().zip(counts) {
            *first = first.or(cycle.start.filter(|_| count > 0));
        }
    }
}

#[derive(Default)]
pub struct Cycles {
    votes: Votes,
    cycle: Cycle,
    start_is_seen: bool,
    /// The last clock's request, and whether it was there in the clock before that, unanswered.
    last: Option<(Sample, bool)>,
    any_answer: bool,
    /// Answers in a clock without a request, which a classic target never gives.
    unasked: u64,
    first_unasked: Option<u64>,
    /// Some clock has a transfer under one rule only.
    rules_differ: bool,
    /// Answers by ERR or RTY, under the classic rule and the pipelined one.
    pub refused: [u64; 2],
}

impl Cycles {
    pub fn observe(&mut self, sample: &Sample) {
        let (asks, in_cycle) = (sample.requests[0].is_some(), sample.is_high(Role::Cyc));
        let cycle = &mut self.cycle;
        let mut has_waited = false;
        if let Some((last, had_waited)) = self.last {
            let stays = asks && !differ(&last, sample);
            let (was_taken, was_answered) = (last.is_low(Role::Stall), is_answered(&last));
            has_waited = stays && !was_answered;
            cycle.held += u64::from(has_waited && was_taken);
            cycle.left += u64::from(!stays && !was_answered && in_cycle);
            if !stays && last.is_high(Role::Ack) && (had_waited || !was_taken) {
                cycle.released += 1;
                cycle.withdrawn += u64::from(!was_taken && cycle.surplus > 0);
            }
        }
        self.last = asks.then_some((*sample, has_waited));
        if !in_cycle {
            if cycle.start.is_some() {
                self.votes.add(&std::mem::take(cycle), self.start_is_seen, true);
            }
            self.start_is_seen = true;
            return;
        }
        cycle.start.get_or_insert(sample.time);
        cycle.has_stalled |= sample.is_high(Role::Stall);
        cycle.open += u64::from(asks && sample.is_low(Role::Stall));
        self.rules_differ |= asks && sample.is_low(Role::Stall) != is_answered(sample);
        if is_answered(sample) {
            self.any_answer = true;
            self.unasked += u64::from(!asks);
            self.first_unasked = self.first_unasked.or((!asks).then_some(sample.time));
            cycle.answers += 1;
            cycle.surplus += u64::from(cycle.open == 0);
            cycle.late += u64::from(cycle.open > 0 && !asks);
            cycle.open = cycle.open.saturating_sub(1);
        }
        if sample.is_high(Role::Err) || sample.is_high(Role::Rty) {
            self.refused[0] += u64::from(asks && !sample.is_high(Role::Ack));
            self.refused[1] += 1;
        }
    }

    /// A reset or a pause in dumping hides how the present cycle ends.
    pub fn interrupt(&mut self) {
        self.votes = self.votes();
        (self.cycle, self.last, self.start_is_seen) = (Cycle::default(), None, false);
    }

    fn votes(&self) -> Votes {
        let mut votes = self.votes;
        votes.add(&self.cycle, self.start_is_seen, false);
        votes
    }

    /// The rule that the cycles show, or the one that the names suggest if they show none.
    pub fn verdict(&self, suggested: BusProtocol) -> Option<BusProtocol> {
        let Votes { proofs, hints, .. } = self.votes();
        let (own, other) = sides(suggested);
        if proofs[other] > CLEAR_MAJORITY * proofs[own] {
            return Some([BusProtocol::Wishbone, BusProtocol::WishbonePipelined][other]);
        }
        let stands = proofs[other] * CLEAR_MAJORITY <= proofs[own];
        (stands && hints[other] <= proofs[own] + hints[own]).then_some(suggested)
    }

    pub fn summary(&self) -> String {
        let Votes { proofs, hints, .. } = self.votes();
        let [classic, pipelined] = [0, 1].map(|side| proofs[side] + hints[side]);
        format!(
            "requests are held until their ACK in {classic} bus cycles, and ACKs come after the \
             request has gone in {pipelined}"
        )
    }

    pub fn is_never_answered(&self) -> bool {
        !self.any_answer && self.votes().ignored > 0
    }

    /// What speaks against the counts that a rule gives, and since when.
    pub fn doubt(&self, protocol: BusProtocol) -> Option<(String, Option<u64>)> {
        let Votes { proofs, overcounted, first_proofs, first_overcounted, first_ignored, .. } =
            self.votes();
        let (own, other) = sides(protocol);
        if self.is_never_answered() {
            Some((
                "No request is ever answered: check --signal ack=PATH.".to_owned(),
                first_ignored,
            ))
        } else if proofs[other] > 0 {
            let first = first_proofs[other];
            let other = [BusProtocol::Wishbone, BusProtocol::WishbonePipelined][other].name();
            Some((
                format!("Not every cycle fits this rule: {}. See --bus {other}.", self.summary()),
                first,
            ))
        } else if own == 0 && self.unasked > 0 && self.rules_differ && overcounted == 0 {
            // Only a cycle that the pipelined rule cannot explain shows this to be a sloppy target.
            let doubt = format!(
                "Answers that come with no request, as on a pipelined bus: {}. \
                 See --bus wishbone-pipelined.",
                self.unasked
            );
            Some((doubt, self.first_unasked))
        } else {
            (own == 1 && overcounted > 0).then(|| {
                let doubt = format!(
                    "In {overcounted} bus cycles a request repeats and gets too few answers, so \
                     it may be counted more than once: check --signal stall=PATH."
                );
                (doubt, first_overcounted)
            })
        }
    }
}

fn sides(protocol: BusProtocol) -> (usize, usize) {
    if protocol == BusProtocol::Wishbone { (0, 1) } else { (1, 0) }
}

pub fn is_answered(sample: &Sample) -> bool {
    [Role::Ack, Role::Err, Role::Rty].into_iter().any(|role| sample.is_high(role))
}

/// Whether two requests are known to be different ones.
fn differ(one: &Sample, other: &Sample) -> bool {
    let addresses = one.requests[0].flatten().zip(other.requests[0].flatten());
    let writes = one.level(Role::We).zip(other.level(Role::We));
    addresses.is_some_and(|(one, other)| one != other) || writes.is_some_and(|(a, b)| a != b)
}
