//! A simulated monitor for one replay.

use std::io::Write;

use hsc_host::capture::CaptureWriter;
use hsc_host::{Driver, EventSource, Link, ReplayError};
use hsc_regmap::{Build, Metrics, Monitors, Profile};
use hsc_sim::{Device, Engine, EngineError, Linked, Model};

use crate::{Error, Measurement, Report};

/// A monitor to simulate, and what to write beside its report.
#[non_exhaustive]
pub struct Simulation {
    /// The monitor. FRL_stat is fitted too if the measurement has a configuration, and FRL_map
    /// in FRL_dyn's place if its plan is for that. FRL_map measures all that the source tells.
    pub build: Build,
    /// What runs it. All but the model need the `gateware` feature.
    pub engine: Engine,
    /// With one, the source does not wait, and the ring drains at its pace. It needs the model.
    pub link: Option<Link>,
    /// Takes the records as a capture.
    pub capture: Option<Box<dyn Write>>,
    /// Takes the gateware's ports and states as a VCD. With one, the engine is [`Engine::Rtl`].
    pub waves: Option<Box<dyn Write>>,
    /// Whether the VCD has every signal.
    pub every_signal: bool,
    /// Called before a wait for Verilator.
    pub on_compile: fn(),
}

impl Simulation {
    /// The fast model, writing nothing.
    pub fn new(profile: Profile) -> Self {
        let (build, engine) = (Build::new(profile), Engine::Model);
        Self {
            build,
            engine,
            link: None,
            capture: None,
            waves: None,
            every_signal: false,
            on_compile: || (),
        }
    }

    /// Replays an [`Input`](crate::Input), or any other source of events.
    pub fn run<S: EventSource>(
        mut self,
        measurement: &Measurement,
        source: &mut S,
    ) -> Result<Report, Error<S::Error>> {
        // Before an engine that may take long to start.
        measurement.epochs.check(source.facts().time_unit).map_err(ReplayError::Epochs)?;
        self.fit(measurement, measurement.cache.map_or(source.facts().metrics, |_| Metrics::Bytes));
        let mut driver = Driver::probe(self.start()?)?;
        measurement.admit(driver.capabilities())?;
        let header = measurement.header(driver.capabilities(), source.name());
        let writer = self.capture.map(|out| CaptureWriter::new(out, &header));
        let mut writer = writer.transpose().map_err(Error::Capture)?;
        let report = measurement.run(&mut driver, source, writer.as_mut().map(|it| it as _))?;
        writer.map(|writer| writer.finish(report.totals)).transpose().map_err(Error::Capture)?;
        driver.into_bus().finish()?;
        Ok(report)
    }

    fn fit(&mut self, measurement: &Measurement, metrics: Metrics) {
        let (fitted, build) = (self.build.monitors, &mut self.build);
        let (stat, map) = (fitted.has_static() || measurement.config.is_some(), fitted.has_map());
        let monitors = match measurement.plan.map() {
            Some(_) => {
                build.metrics = metrics.min(build.tap.metrics());
                Monitors::of(fitted.has_dynamic() && map, stat, true)
            }
            None => Monitors::of(fitted.has_dynamic(), stat, map),
        };
        build.monitors = monitors.unwrap_or(fitted);
    }

    fn start(&mut self) -> Result<Box<dyn Device>, EngineError> {
        if let Some(link) = self.link {
            if self.engine != Engine::Model || self.waves.is_some() {
                return Err(EngineError::NoLink);
            }
            return Ok(Box::new(Linked::new(Model::new(self.build)?, link)));
        }
        match self.waves.take() {
            None => self.engine.start_with_notice(self.build, self.on_compile),
            #[cfg(feature = "gateware")]
            Some(vcd) => {
                use hsc_sim::{Detail, RtlDevice, Waves};

                let detail =
                    if self.every_signal { Detail::EverySignal } else { Detail::PortsAndStates };
                Ok(Box::new(RtlDevice::new(self.build, Some(Waves::new(vcd, detail)))?))
            }
            #[cfg(not(feature = "gateware"))]
            Some(_) => Err(EngineError::NoGateware),
        }
    }
}
