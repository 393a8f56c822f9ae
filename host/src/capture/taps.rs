//! The names of sources and taps, as fields at the end of the facts.

use std::collections::BTreeMap;

use super::Damage;
use super::payload::{Decoder, Encoder};
use crate::{SourceFacts, TapFacts};

const NAMES: &str = "list of names";
const TAPS: &str = "list of taps";

pub(super) fn encode(facts: &SourceFacts, out: &mut Encoder) {
    out.numbers(&[facts.names.len() as u64]);
    for (&source, name) in &facts.names {
        out.numbers(&[source.into()]);
        out.text(name);
    }
    out.numbers(&[facts.taps.len() as u64]);
    for tap in &facts.taps {
        out.text(&tap.name);
        out.text(&tap.protocol);
        let (first, last) = tap.sources.clone().into_inner();
        out.numbers(&[first.into(), last.into(), tap.clock.is_some().into()]);
        out.text(tap.clock.as_deref().unwrap_or_default());
        for total in [tap.seen, tap.lost] {
            out.numbers(&[total.is_some().into(), total.unwrap_or_default()]);
        }
    }
}

pub(super) fn decode_names(input: &mut Decoder) -> Result<BTreeMap<u16, String>, Damage> {
    let names = input.list(NAMES, |input| Ok((input.number(NAMES)?, input.text(NAMES)?)))?;
    let is_rising = names.is_sorted_by(|one, next| one.0 < next.0);
    is_rising.then(|| names.into_iter().collect()).ok_or(Damage::Field(NAMES))
}

pub(super) fn decode_taps(input: &mut Decoder) -> Result<Vec<TapFacts>, Damage> {
    let taps = input.list(TAPS, decode_tap)?;
    let mut ends: Vec<_> = taps.iter().map(|tap| tap.sources.clone().into_inner()).collect();
    ends.sort_unstable();
    let are_apart = ends.is_sorted_by(|one, next| one.1 < next.0);
    let have_sources = ends.iter().all(|(first, last)| first <= last);
    (are_apart && have_sources).then_some(taps).ok_or(Damage::Field(TAPS))
}

fn decode_tap(input: &mut Decoder) -> Result<TapFacts, Damage> {
    let (name, protocol) = (input.text(TAPS)?, input.text(TAPS)?);
    let sources = input.number(TAPS)?..=input.number(TAPS)?;
    let clock = input.flag(TAPS)?.then_some(input.text(TAPS)?);
    let mut total = || Ok(input.flag(TAPS)?.then_some(input.total(TAPS)?));
    Ok(TapFacts { name, protocol, sources, clock, seen: total()?, lost: total()? })
}
