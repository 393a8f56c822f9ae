//! FRL_dyn as its rules read, with no thought for speed and no bit positions.

use hsc_host::{DynamicRecord, Event, Kind, Reason, Record, Settings, Totals, Window, WordAddress};
use hsc_regmap::transaction::NAMES;
use hsc_regmap::{Core, Profile};

use super::script::Step;

const GROUPS: [&[&str]; 3] = [
    &["read", "write", "lock", "move", "fetch"],
    &["request", "response"],
    &["outgoing", "incoming"],
];

fn names(bits: u16) -> Vec<&'static str> {
    NAMES
        .iter()
        .enumerate()
        .filter(|(bit, _)| bits >> bit & 1 == 1)
        .map(|(_, name)| *name)
        .collect()
}

/// Whether, in every group, the mask has the event's name or no name at all.
pub fn passes(mask: u16, event: &Event) -> bool {
    let (mask, event) = (names(mask), names(event.transaction.bits()));
    GROUPS.iter().all(|group| {
        let wanted: Vec<_> = mask.iter().filter(|name| group.contains(name)).collect();
        wanted.is_empty() || wanted.iter().any(|name| event.contains(name))
    })
}

struct Entry {
    record: DynamicRecord,
    last_counted: u64,
}

#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub records: Vec<Record>,
    pub totals: Totals,
}

struct Reference {
    profile: Profile,
    settings: Settings,
    slots: Vec<Option<Entry>>,
    outcome: Outcome,
}

/// What the monitor must give for a script.
pub fn expected(profile: Profile, script: &[Step]) -> Outcome {
    let slots = (0..profile.entries).map(|_| None).collect();
    let mut monitor =
        Reference { profile, settings: Settings::default(), slots, outcome: Outcome::default() };
    for step in script {
        match step {
            Step::Init(settings) => monitor.settings = *settings,
            Step::Event(event) => monitor.take(event),
            Step::SwapAll => {
                (0..profile.entries).for_each(|slot| monitor.swap_out(slot, Reason::Flushed))
            }
        }
    }
    monitor.outcome
}

impl Reference {
    fn take(&mut self, event: &Event) {
        if !self.settings.init.enable() {
            return;
        }
        self.outcome.totals.seen += 1;
        if !passes(self.settings.init.types().bits(), event) {
            self.outcome.totals.filtered += 1;
            return;
        }
        self.outcome.totals.counted += 1;

        let pipeline = self.profile.core == Core::Pipeline;
        let address = event.address.get();
        let mut words = u64::from(self.settings.init.maxrange()) + 1;
        let mut base = address;
        if pipeline || self.settings.window == Window::Aligned {
            words = words.next_power_of_two();
            base = address / words * words;
        }
        let kind = self.kind(event);
        let matches = |slot: &Option<Entry>| {
            slot.as_ref().is_some_and(|Entry { record, .. }| {
                let first = record.base.get();
                let inside = if pipeline {
                    first == base
                } else {
                    (first..first + words).contains(&address)
                };
                inside && (record.src, record.dst, record.kind) == (event.src, event.dst, kind)
            })
        };
        let slot = self.slots.iter().position(matches).unwrap_or_else(|| {
            let slot = self.vacate();
            let (src, dst, base) = (event.src, event.dst, WordAddress::new(base));
            let record = DynamicRecord { src, dst, base, count: 0, kind, reason: Reason::Flushed };
            self.slots[slot] = Some(Entry { record, last_counted: 0 });
            slot
        });
        let entry = self.slots[slot].as_mut().unwrap();
        entry.record.count += 1;
        entry.last_counted = self.outcome.totals.counted;
        if entry.record.count == 65535 {
            self.swap_out(slot, Reason::Overflow);
        }
    }

    fn kind(&self, event: &Event) -> Kind {
        match names(event.transaction.bits()).iter().find(|name| GROUPS[0].contains(name)) {
            _ if !self.settings.split => Kind::Unknown,
            Some(&("read" | "fetch")) => Kind::Read,
            Some(&("write" | "move")) => Kind::Write,
            Some(_) => Kind::Lock,
            None => Kind::Unknown,
        }
    }

    fn vacate(&mut self) -> usize {
        self.slots.iter().position(Option::is_none).unwrap_or_else(|| {
            let age = |&slot: &usize| self.slots[slot].as_ref().unwrap().last_counted;
            let oldest = (0..self.slots.len()).min_by_key(age).unwrap();
            self.swap_out(oldest, Reason::Evicted);
            oldest
        })
    }

    fn swap_out(&mut self, slot: usize, reason: Reason) {
        if let Some(entry) = self.slots[slot].take() {
            self.outcome.records.push(Record::Dynamic(DynamicRecord { reason, ..entry.record }));
        }
    }
}
