//! Reads FRL_dyn's entries while they change.

use hsc_host::{Bus, DriverError, DynamicRecord, Record};
use hsc_regmap::{Profile, reg};

/// The entries that two reads agree on.
///
/// A slot can change hands between its words, which would give one range's count to another.
pub(super) fn read(
    bus: &mut impl Bus,
    profile: &Profile,
) -> Result<Vec<DynamicRecord>, DriverError> {
    let (first, second) = (slots(bus, profile)?, slots(bus, profile)?);
    let owner = |entry: &DynamicRecord| (entry.src, entry.dst, entry.base, entry.kind);
    let agreed = first.into_iter().zip(second).filter_map(|(first, second)| {
        let (first, second) = first.zip(second)?;
        (owner(&first) == owner(&second) && first.count <= second.count).then_some(first)
    });
    Ok(agreed.collect())
}

fn slots(bus: &mut impl Bus, profile: &Profile) -> Result<Vec<Option<DynamicRecord>>, DriverError> {
    let stride = reg::LIVE_STRIDE as usize;
    let mut words = vec![0; profile.entries * stride];
    bus.read(reg::live::OFFSET, &mut words)?;
    // A free slot is no record, and a torn one need not be.
    let entry = |slot: &[u32]| {
        Record::unpack(&slot[..profile.record.words], profile).ok()?.as_dynamic().copied()
    };
    Ok(words.chunks_exact(stride).map(entry).collect())
}
