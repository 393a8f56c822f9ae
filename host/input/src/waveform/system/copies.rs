//! One bus, seen from several scopes to which the simulator gave nets of their own.
//!
//! Only the traffic can show that: a copy has the same transfers at the same times.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::member::{Member, Standing};
use super::names::side;
use crate::waveform::bus::Bus;
use crate::waveform::clocks::own_name;
use crate::waveform::paths::{scope_of, words};
use crate::waveform::sampler::{Sampler, Sighting};

/// What two views of a bus can be compared in. A target often takes only the low address bits.
#[derive(Clone, Copy)]
struct Overlap {
    /// For the original and the copy: the index of the address's lowest bit.
    lows: [u32; 2],
    address_bits: u64,
    has_ids: bool,
}

impl Overlap {
    /// There is none where the ids have different widths, as on the two sides of a crossbar.
    fn of(buses: [&Bus; 2]) -> Option<Self> {
        let [Some((low, top, id)), Some((other_low, other_top, other_id))] = buses.map(shape)
        else {
            return None;
        };
        let below = |bit: u32| !u64::MAX.unbounded_shl(bit);
        let address_bits = below(top.min(other_top)) & !below(low.max(other_low));
        let ids = id.zip(other_id);
        let overlap = Self { lows: [low, other_low], address_bits, has_ids: ids.is_some() };
        ids.is_none_or(|(one, other)| one == other).then_some(overlap)
    }

    fn agree(self, original: &Sighting, copy: &Sighting) -> bool {
        let address = |it: &Sighting, low| Some(it.address?.unbounded_shl(low) & self.address_bits);
        (original.time, original.transaction) == (copy.time, copy.transaction)
            && address(original, self.lows[0]) == address(copy, self.lows[1])
            && (!self.has_ids || original.id == copy.id)
            && original.bytes.zip(copy.bytes).is_none_or(|(one, other)| one == other)
    }
}

/// The range of a bus's address bits, and the width of its id.
fn shape(bus: &Bus) -> Option<(u32, u32, Option<u32>)> {
    let (_, channel) = bus.channels().next()?;
    let address = bus.signals.get(&channel.address)?;
    Some((
        address.low,
        address.low.saturating_add(address.width),
        channel.id.and_then(|id| bus.width(id)),
    ))
}

/// Holds a copy against its original to the end, since it was told from their first transfers.
pub struct Shadow {
    pub original: usize,
    overlap: Overlap,
    /// The original's transfers of this instant that the copy has yet to show.
    expected: VecDeque<Sighting>,
    pub confirmed: u64,
}

impl Shadow {
    /// Takes a transfer of the original, or gives the time of an earlier one that the copy lacks.
    pub fn expect(&mut self, sighting: Sighting) -> Result<(), u64> {
        self.expected.push_back(sighting);
        self.first_missed().filter(|&time| time < sighting.time).map_or(Ok(()), Err)
    }

    pub fn confirms(&mut self, sighting: &Sighting) -> bool {
        let agrees = self.expected.pop_front().is_some_and(|it| self.overlap.agree(&it, sighting));
        self.confirmed += u64::from(agrees);
        agrees
    }

    pub fn first_missed(&self) -> Option<u64> {
        self.expected.front().map(|sighting| sighting.time)
    }
}

/// Marks the copies among these members, by the transfers that they hold.
pub fn find(members: &mut [Member], new: &[usize]) {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for (number, sampler) in new.iter().filter_map(|&it| Some((it, members[it].sampler()?))) {
        let (bus, mut hasher) = (sampler.bus(), FxHasher::default());
        sampler.preview().for_each(|sighting| sighting.time.hash(&mut hasher));
        // The original is the view with the most address bits, the fullest, and the outermost.
        let rank =
            (Reverse((shape(bus).map(|it| it.1), bus.fullness())), bus.prefix.matches('.').count());
        alike.entry((sampler.protocol(), hasher.finish())).or_default().push((rank, number));
    }
    for mut group in alike.into_values() {
        group.sort();
        let mut originals = Vec::new();
        for (_, number) in group {
            match originals.iter().find_map(|&original| shadow(members, original, number)) {
                Some(shadow) => {
                    members[shadow.original].copies.push(number);
                    members[number].standing = Standing::Copy(shadow);
                }
                None => originals.push(number),
            }
        }
    }
}

fn shadow(members: &[Member], original: usize, copy: usize) -> Option<Shadow> {
    let mut views = members[original].copies.iter().chain([&original]);
    if views.any(|&view| are_twins(&members[view].place, &members[copy].place)) {
        return None;
    }
    let samplers = [members[original].sampler()?, members[copy].sampler()?];
    let overlap = Overlap::of(samplers.map(Sampler::bus))?;
    let [first, second] = samplers.map(Sampler::preview);
    let agree = first.zip(second).all(|(one, other)| overlap.agree(&one, &other));
    agree.then(|| Shadow { original, overlap, expected: VecDeque::new(), confirmed: 0 })
}

/// Numbered instances are two buses even if they run in lockstep, and so are two ports of one scope.
/// But a scope also has a wire for each end of a bus: for its master's port and its target's, or for
/// all the `in` and `out` ports along the way, as Chisel names them.
fn are_twins(one: &str, other: &str) -> bool {
    let letters = |place: &str| place.replace(|digit: char| digit.is_ascii_digit(), "");
    let is_chained = |place| words(own_name(place)).any(|word| word == "in" || word == "out");
    let are_ends = side(one).zip(side(other)).is_some_and(|(one, other)| one != other)
        || is_chained(one) && is_chained(other);
    letters(one) == letters(other) || scope_of(one) == scope_of(other) && !are_ends
}
