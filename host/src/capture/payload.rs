//! What is inside chunks: 64-bit numbers and counted strings. A reader ignores further fields.

use hsc_regmap::Metrics;

use super::{Damage, taps};
use crate::{Epoch, SourceFacts, TimeUnit, Totals};

/// Far above any real total, and low enough for sums not to overflow.
pub(super) const LARGEST_TOTAL: u64 = 1 << 56;

#[derive(Default)]
pub(super) struct Encoder(pub Vec<u8>);

impl Encoder {
    pub fn numbers(&mut self, numbers: &[u64]) {
        self.0.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }

    pub fn text(&mut self, text: &str) {
        self.numbers(&[text.len() as u64]);
        self.0.extend(text.bytes());
    }
}

pub(super) struct Decoder<'a>(pub &'a [u8]);

impl Decoder<'_> {
    pub fn number<T: TryFrom<u64>>(&mut self, field: &'static str) -> Result<T, Damage> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(Damage::Field(field))?;
        self.0 = rest;
        u64::from_le_bytes(*bytes).try_into().map_err(|_| Damage::Field(field))
    }

    pub fn flag(&mut self, field: &'static str) -> Result<bool, Damage> {
        Ok(self.number::<u64>(field)? != 0)
    }

    pub fn text(&mut self, field: &'static str) -> Result<String, Damage> {
        let length = self.number(field)?;
        let (bytes, rest) = self.0.split_at_checked(length).ok_or(Damage::Field(field))?;
        self.0 = rest;
        String::from_utf8(bytes.to_vec()).map_err(|_| Damage::Field(field))
    }

    pub fn list<T>(
        &mut self,
        field: &'static str,
        item: impl Fn(&mut Self) -> Result<T, Damage>,
    ) -> Result<Vec<T>, Damage> {
        (0..self.number::<u16>(field)?).map(|_| item(self)).collect()
    }

    /// Fields that a later minor version added, or their default in an earlier one's chunk.
    pub fn added<T: Default>(
        &mut self,
        fields: impl FnOnce(&mut Self) -> Result<T, Damage>,
    ) -> Result<T, Damage> {
        if self.0.is_empty() { Ok(T::default()) } else { fields(self) }
    }

    pub fn total(&mut self, field: &'static str) -> Result<u64, Damage> {
        Some(self.number(field)?).filter(|&total| total < LARGEST_TOTAL).ok_or(Damage::Field(field))
    }
}

pub(super) fn encode_totals(totals: &Totals) -> Vec<u8> {
    let mut out = Encoder::default();
    out.numbers(&[totals.seen, totals.counted, totals.filtered, totals.lost]);
    out.0
}

pub(super) fn decode_totals(mut input: Decoder) -> Result<Totals, Damage> {
    let mut total = || input.total("set of totals");
    let totals = Totals { seen: total()?, counted: total()?, filtered: total()?, lost: total()? };
    let balanced = totals.seen == totals.counted + totals.filtered + totals.lost;
    balanced.then_some(totals).ok_or(Damage::Field("set of totals"))
}

pub(super) fn encode_epoch(epoch: &Epoch) -> Vec<u8> {
    let (first, last) = epoch.time.unwrap_or_default();
    let mut out = Encoder::default();
    out.numbers(&[epoch.step, epoch.steps, epoch.events, epoch.time.is_some().into(), first, last]);
    out.0
}

pub(super) fn decode_epoch(mut input: Decoder) -> Result<Epoch, Damage> {
    let (step, steps) = (input.number("step")?, input.total("number of steps")?);
    let (events, timed) = (input.total("number of events")?, input.flag("time")?);
    let (first, last) = (input.number("time")?, input.number("time")?);
    if first > last {
        return Err(Damage::Field("time"));
    }
    Ok(Epoch { step, steps, events, time: timed.then_some((first, last)) })
}

pub(super) fn encode_facts(facts: &SourceFacts) -> Vec<u8> {
    let mut out = Encoder::default();
    out.numbers(&match facts.time_unit {
        None => [0, 0],
        Some(TimeUnit::Ticks) => [1, 0],
        Some(TimeUnit::Femtoseconds(tick)) => [2, tick],
    });
    out.numbers(&[facts.cut_short.into(), facts.threads.len() as u64]);
    out.numbers(&facts.threads);
    out.numbers(&[facts.notes.len() as u64]);
    facts.notes.iter().for_each(|note| out.text(note));
    out.numbers(&[facts.receivers.len() as u64]);
    facts.receivers.iter().for_each(|&node| out.numbers(&[node.into()]));
    out.numbers(&[facts.tells_sources_apart.map_or(0, |does| 1 + u64::from(does))]);
    out.numbers(&[facts.metrics as u64]);
    taps::encode(facts, &mut out);
    out.0
}

pub(super) fn decode_facts(mut input: Decoder) -> Result<SourceFacts, Damage> {
    let time_unit = match (input.number::<u8>("time unit")?, input.number("time unit")?) {
        (0, _) => None,
        (1, _) => Some(TimeUnit::Ticks),
        (2, tick) => Some(TimeUnit::Femtoseconds(tick)),
        _ => return Err(Damage::Field("time unit")),
    };
    Ok(SourceFacts {
        time_unit,
        cut_short: input.flag("flag")?,
        threads: input.list("list of threads", |input| input.number("list of threads"))?,
        notes: input.list("list of notes", |input| input.text("list of notes"))?,
        receivers: input
            .added(|input| input.list("list of nodes", |input| input.number("list of nodes")))?,
        tells_sources_apart: match input.added(|input| input.number::<u64>("kind of sources"))? {
            1 => Some(false),
            2 => Some(true),
            _ => None,
        },
        // Later metrics include those that are known here.
        metrics: Metrics::with_code(input.added(|input| input.number("metrics"))?)
            .unwrap_or(Metrics::Latency),
        names: input.added(taps::decode_names)?,
        taps: input.added(taps::decode_taps)?,
    })
}
