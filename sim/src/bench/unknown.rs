//! Replays in an export without initial values, which starts unknown.

use hsc_flow::Language;
use hsc_hdl::Design;

use super::replay::{CheckError, Recording};
use super::{Bench, PCI_PERIOD, Pin, Pins, ghdl, icarus};

/// The edges of each clock for which such an export's registers stay cleared after `rst`.
const CLEARING_EDGES: usize = 2;

impl Bench {
    /// A recorded run of `fresh` on this bench's inputs, but with `rst` at the first edge only.
    #[doc(hidden)]
    pub fn rerun_from_reset(&self, fresh: Box<dyn Design>) -> Result<Self, CheckError> {
        let recording = self.recording.as_ref().ok_or(CheckError::NothingRecorded)?;
        let mut bench = Self::new(fresh, self.clock_name());
        bench.record();
        for clock in &self.free_clocks {
            bench.add_clock(&self.pins.port(clock.pin).name, PCI_PERIOD, |_: &mut Pins| ());
        }
        let (reset, mut resetting) = (bench.pin("rst"), true);
        for (time, values) in recording.steps(self.ports().len()) {
            resetting &= !bench.is_high(bench.clock) || values[bench.clock.0] == 1;
            bench.pins.values.copy_from_slice(values);
            bench.set(reset, resetting);
            bench.step(time);
        }
        Ok(bench)
    }

    /// Replays in `text`, an export without initial values, and after a second reset once more.
    ///
    /// The recording must start with one clock of `rst`, and is used up to its next reset. In the
    /// replay, that clock follows a pulse on `rst` in which no clock ticks. Every output must match,
    /// but for each pair of `qualified`: those that start with the first only while the second is high.
    #[doc(hidden)]
    pub fn check_from_unknown(
        &self,
        language: Language,
        text: &str,
        qualified: &[(&str, &str)],
    ) -> Result<(), CheckError> {
        let recording = self.recording.as_ref().ok_or(CheckError::NothingRecorded)?;
        let (ports, reset) = (self.ports(), self.pin("rst").0);
        let steps: Vec<_> = recording.steps(ports.len()).collect();
        let first_edge = steps.iter().position(|(_, values)| values[self.clock.0] == 1);
        let after = first_edge.ok_or(CheckError::NothingRecorded)? + 1;
        assert!(steps[after - 1].1[reset] == 1, "the recording must start with a reset");
        let length =
            after + steps[after..].iter().take_while(|(_, it)| it[self.clock.0] == 1).count();
        let length = length + steps[length..].iter().take_while(|(_, it)| it[reset] == 0).count();
        assert!(length > steps.len() / 2, "the recording must reset once, for one clock");

        let (mut replay, mut compared) = (Recording::default(), Vec::new());
        for _ in 0..2 {
            for values in self.reset_steps() {
                replay.push(0, &values);
                compared.push(false);
            }
            for (step, &(time, values)) in steps[..length].iter().enumerate() {
                let mut values = values.to_vec();
                values[reset] = 0;
                replay.push(time, &values);
                // Between the first edge and the fall of `rst`, only RustHDL is still in reset.
                compared.push(step + 1 < after || steps[step].1[reset] == 0);
            }
        }
        let qualifier = |name: &str| {
            let pair =
                qualified.iter().find(|(data, valid)| name.starts_with(data) && name != *valid);
            pair.map(|(_, valid)| self.pin(valid).0)
        };
        let qualifiers: Vec<_> = ports.iter().map(|port| qualifier(&port.name)).collect();
        let matters = |step: usize, port: usize, values: &[u128]| {
            compared[step] && qualifiers[port].is_none_or(|valid| values[valid] != 0)
        };
        match language {
            Language::Vhdl => replay.check_where(&ghdl::Ghdl::LENIENT, text, ports, &matters),
            _ => replay.check_where(&icarus::Icarus, text, ports, &matters),
        }
    }

    /// A pulse on `rst`, and then the edges that end the clearing.
    fn reset_steps(&self) -> Vec<Vec<u128>> {
        let with = |high: &[Pin]| {
            let mut values = vec![0; self.ports().len()];
            high.iter().for_each(|pin| values[pin.0] = 1);
            values
        };
        let clocks: Vec<_> =
            self.free_clocks.iter().map(|free| free.pin).chain([self.clock]).collect();
        let mut steps = vec![with(&[]), with(&[self.pin("rst")]), with(&[])];
        (0..CLEARING_EDGES).for_each(|_| steps.extend([with(&clocks), with(&[])]));
        steps
    }
}
