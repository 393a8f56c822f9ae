//! Gives events and counters their places in FRL_stat's tables, in the order of the file.

use hsc_host::{
    ByteAddress, CounterControl, EventEntry, PageEntry, StatIndex, StaticTables, Trigger,
    WordAddress,
};
use hsc_regmap::Profile;
use hsc_regmap::reg::STAT_ENTRIES;

use super::parse::{Counter, Event, Source, Wishes};
use super::{NamedCounter, StaticConfig};
use crate::document::error::{ConfigFault, Placed, Span};

pub(super) fn allocate(wishes: &Wishes, profile: &Profile) -> Result<StaticConfig, Placed> {
    let Wishes { events, counters } = wishes;
    let mut is_used = vec![false; events.len()];
    for counter in counters {
        for source in [Some(counter.count), counter.start, counter.stop] {
            if let Some(Source::Event(position)) = source {
                is_used[position] = true;
            }
        }
    }
    let used = || events.iter().enumerate().filter(|&(position, _)| is_used[position]);
    let too_many = |needed, what, span: &Span| ConfigFault::TooMany(needed, what).at(span.clone());

    let mut tables = StaticTables::default();
    let mut entries = vec![Vec::new(); events.len()];
    // The pages come first, so that a range which is simply too large is told as that.
    for (_, event) in used() {
        if !event.pages().all(|number| place_page(&mut tables, event, number).is_some()) {
            let needed = distinct_pages(used().map(|(_, event)| event));
            return Err(too_many(needed, "pages", &event.span));
        }
    }
    for (position, event) in used() {
        for number in event.pages() {
            let entry = place_page(&mut tables, event, number)
                .map(|page| entry_in_page(event, number, page))
                .transpose()?;
            let index =
                entry.and_then(|entry| place(&mut tables.events, entry)).ok_or_else(|| {
                    let needed = used().map(|(_, event)| u128::from(event.page_count())).sum();
                    too_many(needed, "event entries", &event.span)
                })?;
            entries[position].push(Trigger::Event(index));
        }
    }

    let triggers = |source| match source {
        Source::Event(position) => entries[position].clone(),
        Source::Global(global) => vec![Trigger::Global(global)],
    };
    let mut free = StatIndex::all();
    let mut named = Vec::new();
    for Counter { name, span, count, start, stop } in counters {
        let [enable, disable] =
            [start, stop].map(|source| source.map(|source| triggers(source)[0]));
        let mut parts = Vec::new();
        for trigger in triggers(*count) {
            let index = free.next().ok_or_else(|| {
                let needed = counters.iter().map(|counter| triggers(counter.count).len() as u128);
                too_many(needed.sum(), "counters", span)
            })?;
            tables.counters[index.get()] = CounterControl { enable, disable, count: Some(trigger) };
            parts.push(index);
        }
        named.push(NamedCounter { name: name.clone(), parts });
    }
    let words = tables.pack(profile).map_err(|error| ConfigFault::Table(error).at(0..0))?;
    Ok(StaticConfig { profile: *profile, tables, words, counters: named })
}

/// The index of an entry in a table that fills from the front, if it is there or there is room.
fn place<T: Copy + PartialEq>(
    table: &mut [Option<T>; STAT_ENTRIES],
    entry: T,
) -> Option<StatIndex> {
    StatIndex::all().find(|index| *table[index.get()].get_or_insert(entry) == entry)
}

fn place_page(tables: &mut StaticTables, event: &Event, number: u64) -> Option<StatIndex> {
    let page = PageEntry::new(event.node, ByteAddress::new(number * PageEntry::BYTES));
    place(&mut tables.pages, page)
}

fn entry_in_page(event: &Event, number: u64, page: StatIndex) -> Result<EventEntry, Placed> {
    let word = |byte: u64| {
        let offset = byte.saturating_sub(number * PageEntry::BYTES).min(PageEntry::BYTES - 1);
        (offset / WordAddress::BYTES) as u16
    };
    EventEntry::new(page, word(event.from)..=word(event.to), event.types)
        .map_err(|error| ConfigFault::Table(error).at(event.span.clone()))
}

/// Counts without listing them, since one range can have 2^52.
fn distinct_pages<'a>(events: impl Iterator<Item = &'a Event>) -> u128 {
    let mut runs: Vec<_> = events.map(|event| (event.node, event.pages().into_inner())).collect();
    runs.sort_unstable();
    let (mut total, mut uncounted) = (0, (0, 0));
    for (node, (first, last)) in runs {
        let (_, first) = uncounted.max((node, first));
        total += u128::from((last + 1).saturating_sub(first));
        uncounted = uncounted.max((node, last + 1));
    }
    total
}
