//! The HSC monitors in a waveform, whose insides are no buses of the design.

use super::naming::Stem;
use super::paths::scope_of;

/// The end of a prefix that the top of every exported monitor has: its register bus.
const MARK: &str = ".monitor_tap_request_";

pub struct Monitors<'a> {
    scopes: Vec<&'a str>,
}

impl<'a> Monitors<'a> {
    pub fn among(stems: impl IntoIterator<Item = &'a Stem>) -> Self {
        let scopes = stems.into_iter().filter_map(|stem| stem.prefix.strip_suffix(MARK));
        let mut scopes = Vec::from_iter(scopes);
        scopes.sort_unstable();
        Self { scopes }
    }

    fn has(&self, scope: &str) -> bool {
        self.scopes.binary_search(&scope).is_ok()
    }

    /// Whether it is among a monitor's ports, which may be tied high where the bus has no signal.
    pub fn is_port(&self, stem: &Stem) -> bool {
        self.has(scope_of(&stem.prefix).trim_end_matches('.'))
    }

    /// Whether it lies below a monitor's top, or is its register bus.
    pub fn is_inside(&self, stem: &Stem) -> bool {
        let mut outer = stem.prefix.rmatch_indices('.').skip(1).map(|(end, _)| &stem.prefix[..end]);
        outer.any(|scope| self.has(scope))
            || self.is_port(stem) && stem.prefix.ends_with("_request_")
    }
}
