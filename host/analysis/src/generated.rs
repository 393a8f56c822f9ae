//! A measurement that needs nothing but a board with the traffic generator.

use hsc_host::{Bus, Claim, Driver, DriverError, Scope, Totals};

use crate::{ConfigError, Histogram, Measurement, PlanError, Report, StaticConfig};

/// What FRL_stat counts in the generator's traffic.
const COUNTERS: &str = include_str!("generated.toml");

/// Why the generator's traffic could not be measured.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GeneratedError {
    /// The monitor or its link failed.
    #[error(transparent)]
    Driver(#[from] DriverError),
    /// The monitor cannot count pages.
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// The monitor cannot hold the example counters.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The monitor's totals disagree with what went in or what came out.
    #[error(
        "the board generated {generated} events and recorded {recorded}, but reports {totals}: \
         check the link, and that nothing else drives the board"
    )]
    Audit {
        /// The events that were asked for.
        generated: u32,
        /// The sum of the counts in the records of FRL_dyn or FRL_map.
        recorded: u64,
        /// What it reports.
        totals: Totals,
    },
}

/// Resets the monitor, and counts so many [generated events](hsc_host::generated_events) by 4 KiB
/// page, with FRL_map if it is fitted. With FRL_stat, the report has example counters too.
pub fn measure_generated<B: Bus>(
    driver: &mut Driver<B>,
    events: u32,
) -> Result<Report, GeneratedError> {
    let (profile, monitors) = (driver.capabilities().profile, driver.capabilities().monitors);
    let pages = Measurement::default().plan;
    let plan = if monitors.has_map() { pages.with_map(Scope::default())? } else { pages };
    let config = || StaticConfig::read("generated.toml", COUNTERS.as_bytes(), &profile);
    let config = monitors.has_static().then(config).transpose()?;
    let mut histogram = Histogram::new(&plan);

    // An interrupted run may have left the generator going.
    driver.generate(0, &mut Vec::new())?;
    let tables = config.as_ref().map(StaticConfig::tables);
    driver.start_with(Claim::Fresh, plan.settings(), plan.map(), tables, &mut histogram)?;
    driver.generate(events, &mut histogram)?;
    driver.flush(&mut histogram)?;
    let totals = driver.audit(Some(events.into())).map_err(|error| match error {
        DriverError::Audit { recorded, totals } => {
            GeneratedError::Audit { generated: events, recorded, totals }
        }
        error => error.into(),
    })?;

    let mut report = Report::new(profile, plan, totals, histogram);
    report.static_lost = driver.static_lost()?;
    report.counters = config.map(|config| config.sum(&driver.static_totals()));
    Ok(report)
}
