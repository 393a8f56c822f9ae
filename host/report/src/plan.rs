//! Turns the ranges that a person wants into settings that a monitor can take.

use hsc_host::{InitWord, MapSettings, Scope, Settings, TypeMask, Window, WordAddress};
use hsc_regmap::Profile;
use hsc_regmap::map::MOST_RANGE_LOG2;
use hsc_regmap::reg::init::MAXRANGE;

use crate::Size;

/// The largest range that the hardware counts as one.
const LARGEST: u64 = (MAXRANGE.max() + 1) * WordAddress::BYTES;

/// What to count, and in what ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    granularity: Size,
    settings: Settings,
    map: Option<MapSettings>,
}

/// Why a monitor cannot count in such ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// An aligned range has another size.
    #[error("aligned ranges cannot have {0} bytes: use a power of two, at least 4")]
    Aligned(u64),
    /// An anchored range has another size.
    #[error("anchored ranges cannot have {0} bytes: use a multiple of 4 from 4 to {LARGEST}")]
    Anchored(u64),
    /// The profile is a pipeline.
    #[error("profile {0} cannot anchor its windows: use aligned windows, or profile classic")]
    CannotAnchor(&'static str),
    /// FRL_map was asked for anchored windows.
    #[error("FRL_map cannot anchor its windows: use aligned windows, or FRL_dyn")]
    MapCannotAnchor,
    /// FRL_map was asked for larger ranges than it has.
    #[error("FRL_map's ranges cannot have {0} bytes: use a power of two from 4 bytes to 1 GiB")]
    MapRange(u64),
}

impl Plan {
    /// Counts all types, split, in ranges of this size. Above 4 KiB they are summed on the host.
    pub fn new(profile: &Profile, granularity: Size, window: Window) -> Result<Self, PlanError> {
        let Size(bytes) = granularity;
        let (possible, refusal) = match window {
            Window::Aligned => (bytes.is_power_of_two(), PlanError::Aligned(bytes)),
            Window::Anchored if profile.can_anchor() => {
                (bytes <= LARGEST, PlanError::Anchored(bytes))
            }
            Window::Anchored => return Err(PlanError::CannotAnchor(profile.name)),
        };
        if !possible || bytes == 0 || !bytes.is_multiple_of(WordAddress::BYTES) {
            return Err(refusal);
        }
        let maxrange = bytes.min(LARGEST) / WordAddress::BYTES - 1;
        let init = InitWord::new(true, maxrange, TypeMask::ALL).map_err(|_| refusal)?;
        Ok(Self { granularity, settings: Settings::new(init, window, true), map: None })
    }

    /// Counts only these types.
    #[must_use]
    pub fn with_types(mut self, types: TypeMask) -> Self {
        self.settings.init = self.settings.init.with_types(types);
        self
    }

    /// Counts reads, writes and locks apart, or together.
    #[must_use]
    pub fn with_split(mut self, split: bool) -> Self {
        self.settings.split = split;
        self
    }

    /// Counts with FRL_map, and only what lies in `scope`.
    pub fn with_map(self, scope: Scope) -> Result<Self, PlanError> {
        let Size(bytes) = self.granularity;
        if self.settings.window == Window::Anchored {
            return Err(PlanError::MapCannotAnchor);
        }
        if bytes.ilog2() > MOST_RANGE_LOG2 {
            return Err(PlanError::MapRange(bytes));
        }
        let mut map = MapSettings::new(bytes.ilog2() as u8);
        map.scope = scope;
        Ok(Self { map: Some(map), ..self })
    }

    /// The settings for FRL_map, if it is the one to count.
    pub fn map(&self) -> Option<MapSettings> {
        self.map
    }

    /// The size of the ranges in the result.
    pub fn granularity(&self) -> Size {
        self.granularity
    }

    /// The settings for the monitor.
    pub fn settings(&self) -> Settings {
        self.settings
    }
}
