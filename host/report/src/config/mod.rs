//! FRL_stat's configuration file: named byte ranges and counters, packed into its tables.

mod allocate;
mod listing;
mod parse;

use std::io::Read;

use hsc_host::{StatIndex, StaticTables, TableWord};
use hsc_regmap::Profile;
use hsc_regmap::reg::STAT_ENTRIES;

use crate::document::error::LARGEST_KIB;
use crate::{ConfigError, document};

/// A configuration that fits FRL_stat.
///
/// ```
/// use hsc_report::StaticConfig;
/// use hsc_regmap::Profile;
///
/// let text = r#"
///     event = [{ name = "grid", from = 0x1000, to = 0x2fff }]
///     counter = [{ name = "accesses", count = "grid" }]
/// "#;
/// let config = StaticConfig::read("stat.toml", text.as_bytes(), &Profile::CLASSIC)?;
/// assert_eq!(config.counters()[0].parts.len(), 2);
/// # Ok::<(), hsc_report::ConfigError>(())
/// ```
#[derive(Clone, Debug)]
pub struct StaticConfig {
    profile: Profile,
    tables: StaticTables,
    words: Vec<TableWord>,
    counters: Vec<NamedCounter>,
}

/// A counter of the configuration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedCounter {
    /// Its name.
    pub name: String,
    /// The hardware counters whose sum it is: one for each page of its range.
    pub parts: Vec<StatIndex>,
}

impl StaticConfig {
    /// Reads TOML and allocates pages, entries and counters for it. Messages call it `name`.
    pub fn read(name: &str, input: impl Read, profile: &Profile) -> Result<Self, ConfigError> {
        let text =
            document::read(name, input, LARGEST_KIB << 10, |file| ConfigError::TooLarge { file })?;
        parse::parse(&text, profile)
            .and_then(|wishes| allocate::allocate(&wishes, profile))
            .map_err(|placed| placed.render(name, &text))
    }

    /// What to load FRL_stat with.
    pub fn tables(&self) -> &StaticTables {
        &self.tables
    }

    /// The counters, in the order of the file.
    pub fn counters(&self) -> &[NamedCounter] {
        &self.counters
    }

    /// Each counter's name and count, from the driver's
    /// [`static_totals`](hsc_host::Driver::static_totals).
    pub fn sum(&self, totals: &[u64; STAT_ENTRIES]) -> Vec<(String, u64)> {
        let sum = |parts: &[StatIndex]| parts.iter().map(|part| totals[part.get()]).sum();
        self.counters.iter().map(|counter| (counter.name.clone(), sum(&counter.parts))).collect()
    }
}
