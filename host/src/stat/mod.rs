//! What FRL_stat is loaded with.

mod entries;

use hsc_regmap::reg::{self, STAT_ENTRIES};
use hsc_regmap::{Profile, Register};

pub use entries::{CounterControl, EventEntry, PageEntry, StatIndex, Timer, Trigger};

use crate::{ByteAddress, TypeMask};

/// Everything that FRL_stat can be told. The default counts nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StaticTables {
    /// The page table. Of equal entries, only the lowest ever matches.
    pub pages: [Option<PageEntry>; STAT_ENTRIES],
    /// The event table. An event fires the lowest entry that it matches.
    pub events: [Option<EventEntry>; STAT_ENTRIES],
    /// What drives each counter.
    pub counters: [CounterControl; STAT_ENTRIES],
    /// The timer, if it runs.
    pub timer: Option<Timer>,
}

/// One word to write to the register map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableWord {
    /// The register that it belongs to.
    pub register: &'static Register,
    /// Which of the register's words it is.
    pub index: u32,
    /// Its value.
    pub word: u32,
}

/// Why FRL_stat cannot hold an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The bounds are reversed or leave the page.
    #[error("words {lower} to {upper} are no range in a page: use 0 to {last}, lower first", last = reg::stat_event::UPPER.max())]
    Bounds {
        /// The lower word offset.
        lower: u16,
        /// The upper word offset.
        upper: u16,
    },
    /// The mask has a bit that the event table lacks.
    #[error("FRL_stat cannot select type {0}: leave the operation out to count every operation")]
    Type(TypeMask),
    /// The timer cannot run that fast.
    #[error("the timer cannot have a period of {0}: use 2 clocks or more")]
    Period(u32),
    /// A page is beyond the profile's widths.
    #[error("page {address} of node {node} does not fit profile {profile}: use a wider profile")]
    Page {
        /// The page's node.
        node: u8,
        /// Its first byte.
        address: ByteAddress,
        /// The profile's name.
        profile: &'static str,
    },
}

impl TableWord {
    /// Its byte offset in the register map.
    pub const fn offset(&self) -> u32 {
        self.register.offset + size_of::<u32>() as u32 * self.index
    }
}

impl StaticTables {
    /// Every word of the tables and the timer, by rising offset. Unused entries are zero, so
    /// writing them all leaves nothing of an earlier load.
    pub fn pack(&self, profile: &Profile) -> Result<Vec<TableWord>, TableError> {
        self.pages.iter().flatten().try_for_each(|page| page.check(profile))?;
        let pages = self.pages.map(|page| page.map_or([0; 2], PageEntry::pack));
        let events = self.events.map(|event| event.map_or(0, EventEntry::pack));
        let control = |pick: fn(CounterControl) -> Option<Trigger>| {
            self.counters.map(|counter| pick(counter).map_or(0, Trigger::pack))
        };
        let tables = [
            (&reg::stat_page::REGISTER, pages.map(|[low, _]| low)),
            (&reg::stat_page_high::REGISTER, pages.map(|[_, high]| high)),
            (&reg::stat_event::REGISTER, events),
            (&reg::stat_enable::REGISTER, control(|counter| counter.enable)),
            (&reg::stat_disable::REGISTER, control(|counter| counter.disable)),
            (&reg::stat_count::REGISTER, control(|counter| counter.count)),
        ];
        let words = tables.into_iter().flat_map(|(register, words)| {
            words.into_iter().zip(0..).map(move |(word, index)| TableWord { register, index, word })
        });
        Ok(words.chain(timer_words(self.timer)).collect())
    }
}

pub(crate) fn timer_words(timer: Option<Timer>) -> [TableWord; 2] {
    let [period, event] = timer.map_or([0; 2], Timer::pack);
    [(&reg::stat_timer_period::REGISTER, period), (&reg::stat_timer_event::REGISTER, event)]
        .map(|(register, word)| TableWord { register, index: 0, word })
}
