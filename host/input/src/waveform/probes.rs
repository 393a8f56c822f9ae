//! The nets of a bus, from which its samples are taken.

use std::ops::Range;

use super::bus::Bus;
use super::error::WaveformFault;
use super::hierarchy::Signal;
use super::nets::{Change, Nets, Probe};
use super::protocol::{Channel, Gauges, Size};
use super::role::{ADDRESS, ID, RESET, Roles, SignalRole as Role, TOP_BIT, UNREAD};
use super::sample::{MOST_CHANNELS, MOST_NUMBERS, MOST_QUEUES, Requests, Sample};

struct ChannelProbes {
    /// Its place among the protocol's channels.
    number: usize,
    asks: Vec<Probe>,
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

    fn bytes(&self, value: impl Fn(&Probe) -> Option<u64>) -> Option<u32> {
        Some(match self {
            Self::Fixed(bytes) => *bytes,
            Self::Burst { length, size } => (value(length)? as u32 + 1) << value(size)?,
            Self::Power(size) => 1 << value(size)?,
            Self::Lanes { select, bytes } => value(select)?.count_ones() * bytes,
        })
    }
}

pub struct Probes {
    channels: Vec<ChannelProbes>,
    answer_ids: [Option<Probe>; MOST_QUEUES],
    /// Each with its place among the protocol's.
    numbers: Vec<(usize, Probe)>,
    /// The roles that are levels, not numbers, each as a set of one.
    levels: Vec<(Roles, Probe)>,
    /// The roles that the bus does without, as if they were tied high or low.
    tied: [Roles; 2],
    /// The watched pieces that are the bus's, the reset and the gauges aside.
    pieces: Range<usize>,
}

impl Probes {
    pub fn new(
        bus: &Bus,
        gauges: &Gauges,
        merge_sources: bool,
        nets: &mut Nets,
    ) -> Result<Self, WaveformFault> {
        let (mut probes, mut pieces) = (Vec::new(), nets.count()..nets.count());
        let mut signals: Vec<_> = bus.signals.iter().collect();
        signals.retain(|(role, _)| !(role.is(UNREAD) || role.is(ID) && merge_sources));
        signals.sort_by_key(|(role, _)| role.is(RESET));
        for (&role, signal) in signals {
            check_width(signal, role.name(), role.widest())?;
            let top = role.is(TOP_BIT).then(|| signal.part(signal.width.checked_sub(1)?, 1));
            probes.push((role, nets.watch(top.flatten().as_ref().unwrap_or(signal))));
            pieces.end = if role.is(RESET) { pieces.end } else { nets.count() };
        }
        let probe = |role: &Role| probes.iter().find(|one| one.0 == *role).map(|one| one.1.clone());
        let row = bus.protocol.row();
        let mut watch = |role| {
            bus.signals.get(&role).filter(|it| it.width <= u64::BITS).map(|it| nets.watch(it))
        };
        let answer_ids = gauges.answer_ids.map(|role| watch(role?));
        let numbers = (row.numbers.iter().enumerate())
            .filter_map(|(place, &role)| Some((place, watch(role)?)))
            .collect();
        let channel = |(number, Channel { asks, address, id, .. }): (usize, &Channel)| {
            let asks = asks.iter().chain(&row.select).filter_map(probe).collect();
            // Answers go by the id even if it is no source.
            let id = id.and_then(|id| probe(&id).or_else(|| watch(id)));
            let size = gauges.sizes[number].and_then(|size| SizeProbes::new(size, &mut watch));
            Some(ChannelProbes { number, asks, address: probe(address)?, id, size })
        };
        let channels = bus.channels().filter_map(channel).collect();
        probes.retain(|(role, _)| !role.is(ADDRESS | ID));
        let levels =
            probes.into_iter().map(|(role, probe)| (Roles::default().with(role), probe)).collect();
        let tied = [row.tied_high, row.tied_low].map(|roles| {
            roles.iter().copied().filter(|&role| !bus.has(role)).fold(Roles::default(), Roles::with)
        });
        Ok(Self { channels, answer_ids, numbers, levels, tied, pieces })
    }

    pub fn change(&self, nets: &Nets) -> Change {
        nets.change(self.pieces.clone())
    }

    pub fn requests(&self, value: impl Fn(&Probe) -> Option<u64>) -> Requests {
        let mut requests = Requests::default();
        for ChannelProbes { number, asks, address, .. } in &self.channels {
            requests[*number] = asks.iter().all(|one| value(one) > Some(0)).then(|| value(address));
        }
        requests
    }

    pub fn sample(
        &self,
        time: u64,
        line: Option<u64>,
        value: impl Fn(&Probe) -> Option<u64>,
    ) -> Sample {
        let [mut high, mut low] = self.tied;
        for (role, probe) in &self.levels {
            match value(probe) {
                Some(0) => low = low.and(*role),
                Some(_) => high = high.and(*role),
                None => {}
            }
        }
        let id = |probe: &Option<Probe>| probe.as_ref().map_or(Some(0), &value);
        let requests = self.requests(&value);
        let (mut ids, mut bytes) = ([None; MOST_CHANNELS], [None; MOST_CHANNELS]);
        for channel in self.channels.iter().filter(|channel| requests[channel.number].is_some()) {
            ids[channel.number] = id(&channel.id);
            bytes[channel.number] = channel.size.as_ref().and_then(|size| size.bytes(&value));
        }
        let answer_ids = self.answer_ids.each_ref().map(id);
        let mut numbers = [None; MOST_NUMBERS];
        for (place, probe) in &self.numbers {
            numbers[*place] = value(probe).and_then(|number| number.try_into().ok());
        }
        Sample { time, line, requests, ids, bytes, answer_ids, numbers, high, low }
    }
}

pub fn check_width(signal: &Signal, role: &'static str, widest: u32) -> Result<(), WaveformFault> {
    if signal.width <= widest {
        return Ok(());
    }
    Err(WaveformFault::TooWide { path: signal.path.clone(), role, width: signal.width, widest })
}
