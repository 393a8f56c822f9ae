//! Turns the values at each rising clock edge into events.

use hsc_host::{Batch, ByteAddress, Event, TransactionType};

use super::bus::{Bus, CHANNELS, ClockedBus};
use super::hierarchy::Signal;
use super::nets::{Nets, Probe};
use super::{AddressUnit, BusProtocol, SignalRole as Role, WaveformFault, WaveformOptions};

/// A request that the bus took. What was unknown is `None`.
struct Transfer {
    address_role: Role,
    id: Option<u64>,
    transaction: Option<TransactionType>,
}

#[derive(Default)]
struct Tally {
    edges: u64,
    transfers: u64,
    lost: u64,
    in_reset: u64,
    refused: u64,
    unaligned: u64,
}

pub struct Sampler {
    protocol: BusProtocol,
    clock: Probe,
    /// By role.
    probes: Vec<Option<Probe>>,
    /// By role: the shift that makes an address count bytes.
    shifts: Vec<u32>,
    /// The bits that are 0 in an aligned address, if bytes were only assumed.
    doubtful_bits: u64,
    reset_path: String,
    /// A reset that was found by its name is believed only if the waveform starts in reset:
    /// otherwise the name may well hide the opposite polarity.
    believes_reset: Option<bool>,
    choices: Vec<String>,
    tally: Tally,
}

impl Sampler {
    pub fn new(
        ClockedBus { bus, clock }: &ClockedBus,
        options: &WaveformOptions,
        nets: &mut Nets,
    ) -> Result<Self, WaveformFault> {
        check_width(clock, "a clock", 1)?;
        let reset = bus.signals.range(Role::Reset..).next();
        let mut sampler = Self {
            protocol: bus.protocol,
            clock: nets.watch(clock),
            probes: Role::ALL.iter().map(|_| None).collect(),
            shifts: vec![0; Role::ALL.len()],
            doubtful_bits: 0,
            reset_path: reset.map(|(_, signal)| signal.path.clone()).unwrap_or_default(),
            believes_reset: options.signals.iter().any(|s| s.0 >= Role::Reset).then_some(true),
            choices: describe(bus, clock, options),
            tally: Tally::default(),
        };
        for (&role, signal) in &bus.signals {
            let is_id = matches!(role, Role::ArId | Role::AwId);
            if role == Role::Data || is_id && options.merge_sources {
                continue;
            }
            check_width(signal, role.name(), role.widest())?;
            sampler.probes[role as usize] = Some(nets.watch(signal));
            if matches!(role, Role::ArAddr | Role::AwAddr | Role::Adr) {
                sampler.choose_unit(bus, role, signal, options.address_unit);
            }
        }
        sampler.choices.dedup();
        Ok(sampler)
    }

    fn choose_unit(&mut self, bus: &Bus, role: Role, address: &Signal, unit: Option<AddressUnit>) {
        let data_bytes = bus.signals.get(&Role::Data).map(|data| data.width / 8);
        let word = data_bytes.filter(|bytes| bytes.is_power_of_two()).unwrap_or(4);
        let (low, width, word_bits) = (address.low, address.width, word.ilog2());
        let (shift, unit) = match unit {
            _ if low > 0 => (low, format!("bytes, with the signal's lowest bit as bit {low}")),
            Some(AddressUnit::Word) => (word_bits, format!("words of {word} bytes")),
            None if role == Role::Adr && word > 1 && [32, 64].contains(&(width + word_bits)) => (
                word_bits,
                format!(
                    "words of {word} bytes, as the signal has {width} bits; \
                     --address-unit byte changes that"
                ),
            ),
            None if role == Role::Adr => {
                self.doubtful_bits = u64::from(word - 1);
                (0, "bytes; --address-unit word changes that".to_owned())
            }
            _ => (0, "bytes".to_owned()),
        };
        self.shifts[role as usize] = shift;
        self.choices.push(format!("Addresses count {unit}."));
    }

    /// Adds the transfers of this instant, if the clock rose in it.
    pub fn sample(
        &mut self,
        nets: &Nets,
        time: u64,
        line: Option<u64>,
        batch: &mut Batch,
    ) -> Result<(), WaveformFault> {
        if !nets.rose(&self.clock) {
            return Ok(());
        }
        self.tally.edges += 1;
        let in_reset = self.in_reset(nets);
        let transfers = match self.protocol {
            BusProtocol::Axi => [
                self.axi(nets, CHANNELS[0], TransactionType::READ),
                self.axi(nets, CHANNELS[1], TransactionType::WRITE),
            ],
            _ => [self.wishbone(nets), None],
        };
        if self.is_refused(nets) && !in_reset {
            self.tally.refused += 1;
        }
        for transfer in transfers.into_iter().flatten() {
            if in_reset {
                self.tally.in_reset += 1;
                continue;
            }
            self.tally.transfers += 1;
            batch.set_time(time);
            if let Some(event) = self.event(nets, &transfer)? {
                batch.push(event, line.unwrap_or(self.tally.transfers));
            } else {
                self.tally.lost += 1;
                batch.push_lost();
            }
        }
        Ok(())
    }

    /// A role's value before the edge, or `absent` if the bus has no such signal.
    fn value(&self, nets: &Nets, role: Role, absent: Option<u64>) -> Option<u64> {
        self.probes[role as usize].as_ref().map_or(absent, |probe| nets.before(probe))
    }

    fn is_high(&self, nets: &Nets, role: Role) -> bool {
        self.value(nets, role, None).is_some_and(|value| value != 0)
    }

    fn in_reset(&mut self, nets: &Nets) -> bool {
        let high = self.value(nets, Role::Reset, None).map(|level| level == 1);
        let asserted = high.or(self.value(nets, Role::ResetN, None).map(|level| level == 0));
        self.believes_reset = self.believes_reset.or(asserted);
        self.believes_reset == Some(true) && asserted == Some(true)
    }

    fn axi(&self, nets: &Nets, channel: [Role; 5], plain: TransactionType) -> Option<Transfer> {
        let [valid, ready, address_role, id, lock] = channel;
        (self.is_high(nets, valid) && self.is_high(nets, ready)).then(|| Transfer {
            address_role,
            id: self.value(nets, id, Some(0)),
            transaction: Some(if self.is_high(nets, lock) { TransactionType::LOCK } else { plain }),
        })
    }

    fn wishbone(&self, nets: &Nets) -> Option<Transfer> {
        let taken = match self.protocol {
            BusProtocol::Wishbone => self.is_high(nets, Role::Ack),
            _ => self.value(nets, Role::Stall, Some(0)) == Some(0),
        };
        let requested = self.allows(nets, Role::Cyc) && self.allows(nets, Role::Stb);
        let operation = |we| if we == 1 { TransactionType::WRITE } else { TransactionType::READ };
        (requested && taken).then(|| Transfer {
            address_role: Role::Adr,
            id: Some(0),
            transaction: self.value(nets, Role::We, Some(0)).map(operation),
        })
    }

    /// Whether a signal is high, or the bus does without it.
    fn allows(&self, nets: &Nets, role: Role) -> bool {
        self.value(nets, role, Some(1)) == Some(1)
    }

    fn is_refused(&self, nets: &Nets) -> bool {
        let pipelined = self.protocol == BusProtocol::WishbonePipelined;
        (self.is_high(nets, Role::Err) || self.is_high(nets, Role::Rty))
            && self.allows(nets, Role::Cyc)
            && (pipelined || self.allows(nets, Role::Stb) && !self.is_high(nets, Role::Ack))
    }

    fn event(&mut self, nets: &Nets, transfer: &Transfer) -> Result<Option<Event>, WaveformFault> {
        let address = self.value(nets, transfer.address_role, None);
        let (Some(address), Some(id), Some(kind)) = (address, transfer.id, transfer.transaction)
        else {
            return Ok(None);
        };
        let shift = self.shifts[transfer.address_role as usize];
        let bytes = address.unbounded_shl(shift);
        if bytes.unbounded_shr(shift) != address {
            return Err(WaveformFault::WideAddress(address));
        }
        self.tally.unaligned += u64::from(address & self.doubtful_bits != 0);
        let source = u16::try_from(id).map_err(|_| WaveformFault::WideId(id))?;
        Ok(Some(Event::new(source, 0, ByteAddress::new(bytes).to_word(), kind)))
    }

    pub fn notes(&self) -> Vec<String> {
        let Tally { edges, transfers, lost, in_reset, refused, unaligned } = self.tally;
        let mut notes = self.choices.clone();
        let mut note = |applies: bool, text: String| notes.extend(applies.then_some(text));
        note(edges == 0, "The clock never rises: check --clock.".to_owned());
        note(edges > 0 && transfers == 0, format!("No transfer was seen in {edges} clocks."));
        note(lost > 0, format!("Transfers lost to an unknown address, id or WE: {lost}."));
        let reset = &self.reset_path;
        note(
            in_reset > 0,
            format!(
                "Handshakes left out while {reset} held the bus in reset: {in_reset}; \
                 --signal reset=none counts them."
            ),
        );
        let fate = if self.protocol == BusProtocol::Wishbone { "left out" } else { "counted" };
        note(refused > 0, format!("Requests that ended in ERR or RTY, and are {fate}: {refused}."));
        note(
            unaligned > 0,
            format!(
                "{unaligned} of {transfers} addresses are not on a word boundary, \
                 so this bus may count words: see --address-unit."
            ),
        );
        notes
    }
}

fn check_width(signal: &Signal, role: &'static str, widest: u32) -> Result<(), WaveformFault> {
    if signal.width <= widest {
        return Ok(());
    }
    Err(WaveformFault::TooWide { path: signal.path.clone(), role, width: signal.width, widest })
}

/// Says which bus was taken, and what it lacks.
fn describe(bus: &Bus, clock: &Signal, options: &WaveformOptions) -> Vec<String> {
    let first = bus.signals.values().next().filter(|_| bus.prefix.is_empty());
    let place = first.map_or_else(|| format!("{}*", bus.prefix), |signal| signal.path.clone());
    let mut notes = vec![format!(
        "The bus is {} at {place}, on the clock {}.",
        bus.protocol.name(),
        clock.path
    )];
    let axi = bus.protocol == BusProtocol::Axi;
    let pipelined = bus.protocol == BusProtocol::WishbonePipelined;
    let remarks = [
        (axi && !bus.has(Role::ArValid), "It has no arvalid, so only writes are seen."),
        (axi && !bus.has(Role::AwValid), "It has no awvalid, so only reads are seen."),
        (!axi && !bus.has(Role::We), "It has no we, so every transfer is a read."),
        (!axi && !bus.has(Role::Cyc), "It has no cyc, so stb alone marks a request."),
        (!axi && !bus.has(Role::Stb), "It has no stb, so cyc alone marks a request."),
        (pipelined && !bus.has(Role::Stall), "It has no stall, so every request is taken at once."),
        (
            pipelined && options.bus.is_none(),
            "It is taken as pipelined because it has a stall; --bus wishbone reads it as classic.",
        ),
    ];
    notes.extend(remarks.into_iter().filter(|remark| remark.0).map(|remark| remark.1.to_owned()));
    notes
}
