//! Which ranks of a parallel job the captures come from.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use hsc_host::capture::Header;

/// The most runs of ranks that a note lists.
const LISTED: usize = 8;

#[derive(Default)]
#[doc(hidden)]
pub struct Roll {
    /// The first capture of each rank.
    names: BTreeMap<u32, String>,
    /// The most ranks that a launcher announced.
    announced: u32,
    /// The first rank that came again, with both its captures.
    pub repeat: Option<(u32, String, String)>,
}

impl Roll {
    pub(super) fn add(&mut self, name: &str, header: &Header) {
        let Some(rank) = header.rank else { return };
        self.announced = self.announced.max(header.ranks.unwrap_or(0));
        if let Some(first) = self.names.insert(rank, name.to_owned()) {
            self.repeat.get_or_insert((rank, first, name.to_owned()));
        }
    }

    /// The runs of ranks that have no capture. One capture alone is a look at its rank.
    pub fn gaps(&self) -> impl Iterator<Item = RangeInclusive<u32>> {
        let ranks = self.names.keys().copied();
        let starts = [0].into_iter().chain(ranks.clone().map(|rank| rank.saturating_add(1)));
        let gaps = starts.zip(ranks.chain([self.announced])).filter(|(start, end)| start < end);
        gaps.map(|(start, end)| start..=end - 1).filter(|_| self.names.len() > 1)
    }

    /// What suggests that the captures are not those of one whole job.
    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        let text = |gap: RangeInclusive<u32>| match gap.into_inner() {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first} to {last}"),
        };
        let listed: Vec<_> = self.gaps().take(LISTED).map(text).collect();
        let more = if self.gaps().nth(LISTED).is_some() { " and more" } else { "" };
        let missing = format!("There is no capture of rank {}{more}.", listed.join(", "));
        let repeat = self.repeat.iter().map(|(rank, first, second)| {
            format!(
                "{first} and {second} are both of rank {rank}, so more than one job was summed."
            )
        });
        repeat.chain((!listed.is_empty()).then_some(missing))
    }
}
