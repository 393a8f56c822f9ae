//! The nets of a bus, from which its samples are taken.

use std::ops::Range;

use super::bus::Bus;
use super::error::WaveformFault;
use super::hierarchy::Signal;
use super::nets::{Change, Nets, Probe};
use super::protocol::{Channel, Gauges, Size};
use super::role::{ADDRESS, ID, RESET, Roles, SignalRole as Role, TOP_BIT, UNREAD};
use super::sample::{Levels, MOST_QUEUES, Sample};
use super::wires::{self, Wired};

struct ChannelProbes {
    /// Its place among the protocol's channels.
    number: usize,
    asks: Roles,
    address: Probe,
    id: Option<Probe>,
    size: Option<SizeProbes>,
}

/// Those of a [`Size`].
enum SizeProbes {
    Fixed(u32),
    Burst { length: Probe, size: Probe },
    Power(Probe),
    Lanes { select: Probe, bytes: u32 },
}

impl SizeProbes {
    fn new(size: Size, mut watch: impl FnMut(Role) -> Option<Probe>) -> Option<Self> {
        Some(match size {
            Size::Fixed(bytes) => Self::Fixed(bytes),
            Size::Burst { length, size } => {
                Self::Burst { length: watch(length)?, size: watch(size)? }
            }
            Size::Power(size) => Self::Power(watch(size)?),
            Size::Lanes { select, bytes } => Self::Lanes { select: watch(select)?, bytes },
        })
    }

    #[inline(always)]
    fn bytes(&self, value: impl Fn(&Probe) -> Option<u64>) -> Option<u32> {
        Some(match self {
            Self::Fixed(bytes) => *bytes,
            Self::Burst { length, size } => (value(length)? as u32 + 1) << value(size)?,
            Self::Power(size) => 1 << value(size)?,
            Self::Lanes { select, bytes } => value(select)?.count_ones() * bytes,
        })
    }
}

/// What a watched piece is to a sample.
#[derive(Clone, Copy)]
enum Part {
    /// With its place among the levels.
    Level(usize),
    Request,
    /// An answer's id, or one of the protocol's numbers.
    Number,
}

pub struct Probes {
    channels: Vec<ChannelProbes>,
    answer_ids: [Option<Probe>; MOST_QUEUES],
    /// Each with its place among the protocol's.
    numbers: Vec<(usize, Probe)>,
    /// The roles that are levels, not numbers, each as a set of one.
    levels: Vec<(Roles, Probe)>,
    /// The roles that the bus does without, as if they were tied high or low.
    tied: Levels,
    /// The watched pieces, and what each is.
    slots: Range<usize>,
    parts: Vec<Part>,
    /// Where those end that are the bus's own, the reset and the gauges aside.
    own_end: usize,
    own_wires: u64,
    /// The levels that are just a wire, as most are, and the other wires.
    wired: Wired,
    other_wires: u64,
}

impl Probes {
    pub fn new(
        bus: &Bus,
        gauges: &Gauges,
        merge_sources: bool,
        nets: &mut Nets,
    ) -> Result<Self, WaveformFault> {
        let (mut probes, first, mut own_end) = (Vec::new(), nets.count(), nets.count());
        let mut signals: Vec<_> = bus.signals.iter().collect();
        signals.retain(|(role, _)| !(role.is(UNREAD) || role.is(ID) && merge_sources));
        signals.sort_by_key(|(role, _)| role.is(RESET));
        for (&role, signal) in signals {
            check_width(signal, role.name(), role.widest())?;
            let top = role.is(TOP_BIT).then(|| signal.part(signal.width.checked_sub(1)?, 1));
            probes.push((role, nets.watch(top.flatten().as_ref().unwrap_or(signal))));
            own_end = if role.is(RESET) { own_end } else { nets.count() };
        }
        let probe = |role: &Role| probes.iter().find(|one| one.0 == *role).map(|one| one.1.clone());
        let row = bus.protocol.row();
        let mut watch = |role| {
            bus.signals.get(&role).filter(|it| it.width <= u64::BITS).map(|it| nets.watch(it))
        };
        let answer_ids = gauges.answer_ids.map(|role| watch(role?));
        let numbers: Vec<_> = (row.numbers.iter().enumerate())
            .filter_map(|(place, &role)| Some((place, watch(role)?)))
            .collect();
        let channel = |(number, Channel { asks, address, id, .. }): (usize, &Channel)| {
            let asks = asks.iter().chain(&row.select).filter(|role| probe(role).is_some());
            let asks = asks.copied().fold(Roles::default(), Roles::with);
            // Answers go by the id even if it is no source.
            let id = id.and_then(|id| probe(&id).or_else(|| watch(id)));
            let size = gauges.sizes[number].and_then(|size| SizeProbes::new(size, &mut watch));
            Some(ChannelProbes { number, asks, address: probe(address)?, id, size })
        };
        let channels = bus.channels().filter_map(channel).collect();
        probes.retain(|(role, _)| !role.is(ADDRESS | ID));
        let levels: Vec<_> =
            probes.into_iter().map(|(role, probe)| (Roles::default().with(role), probe)).collect();
        let [high, low] = [row.tied_high, row.tied_low].map(|roles| {
            roles.iter().copied().filter(|&role| !bus.has(role)).fold(Roles::default(), Roles::with)
        });
        let mut parts = vec![Part::Request; nets.count() - first];
        for (place, (_, probe)) in levels.iter().enumerate() {
            probe.slots().for_each(|slot| parts[slot - first] = Part::Level(place));
        }
        for probe in answer_ids.iter().flatten().chain(numbers.iter().map(|(_, probe)| probe)) {
            probe.slots().for_each(|slot| parts[slot - first] = Part::Number);
        }
        let (tied, slots) = (Levels { high, low }, first..nets.count());
        let wired =
            Wired::new(levels.iter().filter_map(|(role, probe)| Some((*role, probe.wire?))));
        let (own_wires, other_wires) =
            (wires::among(first..own_end), wires::among(slots.clone()) & !wired.wires);
        Ok(Self {
            channels,
            answer_ids,
            numbers,
            levels,
            tied,
            slots,
            parts,
            own_end,
            own_wires,
            wired,
            other_wires,
        })
    }

    /// Reads every probe. The time and the line are the caller's to set.
    pub fn sample(&self, value: impl Fn(&Probe) -> Option<u64>) -> Sample {
        let read =
            |levels: Levels, (role, probe): &(Roles, Probe)| levels.with(*role, value(probe));
        let mut sample = Sample::default();
        self.read_requests(&mut sample, self.levels.iter().fold(self.tied, read), &value);
        self.read_numbers(&mut sample, &value);
        sample
    }

    /// Turns the sample from before this instant into the one after it, by reading only what
    /// changed. Tells how the bus's own signals did.
    #[inline(always)]
    pub fn update(&self, sample: &mut Sample, nets: &Nets) -> Change {
        let (mut own, mut is_number_set) = (nets.change_of_wires(self.own_wires), false);
        let (mut levels, mut is_any_set) = (sample.levels, nets.drives(self.wired.wires));
        if is_any_set {
            levels = self.wired.update(levels, nets.wires()[1]);
        }
        nets.visit_set(
            self.other_wires,
            &self.slots,
            #[inline(always)]
            |slot| {
                is_any_set = true;
                if own != Change::BetweenLevels && slot < self.own_end {
                    own = own.max(nets.change(slot));
                }
                match self.parts[slot - self.slots.start] {
                    Part::Level(place) => {
                        let (role, probe) = &self.levels[place];
                        levels = levels.with(*role, nets.after(probe));
                    }
                    Part::Request => {}
                    Part::Number => is_number_set = true,
                }
            },
        );
        if is_any_set {
            self.read_requests(sample, levels, |probe| nets.after(probe));
        }
        if is_number_set {
            self.read_numbers(sample, |probe| nets.after(probe));
        }
        own
    }

    /// Gives a sample its levels, and the requests that they make.
    #[inline(always)]
    fn read_requests(
        &self,
        sample: &mut Sample,
        levels: Levels,
        value: impl Fn(&Probe) -> Option<u64>,
    ) {
        sample.levels = levels;
        for &ChannelProbes { number, asks, ref address, ref id, ref size } in &self.channels {
            if levels.high.has_all(asks) {
                sample.requests[number] = Some(value(address));
                sample.ids[number] = id.as_ref().map_or(Some(0), &value);
                sample.bytes[number] = size.as_ref().and_then(|size| size.bytes(&value));
            } else if sample.requests[number].is_some() {
                (sample.requests[number], sample.ids[number]) = (None, None);
                sample.bytes[number] = None;
            }
        }
    }

    fn read_numbers(&self, sample: &mut Sample, value: impl Fn(&Probe) -> Option<u64>) {
        sample.answer_ids =
            self.answer_ids.each_ref().map(|id| id.as_ref().map_or(Some(0), &value));
        for (place, probe) in &self.numbers {
            sample.numbers[*place] = value(probe).and_then(|number| number.try_into().ok());
        }
    }
}

pub fn check_width(signal: &Signal, role: &'static str, widest: u32) -> Result<(), WaveformFault> {
    if signal.width <= widest {
        return Ok(());
    }
    Err(WaveformFault::TooWide { path: signal.path.clone(), role, width: signal.width, widest })
}
