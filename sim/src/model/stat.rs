//! FRL_stat, without its clock.

use std::collections::VecDeque;

use hsc_host::{
    CounterControl, Event, EventEntry, PageEntry, Reason, StatIndex, StaticRecord, Trigger,
    WordAddress,
};
use hsc_regmap::Profile;
use hsc_regmap::code::opcode;
use hsc_regmap::reg::{
    self, STAT_ENTRIES, command, stat_live, stat_overflow, stat_overflow_seen, stat_page,
    stat_timer_event,
};

use super::ring::{Ring, packed};

#[derive(Clone, Copy, Debug, Default)]
struct Counter {
    control: CounterControl,
    off: bool,
    count: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Static {
    profile: Profile,
    pub enabled: bool,
    /// The events that it missed beside another counter.
    pub lost: u64,
    /// A page's two words as written, since they can come in either order.
    page_words: [[u32; 2]; STAT_ENTRIES],
    pages: [Option<PageEntry>; STAT_ENTRIES],
    events: [Option<EventEntry>; STAT_ENTRIES],
    counters: [Counter; STAT_ENTRIES],
    timer_period: u32,
    timer_global: StatIndex,
    /// The events since the timer's last tick.
    elapsed: u32,
    /// Records that are not in the ring yet.
    backlog: VecDeque<StaticRecord>,
    last_overflow: StatIndex,
    overflows: u16,
    overflows_seen: u16,
}

impl Static {
    pub fn new(profile: Profile) -> Self {
        Self {
            profile,
            enabled: false,
            lost: 0,
            page_words: Default::default(),
            pages: Default::default(),
            events: Default::default(),
            counters: Default::default(),
            timer_period: 0,
            timer_global: StatIndex::default(),
            elapsed: 0,
            backlog: VecDeque::new(),
            last_overflow: StatIndex::default(),
            overflows: 0,
            overflows_seen: 0,
        }
    }

    /// Takes a bus event, and returns whether it matched an event entry.
    pub fn take(&mut self, event: &Event) -> bool {
        let entry = self.entry_of(event);
        if let Some(entry) = entry {
            self.fire(Trigger::Event(entry));
        }
        if self.timer_period != 0 {
            self.elapsed += 1;
            if self.elapsed >= self.timer_period {
                self.elapsed = 0;
                self.fire(Trigger::Global(self.timer_global));
            }
        }
        entry.is_some()
    }

    fn entry_of(&self, event: &Event) -> Option<StatIndex> {
        let address = event.address.to_bytes();
        let wanted = Some(PageEntry::new(event.dst.try_into().ok()?, address));
        let page = self.pages.iter().position(|&page| page == wanted)?;
        let offset = (address.get() % PageEntry::BYTES / WordAddress::BYTES) as u16;
        StatIndex::all().find(|index| {
            self.events[index.get()].is_some_and(|entry| {
                entry.page().get() == page
                    && entry.words().contains(&offset)
                    && entry.types().passes(event.transaction)
            })
        })
    }

    /// Takes a command, and the enable that an INIT would give.
    pub fn execute(&mut self, word: u32, enable: bool) {
        let argument = StatIndex::in_field(command::ARGUMENT, word.into());
        match command::OPCODE.get(word) {
            opcode::INIT => self.enabled = enable,
            opcode::SWAP_ALL => {
                StatIndex::all().for_each(|counter| self.swap(counter, Reason::Flushed));
            }
            opcode::GLOBAL if self.enabled => self.fire(Trigger::Global(argument)),
            opcode::SWAP_COUNTER => self.swap(argument, Reason::Flushed),
            _ => {}
        }
    }

    pub fn fire(&mut self, trigger: Trigger) {
        let trigger = Some(trigger);
        for index in StatIndex::all() {
            let counter = &mut self.counters[index.get()];
            let CounterControl { enable, disable, count } = counter.control;
            counter.count += u16::from(!counter.off && count == trigger);
            counter.off = disable == trigger || (counter.off && enable != trigger);
            if counter.count == u16::MAX {
                self.swap(index, Reason::Overflow);
            }
        }
    }

    /// Swaps a counter out, unless it is zero.
    fn swap(&mut self, counter: StatIndex, reason: Reason) {
        let count = std::mem::take(&mut self.counters[counter.get()].count);
        if count != 0 {
            self.backlog.push_back(StaticRecord { counter, count, reason });
        }
    }

    /// Writes as many waiting records as the ring has room for.
    pub fn emit(&mut self, ring: &mut Ring) {
        while !ring.is_full()
            && let Some(record) = self.backlog.pop_front()
        {
            ring.push(packed(&record.fields(&self.profile)));
            if record.reason == Reason::Overflow {
                self.last_overflow = record.counter;
                self.overflows = self.overflows.wrapping_add(1);
            }
        }
    }

    /// Whether a record waits for room in the ring.
    pub fn is_blocked(&self) -> bool {
        !self.backlog.is_empty()
    }

    /// Whether it can count beside another counter, where `depth` of its records can wait.
    pub fn has_room(&self, depth: u32) -> bool {
        self.backlog.len() < depth as usize
    }

    /// Whether the overflow interrupt stands.
    pub fn interrupt(&self) -> bool {
        self.overflows != self.overflows_seen
    }

    pub fn read(&self, offset: u32) -> Option<u32> {
        let (table, index) = split(offset);
        let Counter { control, off, count } = self.counters[index];
        Some(match (table, offset) {
            (stat_page::OFFSET, _) => self.pages[index].map_or(0, |page| page.pack()[0]),
            (reg::stat_page_high::OFFSET, _) => self.page_words[index][1],
            (reg::stat_event::OFFSET, _) => self.events[index].map_or(0, EventEntry::pack),
            (reg::stat_enable::OFFSET, _) => control.enable.map_or(0, Trigger::pack),
            (reg::stat_disable::OFFSET, _) => control.disable.map_or(0, Trigger::pack),
            (reg::stat_count::OFFSET, _) => control.count.map_or(0, Trigger::pack),
            (stat_live::OFFSET, _) => {
                stat_live::COUNT.put(count.into()) | stat_live::ON.put((!off).into())
            }
            (_, reg::stat_timer_period::OFFSET) => self.timer_period,
            (_, stat_timer_event::OFFSET) => {
                stat_timer_event::NUMBER.put(self.timer_global.get() as u32)
            }
            (_, stat_overflow::OFFSET) => {
                stat_overflow::INDEX.put(self.last_overflow.get() as u32)
                    | stat_overflow::OVERFLOWS.put(self.overflows.into())
            }
            (_, stat_overflow_seen::OFFSET) => {
                stat_overflow_seen::OVERFLOWS.put(self.overflows_seen.into())
            }
            _ => return None,
        })
    }

    pub fn write(&mut self, offset: u32, word: u32, enabled: bool) {
        let (table, index) = split(offset);
        let counter = &mut self.counters[index];
        match (table, offset) {
            (_, stat_overflow_seen::OFFSET) => {
                self.overflows_seen = stat_overflow_seen::OVERFLOWS.get(word) as u16;
            }
            _ if enabled => {}
            (stat_page::OFFSET, _) => {
                let beyond = stat_page::NODE.put(u32::MAX << self.profile.static_node_bits);
                self.write_page(index, 0, word & !beyond);
            }
            (reg::stat_page_high::OFFSET, _) => {
                let last_byte = WordAddress::new((1 << self.profile.static_address_bits) - 1);
                let [_, fitted] = PageEntry::new(0, last_byte.to_bytes()).pack();
                self.write_page(index, 1, word & fitted);
            }
            (reg::stat_event::OFFSET, _) => self.events[index] = EventEntry::unpack(word),
            (reg::stat_enable::OFFSET, _) => {
                counter.control.enable = Trigger::unpack(word);
                counter.off = counter.control.enable.is_some();
            }
            (reg::stat_disable::OFFSET, _) => counter.control.disable = Trigger::unpack(word),
            (reg::stat_count::OFFSET, _) => counter.control.count = Trigger::unpack(word),
            (_, reg::stat_timer_period::OFFSET) => (self.timer_period, self.elapsed) = (word, 0),
            (_, stat_timer_event::OFFSET) => {
                self.timer_global = StatIndex::in_field(stat_timer_event::NUMBER, word.into());
            }
            _ => {}
        }
    }

    fn write_page(&mut self, index: usize, half: usize, word: u32) {
        self.page_words[index][half] = word;
        self.pages[index] = PageEntry::unpack(self.page_words[index]);
    }
}

/// The offset of the table that would hold this offset, and the index in it.
fn split(offset: u32) -> (u32, usize) {
    let within = offset % size_of::<[u32; STAT_ENTRIES]>() as u32;
    (offset - within, within as usize / size_of::<u32>())
}
