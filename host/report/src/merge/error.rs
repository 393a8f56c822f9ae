//! Why captures cannot be summed.

use std::collections::BTreeMap;

use hsc_host::SourceFacts;
use hsc_host::capture::CaptureError;
use hsc_regmap::Profile;

use crate::names::label;
use crate::{Plan, PlanError, TooManyRanges, watched};

/// Why captures give no report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// One cannot be read.
    #[error("{0}: {1}")]
    Capture(String, CaptureError),
    /// One has ranges that no monitor counts.
    #[error("{0}: {1}")]
    Plan(String, PlanError),
    /// Two are copies of one capture.
    #[error("{0} and {1} are the same capture, which would count twice: leave one out")]
    Twice(String, String),
    /// Two were not counted alike.
    #[error(transparent)]
    Clash(#[from] Clash),
    /// The first names its sources, and the second does not.
    #[error(
        "{0} names its sources and {1} does not, so a sum could mix masters up: report each \
         alone, or compare them with `hsc diff`"
    )]
    Unnamed(String, String),
    /// One has a tap whose name or sources are those of another kind of tap.
    #[error(
        "{0} has the tap {1}, whose name or sources clash with {2}: report each alone, or compare \
         them with `hsc diff`"
    )]
    Taps(String, String, String),
    /// Together they have too many ranges.
    #[error(transparent)]
    Ranges(#[from] TooManyRanges),
    /// Together they have more of something than a report can number.
    #[error("with {0}, the captures have more {1} than a report holds: report fewer at once")]
    Overflow(String, &'static str),
    /// None was added.
    #[error("a report needs at least one capture")]
    Empty,
}

/// Two captures were not counted alike.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{} has {setting} {}, but {} has {}: make both with the same settings",
    names[0], values[0], names[1], values[1]
)]
pub struct Clash {
    setting: &'static str,
    names: [String; 2],
    values: [String; 2],
}

impl Clash {
    pub(super) fn check(
        setting: &'static str,
        names: [&str; 2],
        values: [String; 2],
    ) -> Result<(), Self> {
        match values[0] == values[1] {
            true => Ok(()),
            false => Err(Self { setting, names: names.map(str::to_owned), values }),
        }
    }

    /// A choice of sources is one of ids, behind which two runs may have different masters.
    pub(crate) fn of_watched_names(
        names: [&str; 2],
        plan: &Plan,
        sides: [&SourceFacts; 2],
    ) -> Result<(), Self> {
        let ids = watched::sources(&watched::scope_of(plan)).unwrap_or_default();
        let watched = |facts: &SourceFacts| {
            let mut labels = Vec::from_iter(ids.iter().map(|&id| label(&facts.names, id.into())));
            labels.sort_unstable();
            labels.join(",")
        };
        match sides.iter().any(|facts| facts.names.is_empty()) {
            true => Ok(()),
            false => Self::check("watched", names, sides.map(watched)),
        }
    }

    /// Checks the settings that decide what a range and a record are.
    pub(crate) fn between(names: [&str; 2], sides: [(Profile, Plan); 2]) -> Result<(), Self> {
        let settings = sides.map(|(_, plan)| plan.settings());
        Self::check("profile", names, sides.map(|(profile, _)| profile.to_string()))?;
        Self::check("granularity", names, sides.map(|(_, plan)| plan.granularity().to_string()))?;
        Self::check("window", names, settings.map(|it| it.window.name().to_owned()))?;
        Self::check("type", names, settings.map(|it| it.init.types().to_string()))?;
        let watch = |(_, plan): (Profile, Plan)| {
            format!("({})", watched::words(&watched::scope_of(&plan), &BTreeMap::new()))
        };
        Self::check("scope", names, sides.map(watch))?;
        Self::check("split", names, settings.map(|it| if it.split { "on" } else { "off" }.into()))
    }
}
