//! How often each unit of a monitor was found busy.

use hsc_host::Status;
use hsc_regmap::Monitors;

/// A unit's name, whether it is fitted, and its bit.
type Unit = (&'static str, fn(Monitors) -> bool, fn(&Status) -> bool);

const UNITS: [Unit; 7] = [
    ("monitor", |_| true, |status| !status.idle),
    ("fifo", |_| true, |status| status.fifo_busy),
    ("dynamic", Monitors::has_dynamic, |status| status.dynamic_busy),
    ("static", Monitors::has_static, |status| status.static_busy),
    ("map", Monitors::has_map, |status| status.map_busy),
    ("fifo_full", |_| true, |status| status.fifo_full),
    ("ring_full", |_| true, |status| status.ring_full),
];

#[derive(Debug, Default)]
pub(super) struct Samples {
    pub count: u32,
    busy: [u32; UNITS.len()],
}

impl Samples {
    pub fn add(&mut self, status: &Status) {
        self.count += 1;
        for (busy, (.., is_busy)) in self.busy.iter_mut().zip(UNITS) {
            *busy += u32::from(is_busy(status));
        }
    }

    /// The name of each unit that is fitted, and the samples in which it was busy.
    pub fn units(&self, fitted: Monitors) -> Vec<(&'static str, u32)> {
        let units = UNITS.iter().zip(self.busy).filter(|((_, is_fitted, _), _)| is_fitted(fitted));
        units.map(|(&(name, ..), busy)| (name, busy)).collect()
    }
}
