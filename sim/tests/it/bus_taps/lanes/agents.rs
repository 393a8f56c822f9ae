//! A master and a slave that write down what each transfer cost.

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
    /// That CYC drops, or AXI is reset.
    pub abandon: f32,
    /// The most transfers in flight on a channel.
    pub depth: usize,
    pub sources: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Transfer {
    /// A word address that no other has.
    pub word: u64,
    pub source: u64,
    pub write: bool,
    pub bytes: u64,
    /// Its latency and its wait.
    pub timing: Option<(u64, u64)>,
}

struct Request {
    transfer: Transfer,
    /// AxLEN and AxSIZE, or SEL and nothing.
    shape: (u64, u64),
    offered: u64,
}

struct InFlight {
    index: usize,
    id: u64,
    offered: u64,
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
    build: Build,
    channels: [Channel; 2],
    requests: u64,
    random: Rng,
}

type Levels = Vec<(String, u64)>;

impl Agents {
    pub fn new(build: Build, seed: u64) -> Self {
        let (habits, taken, channels) = Default::default();
        let random = Rng::with_seed(seed);
        Self { habits, taken, now: 0, deepest: 0, build, channels, requests: 0, random }
    }

    /// The levels in the next clock, of every pin that a tap of this bus may have.
    pub fn clock(&mut self) -> Levels {
        let abandons = self.chance(self.habits.abandon);
        if abandons {
            self.channels = Default::default();
        }
        let mut levels = Levels::new();
        if matches!(self.build.tap, Tap::Axi | Tap::AxiLite) {
            let reset = if self.build.bus.own_clock { "mon_rst" } else { "rst" };
            levels.push((reset.into(), abandons.into()));
            (0..2).for_each(|channel| self.axi(channel, !abandons, &mut levels));
        } else {
            self.wishbone(!abandons, &mut levels);
        }
        self.now += 1;
        levels
    }

    fn axi(&mut self, channel: usize, running: bool, levels: &mut Levels) {
        let (address, data) = [("ar", "r"), ("aw", "b")][channel];
        let mut set = |side, name, level| levels.push((format!("mon_axi_{side}{name}"), level));
        let offered = self.offer(channel, running);
        let (transfer, (length, size)) = offered.unwrap_or((self.noise(), (255, 7)));
        let ready = self.chance(self.habits.take);
        set(address, "valid", offered.is_some().into());
        set(address, "ready", ready.into());
        set(address, "addr", transfer.word * 4);
        set(address, "id", transfer.source);
        set(address, "len", length);
        set(address, "size", size);
        if ready {
            self.take(channel);
        }

        // Against the rules, the answer may be to this clock's request.
        let (ready, last) = (self.chance(0.8), channel == 1 || self.is_lite() || self.chance(0.7));
        let id = self.answering(channel);
        set(data, "valid", id.is_some().into());
        set(data, "ready", ready.into());
        set(data, "last", last.into());
        set(data, "id", id.unwrap_or(0));
        if let Some(id) = id.filter(|_| ready && last) {
            self.end(channel, id, true);
        }
    }

    fn wishbone(&mut self, running: bool, levels: &mut Levels) {
        let offered = self.offer(0, running);
        let (transfer, (selects, _)) = offered.unwrap_or((self.noise(), (1, 0)));
        let (ready, refused) = (self.chance(self.habits.take), self.chance(self.habits.refuse));
        let is_classic = self.build.tap == Tap::Wishbone;
        if ready && is_classic && refused {
            self.channels[0].request = None;
        } else if ready {
            self.take(0);
        }
        let answers =
            if is_classic { ready && offered.is_some() } else { self.answering(0).is_some() };
        if answers {
            self.end(0, 0, !refused);
        }
        let retry = self.random.bool();
        let flags = [
            ("cyc", running),
            ("stb", offered.is_some()),
            ("we", transfer.write),
            ("stall", !ready),
            ("ack", answers && !refused),
            ("err", answers && refused && !retry),
            ("rty", answers && refused && retry),
        ];
        levels.extend(flags.map(|(name, level)| (format!("mon_wb_{name}"), level.into())));
        let words = [("wb_adr", transfer.word * 4), ("wb_sel", selects), ("tag", transfer.source)];
        levels.extend(words.map(|(name, level)| (format!("mon_{name}"), level)));
    }

    fn offer(&mut self, channel: usize, running: bool) -> Option<(Transfer, (u64, u64))> {
        let Channel { request, in_flight } = &self.channels[channel];
        let may = running && request.is_none() && in_flight.len() < self.habits.depth;
        if may && self.chance(self.habits.offer) {
            self.requests += 1;
            let mut transfer =
                Transfer { word: self.requests, write: channel == 1, ..self.noise() };
            let (whole, mut shape) = (u64::from(self.build.bus.data_bits / 8), (0, 0));
            if self.build.tap == Tap::Axi {
                shape = (self.random.u64(..256), self.random.u64(..8));
                transfer.bytes = (shape.0 + 1) << shape.1;
            } else if self.is_lite() {
                (transfer.bytes, transfer.source) = (whole, 0);
            } else {
                shape.0 = self.random.u64(..1 << whole);
                (transfer.bytes, transfer.write) =
                    (shape.0.count_ones().into(), self.random.bool());
            }
            self.channels[channel].request = Some(Request { transfer, shape, offered: self.now });
        }
        self.channels[channel].request.as_ref().map(|request| (request.transfer, request.shape))
    }

    fn take(&mut self, channel: usize) {
        let channel = &mut self.channels[channel];
        let Some(Request { transfer, offered, .. }) = channel.request.take() else { return };
        let id = if self.build.tap == Tap::Axi { transfer.source } else { 0 };
        channel.in_flight.push(InFlight { index: self.taken.len(), id, offered });
        self.deepest = self.deepest.max(channel.in_flight.len());
        self.taken.push((self.now, transfer));
    }

    /// The id that the slave answers in this clock: any that is in flight, or a stray one.
    fn answering(&mut self, channel: usize) -> Option<u64> {
        let ids: Vec<_> = self.channels[channel].in_flight.iter().map(|it| it.id).collect();
        let stray = if self.build.tap == Tap::Axi { self.noise().source } else { 0 };
        if self.chance(self.habits.stray) && !ids.contains(&stray) {
            return Some(stray);
        }
        self.random.choice(ids).filter(|_| self.chance(self.habits.answer))
    }

    fn end(&mut self, channel: usize, id: u64, completes: bool) {
        let in_flight = &mut self.channels[channel].in_flight;
        let Some(oldest) = in_flight.iter().position(|it| it.id == id) else { return };
        let InFlight { index, offered, .. } = in_flight.remove(oldest);
        let (taken, transfer) = &mut self.taken[index];
        transfer.timing = completes.then_some((self.now - offered, *taken - offered));
    }

    fn noise(&mut self) -> Transfer {
        let source = self.random.u64(..self.habits.sources.max(1));
        Transfer { word: 0, source, write: false, bytes: 0, timing: None }
    }

    fn is_lite(&self) -> bool {
        self.build.tap == Tap::AxiLite
    }

    fn chance(&mut self, chance: f32) -> bool {
        self.random.f32() < chance
    }
}
