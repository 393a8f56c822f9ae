//! Reads a capture from start to end, a chunk at a time.

use std::io::Read;

use hsc_regmap::Profile;

use super::chunk::{self, Chunks};
use super::front::{decode_handovers, decode_uses};
use super::map::decode_sums;
use super::payload::{Decoder, LARGEST_TOTAL, decode_epoch, decode_facts, decode_totals};
use super::{CaptureError, Damage, Header};
use crate::record::format_with_code;
use crate::run::Run;
use crate::{MapRecord, Mark, RecordSink, SourceFacts, Totals};

/// An open capture. Its memory does not grow with the file.
#[derive(Debug)]
pub struct CaptureReader<R> {
    chunks: Chunks<R>,
    header: Header,
    packing: Profile,
}

/// What is known once a capture has been read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// What became of the events. In a capture that was cut off, those that the monitor had
    /// counted but whose records are missing are `lost`.
    pub totals: Totals,
    /// What the source last said about itself.
    pub facts: SourceFacts,
    /// The events that FRL_stat missed beside another counter.
    pub static_lost: u64,
    /// If it was cut off, the byte where its last whole chunk ends.
    pub cut_at: Option<u64>,
}

impl<R: Read> CaptureReader<R> {
    /// Reads the header.
    pub fn open(input: R) -> Result<Self, CaptureError> {
        let mut chunks = Chunks::open(input)?;
        let header = match chunks.next()?.ok_or(CaptureError::NoHeader)? {
            chunk::HEADER => Header::decode(Decoder(&chunks.payload)),
            _ => Err(Damage::Field("kind")),
        };
        let (mut header, code) = header.map_err(|damage| chunks.damaged(damage))?;
        let format = format_with_code(code, &header.profile);
        header.set_record_format(format.ok_or(CaptureError::RecordFormat(code))?);
        if chunks.major > header.major_version() {
            return Err(CaptureError::Version(chunks.major));
        }
        let packing = header.packing().map_err(|damage| chunks.damaged(damage))?;
        Ok(Self { chunks, header, packing })
    }

    /// What the capture says about itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Gives `sink` the records and marks in the order in which they were written.
    pub fn read_into(self, sink: &mut dyn RecordSink) -> Result<Summary, CaptureError> {
        let Self { mut chunks, header, packing } = self;
        let has_ranges = header.monitors.has_dynamic() || header.monitors.has_map();
        let mut summary = Summary::default();
        let (mut recorded, mut run) = (0, Run::default());
        while let Some(kind) = chunks.next()? {
            let (mut payload, damaged) =
                (Decoder(&chunks.payload), |damage| chunks.damaged(damage));
            match kind {
                chunk::RECORDS => {
                    let words = decode_words(payload.0).map_err(damaged)?;
                    let mut rest = &words[..];
                    while !rest.is_empty() {
                        rest =
                            run.unpack(rest, &packing).map_err(Damage::Record).map_err(damaged)?;
                        recorded = admit(&run, &header, recorded).map_err(damaged)?;
                        run.give(sink)?;
                    }
                }
                chunk::METERED => {
                    sink.mark(Mark::Metered(&decode_sums(payload).map_err(damaged)?))?
                }
                chunk::CACHE_USE => {
                    sink.mark(Mark::CacheUse(&decode_uses(payload).map_err(damaged)?))?
                }
                chunk::HANDOVERS => {
                    sink.mark(Mark::Handovers(&decode_handovers(payload).map_err(damaged)?))?
                }
                chunk::STATIC_LOST => {
                    summary.static_lost = payload.total("number of events").map_err(damaged)?;
                    sink.mark(Mark::StaticLost(summary.static_lost))?;
                }
                chunk::TOTALS => {
                    summary.totals = decode_totals(payload).map_err(damaged)?;
                    sink.mark(Mark::Totals(summary.totals))?;
                }
                chunk::EPOCH => sink.mark(Mark::Epoch(decode_epoch(payload).map_err(damaged)?))?,
                chunk::FACTS => {
                    summary.facts = decode_facts(payload).map_err(damaged)?;
                    sink.mark(Mark::Facts(&summary.facts))?;
                }
                chunk::END => {
                    summary.totals = decode_totals(payload).map_err(damaged)?;
                    let counted = summary.totals.counted;
                    if has_ranges && counted != recorded {
                        return Err(damaged(Damage::Audit { counted, recorded }));
                    }
                    return chunks.expect_end().map(|()| summary);
                }
                chunk::HEADER => return Err(damaged(Damage::Field("kind"))),
                // A later minor version's.
                _ => {}
            }
        }
        // They may be of another moment than the last totals.
        summary.facts.forget_tap_totals();
        if has_ranges {
            let Totals { counted, filtered, lost, .. } = summary.totals;
            let lost = lost + counted.saturating_sub(recorded);
            let seen = recorded + filtered + lost;
            summary.totals = Totals { seen, counted: recorded, filtered, lost };
        }
        Ok(Summary { cut_at: Some(chunks.offset), ..summary })
    }
}

fn decode_words(payload: &[u8]) -> Result<Vec<u32>, Damage> {
    let (words, []) = payload.as_chunks() else { return Err(Damage::Field("length")) };
    Ok(words.iter().copied().map(u32::from_le_bytes).collect())
}

/// The events in all records so far, if this run's can be of the header's monitor.
fn admit(run: &Run, header: &Header, recorded: u64) -> Result<u64, Damage> {
    let can_be = |record: &MapRecord| {
        let is_too_fine = |log2| record.place.is_some_and(|place| place.bytes_log2 < log2);
        header.map.is_some_and(|map| !is_too_fine(map.range_log2))
    };
    if !run.of_map.iter().all(can_be) {
        return Err(Damage::Field("record of FRL_map"));
    }
    let recorded = recorded.saturating_add(run.counted());
    (recorded < LARGEST_TOTAL).then_some(recorded).ok_or(Damage::Field("count"))
}
