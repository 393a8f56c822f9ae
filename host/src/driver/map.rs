//! The driver's calls for FRL_map's settings.

use hsc_regmap::map::{LEAST_RANGE_LOG2, MOST_RANGE_LOG2};
use hsc_regmap::reg::{self, map_mode, map_settings};

use super::link;
use crate::scope::WatchWords;
use crate::{Bus, Driver, DriverError, MapSettings, RecordSink, Settings, Window};

impl<B: Bus> Driver<B> {
    /// Like [`configure`](Self::configure), but FRL_map is the one to count.
    pub fn configure_map(
        &mut self,
        settings: Settings,
        map: MapSettings,
        sink: &mut dyn RecordSink,
    ) -> Result<(), DriverError> {
        self.capabilities.check(settings, Some(map))?;
        self.finish(sink)?;
        self.take_settings(settings, Some(map))
    }

    /// The settings that FRL_map last took, if it is the one that counts.
    pub fn map_settings(&mut self) -> Result<Option<MapSettings>, DriverError> {
        let has_dynamic = self.capabilities.monitors.has_dynamic();
        let selected = |&mode: &u32| map_mode::SELECT.is_set(mode) || !has_dynamic;
        let Some(mode) = self.map_mode()?.filter(selected) else { return Ok(None) };
        let mut words = WatchWords::default();
        for (register, words) in words.registers() {
            self.bus.read(register.offset, words)?;
        }
        let range_log2 = map_mode::RANGE_LOG2.get(mode).clamp(LEAST_RANGE_LOG2, MOST_RANGE_LOG2);
        let map = MapSettings::unpack(mode, &words, &self.capabilities.profile);
        let map = map.ok_or(DriverError::Implausible {
            register: map_settings::REGISTER.name,
            read: mode,
        })?;
        Ok(Some(MapSettings { range_log2: range_log2 as u8, ..map }))
    }

    /// The events that FRL_stat missed beside another counter, from the [`start`](Self::start) to
    /// the last look at the [totals](Self::totals).
    pub fn static_lost(&mut self) -> Result<u64, DriverError> {
        let capabilities = &self.capabilities;
        if !capabilities.monitors.has_static() || !capabilities.counts_ranges() {
            return Ok(0);
        }
        let missed = self.total(&reg::static_lost::REGISTER)?;
        Ok(missed.wrapping_sub(self.static_lost_at_start) & crate::totals::MOST)
    }

    /// The mode that FRL_map last took, if it is fitted.
    pub(super) fn map_mode(&mut self) -> Result<Option<u32>, DriverError> {
        let read = || link::read(&mut self.bus, &map_settings::REGISTER);
        let word = self.capabilities.monitors.has_map().then(read).transpose()?;
        Ok(word.map(|word| map_settings::MODE.get(word)))
    }

    /// Gives a disabled and flushed monitor its settings. Their records stay in the ring, apart
    /// from those of the old.
    pub(super) fn take_settings(
        &mut self,
        settings: Settings,
        map: Option<MapSettings>,
    ) -> Result<(), DriverError> {
        let monitors = self.capabilities.monitors;
        let like_dynamic = || {
            let aligned = Settings { window: Window::Aligned, ..settings };
            MapSettings::new(aligned.range_bytes().ilog2() as u8)
        };
        let mode = match map.or_else(|| (!monitors.has_dynamic()).then(like_dynamic)) {
            _ if !monitors.has_map() => None,
            None => Some(like_dynamic().mode() & !map_mode::SELECT.mask()),
            Some(map) => {
                self.write_table(&map.scope.pack(&self.capabilities.profile)?)?;
                Some(map.mode())
            }
        };
        self.apply(settings, mode, None)
    }
}
