//! From records that other software drained to a capture.

use std::io::{self, Write};

use hsc_host::capture::{CaptureWriter, Header};
use hsc_host::{Kind, MapRecord, Mark, Record, RecordSink, SourceFacts, Totals};
use hsc_regmap::code::TOTAL_BITS;
use hsc_regmap::{Metrics, Monitors, Profile, RecordFormat};

use crate::{Plan, Size};

const FIX: &str = "give the granularity that the monitor had";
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
        return Err(invalid(format!("a range at {base} is not aligned to {bytes} bytes: {FIX}")));
    }
    let plan = plan.with_split(ranges().any(|record| record.kind != Kind::Unknown));
    let monitors =
        if ranges().count() < records.len() { Monitors::Both } else { Monitors::Dynamic };
    let mut writer = CaptureWriter::new(out, &header(profile, monitors, plan))?;
    writer.accept(records).map_err(io::Error::other)?;
    let counted = ranges().map(|record| u64::from(record.count)).sum();
    finish(writer, counted, lost, Metrics::Count)
}

/// Like [`write_dump_capture`], for FRL_map's records and any of FRL_stat. The plan is
/// [for FRL_map](Plan::with_map).
pub fn write_map_dump_capture(
    out: impl Write,
    profile: Profile,
    plan: Plan,
    (records, of_map): (&[Record], &[MapRecord]),
    lost: Option<u64>,
) -> io::Result<()> {
    if records.iter().any(|record| record.as_dynamic().is_some()) {
        let cause = "FRL_dyn and FRL_map never count together: split the dump between their runs";
        return Err(invalid(cause.into()));
    }
    let sizes = of_map.iter().filter_map(|record| Some(Size(1 << record.place?.bytes_log2)));
    if let Some(finest) = sizes.min().filter(|&finest| finest < plan.granularity()) {
        return Err(invalid(format!("a range has only {finest}: {FIX}")));
    }
    let metrics = || of_map.iter().map(|record| record.tally.metrics());
    let plan = plan.with_split(of_map.iter().any(|record| record.kind != Kind::Unknown));
    let monitors = if records.is_empty() { Monitors::Map } else { Monitors::StaticAndMap };
    let mut header = header(profile, monitors, plan);
    header.set_record_format(RecordFormat::for_map(&profile, metrics().max().unwrap_or_default()));

    let mut writer = CaptureWriter::new(out, &header)?;
    writer.accept(records).and_then(|()| writer.accept_map(of_map)).map_err(io::Error::other)?;
    let counted = of_map.iter().fold(0u64, |sum, record| sum.saturating_add(record.tally.count));
    if counted >> TOTAL_BITS != 0 {
        return Err(invalid(
            "its records hold more events than a monitor counts: check them".into(),
        ));
    }
    finish(writer, counted, lost, metrics().min().unwrap_or_default())
}

fn invalid(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, cause)
}

fn header(profile: Profile, monitors: Monitors, plan: Plan) -> Header {
    let mut header = Header::new(profile, monitors, plan.settings());
    (header.granularity, header.source) = (plan.granularity().0, "a dump of the ring".into());
    header.map = plan.map();
    header
}

fn finish(
    mut writer: CaptureWriter<impl Write>,
    counted: u64,
    lost: Option<u64>,
    metrics: Metrics,
) -> io::Result<()> {
    let mut facts = SourceFacts::default();
    facts.metrics = metrics;
    if lost.is_none() {
        (facts.cut_short, facts.notes) = (true, vec![UNTOLD.into()]);
    }
    writer.mark(Mark::Facts(&facts)).map_err(io::Error::other)?;
    let lost = lost.unwrap_or(0);
    let seen = counted
        .checked_add(lost)
        .ok_or_else(|| io::Error::other("that many events cannot be lost"))?;
    writer.finish(Totals { seen, counted, filtered: 0, lost }).map(drop)
}
