//! Which source of one report is which of the other.

use std::collections::{BTreeMap, BTreeSet};

use crate::Report;
use crate::names::{Roster, has_names};

/// The most names in a note.
const LISTED: usize = 8;

/// One numbering for both reports: the first's, with the second's sources found by their names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Numbering {
    /// The sources of the second report whose ids are others here.
    moved: BTreeMap<u16, u16>,
    pub names: BTreeMap<u16, String>,
}

impl Numbering {
    /// Also gives what the reader must know of it.
    pub fn of(files: [&str; 2], reports: [&Report; 2]) -> (Self, Vec<String>) {
        let named: Vec<usize> = (0..2).filter(|&side| has_names(&reports[side].facts)).collect();
        let by_number = |names, note: String| (Self { names, ..Self::default() }, vec![note]);
        match named[..] {
            [] => Default::default(),
            [side] => by_number(
                reports[side].facts.names.clone(),
                format!("Only {} names its sources, so they are compared by number.", files[side]),
            ),
            _ => Self::by_name(files, reports).unwrap_or_else(|| {
                let note = "There are too many sources to compare by name, so numbers are used.";
                by_number(BTreeMap::new(), note.to_owned())
            }),
        }
    }

    fn by_name(files: [&str; 2], reports: [&Report; 2]) -> Option<(Self, Vec<String>)> {
        let mut roster = Roster::default();
        let [before, after] =
            reports.map(|it| roster.admit(&it.facts, it.sources.iter().map(|source| source.src)));
        let (before, mut moved) = (before?, after?);
        let ids = [&before, &moved].map(|ids| BTreeSet::from_iter(ids.values().copied()));
        let mut notes = Vec::new();
        for side in 0..2 {
            let lone = ids[side].difference(&ids[1 - side]).filter_map(|id| roster.names.get(id));
            let lone: Vec<_> = lone.map(String::as_str).collect();
            let rest = lone.len().saturating_sub(LISTED);
            let more = if rest > 0 { format!(" and {rest} more") } else { String::new() };
            let listed = lone[..lone.len() - rest].join(", ");
            notes.extend(
                (!lone.is_empty()).then(|| format!("Only {} has {listed}{more}.", files[side])),
            );
        }
        moved.retain(|own, here| own != here);
        notes
            .extend((!moved.is_empty()).then(|| {
                format!("Sources are compared by name, and numbered as in {}.", files[0])
            }));
        Some((Self { moved, names: roster.names }, notes))
    }

    /// The number to show for a source id of one side.
    pub fn number(&self, reports: [&Report; 2], side: usize, src: u16) -> u64 {
        let moved = self.moved.get(&src).filter(|_| side == 1);
        moved.map_or_else(|| reports[side].source_number(src), |&id| id.into())
    }
}
