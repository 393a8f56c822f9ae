//! Sorts a ring's words into the two types of record, and keeps their order.

use std::collections::BTreeMap;

use hsc_regmap::Profile;

use crate::record::has_map_tag;
use crate::{MapRecord, Record, RecordError, RecordSink, SinkError};

/// Records that follow each other and go to a sink in one call. One of the lists is empty.
#[derive(Debug, Default)]
pub(crate) struct Run {
    pub records: Vec<Record>,
    pub of_map: Vec<MapRecord>,
}

impl Run {
    /// Takes the run at the start of `words`, and gives the words that follow it. After an error
    /// it holds the records before the bad one.
    pub fn unpack<'a>(
        &mut self,
        words: &'a [u32],
        profile: &Profile,
    ) -> Result<&'a [u32], RecordError> {
        self.records.clear();
        self.of_map.clear();
        if profile.record.map().is_none() {
            return Record::unpack_all(words, profile, &mut self.records).map(|()| &[][..]);
        }
        let (size, is_of_map) = (profile.record.words, !words.is_empty() && has_map_tag(words));
        let alike = words.chunks(size).take_while(|words| has_map_tag(words) == is_of_map);
        for words in alike {
            match is_of_map {
                true => self.of_map.push(MapRecord::unpack(words, profile)?),
                false => self.records.push(Record::unpack(words, profile)?),
            }
        }
        Ok(&words[self.len() * size..])
    }

    pub fn len(&self) -> usize {
        self.records.len() + self.of_map.len()
    }

    /// The events that its records of FRL_dyn and FRL_map stand for.
    pub fn counted(&self) -> u64 {
        let ranges = self.records.iter().filter_map(Record::as_dynamic);
        let dynamic = ranges.map(|record| u64::from(record.count)).sum();
        self.of_map.iter().fold(dynamic, |sum, record| sum.saturating_add(record.tally.count))
    }

    /// Adds those events to the sums of their sources.
    pub fn count_by_source(&self, sums: &mut BTreeMap<u16, u64>) {
        let ranges = self.records.iter().filter_map(Record::as_dynamic);
        let dynamic = ranges.map(|record| (record.src, record.count.into()));
        for (src, count) in dynamic.chain(self.of_map.iter().map(|it| (it.src, it.tally.count))) {
            let sum = sums.entry(src).or_default();
            *sum = sum.saturating_add(count);
        }
    }

    pub fn give(&self, sink: &mut dyn RecordSink) -> Result<(), SinkError> {
        match self.of_map.is_empty() {
            true => sink.accept(&self.records),
            false => sink.accept_map(&self.of_map),
        }
    }
}
