//! Matches a bus's answers with its requests, as the gateware's taps do.

use std::collections::VecDeque;

use hsc_host::Timing;
use rustc_hash::FxHashMap;

use super::options::BusProtocol;
use super::protocol::{Answer, Moves, Offer, Span};
use super::sample::{MOST_CHANNELS, MOST_QUEUES, Sample};

/// More ids than an event can name. With about that many in flight, no more requests are timed.
const MOST_IDS: usize = 1 << 17;

/// The clock in which a request was first offered, if that was seen, and in which it was taken.
type Start = (Option<u64>, u64);

#[derive(Clone, Copy)]
enum Lap {
    Open(Start),
    Over(Option<Timing>),
}

/// The requests in flight with one id, oldest first.
#[derive(Default)]
struct Line {
    /// Those that have been taken out untimed. Their answers are still to come.
    given_up: u64,
    /// The others, by their numbers.
    open: VecDeque<u64>,
    /// Those whose timing is wrong if an unseen request was ahead of them.
    unproved: Vec<u64>,
    /// The same where only an extra answer would show that there was one.
    suspect: Vec<u64>,
    /// Its longest time from a request to an answer, and the clock of its last answer.
    longest: u64,
    answered: u64,
    /// It has rested, so no unseen request is left.
    is_proved: bool,
}

impl Line {
    /// An id that has waited for nothing for longer than any of its answers took has none to come.
    fn check_rest(&mut self, clock: u64) {
        let is_idle = self.open.is_empty() && self.given_up == 0;
        if is_idle && self.longest > 0 && clock - self.answered > self.longest {
            self.is_proved = true;
            self.unproved.clear();
        }
    }

    fn drop_unproved(&mut self, laps: &mut Laps, first: u64) {
        for index in self.unproved.drain(..).filter_map(|number| number.checked_sub(first)) {
            laps[index as usize].0 = Lap::Over(None);
        }
    }
}

/// Each with its queue and its id.
type Laps = VecDeque<(Lap, (usize, u64))>;

/// Has a lap for each offer of a lane, in the same order, under one protocol.
pub struct Stopwatch {
    pub protocol: BusProtocol,
    timed: [bool; MOST_QUEUES],
    laps: Laps,
    /// The number of the first of them.
    first: u64,
    lines: FxHashMap<(usize, u64), Line>,
    /// For each channel with a request that waits: since when.
    waiting: [Option<Option<u64>>; MOST_CHANNELS],
    /// That of the burst whose beats are under way.
    burst: Option<Start>,
    /// An unknown id or answer has put a queue's order in doubt.
    is_blind: [bool; MOST_QUEUES],
    /// Requests may be in flight that the waveform does not show.
    is_amid: bool,
    /// What went before this sample is not known.
    is_first: bool,
    reset: Option<bool>,
    pub clock: u64,
    /// Some answer came while an unseen request could be ahead of its own.
    pub has_guessed: bool,
    /// Answers with no request.
    pub strays: u64,
}

impl Stopwatch {
    pub fn new(protocol: BusProtocol, timed: [bool; MOST_QUEUES]) -> Self {
        Self {
            protocol,
            timed,
            laps: VecDeque::new(),
            first: 0,
            lines: FxHashMap::default(),
            waiting: Default::default(),
            burst: None,
            is_blind: Default::default(),
            is_amid: false,
            is_first: true,
            reset: None,
            clock: 0,
            has_guessed: false,
            strays: 0,
        }
    }

    /// The next sample follows clocks that the waveform does not show.
    pub fn interrupt(&mut self) {
        self.abandon();
        (self.is_amid, self.is_first) = (true, true);
    }

    /// Takes the sample of a bus clock, with the offers that it made.
    pub fn observe<'a>(
        &mut self,
        sample: &Sample,
        clock: u64,
        moves: &Moves,
        offers: impl Iterator<Item = &'a Offer>,
    ) {
        self.clock = clock;
        // At either edge, so that the reset's polarity need not be known yet.
        let before = std::mem::replace(&mut self.reset, sample.reset());
        let is_reset = before.zip(self.reset).is_some_and(|(before, now)| before != now);
        if moves.abandons || is_reset {
            self.abandon();
            self.is_amid = false;
        }
        let is_first = std::mem::take(&mut self.is_first);
        self.is_amid |= is_first && moves.answers.iter().flatten().any(|&it| it != Answer::Matched);
        let since = (!(is_first && self.is_amid)).then_some(clock);
        for (waiting, request) in self.waiting.iter_mut().zip(&sample.requests) {
            *waiting = request.and(waiting.or(Some(since)));
        }

        if moves.disproves {
            self.answer((0, 0), Answer::Refused, moves.is_unsure);
        }
        offers.for_each(|offer| self.start(offer, clock));
        if let Some(channel) = moves.begins {
            self.burst = Some((self.waiting[channel].flatten(), clock));
        }
        for (queue, answer) in moves.answers.iter().copied().enumerate() {
            match (answer.filter(|_| self.timed[queue]), sample.answer_ids[queue]) {
                (None, _) => {}
                (Some(Answer::Unknown), _) | (_, None) => self.is_blind[queue] |= self.close(queue),
                (Some(answer), Some(id)) => self.answer((queue, id), answer, moves.is_unsure),
            }
        }
        for (waiting, releases) in self.waiting.iter_mut().zip(moves.releases) {
            waiting.take_if(|_| releases);
        }
    }

    /// Whether the first offer is still in flight.
    pub fn is_running(&self) -> bool {
        matches!(self.laps.front(), Some((Lap::Open(_), _)))
    }

    /// Takes out the first offer's lap. If it has not ended, it is given up.
    pub fn pop(&mut self) -> Option<Timing> {
        if self.first == 0 {
            for line in self.lines.values_mut() {
                line.check_rest(self.clock);
                line.drop_unproved(&mut self.laps, 0);
            }
        }
        let (lap, key) = self.laps.pop_front()?;
        rewind(&mut self.laps);
        self.first += 1;
        match lap {
            Lap::Over(timing) => timing,
            Lap::Open(_) => {
                let line = self.lines.get_mut(&key)?;
                line.open.pop_front();
                line.given_up += 1;
                None
            }
        }
    }

    /// Adds the lap of the next offer.
    pub fn start(&mut self, offer: &Offer, clock: u64) {
        let number = self.first + self.laps.len() as u64;
        let mut lap = (Lap::Over(None), (0, 0));
        match (offer.queue, offer.answer_id) {
            _ if offer.except == Some(self.protocol) || offer.span == Span::None => {}
            (Some(queue), _) if !self.timed[queue] || self.is_blind[queue] => {}
            (Some(queue), Some(id)) if self.has_room() => {
                // Much quicker than `entry` for an id that has its line, as nearly all have.
                let line = match self.lines.get_mut(&(queue, id)) {
                    Some(line) => line,
                    None => self.lines.entry((queue, id)).or_default(),
                };
                line.check_rest(clock);
                line.open.push_back(number);
                let start = match offer.span {
                    Span::Own => Some((self.waiting[offer.channel].flatten(), clock)),
                    Span::Burst => self.burst,
                    Span::Unseen | Span::None => None,
                };
                lap = (Lap::Open(start.unwrap_or((None, clock))), (queue, id));
            }
            // What is in flight already is ahead of it, and still ends as it should.
            (Some(queue), _) => self.is_blind[queue] = true,
            (None, _) => self.is_blind.fill(true),
        }
        self.laps.push_back(lap);
    }

    fn has_room(&mut self) -> bool {
        if self.lines.len() >= 2 * MOST_IDS {
            self.lines.retain(|_, line| line.given_up > 0 || !line.open.is_empty());
            return self.lines.len() < MOST_IDS;
        }
        true
    }

    fn answer(&mut self, key: (usize, u64), answer: Answer, is_unsure: bool) {
        let &mut Self { ref mut lines, ref mut laps, ref first, clock, .. } = self;
        let Some(line) = lines.get_mut(&key) else {
            self.strays += u64::from(!self.is_blind[key.0]);
            return;
        };
        line.answered = clock;
        if line.given_up > 0 {
            line.given_up -= 1;
        } else if let Some(number) = line.open.pop_front() {
            let (lap, _) = &mut laps[(number - *first) as usize];
            let Lap::Open(start) = *lap else { return };
            let timing = timing(start, clock).filter(|_| answer != Answer::Refused);
            *lap = Lap::Over(timing);
            // A classic bus answers in the request's own clock, and has nothing else in flight.
            line.longest = line.longest.max(clock - start.1);
            if is_unsure && *first == 0 && answer != Answer::Matched {
                line.suspect.push(number);
            }
            let may_be_another = self.is_amid && answer != Answer::Matched;
            if may_be_another && !line.is_proved && start.1 < clock {
                self.has_guessed = true;
                // Only the first laps are held long enough to wait for a rest.
                match *first {
                    0 => line.unproved.push(number),
                    _ => *lap = Lap::Over(None),
                }
            }
        } else if !self.is_blind[key.0] {
            // Then each answer so far belonged to the request before the one that got it.
            self.strays += 1;
            line.unproved.append(&mut line.suspect);
            line.drop_unproved(laps, *first);
        }
    }

    /// Ends all that is in flight in a queue, untimed. Tells whether anything was.
    fn close(&mut self, queue: usize) -> bool {
        let mut any = false;
        for (_, mut line) in self.lines.extract_if(|key, _| key.0 == queue) {
            line.check_rest(self.clock);
            line.drop_unproved(&mut self.laps, self.first);
            any |= line.given_up > 0 || !line.open.is_empty();
            for number in line.open {
                self.laps[(number - self.first) as usize].0 = Lap::Over(None);
            }
        }
        any
    }

    fn abandon(&mut self) {
        if !self.lines.is_empty() {
            (0..MOST_QUEUES).for_each(|queue| _ = self.close(queue));
        }
        (self.waiting, self.burst, self.is_blind) = Default::default();
    }
}

/// A queue that was once long would otherwise wander through all its memory, and out of the cache.
#[inline(always)]
pub fn rewind<T>(queue: &mut VecDeque<T>) {
    if queue.is_empty() {
        queue.clear();
    }
}

fn timing((offered, taken): Start, end: u64) -> Option<Timing> {
    let since_offer = |clock: u64| u32::try_from(clock.checked_sub(offered?)?).ok();
    Some(Timing::new(since_offer(end)?, since_offer(taken)?))
}
