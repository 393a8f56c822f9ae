//! What a replay learns in front of the monitor, inside chunks: a cache's work, and handovers.

use super::Damage;
use super::payload::{Decoder, Encoder};
use crate::{ByteAddress, Cache, CacheCounts, CacheUse, Handovers, Place};

const CACHE: &str = "cache";
const HANDOVERS: &str = "row of handovers";

pub(super) fn encode_cache(out: &mut Encoder, cache: Option<Cache>) {
    out.numbers(&cache.map_or([0; 3], |it| [it.bytes(), it.ways(), it.line()]));
}

pub(super) fn decode_cache(input: &mut Decoder) -> Result<Option<Cache>, Damage> {
    let (bytes, ways, line) = (input.number(CACHE)?, input.number(CACHE)?, input.number(CACHE)?);
    let cache = (bytes > 0).then(|| Cache::new(bytes, ways, line));
    cache.transpose().map_err(|_| Damage::Field(CACHE))
}

pub(super) fn encode_uses(uses: &[CacheUse]) -> Vec<u8> {
    encode_rows(uses, |&CacheUse { src, place, counts }, out| {
        encode_place(out, place);
        let CacheCounts { accesses, fills, write_backs, dirty } = counts;
        out.numbers(&[src.into(), accesses, fills, write_backs, dirty]);
    })
}

pub(super) fn decode_uses(mut input: Decoder) -> Result<Vec<CacheUse>, Damage> {
    input.list(CACHE, |input| {
        let (place, src) = (decode_place(input, CACHE)?, input.number(CACHE)?);
        let mut total = || input.total(CACHE);
        let (accesses, fills, write_backs, dirty) = (total()?, total()?, total()?, total()?);
        Ok(CacheUse { src, place, counts: CacheCounts { accesses, fills, write_backs, dirty } })
    })
}

pub(super) fn encode_handovers(rows: &[Handovers]) -> Vec<u8> {
    encode_rows(rows, |row, out| {
        encode_place(out, row.place);
        out.numbers(&[row.count, row.is_false_sharing.map_or(0, |is| 1 + u64::from(is))]);
    })
}

pub(super) fn decode_handovers(mut input: Decoder) -> Result<Vec<Handovers>, Damage> {
    input.list(HANDOVERS, |input| {
        let (place, count) = (decode_place(input, HANDOVERS)?, input.total(HANDOVERS)?);
        let verdicts = [None, Some(false), Some(true)];
        let verdict = verdicts.get(input.number::<usize>(HANDOVERS)?);
        Ok(Handovers::new(place, count, *verdict.ok_or(Damage::Field(HANDOVERS))?))
    })
}

fn encode_rows<T>(rows: &[T], encode: impl Fn(&T, &mut Encoder)) -> Vec<u8> {
    let mut out = Encoder::default();
    out.numbers(&[rows.len() as u64]);
    rows.iter().for_each(|row| encode(row, &mut out));
    out.0
}

fn encode_place(out: &mut Encoder, place: Place) {
    out.numbers(&[place.dst.into(), place.base.to_bytes().get(), place.bytes_log2.into()]);
}

fn decode_place(input: &mut Decoder, field: &'static str) -> Result<Place, Damage> {
    let (dst, address) = (input.number(field)?, ByteAddress::new(input.number(field)?));
    let place = Place::new(dst, address.to_word(), input.number(field)?);
    place.is_aligned().then_some(place).ok_or(Damage::Field(field))
}
