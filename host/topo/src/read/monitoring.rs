//! The output of Open MPI's monitoring component, in which each rank has a part of its own.

use std::collections::BTreeMap;

use super::source::Line;
use super::{ReadError, ReadFault, parse, parse_rank};
use crate::Rank;
use crate::traffic::{Traffic, rank};
use crate::value::ValueError;

const FIRST_HEADING: &str = "# POINT TO POINT";
const LAST_HEADING: &str = "# COLLECTIVES";
const CUT_OFF: &str = "the file is cut off in this line: copy it again.";

/// What the parts so far say about their job.
#[derive(Default)]
pub(super) struct Monitoring {
    /// The file of each rank.
    files: BTreeMap<Rank, String>,
    /// The size of `MPI_COMM_WORLD`, and the first file that gave it.
    world: Option<(u32, String)>,
    highest_peer: Rank,
    one_sided_bytes: u64,
    part: Option<Part>,
}

#[derive(Default)]
struct Part {
    rank: Option<Rank>,
    is_whole: bool,
}

pub(super) fn starts_part(line: &str) -> bool {
    is_heading(line, FIRST_HEADING)
}

fn is_heading(line: &str, heading: &str) -> bool {
    line.split_whitespace().eq(heading.split(' '))
}

impl Monitoring {
    pub fn read_line(
        &mut self,
        name: &str,
        Line { number, text: line, is_open }: Line,
        traffic: &mut Traffic,
    ) -> Result<(), ReadFault> {
        // What is cut off may be the job's size, or the part of another rank.
        if is_open && !line.ends_with("sent") && !is_heading(line, LAST_HEADING) {
            traffic.doubt(format_args!("{name}:{number}"), CUT_OFF);
            return Ok(());
        }
        if starts_part(line) {
            self.end_part(name)?;
        }
        let part = self.part.get_or_insert_default();
        part.is_whole |= is_heading(line, LAST_HEADING);
        let words: Vec<&str> = line.split_whitespace().take(5).collect();
        match words[..] {
            // E is the program's sends, I those inside collectives, and S a put or an accumulate.
            // R is a get, whose data comes back.
            [kind @ ("E" | "I" | "S" | "R"), own, peer, bytes, "bytes"] => {
                let (own, peer) = (part.claim(own)?, parse_rank(peer)?);
                let bytes = parse(bytes, "a number of bytes")?;
                let (from, to) = if kind == "R" { (peer, own) } else { (own, peer) };
                traffic.add(from, to, bytes)?;
                self.highest_peer = self.highest_peer.max(peer);
                self.one_sided_bytes += if matches!(kind, "S" | "R") { bytes } else { 0 };
            }
            // These restate what collectives asked for. What they sent is in I.
            ["C" | "O2A" | "A2O" | "A2A", own, ..] => drop(part.claim(own)?),
            ["D", "MPI_COMM_WORLD", "procs:", ..] => {
                let commas = line.trim_end_matches(',').matches(',').count();
                self.set_world(name, rank(commas as u64)? + 1)?;
            }
            ["D", ..] => {}
            _ if line.starts_with('#') => {}
            _ => {
                let wanted = "a line of Open MPI's monitoring, as `E 0 1 300 bytes 3 msgs sent`";
                return Err(ValueError::new(line, wanted).into());
            }
        }
        Ok(())
    }

    fn set_world(&mut self, name: &str, size: u32) -> Result<(), ReadFault> {
        match self.world.get_or_insert_with(|| (size, name.to_owned())) {
            (known, _) if *known == size => Ok(()),
            (known, file) => Err(ReadFault::OtherJob(size, file.clone(), *known)),
        }
    }

    pub fn end_part(&mut self, name: &str) -> Result<(), ReadFault> {
        let Some(part) = self.part.take() else { return Ok(()) };
        if !part.is_whole {
            return Err(ReadFault::CutOff);
        }
        let in_name = || parse_rank(name.rsplit_once(".prof")?.0.rsplit_once('.')?.1).ok();
        let rank = part.rank.or_else(in_name).ok_or(ReadFault::Anonymous)?;
        match self.files.insert(rank, name.to_owned()) {
            Some(first) => Err(ReadFault::RankTwice(rank, format!("in {first}"))),
            None => Ok(()),
        }
    }

    /// Checks that every rank of the job has had its say.
    pub fn finish(self, traffic: &mut Traffic) -> Result<(), ReadError> {
        let Some((&last, _)) = self.files.last_key_value() else { return Ok(()) };
        let highest = last.max(self.highest_peer);
        traffic.ranks_are_guessed = self.world.is_none();
        let size = self.world.map_or(highest + 1, |(size, _)| size);
        if highest >= size {
            return Err(ReadError::new("", None, ReadFault::RankBeyond(highest, size)));
        }
        if let Some(rank) = (0..size).find(|rank| !self.files.contains_key(rank)) {
            return Err(ReadError::new("", None, ReadFault::FileMissing(rank, size)));
        }
        traffic.stated_ranks = Some(size);
        if self.one_sided_bytes > 0 {
            traffic.notes.push(format!(
                "{} bytes are one-sided. With `--mca osc pt2pt`, Open MPI counts those again as \
                 messages.",
                self.one_sided_bytes
            ));
        }
        Ok(())
    }
}

impl Part {
    fn claim(&mut self, own: &str) -> Result<Rank, ReadFault> {
        let rank = parse_rank(own)?;
        match *self.rank.get_or_insert(rank) {
            owner if owner == rank => Ok(rank),
            owner => Err(ReadFault::Interleaved(rank, owner)),
        }
    }
}
