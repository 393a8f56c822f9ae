//! The short codes by which a VCD's values name their nets.

use rustc_hash::FxHashMap;

use crate::waveform::error::WaveformFault;
use crate::waveform::hierarchy::{Hierarchy, MOST_SIGNALS, limit};

/// Nearly every code fits a number, which needs no memory of its own and compares at once.
#[derive(Default)]
pub struct Codes {
    short: FxHashMap<u64, u32>,
    long: FxHashMap<Box<[u8]>, u32>,
}

impl Codes {
    pub fn declare(
        &mut self,
        code: &[u8],
        hierarchy: &mut Hierarchy,
    ) -> Result<usize, WaveformFault> {
        if let Some(net) = self.net(code) {
            return Ok(net);
        }
        let net = self.count();
        limit(net + 1, MOST_SIGNALS, "signals")?;
        if let Some(number) = number(code) {
            self.short.insert(number, net as u32);
        } else {
            hierarchy.keep(code.len())?;
            self.long.insert(code.into(), net as u32);
        }
        Ok(net)
    }

    #[inline(always)]
    pub fn net(&self, code: &[u8]) -> Option<usize> {
        let net = match number(code) {
            Some(number) => self.short.get(&number),
            None => self.long.get(code),
        };
        net.map(|&net| net as usize)
    }

    pub fn count(&self) -> usize {
        self.short.len() + self.long.len()
    }

    /// Whether a longer code starts with this one.
    pub fn any_extends(&self, code: &[u8]) -> bool {
        let extends = |other: &[u8]| other.starts_with(code) && other.get(code.len()) > Some(&0);
        self.short.keys().any(|number| extends(&number.to_le_bytes()))
            || self.long.keys().any(|other| extends(other))
    }
}

/// A code has no zero bytes, so no two give the same number.
fn number(code: &[u8]) -> Option<u64> {
    (code.len() <= 8).then(|| code.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
}
