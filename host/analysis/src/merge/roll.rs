//! Which ranks of a parallel job the captures come from.

use std::collections::BTreeMap;
use std::ops::Range;

use hsc_host::capture::Header;

/// The most runs of ranks that a note lists.
const LISTED: usize = 8;

#[derive(Default)]
pub(super) struct Roll {
    /// The first capture of each rank.
    names: BTreeMap<u32, String>,
    /// The most ranks that a launcher announced.
    announced: u32,
    repeat: Option<String>,
}

impl Roll {
    pub fn add(&mut self, name: &str, header: &Header) {
        let Some(rank) = header.rank else { return };
        self.announced = self.announced.max(header.ranks.unwrap_or(0));
        if let Some(first) = self.names.insert(rank, name.to_owned()) {
            self.repeat.get_or_insert_with(|| {
                format!(
                    "{first} and {name} are both of rank {rank}, so more than one job was summed."
                )
            });
        }
    }

    /// What suggests that the captures are not those of one whole job.
    pub fn notes(self) -> impl Iterator<Item = String> {
        let ends = self.names.keys().map(|&rank| u64::from(rank));
        let starts = [0].into_iter().chain(ends.clone().map(|rank| rank + 1));
        let gaps = starts.zip(ends.chain([self.announced.into()])).map(|(start, end)| start..end);
        let gaps: Vec<_> = gaps.filter(|gap| !gap.is_empty()).collect();
        let text = |gap: &Range<u64>| match gap.end - gap.start {
            1 => gap.start.to_string(),
            _ => format!("{} to {}", gap.start, gap.end - 1),
        };
        // One capture alone is a look at its rank.
        let missing = (self.names.len() > 1 && !gaps.is_empty()).then(|| {
            let listed: Vec<_> = gaps.iter().take(LISTED).map(text).collect();
            let more = if gaps.len() > LISTED { " and more" } else { "" };
            format!("There is no capture of rank {}{more}.", listed.join(", "))
        });
        self.repeat.into_iter().chain(missing)
    }
}
