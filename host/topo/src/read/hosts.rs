//! Hostfiles, and the names of hosts.

use std::io::Read;

use rustc_hash::FxHashMap;

use super::source::{Limits, Line, Source};
use super::{ReadError, ReadFault, uncommented};
use crate::layout::Layout;
use crate::value::ValueError;

/// Six times Fugaku's nodes.
const MOST_HOSTS: usize = 1 << 20;
/// As in the DNS.
const LONGEST_NAME: usize = 255;

impl Layout {
    /// Names the nodes after a hostfile's hosts, which count through the shape with X running
    /// fastest. A repeated host counts once, and slots are left out, as `slots=2` or as `:2`.
    /// Messages call the file `name`.
    pub fn with_hosts(mut self, name: &str, input: impl Read) -> Result<Self, ReadError> {
        let needed = self.shape.nodes();
        let (mut places, mut previous) = (FxHashMap::default(), String::new());
        Source::open(name, input, Limits::LIST)?.for_each_line(|line| {
            let word = uncommented(line.text).split_whitespace().next().unwrap_or_default();
            let Some(host) = hostname(without_slots(word)?)? else { return Ok(()) };
            let place = places.len();
            if place < needed && !places.contains_key(&host) {
                check_room(place)?;
                check_whole(line, &host, &mut previous)?;
                places.insert(host, place);
            }
            Ok(())
        })?;
        let mut hosts = vec![String::new(); places.len()];
        places.into_iter().for_each(|(host, place)| hosts[place] = host);
        if hosts.len() < needed {
            return Err(ReadError::new(name, None, ReadFault::FewHosts(self.shape, hosts.len())));
        }
        for site in &mut self.sites {
            site.hostname =
                Some(std::mem::take(&mut hosts[self.shape.index(site.logical) as usize]));
        }
        Ok(self)
    }

    /// Whether every node has a host name.
    pub fn has_hosts(&self) -> bool {
        self.sites.iter().all(|site| site.hostname.is_some())
    }
}

/// MPICH writes a host with two slots as `c:2`, and a rankfile takes only the `c`.
fn without_slots(word: &str) -> Result<&str, ValueError> {
    let word = word.trim_matches(['"', '\'']);
    match word.split_once(':') {
        None => Ok(word),
        Some((host, slots)) if !host.is_empty() && slots.parse::<u32>().is_ok() => Ok(host),
        Some(_) if word.parse::<std::net::Ipv6Addr>().is_ok() => Ok(word),
        Some(_) => Err(ValueError::new(word, "a host: write NAME, NAME:2 or NAME slots=2")),
    }
}

/// Only what is safe to write into a rankfile.
pub(super) fn hostname(text: &str) -> Result<Option<String>, ValueError> {
    let name = text.trim().trim_matches(['"', '\'']);
    let is_safe = |letter: char| letter.is_ascii_alphanumeric() || "-_.:@".contains(letter);
    if name.len() > LONGEST_NAME || !name.chars().all(is_safe) {
        let wanted = format!("a host's name: give up to {LONGEST_NAME} letters, digits and -_.:@");
        return Err(ValueError::new(text, wanted));
    }
    Ok((!name.is_empty()).then(|| name.to_owned()))
}

/// Refuses a name that a cut has shortened, as `node1` at the very end, after `node09`.
/// The name becomes the `previous` one.
pub(super) fn check_whole(line: Line, host: &str, previous: &mut String) -> Result<(), ReadFault> {
    let stem = host.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_shortened = host.len() < previous.len() && previous.starts_with(stem);
    host.clone_into(previous);
    match line.is_open && line.text.ends_with(host) && is_shortened {
        true => Err(ReadFault::OpenEnd(host.to_owned())),
        false => Ok(()),
    }
}

/// Refuses another name if there are too many already.
pub(super) fn check_room(names: usize) -> Result<(), ReadFault> {
    match names {
        MOST_HOSTS.. => Err(ReadFault::TooMany(MOST_HOSTS as u64, "host names")),
        _ => Ok(()),
    }
}
