//! What a bus's addresses count.

use super::bus::Bus;
use super::error::WaveformFault;
use super::evidence::Strides;
use super::options::AddressUnit;
use super::paths::{last_name, words};
use super::protocol::Units;
use super::role::{ADDRESS, SignalRole as Role};

/// The bytes in a word, where nothing tells.
const USUAL_WORD: u32 = 4;

pub struct Addresses {
    /// By role: the shift that makes an address count bytes.
    shifts: [u32; Role::ALL.len()],
    /// The bits that are 0 in an aligned address, if bytes were only assumed.
    doubtful_bits: u64,
    pub unaligned: u64,
    pub notes: Vec<String>,
    /// The addresses rest on a word size that nothing in the waveform shows.
    pub are_assumed: bool,
    /// What is known before the addresses are, if those have to settle the unit.
    open: Option<Side>,
}

struct Side {
    /// What the names or the address's width suggest, and why.
    suggested: Option<(AddressUnit, String)>,
    is_named: bool,
    word: Option<u32>,
    taken: Option<AddressUnit>,
}

impl Side {
    fn new(bus: &Bus, word: Option<u32>, width: u32) -> Self {
        let unit = |word: &str| match word {
            "avm" | "master" | "host" => Some((AddressUnit::Byte, "a host")),
            "avs" | "slave" | "agent" | "s1" | "s2" => Some((AddressUnit::Word, "an agent")),
            _ => None,
        };
        let name = last_name(&bus.prefix).to_ascii_lowercase();
        // In `avs_host_` the first word is the interface's kind, and in `host_ram_s1_` the last.
        let kind = words(&name).filter(|word| word.starts_with("av"));
        let named = kind.chain(words(&name).rev()).find_map(|word| {
            unit(word).map(|(unit, side)| (unit, format!("`{word}` names {side}")))
        });
        let fills = |low: u32| [32, 64].contains(&(width + low));
        let wide = match word {
            _ if fills(0) => Some(AddressUnit::Byte),
            Some(word) if fills(word.ilog2()) => Some(AddressUnit::Word),
            _ => None,
        };
        let wide = wide.map(|unit| (unit, format!("the signal has {width} bits")));
        Self { is_named: named.is_some(), suggested: named.or(wide), word, taken: None }
    }
}

impl Addresses {
    pub fn new(bus: &Bus, unit: Option<AddressUnit>) -> Self {
        let width = |role| bus.signals.get(&role).map(|signal| signal.width);
        // A `sel` of one bit may just as well select a target.
        let lanes = width(Role::Sel).filter(|&n| n > 1).or(width(Role::ByteEnable));
        let sizes = [width(Role::Data).map(|bits| bits / 8), lanes];
        let known = sizes.into_iter().flatten().find(|bytes| bytes.is_power_of_two());
        let word = known.unwrap_or(USUAL_WORD);
        let (mut shifts, mut notes) = ([0; Role::ALL.len()], Vec::new());
        let units = bus.protocol.row().units;
        let (may_count_words, mut open) = (units == Units::ByWidth, None);
        let (mut doubtful_bits, mut are_assumed) = (0, false);
        for (&role, address) in bus.signals.iter().filter(|(role, _)| role.is(ADDRESS)) {
            let (low, width, word_bits) = (address.low, address.width, word.ilog2());
            let fills_a_word = [32, 64].contains(&(width + word_bits));
            let (shift, unit) = match unit {
                _ if low > 0 => (low, format!("bytes, with the signal's lowest bit as bit {low}")),
                Some(AddressUnit::Word) if known.is_none() && !fills_a_word => {
                    are_assumed = true;
                    let unit = format!(
                        "words, whose size the waveform does not show: {word} bytes is a guess, \
                         and --signal data=PATH names a signal as wide as a word"
                    );
                    (word_bits, unit)
                }
                Some(AddressUnit::Word) => (word_bits, format!("words of {word} bytes")),
                None if units == Units::BySide && word > 1 => {
                    open = Some(Side::new(bus, known, width));
                    continue;
                }
                None if may_count_words && word > 1 && fills_a_word => (
                    word_bits,
                    format!(
                        "words of {word} bytes, as the signal has {width} bits; \
                         --address-unit byte changes that"
                    ),
                ),
                None if may_count_words => {
                    doubtful_bits = u64::from(word - 1);
                    (0, "bytes; --address-unit word changes that".to_owned())
                }
                _ => (0, "bytes".to_owned()),
            };
            shifts[role as usize] = shift;
            notes.push(format!("Addresses count {unit}."));
        }
        notes.dedup();
        Self { shifts, doubtful_bits, unaligned: 0, notes, are_assumed, open }
    }

    /// Chooses the unit, if the addresses so far have to. A later call checks that choice.
    pub fn settle(&mut self, strides: Option<&Strides>) {
        let (Some(side), Some(strides)) = (&mut self.open, strides) else { return };
        let shown = strides.verdict();
        let word = side.word.unwrap_or(USUAL_WORD);
        let tell = |unit| match unit {
            AddressUnit::Byte => ("bytes".to_owned(), "word"),
            AddressUnit::Word => (format!("words of {word} bytes"), "byte"),
        };
        if let Some(taken) = side.taken {
            if let Some((_, why)) = shown.filter(|(shown, _)| *shown != taken) {
                self.are_assumed = true;
                self.notes.push(format!("Yet {why}: --address-unit byte or word settles it."));
            }
            return;
        }
        let shown = shown.map(|(unit, why)| (unit, why.to_owned()));
        let suggested = side.suggested.take();
        let choice = if side.is_named { suggested } else { shown.or(suggested) };
        let unit = *side.taken.insert(choice.as_ref().map_or(AddressUnit::Byte, |it| it.0));
        let (counted, other) = tell(unit);
        self.are_assumed = choice.is_none();
        self.notes.push(match choice {
            Some((_, why)) => {
                format!("Addresses count {counted}, as {why}; --address-unit {other} changes that.")
            }
            None => {
                "Addresses are taken as bytes, as a host's are, but an agent's count words, and \
                     the waveform does not show which these are: give --address-unit byte or word."
                    .to_owned()
            }
        });
        if unit == AddressUnit::Word {
            self.shifts.fill(word.ilog2());
            if side.word.is_none() {
                self.are_assumed = true;
                let note =
                    "That size is a guess: --signal data=PATH names a signal as wide as a word.";
                self.notes.push(note.to_owned());
            }
        }
    }

    pub fn bytes(&mut self, role: Role, address: u64) -> Result<u64, WaveformFault> {
        let shift = self.shifts[role as usize];
        let bytes = address.unbounded_shl(shift);
        if bytes.unbounded_shr(shift) != address {
            return Err(WaveformFault::WideAddress(address));
        }
        self.unaligned += u64::from(address & self.doubtful_bits != 0);
        Ok(bytes)
    }
}
