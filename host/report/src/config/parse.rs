//! From TOML to events and counters that make sense, however many they are.

use std::ops::RangeInclusive;

use hsc_host::{ByteAddress, PageEntry, StatIndex, TypeMask, WordAddress, text};
use hsc_regmap::Profile;
use toml::de::DeTable;

use crate::document::error::{ConfigFault, Placed, Span, advice};
use crate::document::section::{Section, Value, check_keys};

const WORD: u64 = WordAddress::BYTES;

pub(super) struct Wishes {
    pub events: Vec<Event>,
    pub counters: Vec<Counter>,
}

pub(super) struct Event {
    name: String,
    /// The place of its name.
    pub span: Span,
    pub node: u8,
    pub from: u64,
    pub to: u64,
    pub types: TypeMask,
}

pub(super) struct Counter {
    pub name: String,
    /// The place of its name.
    pub span: Span,
    pub count: Source,
    pub start: Option<Source>,
    pub stop: Option<Source>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// A position in [`Wishes::events`].
    Event(usize),
    Global(StatIndex),
}

pub(super) fn parse(text: &str, profile: &Profile) -> Result<Wishes, Placed> {
    let root = DeTable::parse(text).map_err(|error| {
        ConfigFault::Syntax(error.message().to_owned()).at(error.span().unwrap_or_default())
    })?;
    let root = root.get_ref();
    check_keys(root, &["event", "counter"])?;

    let mut events: Vec<Event> = Vec::new();
    for section in Section::all(root, "event", &["name", "node", "from", "to", "type"])? {
        let event = Event::read(&section, profile)?;
        if let Some(first) = events.iter().find(|first| first.name == event.name) {
            return Err(duplicate("event", event.name, event.span, &first.span));
        }
        events.iter().try_for_each(|earlier| event.check_apart_from(earlier))?;
        events.push(event);
    }
    let mut counters: Vec<Counter> = Vec::new();
    for section in Section::all(root, "counter", &["name", "count", "start", "stop"])? {
        let counter = Counter::read(&section, &events)?;
        if let Some(first) = counters.iter().find(|first| first.name == counter.name) {
            return Err(duplicate("counter", counter.name, counter.span, &first.span));
        }
        counters.push(counter);
    }
    if counters.is_empty() {
        return Err(ConfigFault::NoCounter.at(0..0));
    }
    Ok(Wishes { events, counters })
}

fn duplicate(kind: &'static str, name: String, span: Span, first: &Span) -> Placed {
    ConfigFault::Duplicate(kind, name).at(span).beside(first.clone(), "the first")
}

impl Event {
    fn read(section: &Section, profile: &Profile) -> Result<Self, Placed> {
        let name = section.required("name")?;
        if global_number(name.name()?).is_some() {
            return Err(name.must_be("a name that does not start with `global:`"));
        }
        let node = section.optional("node").map_or(Ok(0), |node| read_node(&node, profile))?;
        let (lower, upper) = (section.required("from")?, section.required("to")?);
        let (from, to) = (read_address(&lower, profile)?, read_address(&upper, profile)?);
        if from > to {
            let fault = ConfigFault::Reversed(ByteAddress::new(from), ByteAddress::new(to));
            return Err(fault.at(upper.span()).beside(lower.span(), "the start"));
        }
        check_aligned(from, 0, ("from", "first")).map_err(|fault| fault.at(lower.span()))?;
        check_aligned(to, WORD - 1, ("to", "last")).map_err(|fault| fault.at(upper.span()))?;
        let types = section.optional("type").map_or(Ok(TypeMask::ALL), |types| types.types())?;
        Ok(Self { name: name.name()?.to_owned(), span: name.span(), node, from, to, types })
    }

    /// The numbers of the pages that it touches.
    pub fn pages(&self) -> RangeInclusive<u64> {
        self.from / PageEntry::BYTES..=self.to / PageEntry::BYTES
    }

    pub fn page_count(&self) -> u64 {
        self.pages().end() - self.pages().start() + 1
    }

    fn check_apart_from(&self, earlier: &Self) -> Result<(), Placed> {
        let (from, to) = (self.from.max(earlier.from), self.to.min(earlier.to));
        if self.node != earlier.node || from > to || !self.types.overlaps(earlier.types) {
            return Ok(());
        }
        let [from, to] = [from, to].map(ByteAddress::new);
        let fault = ConfigFault::Overlap(earlier.name.clone(), self.name.clone(), from, to);
        Err(fault.at(self.span.clone()).beside(earlier.span.clone(), "the other"))
    }
}

fn check_aligned(
    bound: u64,
    remainder: u64,
    (key, end): (&'static str, &'static str),
) -> Result<(), ConfigFault> {
    if bound % WORD == remainder {
        return Ok(());
    }
    let same_word = bound - bound % WORD + remainder;
    let other =
        if same_word < bound { same_word.checked_add(WORD) } else { same_word.checked_sub(WORD) };
    let advice = match other {
        Some(other) => format!("{:#x} or {:#x}", other.min(same_word), other.max(same_word)),
        None => format!("{same_word:#x}"),
    };
    Err(ConfigFault::Unaligned { key, end, given: ByteAddress::new(bound), advice })
}

fn read_node(value: &Value, profile: &Profile) -> Result<u8, Placed> {
    let last = |profile: &Profile| (1 << profile.static_node_bits) - 1;
    let node = value.number()?;
    check_width(node, last, profile, "node", |node| node.to_string())
        .map_err(|fault| fault.at(value.span()))?;
    Ok(node as u8)
}

fn read_address(value: &Value, profile: &Profile) -> Result<u64, Placed> {
    let last = |profile: &Profile| ((1 << profile.static_address_bits) - 1) * WORD + (WORD - 1);
    let address = value.bytes()?;
    check_width(address, last, profile, "address", |address| format!("{address:#x}"))
        .map_err(|fault| fault.at(value.span()))?;
    Ok(address)
}

fn check_width(
    number: u64,
    last: fn(&Profile) -> u64,
    profile: &Profile,
    noun: &str,
    show: fn(u64) -> String,
) -> Result<(), ConfigFault> {
    if number <= last(profile) {
        return Ok(());
    }
    let advice = match Profile::ALL.iter().find(|wider| number <= last(wider)) {
        Some(wider) => format!("profile {wider} takes it"),
        None => "no profile takes it, so number the nodes from 0".to_owned(),
    };
    let what = format!("{noun} {}", show(number));
    Err(ConfigFault::TooWide { what, profile: profile.name, last: show(last(profile)), advice })
}

impl Counter {
    fn read(section: &Section, events: &[Event]) -> Result<Self, Placed> {
        let name = section.required("name")?;
        let count = Source::read(&section.required("count")?, events)?;
        let switch = |key| section.optional(key).map(|value| Source::read_switch(&value, events));
        let (start, stop) = (switch("start").transpose()?, switch("stop").transpose()?);
        if let Some(value) = section.optional("stop").filter(|_| start == stop) {
            return Err(ConfigFault::NeverOn.at(value.span()));
        }
        Ok(Self { name: name.name()?.to_owned(), span: name.span(), count, start, stop })
    }
}

impl Source {
    fn read(value: &Value, events: &[Event]) -> Result<Self, Placed> {
        let name = value.name()?;
        let shown = || text::excerpt(name.as_bytes());
        if let Some(digits) = global_number(name) {
            let global = text::number(digits.trim().as_bytes()).and_then(StatIndex::new);
            return global
                .map(Self::Global)
                .ok_or_else(|| ConfigFault::Global(shown()).at(value.span()));
        }
        events.iter().position(|event| event.name == name).map(Self::Event).ok_or_else(|| {
            let known: Vec<&str> = events.iter().map(|event| event.name.as_str()).collect();
            ConfigFault::UnknownEvent(shown(), advice(name, &known)).at(value.span())
        })
    }

    /// A `start` or `stop`. A control register names one entry, and so one page.
    fn read_switch(value: &Value, events: &[Event]) -> Result<Self, Placed> {
        match Self::read(value, events)? {
            Self::Event(position) if events[position].page_count() > 1 => {
                let event = &events[position];
                let fault = ConfigFault::SplitTrigger(event.name.clone(), event.page_count());
                Err(fault.at(value.span()).beside(event.span.clone(), "the event"))
            }
            source => Ok(source),
        }
    }
}

/// What follows `global:`, if the name starts with that.
fn global_number(name: &str) -> Option<&str> {
    let (prefix, number) = name.split_once(':')?;
    prefix.trim().eq_ignore_ascii_case("global").then_some(number)
}
