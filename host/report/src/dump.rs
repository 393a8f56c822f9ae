//! From records that other software drained to a capture.

use std::io::{self, Write};

use hsc_host::capture::{CaptureWriter, Header};
use hsc_host::{Kind, Mark, Record, RecordSink, SourceFacts, Totals};
use hsc_regmap::{Monitors, Profile};

use crate::Plan;

const UNTOLD: &str = "The dump does not say how many events were lost, so `lost` and `seen` are only lower bounds; `hsc unpack --lost` takes the monitor's own total.";
/// All that marks such a dump in a capture of version 1.1.
pub(crate) const UNTOLD_IN_1_1: &str =
    "The dump does not say how many events were lost; none is assumed.";

/// Writes a flushed monitor's records as a capture. `plan` has the aligned ranges that it counted.
///
/// Records do not say what was filtered or lost. Without `lost`, the capture is not exact.
pub fn write_dump_capture(
    out: impl Write,
    profile: Profile,
    plan: Plan,
    records: &[Record],
    lost: Option<u64>,
) -> io::Result<()> {
    let ranges = || records.iter().filter_map(Record::as_dynamic);
    let bytes = plan.settings().range_bytes();
    if let Some(base) =
        ranges().map(|record| record.base.to_bytes()).find(|base| base.get() % bytes != 0)
    {
        let cause = format!(
            "a range at {base} is not aligned to {bytes} bytes: give the granularity that the monitor had"
        );
        return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
    }
    let plan = plan.with_split(ranges().any(|record| record.kind != Kind::Unknown));
    let monitors =
        if ranges().count() < records.len() { Monitors::Both } else { Monitors::Dynamic };
    let mut header = Header::new(profile, monitors, plan.settings());
    (header.granularity, header.source) = (plan.granularity().0, "a dump of the ring".into());

    let mut writer = CaptureWriter::new(out, &header)?;
    writer.accept(records).map_err(io::Error::other)?;
    if lost.is_none() {
        let mut facts = SourceFacts::default();
        (facts.cut_short, facts.notes) = (true, vec![UNTOLD.into()]);
        writer.mark(Mark::Facts(&facts)).map_err(io::Error::other)?;
    }
    let (counted, lost) =
        (ranges().map(|record| u64::from(record.count)).sum::<u64>(), lost.unwrap_or(0));
    let seen = counted
        .checked_add(lost)
        .ok_or_else(|| io::Error::other("that many events cannot be lost"))?;
    writer.finish(Totals { seen, counted, filtered: 0, lost }).map(drop)
}
