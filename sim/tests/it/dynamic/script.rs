//! Sequences of events and commands, written out or drawn from a seed.

use fastrand::Rng;
use hsc_host::{Event, InitWord, Settings, TransactionType, TypeMask, Window, WordAddress};
use hsc_regmap::Profile;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Init(Settings),
    Event(Event),
    SwapAll,
}

/// Enabled, with aligned 4 KiB ranges and reads apart from writes.
pub fn pages(types: &str) -> Settings {
    let types = if types.is_empty() { TypeMask::ALL } else { types.parse().unwrap() };
    Settings::new(InitWord::new(true, 1023, types).unwrap(), Window::Aligned, true)
}

/// A read by node 1 of a page of node 2.
pub fn read(page: u64) -> Event {
    Event::new(1, 2, WordAddress::new(page * 1024 + 5), TransactionType::READ)
}

pub fn write(page: u64) -> Event {
    Event { transaction: TransactionType::WRITE, ..read(page) }
}

pub fn random_type(random: &mut Rng) -> TransactionType {
    let groups: [&[&str]; 3] = [
        &["read", "write", "lock", "move", "fetch", ""],
        &["request", "response", ""],
        &["outgoing", "incoming", ""],
    ];
    let bit = |name: &str| hsc_regmap::transaction::NAMES.iter().position(|known| *known == name);
    let bits = groups
        .iter()
        .filter_map(|group| bit(group[random.usize(..group.len())]))
        .map(|bit| 1 << bit);
    TransactionType::from_bits(bits.sum()).unwrap()
}

pub fn random_settings(random: &mut Rng) -> Settings {
    let maxrange = random.choice([0, 1, 5, 15, 100, 512, 1023]).unwrap();
    let mask = if random.u8(..3) == 0 { random.u16(..512) | random.u16(..512) } else { 0 };
    let init =
        InitWord::new(random.u8(..8) != 0, maxrange, TypeMask::from_bits(mask).unwrap()).unwrap();
    Settings::new(
        init,
        if random.bool() { Window::Aligned } else { Window::Anchored },
        random.bool(),
    )
}

/// Events on a few more ranges than the monitor holds, some at the ends of the address space.
///
/// Many repeat one of the last three events, which is then just being allocated, or the one whose
/// turn it is to be evicted.
pub fn random_events(random: &mut Rng, profile: Profile, count: usize) -> Vec<Event> {
    let last_address = (1 << profile.address_bits) - 1;
    let last_id = (1 << profile.id_bits) - 1;
    let pool: Vec<_> = (0..profile.entries + random.usize(1..8))
        .map(|_| {
            let address = match random.u8(..6) {
                0 => random.u64(..2048),
                1 => last_address - random.u64(..2048),
                // Differs from zero in one bit, which a comparator must not miss.
                2 => 1 << random.u32(..profile.address_bits),
                _ => random.u64(..=last_address),
            };
            let mut id = || random.choice([0, 0, 1, last_id / 2 + 1, last_id]).unwrap();
            Event::new(id(), id(), WordAddress::new(address), random_type(random))
        })
        .collect();
    let mut events: Vec<Event> = Vec::new();
    let mut turn = 0;
    while events.len() < count {
        let mut event = match random.u8(..10) {
            0..3 if events.len() >= 3 => events[events.len() - random.usize(1..=3)],
            3..5 => pool[random.usize(..pool.len())],
            _ => {
                turn += 1;
                pool[turn % pool.len()]
            }
        };
        if random.u8(..8) == 0 {
            let nudge = random.choice([-1024, -6, -1, 1, 5, 6, 100, 101, 1023]).unwrap();
            event.address = WordAddress::new(
                event.address.get().saturating_add_signed(nudge).min(last_address),
            );
        }
        if random.u8(..16) == 0 {
            event.transaction = random_type(random);
        }
        events.push(event);
    }
    events
}

/// Three runs of events under different settings. Not every change of settings follows a flush.
pub fn random_script(seed: u64, profile: Profile) -> Vec<Step> {
    let mut random = Rng::with_seed(seed);
    let mut script = Vec::new();
    for events in
        random_events(&mut random, profile, 30 * profile.entries).chunks(10 * profile.entries)
    {
        script.push(Step::Init(random_settings(&mut random)));
        script.extend(events.iter().copied().map(Step::Event));
        if random.bool() {
            script.push(Step::SwapAll);
        }
    }
    script.push(Step::SwapAll);
    script
}

/// Counts one range up to an overflow, with back-to-back events of both kinds around it.
pub fn overflow_script(profile: Profile) -> Vec<Step> {
    let others = (1..profile.entries as u64).map(read);
    let events = (others.chain(std::iter::repeat_n(read(0), 65535))).chain([
        read(0),
        read(0),
        read(100),
        read(0),
        read(1),
    ]);
    [Step::Init(pages(""))]
        .into_iter()
        .chain(events.map(Step::Event))
        .chain([Step::SwapAll])
        .collect()
}
