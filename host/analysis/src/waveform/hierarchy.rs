//! The signals that a waveform declares, by path.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::WaveformFault;

const LONGEST_PATH: usize = 4096;
const MOST_SIGNALS: usize = 10_000_000;
const SUGGESTIONS: usize = 5;

/// Bits of a net, and where they go in a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub net: usize,
    /// The net's bits below the piece.
    pub skip: u32,
    pub width: u32,
    /// The signal's bits below the piece.
    pub position: u32,
}

/// A name for some bits. Several signals may share a net.
#[derive(Clone, Debug)]
pub struct Signal {
    pub path: String,
    pub pieces: Vec<Piece>,
    pub width: u32,
    /// The index of its lowest bit: 2 for `[31:2]`.
    pub low: u32,
}

impl Signal {
    fn of_net(path: String, net: usize, width: u32, low: u32) -> Self {
        Self { path, pieces: vec![Piece { net, skip: 0, width, position: 0 }], width, low }
    }
}

#[derive(Default)]
pub struct Hierarchy {
    signals: Vec<Signal>,
    by_lowercase_path: FxHashMap<String, Vec<usize>>,
    /// The open scopes, each followed by a dot, and the length of that text before each.
    scope: String,
    scope_starts: Vec<usize>,
    /// Variables like `addr[3]`, which may be the bits of one vector: each index and net.
    bits: BTreeMap<String, BTreeMap<u32, usize>>,
}

impl Hierarchy {
    pub fn enter(&mut self, name: &str) -> Result<(), WaveformFault> {
        self.scope_starts.push(self.scope.len());
        if !name.is_empty() {
            self.scope.extend([name.trim_start_matches('\\'), "."]);
        }
        limit(self.scope.len().max(self.scope_starts.len()), LONGEST_PATH, "bytes in a path")
    }

    pub fn leave(&mut self) {
        self.scope.truncate(self.scope_starts.pop().unwrap_or(0));
    }

    /// Adds a variable. Its name may end in a range or an index, with or without a space.
    pub fn declare(&mut self, name: &str, net: usize, width: u32) -> Result<(), WaveformFault> {
        limit(self.scope.len() + name.len(), LONGEST_PATH, "bytes in a path")?;
        limit(self.signals.len() + 1, MOST_SIGNALS, "signals")?;
        let mut path = self.scope.clone();
        path.extend(name.split_whitespace().map(|word| word.trim_matches('\\')));
        let mut low = 0;
        match split_range(&path) {
            Some((base, left, Some(right))) => {
                // In `[0:31]` the leftmost bit is still the most significant.
                low = if left >= right { u32::try_from(right).unwrap_or(0) } else { 0 };
                path.truncate(base.len());
            }
            Some((base, index, None)) if width == 1 => {
                if let Ok(index) = u32::try_from(index) {
                    self.bits.entry(base.to_owned()).or_default().insert(index, net);
                }
            }
            _ => {}
        }
        self.add(Signal::of_net(path, net, width, low));
        Ok(())
    }

    /// Joins the vectors that were dumped a bit at a time.
    pub fn finish(&mut self) {
        for (path, bits) in std::mem::take(&mut self.bits) {
            let (Some(&low), Some(&high)) = (bits.keys().next(), bits.keys().last()) else {
                continue;
            };
            let piece = |(index, net)| Piece { net, skip: 0, width: 1, position: index - low };
            let pieces = bits.into_iter().map(piece).collect();
            self.add(Signal { path, pieces, width: (high - low).saturating_add(1), low });
        }
    }

    fn add(&mut self, signal: Signal) {
        let same = self.by_lowercase_path.entry(signal.path.to_ascii_lowercase()).or_default();
        same.push(self.signals.len());
        self.signals.push(signal);
    }

    pub fn signals(&self) -> &[Signal] {
        &self.signals
    }

    /// The signal `prefix` + `rest` in any case, preferring one whose prefix has the very case.
    pub fn get(&self, prefix: &str, rest: &str) -> Option<&Signal> {
        let same = self.by_lowercase_path.get(&[prefix, rest].concat().to_ascii_lowercase())?;
        let signals = same.iter().map(|&index| &self.signals[index]);
        signals.min_by_key(|signal| !signal.path.starts_with(prefix))
    }

    /// The signal that a user names, or the part of it that a range after the name selects.
    pub fn resolve(&self, written: &str) -> Result<Signal, WaveformFault> {
        let path = plain(written);
        self.get(&path, "").cloned().or_else(|| self.part(&path)).ok_or_else(|| {
            let paths = self.signals.iter().map(|signal| signal.path.as_str());
            WaveformFault::UnknownSignal { path: written.to_owned(), near: nearest(&path, paths) }
        })
    }

    fn part(&self, path: &str) -> Option<Signal> {
        let (base, left, right) = split_range(path)?;
        let whole = self.get(base, "")?;
        let low = u32::try_from(right.unwrap_or(left).min(left)).ok()?;
        let high = u32::try_from(right.unwrap_or(left).max(left)).ok()?;
        let (skip, width) = (low.checked_sub(whole.low)?, (high - low).checked_add(1)?);
        if width == whole.width && skip == 0 {
            return Some(whole.clone());
        }
        let [Piece { net, .. }] = whole.pieces[..] else { return None };
        let pieces = vec![Piece { net, skip, width, position: 0 }];
        let part = Signal { path: path.to_owned(), pieces, width, low: 0 };
        (skip.checked_add(width)? <= whole.width).then_some(part)
    }
}

/// A path as the hierarchy spells it: without the backslashes and spaces of escaped names.
pub fn plain(path: &str) -> String {
    path.replace(['\\', ' '], "")
}

/// The few paths most like `wanted`. One that only adds scopes before it comes first.
pub fn nearest<'a>(wanted: &str, paths: impl Iterator<Item = &'a str>) -> Vec<String> {
    let wanted = wanted.to_ascii_lowercase();
    let distance = |path: &str| {
        let path = path.to_ascii_lowercase();
        if path.ends_with(&wanted) { 0 } else { strsim::levenshtein(&wanted, &path) }
    };
    let mut ranked: Vec<_> = paths.map(|path| (distance(path), path.len(), path)).collect();
    ranked.sort_unstable();
    ranked.dedup();
    ranked.into_iter().take(SUGGESTIONS).map(|(.., path)| path.to_owned()).collect()
}

pub fn limit(count: usize, limit: usize, what: &'static str) -> Result<(), WaveformFault> {
    if count > limit { Err(WaveformFault::Limit { what, limit }) } else { Ok(()) }
}

/// Splits `name[left]` or `name[left:right]`.
fn split_range(path: &str) -> Option<(&str, i64, Option<i64>)> {
    let (base, range) = path.strip_suffix(']')?.rsplit_once('[')?;
    Some(match range.split_once(':') {
        Some((left, right)) => (base, left.parse().ok()?, Some(right.parse().ok()?)),
        None => (base, range.parse().ok()?, None),
    })
}
