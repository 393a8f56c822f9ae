//! A master and a slave that write down what each transfer cost.

mod amba;
mod avalon;
mod axi;
mod obi;
mod tilelink;
mod wishbone;

use fastrand::Rng;
use hsc_regmap::{Build, Tap};

/// The chances in each clock, and the limits.
#[derive(Clone, Copy, Default)]
pub struct Habits {
    pub offer: f32,
    pub take: f32,
    pub answer: f32,
    /// An answer to nothing, for an id with nothing in flight.
    pub stray: f32,
    /// That a Wishbone answer is ERR or RTY.
    pub refuse: f32,
    /// That CYC drops, or another bus is reset.
    pub abandon: f32,
    /// The most transfers in flight on a channel.
    pub depth: usize,
    /// The number of ids. With source bits, of the values below those.
    pub sources: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Transfer {
    /// A word address that no other has.
    pub word: u64,
    pub source: u64,
    /// Never with `lock`.
    pub write: bool,
    pub lock: bool,
    pub bytes: u64,
    /// Its latency and its wait.
    pub timing: Option<(u64, u64)>,
}

#[derive(Clone, Copy, Default)]
struct Request {
    transfer: Transfer,
    id: u64,
    /// AxLEN, `burstcount`, or TileLink's opcode.
    length: u64,
    size: u64,
    selects: u64,
    offered: u64,
    /// When its first beat was taken.
    begun: Option<u64>,
    /// The beats that it is yet to send.
    beats: u64,
    /// Its next beat was offered, and must stay.
    held: bool,
}

struct InFlight {
    /// Its place in `taken`, if it has one.
    index: Option<usize>,
    /// What its answer is matched by.
    id: u64,
    request: Request,
    /// The beats of its answer that have come.
    answers: u64,
}

#[derive(Default)]
struct Channel {
    request: Option<Request>,
    in_flight: Vec<InFlight>,
}

pub struct Agents {
    pub habits: Habits,
    /// Each transfer that was taken, and the bus clock in which it was.
    pub taken: Vec<(u64, Transfer)>,
    pub now: u64,
    /// The most that a channel has had in flight.
    pub deepest: usize,
    /// The word address of the latest request.
    pub requests: u64,
    build: Build,
    channels: [Channel; 2],
    /// The levels of this clock.
    levels: Vec<(String, u64)>,
    /// An Avalon bus has `writeresponsevalid`.
    pub answers_writes: bool,
    random: Rng,
}

impl Agents {
    pub fn new(build: Build, seed: u64) -> Self {
        let (habits, taken, channels, levels, now, deepest, requests) = Default::default();
        let (answers_writes, random) = (seed.is_multiple_of(2), Rng::with_seed(seed));
        Self {
            habits,
            taken,
            now,
            deepest,
            requests,
            build,
            channels,
            levels,
            answers_writes,
            random,
        }
    }

    /// The levels in the next clock, of every pin that a tap of this bus may have.
    pub fn clock(&mut self) -> Vec<(String, u64)> {
        let running = !self.chance(self.habits.abandon);
        if !running {
            self.channels = Default::default();
        }
        if !matches!(self.build.tap, Tap::Wishbone | Tap::WishbonePipelined) {
            let reset = if self.build.bus.own_clock { "mon_rst" } else { "rst" };
            self.levels.push((reset.into(), (!running).into()));
        }
        match self.build.tap {
            Tap::Axi | Tap::AxiLite => (0..2).for_each(|channel| self.axi(channel, running)),
            Tap::Ahb => self.ahb(running),
            Tap::Apb => self.apb(running),
            Tap::Avalon => self.avalon(running),
            Tap::TileLink => self.tilelink(running),
            Tap::Obi => self.obi(running),
            _ => self.wishbone(running),
        }
        self.now += 1;
        std::mem::take(&mut self.levels)
    }

    fn set<const N: usize>(&mut self, prefix: &str, levels: [(&str, u64); N]) {
        self.levels.extend(levels.map(|(name, level)| (format!("mon_{prefix}{name}"), level)));
    }

    /// The request that waits on a channel. It may be a new one, which `shape` finishes.
    fn offer(
        &mut self,
        channel: usize,
        running: bool,
        shape: impl FnOnce(&mut Self, &mut Request),
    ) -> Option<Request> {
        let Channel { request, in_flight } = &self.channels[channel];
        let may = running && request.is_none() && in_flight.len() < self.habits.depth;
        if may && self.chance(self.habits.offer) {
            self.requests += 1;
            let mut request = Request { offered: self.now, beats: 1, ..self.noise() };
            request.transfer.word = self.requests;
            request.transfer.bytes = request.selects.count_ones().into();
            shape(self, &mut request);
            request.transfer.source = self.source_of(request.id);
            self.channels[channel].request = Some(request);
        }
        self.channels[channel].request
    }

    fn source_of(&self, id: u64) -> u64 {
        self.build.bus.source_bits.map_or(id, |bits| (id >> bits.low()) % (1 << bits.width()))
    }

    fn take(&mut self, channel: usize) {
        let has_ids = matches!(self.build.tap, Tap::Axi | Tap::TileLink);
        let channel = &mut self.channels[channel];
        let Some(mut request) = channel.request.take() else { return };
        request.begun.get_or_insert(self.now);
        let (index, id) = (Some(self.taken.len()), if has_ids { request.id } else { 0 });
        channel.in_flight.push(InFlight { index, id, request, answers: 0 });
        self.deepest = self.deepest.max(channel.in_flight.len());
        self.taken.push((self.now, request.transfer));
    }

    /// The id that the slave answers in this clock: any that is in flight, or a stray one.
    fn answering(&mut self, channel: usize) -> Option<u64> {
        let ids: Vec<_> = self.channels[channel].in_flight.iter().map(|it| it.id).collect();
        let stray = if self.build.tap == Tap::Axi { self.noise().id } else { 0 };
        if self.chance(self.habits.stray) && !ids.contains(&stray) {
            return Some(stray);
        }
        self.random.choice(ids).filter(|_| self.chance(self.habits.answer))
    }

    fn end(&mut self, channel: usize, id: u64, completes: bool) {
        let in_flight = &mut self.channels[channel].in_flight;
        let Some(oldest) = in_flight.iter().position(|it| it.id == id) else { return };
        let InFlight { index, request: Request { offered, begun, .. }, .. } =
            in_flight.remove(oldest);
        if let Some((index, begun)) = index.zip(begun).filter(|_| completes) {
            self.taken[index].1.timing = Some((self.now - offered, begun - offered));
        }
    }

    /// What the pins may show when they mean nothing.
    fn noise(&mut self) -> Request {
        let mut id = self.random.u64(..self.habits.sources.max(1));
        if let Some(bits) = self.build.bus.source_bits {
            id |= self.random.u64(..1 << bits.width()) << bits.low();
        }
        let transfer = Transfer { write: self.random.bool(), ..Transfer::default() };
        let (length, size) = (self.random.u64(..256), self.random.u64(..8));
        let selects = self.random.u64(..1 << self.word_bytes());
        Request { transfer, id, length, size, selects, ..Request::default() }
    }

    fn word_bytes(&self) -> u64 {
        (self.build.bus.data_bits / 8).into()
    }

    fn chance(&mut self, chance: f32) -> bool {
        self.random.f32() < chance
    }
}
