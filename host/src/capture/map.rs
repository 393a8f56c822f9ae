//! FRL_map's settings, and the host's sums of bytes and latency, inside chunks.

use hsc_regmap::{Metrics, Profile};

use super::Damage;
use super::payload::{Decoder, Encoder};
use crate::record::NOWHERE;
use crate::{
    ByteAddress, Cue, Kind, Latency, MapRecord, MapSettings, Place, Reason, Scope, Sources, Tally,
    WordAddress,
};

const SETTINGS: &str = "setting of FRL_map";
const SUM: &str = "sum of bytes and latency";

pub(super) fn encode_settings(out: &mut Encoder, map: Option<MapSettings>) {
    out.numbers(&[map.is_some().into()]);
    let Some(MapSettings { range_log2, scope }) = map else { return };
    let (first, last) = scope.window.unwrap_or_default();
    out.numbers(&[range_log2.into(), scope.window.is_some().into()]);
    out.numbers(&[first, last].map(|word| word.to_bytes().get()));
    for (code, address) in [scope.start, scope.stop].map(Cue::encode) {
        out.numbers(&[code.into(), address.to_bytes().get()]);
    }
    out.numbers(&scope.sources.pack().map(u64::from));
}

pub(super) fn decode_settings(
    input: &mut Decoder,
    profile: &Profile,
) -> Result<Option<MapSettings>, Damage> {
    if !input.flag(SETTINGS)? {
        return Ok(None);
    }
    let range_log2 = input.number(SETTINGS)?;
    let window =
        input.flag(SETTINGS)?.then_some((address(input, SETTINGS)?, address(input, SETTINGS)?));
    let mut cue = || {
        Cue::decode(input.number(SETTINGS)?, address(input, SETTINGS)?)
            .ok_or(Damage::Field(SETTINGS))
    };
    let (start, stop, mut ignored) = (cue()?, cue()?, [0; 8]);
    for word in &mut ignored {
        *word = input.number(SETTINGS)?;
    }
    let scope = Scope { window, sources: Sources::unpack(ignored), start, stop };
    let map = MapSettings { range_log2, scope };
    map.check(profile).map(|()| Some(map)).map_err(|_| Damage::Field(SETTINGS))
}

fn address(input: &mut Decoder, field: &'static str) -> Result<WordAddress, Damage> {
    Ok(ByteAddress::new(input.number(field)?).to_word())
}

pub(super) fn encode_sums(sums: &[MapRecord]) -> Vec<u8> {
    let mut out = Encoder::default();
    for &MapRecord { src, kind, place, tally, reason } in sums {
        let Place { dst, base, bytes_log2 } = place.unwrap_or(NOWHERE);
        out.0.extend([src, dst].map(u16::to_le_bytes).as_flattened());
        out.0.extend([kind as u8, bytes_log2, tally.metrics() as u8, reason as u8]);
        out.numbers(&[base.to_bytes().get(), tally.count]);
        out.numbers(tally.bytes.as_slice());
        if let Some(Latency { count, sum, max, waited }) = tally.bytes.and(tally.latency) {
            out.numbers(&[count, sum, max, waited]);
        }
    }
    out.0
}

pub(super) fn decode_sums(mut input: Decoder) -> Result<Vec<MapRecord>, Damage> {
    let mut sums = Vec::new();
    while !input.0.is_empty() {
        sums.push(decode_sum(&mut input)?);
    }
    Ok(sums)
}

fn decode_sum(input: &mut Decoder) -> Result<MapRecord, Damage> {
    let key: u64 = input.number(SUM)?;
    let (src, dst) = (key as u16, (key >> u16::BITS) as u16);
    let [.., kind, bytes_log2, metrics, reason] = key.to_le_bytes();
    let invalid = Damage::Field(SUM);
    let metrics = Metrics::with_code(metrics.into()).ok_or(invalid)?;
    let reason = Reason::with_code(reason.into()).ok_or(invalid)?;
    let place = Some(Place::new(dst, address(input, SUM)?, bytes_log2)).filter(|&it| it != NOWHERE);
    if kind > Kind::Lock as u8 || place.is_some_and(|place| !place.is_aligned()) {
        return Err(invalid);
    }
    let count = input.total(SUM)?;
    let mut number = || input.number::<u64>(SUM);
    let bytes = metrics.has_bytes().then(&mut number).transpose()?;
    let latency = || Ok(Latency::new(number()?, number()?, number()?, number()?));
    let tally = Tally::new(count, bytes, metrics.has_latency().then(latency).transpose()?);
    Ok(MapRecord::new(src, Kind::from_code(kind.into()), place, tally, reason))
}
