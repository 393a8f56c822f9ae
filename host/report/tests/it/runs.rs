//! Records, captures and reports to test with.

use hsc_host::capture::{CaptureWriter, Header};
use hsc_host::{
    ByteAddress, DynamicRecord, Kind, Latency, MapRecord, Mark, Place, Reason, Record, RecordSink,
    Scope, SourceFacts, Tally, Totals, Window,
};
use hsc_regmap::{Metrics, Monitors, Profile, RecordFormat};
use hsc_report::{MergeError, Merger, Plan, Report, Size};
use serde_json::Value;

/// In pages of 4 KiB.
pub fn plan() -> Plan {
    Plan::new(&Profile::WIDE, Size(4096), Window::Aligned).unwrap()
}

/// On destination 0.
pub fn at(address: u64, bytes_log2: u8) -> Option<Place> {
    Some(Place::new(0, ByteAddress::new(address).to_word(), bytes_log2))
}

/// So many transfers of this size and latency, each of which waited for one clock.
pub fn timed(count: u64, bytes: u64, clocks: u64) -> Tally {
    Tally::new(count, Some(count * bytes), Some(Latency::new(count, count * clocks, clocks, count)))
}

pub fn record(src: u16, kind: Kind, place: Option<Place>, tally: Tally) -> MapRecord {
    MapRecord::new(src, kind, place, tally, Reason::Flushed)
}

/// What a capture holds.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// Without it FRL_dyn counted, and the host metered.
    pub scope: Option<Scope>,
    pub records: Vec<MapRecord>,
    pub filtered: u64,
    pub lost: u64,
    pub facts: SourceFacts,
}

impl Run {
    pub fn mapped(records: &[MapRecord]) -> Self {
        Self { scope: Some(Scope::default()), ..Self::metered(records) }
    }

    pub fn metered(records: &[MapRecord]) -> Self {
        Self { records: records.to_vec(), ..Self::default() }
    }

    pub fn capture(&self) -> Vec<u8> {
        let mut header = Header::new(Profile::WIDE, Monitors::DynamicAndMap, plan().settings());
        header.set_record_format(RecordFormat::for_map(&Profile::WIDE, Metrics::Latency));
        header.map = self.scope.and_then(|scope| plan().with_map(scope).unwrap().map());
        let mut writer = CaptureWriter::new(Vec::new(), &header).unwrap();
        writer.mark(Mark::Facts(&self.facts)).unwrap();
        if self.scope.is_some() {
            writer.accept_map(&self.records).unwrap();
        } else {
            writer.accept(&Vec::from_iter(self.records.iter().map(dynamic))).unwrap();
            writer.mark(Mark::Metered(&self.records)).unwrap();
        }
        let counted = self.records.iter().map(|it| it.tally.count).sum();
        let (filtered, lost) = (self.filtered, self.lost);
        writer.finish(Totals { seen: counted + filtered + lost, counted, filtered, lost }).unwrap()
    }

    pub fn report(&self) -> Report {
        sum(&[self]).unwrap()
    }
}

pub fn dynamic(&MapRecord { src, kind, place, tally, reason, .. }: &MapRecord) -> Record {
    let Place { dst, base, .. } = place.unwrap();
    Record::Dynamic(DynamicRecord { src, dst, base, count: tally.count as u16, kind, reason })
}

pub fn sum(runs: &[&Run]) -> Result<Report, MergeError> {
    let add = |merger: Merger, run: &&Run| merger.with_capture("c", &run.capture()[..]);
    runs.iter().try_fold(Merger::new(false, 1000), add)?.finish()
}

pub fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut out = Vec::new();
    write(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

pub fn json(report: &Report) -> Value {
    serde_json::from_str(&written(|out| report.write_json(out))).unwrap()
}
