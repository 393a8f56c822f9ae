//! Replays in an export without initial values, which starts unknown.

use hsc_flow::Language;
use hsc_hdl::Design;

use super::replay::{CheckError, Recording};
use super::{Bench, Pin, ghdl, icarus};

impl Bench {
    /// A recorded run of `fresh` on this bench's inputs, but with `rst` at the first edge only.
    #[doc(hidden)]
    pub fn rerun_from_reset(&self, fresh: Box<dyn Design>) -> Result<Self, CheckError> {
        let recording = self.recording.as_ref().ok_or(CheckError::NothingRecorded)?;
        let mut bench = Self::new(fresh, self.clock_name());
        bench.record();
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
    /// replay, that clock follows a pulse on `rst` in which no clock ticks.
    #[doc(hidden)]
    pub fn check_from_unknown(&self, language: Language, text: &str) -> Result<(), CheckError> {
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
            for values in self.reset_steps(text) {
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
        let matters = |step: usize| compared[step];
        match language {
            Language::Vhdl => replay.check_where(&ghdl::Ghdl::LENIENT, text, ports, &matters),
            _ => replay.check_where(&icarus::Icarus, text, ports, &matters),
        }
    }

    /// A pulse on `rst`, and then as many edges of each clock as the header of `text` asks for.
    fn reset_steps(&self, text: &str) -> Vec<Vec<u128>> {
        let with = |high: &[Pin]| {
            let mut values = vec![0; self.ports().len()];
            high.iter().for_each(|pin| values[pin.0] = 1);
            values
        };
        let mut steps = vec![with(&[]), with(&[self.pin("rst")]), with(&[])];
        for line in text.lines().take_while(|line| !line.is_empty()) {
            if let [_, clock, "stays", "cleared", "for", edges, _] =
                Vec::from_iter(line.split_whitespace())[..]
            {
                let edges = edges.parse().unwrap_or(0);
                (0..edges).for_each(|_| steps.extend([with(&[self.pin(clock)]), with(&[])]));
            }
        }
        steps
    }
}
