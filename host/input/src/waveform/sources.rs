//! How a bus's ids become sources.

use hsc_regmap::SourceBits;

use super::bus::Bus;
use super::error::WaveformFault;
use super::hierarchy::Signal;
use super::options::WaveformOptions;

pub struct Sources {
    /// The widest, if any request has one and sources are not merged.
    id: Option<Signal>,
    is_on_every_channel: bool,
    bits: Option<SourceBits>,
    limit: Option<u32>,
}

impl Sources {
    pub fn new(bus: &Bus, options: &WaveformOptions) -> Result<Self, WaveformFault> {
        let roles = || bus.channels().map(|(_, channel)| channel.id);
        let ids = || roles().map(|role| bus.signals.get(&role?));
        if let Some(bits) = options.source_bits {
            for (role, id) in roles().zip(ids()) {
                let Signal { path, width, .. } = id.ok_or(WaveformFault::NoId(role))?.clone();
                if bits.high() >= width {
                    return Err(WaveformFault::BeyondId { bits, path, width });
                }
            }
        }
        let widest = ids().flatten().max_by_key(|id| id.width).filter(|_| !options.merge_sources);
        Ok(Self {
            id: widest.cloned(),
            is_on_every_channel: ids().all(|id| id.is_some()),
            bits: options.source_bits,
            limit: options.source_limit,
        })
    }

    pub fn are_told_apart(&self) -> bool {
        self.id.is_some() && self.is_on_every_channel
    }

    /// The source of a request with this id, if it is known.
    #[inline]
    pub fn of(&self, id: Option<u64>) -> Option<u64> {
        if self.id.is_none() {
            Some(0)
        } else {
            id.map(|id| self.bits.map_or(id, |bits| bits.of(id)))
        }
    }

    #[inline]
    pub fn check(&self, source: u64) -> Result<u16, WaveformFault> {
        let fits = self.limit.is_none_or(|limit| source < limit.into());
        u16::try_from(source).ok().filter(|_| fits).ok_or_else(|| self.misfit(source))
    }

    #[cold]
    fn misfit(&self, source_id: u64) -> WaveformFault {
        let fault = || {
            let (Signal { path, width, .. }, limit) = (self.id.clone()?, self.limit?);
            let high = self.bits.map_or(width.checked_sub(1)?, SourceBits::high);
            let fitting = SourceBits::new(high, (high + 1).saturating_sub(limit.checked_ilog2()?))?;
            Some(WaveformFault::WideSource { source_id, path, width, limit, fitting })
        };
        fault().unwrap_or(WaveformFault::WideId(source_id))
    }

    pub fn note(&self) -> Option<String> {
        self.bits.map(|bits| format!("A source is bits {bits} of the id."))
    }
}
