//! The model's records, against the rules written out the slow and obvious way.

use hsc_host::{
    Driver, DynamicRecord, Event, EventList, InitWord, Kind, Reason, Record, Settings,
    TransactionType, TypeMask, Window, WordAddress, replay,
};
use hsc_regmap::{Build, Profile};
use hsc_sim::{Model, workload};

fn obvious_records(profile: Profile, settings: Settings, events: &[Event]) -> Vec<Record> {
    let size = settings.range_words();
    let mut slots: Vec<Option<(DynamicRecord, usize)>> = vec![None; profile.entries];
    let mut records = Vec::new();
    for (now, event) in events.iter().enumerate() {
        if !settings.init.types().passes(event.transaction) {
            continue;
        }
        let (src, dst, address) = (event.src, event.dst, event.address.get());
        let kind = if settings.split { event.transaction.kind() } else { Kind::Unknown };
        let holds_it = |(entry, _): (DynamicRecord, _)| {
            (entry.src, entry.dst, entry.kind) == (src, dst, kind)
                && (entry.base.get()..entry.base.get() + size).contains(&address)
        };
        let slot = slots.iter().position(|slot| slot.is_some_and(holds_it)).unwrap_or_else(|| {
            // A free slot sorts before every used one, and the first of equals wins.
            let slot = (0..slots.len()).min_by_key(|&n| slots[n].map(|(_, used)| used)).unwrap();
            let evicted = slots[slot].take();
            records.extend(
                evicted.map(|(entry, _)| DynamicRecord { reason: Reason::Evicted, ..entry }),
            );
            slot
        });
        let offset = if settings.window == Window::Aligned { address % size } else { 0 };
        let base = WordAddress::new(address - offset);
        let fresh = DynamicRecord { src, dst, base, count: 0, kind, reason: Reason::Flushed };
        let (entry, used) = slots[slot].get_or_insert((fresh, now));
        entry.count += 1;
        *used = now;
        if entry.count == 65535 {
            records.push(DynamicRecord { reason: Reason::Overflow, ..*entry });
            slots[slot] = None;
        }
    }
    records.extend(slots.into_iter().flatten().map(|(entry, _)| entry));
    records.into_iter().map(Record::Dynamic).collect()
}

fn model_records(build: Build, settings: Settings, events: &[Event]) -> Vec<Record> {
    let mut driver = Driver::probe(Model::new(build).unwrap()).unwrap();
    let mut records = Vec::new();
    replay(&mut driver, settings, &mut EventList::new(events), &mut records).unwrap();
    records
}

#[test]
fn random_traffic_gives_the_obvious_records_through_any_ring() {
    let types = [TransactionType::READ, TransactionType::MOVE, TransactionType::LOCK];
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut build = Build::new(*random.choice(Profile::ALL).unwrap());
        (build.ring_depth, build.fifo_depth) = (4 << random.u32(..6), 4 << random.u32(..6));
        let profile = build.profile;
        let anchored = profile.can_anchor() && random.bool();
        let window = if anchored { Window::Anchored } else { Window::Aligned };
        let mask = random.choice(["all", "read+move"]).unwrap().parse().unwrap();
        let init = InitWord::new(true, random.u64(..40), mask).unwrap();
        let settings = Settings::new(init, window, random.bool());

        let (last, spread) = ((1 << profile.address_bits) - 1, random.u64(1..400));
        let event = |_| {
            let address = WordAddress::new(last - random.u64(..spread));
            Event::new(
                random.u16(..2),
                31 * random.u16(..2),
                address,
                random.choice(types).unwrap(),
            )
        };
        let events: Vec<Event> = (0..1500).map(event).collect();
        let expected = obvious_records(profile, settings, &events);
        assert_eq!(model_records(build, settings, &events), expected, "seed {seed}");
    }
}

#[test]
fn an_overflow_frees_its_slot_and_the_ring_pointers_wrap() {
    let at = |word| Event::new(0, 0, WordAddress::new(word), TransactionType::READ);
    let events: Vec<Event> = (1..70_000).flat_map(|word| [at(0), at(word)]).collect();
    let settings =
        Settings::new(InitWord::new(true, 0, TypeMask::ALL).unwrap(), Window::Aligned, true);
    for &profile in Profile::ALL {
        let records = model_records(Build::new(profile), settings, &events);
        let reasons = records.iter().filter_map(Record::as_dynamic).map(|record| record.reason);
        assert_eq!(reasons.filter(|&reason| reason == Reason::Overflow).count(), 1);
        assert!(records == obvious_records(profile, settings, &events), "{profile}");
    }
}

#[test]
fn the_demos_program_gets_one_result_from_every_interleaving() {
    let first = workload::heat(0);
    assert!(first.change > 0);
    assert_eq!(workload::heat(0), first);
    for seed in 1..20 {
        let run = workload::heat(seed);
        assert_ne!(run.events, first.events);
        assert_eq!(run.change, first.change);
    }
}
