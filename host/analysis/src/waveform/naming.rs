//! The conventions by which designers name the signals of a bus.

use super::SignalRole;
use super::hierarchy::{Hierarchy, Signal};

/// Endings that give a port's direction, each beside its opposite.
const DIRECTIONS: [(&str, &str); 5] =
    [("_i", "_o"), ("_o", "_i"), ("_in", "_out"), ("_out", "_in"), ("", "")];

/// Words that tell the two halves of a bus apart, as in `o_wb_stb` and `i_wb_ack`.
const HALVES: [(&str, &str); 8] = [
    ("i", "o"),
    ("in", "out"),
    ("m", "s"),
    ("m2s", "s2m"),
    ("mosi", "miso"),
    ("req", "resp"),
    ("req", "rsp"),
    ("master", "slave"),
];

/// The signals that mark a bus.
pub const MARKS: [SignalRole; 4] =
    [SignalRole::ArValid, SignalRole::AwValid, SignalRole::Stb, SignalRole::Cyc];

/// What the names of one bus's signals share.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stem {
    pub prefix: String,
    pub axi: bool,
    /// The endings of requests and of answers.
    direction: (&'static str, &'static str),
}

impl Stem {
    /// The stem of a path that is named like a signal with this role.
    pub fn of(path: &str, role: SignalRole) -> Option<Self> {
        DIRECTIONS.into_iter().find_map(|direction| {
            let rest = strip_ending(path, direction.0)?;
            let prefix = role.spellings().iter().find_map(|ending| strip_ending(rest, ending))?;
            Some(Self { prefix: prefix.to_owned(), axi: role.belongs_to(true), direction })
        })
    }

    pub fn bare(prefix: &str, axi: bool) -> Self {
        Self { prefix: prefix.to_owned(), axi, direction: ("", "") }
    }

    /// The signal that plays a role, under this prefix or in the other half of the bus.
    pub fn find<'h>(&self, hierarchy: &'h Hierarchy, role: SignalRole) -> Option<&'h Signal> {
        let (request, answer) = self.direction;
        let own = if role.is_answer() { answer } else { request };
        let under = |prefix: &str, role, endings: &[&str]| {
            endings.iter().find_map(|ending| spelt(hierarchy, prefix, role, ending))
        };
        let any = DIRECTIONS.map(|(ending, _)| ending);
        // Where `stb_i` and `stb_o` both exist, the other ending is another bus's.
        let is_shared = MARKS.iter().any(|&mark| {
            any.iter().any(|&end| end != request && under(&self.prefix, mark, &[end]).is_some())
        });
        let found = under(&self.prefix, role, &[own]);
        let found = found.or_else(|| under(&self.prefix, role, if is_shared { &[] } else { &any }));
        if found.is_some() || !role.is_answer() {
            return found;
        }
        let is_bus = |prefix: &str| MARKS.iter().any(|&mark| under(prefix, mark, &any).is_some());
        let mut halves = other_halves(&self.prefix).into_iter().filter(|half| !is_bus(half));
        halves.find_map(|half| under(&half, role, &any))
    }
}

fn spelt<'h>(
    hierarchy: &'h Hierarchy,
    prefix: &str,
    role: SignalRole,
    ending: &str,
) -> Option<&'h Signal> {
    role.spellings().iter().find_map(|name| hierarchy.get(prefix, &[name, ending].concat()))
}

fn strip_ending<'a>(text: &'a str, ending: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(rest)
}

/// The prefix with words of its last name changed to their opposites, in a few combinations.
fn other_halves(prefix: &str) -> Vec<String> {
    let (scope, name) = prefix.split_at(scope_of(prefix.trim_end_matches('.')).len());
    let name = name.to_ascii_lowercase();
    let mut names = vec![String::new()];
    for word in name.split_inclusive(['_', '.']) {
        let (word, separator) = word.split_at(word.trim_end_matches(['_', '.']).len());
        let opposites = HALVES.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
        let opposites = opposites.filter(|(one, _)| *one == word).map(|(_, other)| other);
        let choices: Vec<_> = [word].into_iter().chain(opposites).collect();
        let longer = |start: &String| {
            choices.iter().map(|choice| [start, *choice, separator].concat()).collect::<Vec<_>>()
        };
        names = names.iter().flat_map(longer).take(16).collect();
    }
    names.iter().skip(1).map(|name| [scope, name].concat()).collect()
}

/// A path up to and with its last dot.
pub fn scope_of(path: &str) -> &str {
    &path[..path.rfind('.').map_or(0, |dot| dot + 1)]
}

/// The prefix itself, then its scope and each scope around that.
pub fn surroundings(prefix: &str) -> impl Iterator<Item = &str> {
    let scopes = prefix.rmatch_indices('.').map(|(dot, _)| &prefix[..=dot]);
    [prefix].into_iter().chain(scopes).chain([""])
}

/// A port's name without the `i_` or `_i` that gives its direction, in lower case.
pub fn undirected(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let name = name.strip_prefix("i_").unwrap_or(&name);
    let bare = DIRECTIONS.iter().find_map(|(ending, _)| name.strip_suffix(ending));
    bare.unwrap_or(name).to_owned()
}

/// Quotes a word for a shell, if it needs that.
pub fn quoted(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_.=/-".contains(&byte);
    if !word.is_empty() && word.bytes().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
