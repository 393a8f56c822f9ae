//! From what the C driver printed to a capture.

mod lines;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;

use hsc_host::capture::{CaptureWriter, Header};
use hsc_host::{
    Bus, Driver, DriverError, MapRecord, Mark, Record, RecordError, RecordSink, SourceFacts, Totals,
};
use hsc_regmap::printout::{BASE, MARK};
use hsc_regmap::reg::SPAN;
use hsc_regmap::{code, record};

use self::lines::{Lines, Registers};

/// A measurement that firmware has printed with the driver of `hsc regs --format c-driver`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Printout {
    /// FRL_dyn's records, without those of the driver's own accesses.
    pub records: Vec<Record>,
    /// FRL_map's, likewise.
    pub of_map: Vec<MapRecord>,
    /// The monitor's totals. The driver's own accesses are `filtered`.
    pub totals: Totals,
    /// The names of its sources, and what keeps it from being exact.
    pub facts: SourceFacts,
    header: Header,
}

/// A [`Printout`] cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PrintoutError {
    /// Its first line is not there.
    #[error(
        "line {line}: the printout's first line is missing or damaged: log it again, from before `hsc_start`"
    )]
    #[non_exhaustive]
    Headless {
        /// The first that is there, counted from 1.
        line: usize,
    },
    /// There is more than one.
    #[error("line {second}: a second printout starts here, after that of line {first}: keep one")]
    #[non_exhaustive]
    Several {
        /// The line at which the first starts.
        first: usize,
        /// That of the second.
        second: usize,
    },
    /// It goes on after its totals.
    #[error(
        "line {line}: the printout ended at line {end}: drop the rest, and call `hsc_finish` last"
    )]
    #[non_exhaustive]
    AfterTheEnd {
        /// The first such line.
        line: usize,
        /// That of the totals.
        end: usize,
    },
    /// Its registers are not all there, or are no monitor's.
    #[error("{0}: log it again")]
    Monitor(#[from] DriverError),
    /// A whole line holds no record.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Record {
        /// That line.
        line: usize,
        /// Why not.
        cause: RecordError,
    },
    /// Its records and its totals are of different measurements.
    #[error(
        "the records hold {recorded} events, and the monitor counted {counted}: was it reset, or are two logs mixed?"
    )]
    #[non_exhaustive]
    Surplus {
        /// The sum of the records.
        recorded: u64,
        /// The monitor's total.
        counted: u64,
    },
}

impl Printout {
    /// Whether `text` has a line of a printout.
    pub fn is_in(text: &str) -> bool {
        text.contains(MARK)
    }

    /// Reads a console's log, and ignores all but the driver's lines.
    pub fn parse(text: &str) -> Result<Self, PrintoutError> {
        let Lines { registers, records, pauses, end, damaged } = Lines::read(text)?;
        let mut driver = Driver::probe(registers)?;
        let mut printout = Self::without_records(&mut driver)?;
        let mut profile = driver.capabilities().profile;
        profile.record = driver.capabilities().record_format;
        for (line, words) in records {
            let is_of_map = words.first().is_some_and(|&it| record::TAG.get(it) == code::tag::MAP);
            let taken = match is_of_map {
                true => MapRecord::unpack(&words, &profile).map(|it| printout.of_map.push(it)),
                false => Record::unpack(&words, &profile).map(|it| printout.records.push(it)),
            };
            taken.map_err(|cause| PrintoutError::Record { line, cause })?;
        }

        let totals = end.and_then(|_| driver.totals().ok());
        (printout.facts.names, printout.facts.taps) =
            (driver.source_names().clone(), driver.taps().to_vec());
        printout.balance(totals, &damaged)?;
        let mut base = [0; 2];
        driver.bus_mut().read(BASE, &mut base).map_err(DriverError::from)?;
        printout.leave_out_the_driver(u64::from(base[1]) << u32::BITS | u64::from(base[0]));
        if pauses > 0 {
            printout.facts.notes.push(format!(
                "Pauses in which the driver printed records, and no master was counted: {pauses}."
            ));
        }
        let counted = printout.by_source();
        printout.facts.audit_taps(&printout.totals, &counted);
        Ok(printout)
    }

    /// Writes it as a capture.
    pub fn write_capture(&self, out: impl Write) -> io::Result<()> {
        let mut writer = CaptureWriter::new(out, &self.header)?;
        let written = (writer.mark(Mark::Facts(&self.facts)))
            .and_then(|()| writer.accept(&self.records))
            .and_then(|()| {
                if self.of_map.is_empty() { Ok(()) } else { writer.accept_map(&self.of_map) }
            });
        written.map_err(io::Error::other)?;
        writer.finish(self.totals).map(drop)
    }

    fn without_records(driver: &mut Driver<Registers>) -> Result<Self, DriverError> {
        let (monitor, mut settings) = (*driver.capabilities(), driver.settings()?);
        // They were printed before the monitor was enabled.
        settings.init = settings.init.with_enable(true);
        let mut header = Header::new(monitor.profile, monitor.monitors, settings);
        (header.source, header.map) = ("the firmware's printout".into(), driver.map_settings()?);
        header.set_record_format(monitor.record_format);
        let mut facts = SourceFacts::default();
        if let Some(map) = header.map {
            (header.granularity, facts.metrics) = (1 << map.range_log2, monitor.metrics);
        }
        let (records, of_map, totals) = Default::default();
        Ok(Self { records, of_map, totals, facts, header })
    }

    fn by_source(&self) -> BTreeMap<u16, u64> {
        let ranges = self.records.iter().filter_map(Record::as_dynamic);
        let counts = ranges.map(|record| (record.src, u64::from(record.count)));
        let mut sums = BTreeMap::<_, u64>::new();
        for (source, count) in counts.chain(self.of_map.iter().map(|it| (it.src, it.tally.count))) {
            let sum = sums.entry(source).or_default();
            *sum = sum.saturating_add(count);
        }
        sums
    }

    fn recorded(&self) -> u64 {
        self.by_source().into_values().fold(0, u64::saturating_add)
    }

    /// Events whose records did not arrive are lost.
    fn balance(&mut self, totals: Option<Totals>, damaged: &[usize]) -> Result<(), PrintoutError> {
        let recorded = self.recorded();
        let whole =
            totals.unwrap_or(Totals { seen: recorded, counted: recorded, ..Totals::default() });
        let surplus = PrintoutError::Surplus { recorded, counted: whole.counted };
        let missing = whole.counted.checked_sub(recorded).ok_or(surplus)?;
        self.totals = Totals { counted: recorded, lost: whole.lost + missing, ..whole };

        let notes = &mut self.facts.notes;
        if totals.is_none() {
            notes.push("The printout ends without the totals that `hsc_finish` prints, so all numbers are lower bounds.".into());
        } else if missing > 0 {
            notes.push(format!(
                "The records of {missing} events are not in the printout, and count as lost."
            ));
        }
        if totals.is_none() || missing > 0 {
            notes.extend(damaged.first().map(|first| {
                format!("Damaged lines, the first of them line {first}: {}.", damaged.len())
            }));
            self.facts.cut_short = true;
            self.facts.forget_tap_totals();
        }
        Ok(())
    }

    /// The driver's few accesses while the monitor counts go to the registers at `base`.
    fn leave_out_the_driver(&mut self, base: u64) {
        let span =
            |first: u64, bytes: u64| u128::from(first)..u128::from(first) + u128::from(bytes);
        let own = span(base, SPAN.into());
        let is_own = |it: &Range<u128>| own.start <= it.start && it.end <= own.end;
        let range =
            |it: &MapRecord| it.place.map(|it| span(it.base.to_bytes().get(), 1 << it.bytes_log2));
        self.records.retain(|record| {
            record.as_dynamic().is_none_or(|it| !is_own(&span(it.base.to_bytes().get(), 1)))
        });
        self.of_map.retain(|record| !range(record).is_some_and(|it| is_own(&it)));
        let left_out = self.totals.counted - self.recorded();
        self.totals.counted -= left_out;
        self.totals.filtered += left_out;
        if left_out > 0 {
            let note = format!(
                "Accesses to the monitor's registers at {base:#x}, which are filtered: {left_out}."
            );
            self.facts.notes.push(note);
        }

        let meets = |it: Range<u128>| it.start < own.end && own.start < it.end;
        if self.of_map.iter().any(|record| range(record).is_none_or(meets)) {
            self.facts.notes.push(format!(
                "Ranges wider than the monitor's registers at {base:#x} may hold a few of the driver's \
                 own accesses. A window that leaves the registers out avoids that."
            ));
            self.facts.cut_short |= self.header.granularity > SPAN.into();
        }
    }
}
