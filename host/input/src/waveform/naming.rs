//! The conventions by which designers name the signals of a bus, and an index of such names.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::error::WaveformFault;
use super::hierarchy::{Hierarchy, Signal, limit};
use super::options::BusProtocol;
use super::paths::scope_of;
use super::protocol::marked_by;
use super::role::{ADDRESS, ANSWER, INPUT, SHARED, SignalRole as Role, WORD};

const MOST_BUSES: usize = 1_000_000;
const MOST_PREFIX_BYTES: usize = 64 << 20;
const MOST_NAMESAKES: usize = 1024;
/// How much of a prefix's end may tell the two halves of a bus apart.
const HALF_BYTES: usize = 64;

/// Endings that give a port's direction, each beside its opposite.
const DIRECTIONS: [(&str, &str); 5] =
    [("_i", "_o"), ("_o", "_i"), ("_in", "_out"), ("_out", "_in"), ("", "")];

/// Words that tell the two halves of a bus apart, as in `o_wb_stb` and `i_wb_ack`.
const HALVES: [(&str, &str); 9] = [
    ("i", "o"),
    ("in", "out"),
    ("m", "s"),
    ("m2s", "s2m"),
    ("mosi", "miso"),
    ("req", "resp"),
    ("req", "rsp"),
    ("master", "slave"),
    ("h2d", "d2h"),
];

/// Every spelling with its role and its rank among that role's, by its last two letters.
type Spellings = FxHashMap<[u8; 2], Vec<(&'static str, Role, u8)>>;
static SPELLINGS: LazyLock<Spellings> = LazyLock::new(|| {
    let mut spellings = Spellings::default();
    for &role in Role::ALL {
        for (rank, &spelling) in (0..).zip(role.spellings()) {
            spellings.entry(last_letters(spelling)).or_default().push((spelling, role, rank));
        }
    }
    spellings
});

/// What the names of one bus's signals share.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stem {
    pub prefix: String,
    /// What follows the role in one of several ports, such as `[1]` or `_1`.
    pub port: String,
    family: Reverse<BusProtocol>,
    /// An index into `DIRECTIONS`, for the requests.
    direction: u8,
}

impl Stem {
    /// The stem of a path that is named like this mark.
    pub fn of(path: &str, mark: Role) -> Option<Self> {
        parses(path).find(|parse| parse.role == mark)?.stem()
    }

    pub fn bare(prefix: &str, family: BusProtocol) -> Self {
        let direction = DIRECTIONS.len() as u8 - 1;
        Self { prefix: prefix.to_owned(), port: String::new(), family: Reverse(family), direction }
    }

    pub fn family(&self) -> BusProtocol {
        self.family.0
    }
}

/// One way to take a path apart.
struct Parse<'a> {
    prefix: &'a str,
    port: &'a str,
    role: Role,
    rank: u8,
    direction: u8,
}

impl Parse<'_> {
    /// Only a mark has one.
    fn stem(&self) -> Option<Stem> {
        let family = Reverse(marked_by(self.role)?);
        let (prefix, port) = (self.prefix.to_owned(), self.port.to_owned());
        Some(Stem { prefix, port, family, direction: self.direction })
    }
}

fn parses(path: &str) -> impl Iterator<Item = Parse<'_>> {
    let (body, port) = split_port(path);
    let undirected = (0..).zip(DIRECTIONS).filter_map(move |(direction, (ending, _))| {
        let rest = strip_ending(body, ending)?;
        Some((direction, if port.is_empty() { split_port(rest) } else { (rest, port) }))
    });
    undirected.flat_map(|(direction, (rest, port))| {
        let spellings = SPELLINGS.get(&last_letters(rest)).into_iter().flatten();
        spellings.filter_map(move |&(spelling, role, rank)| {
            let prefix = strip_ending(rest, spelling)?;
            let fits = !role.is(WORD) || starts_a_word(rest, prefix.len());
            fits.then_some(Parse { prefix, port, role, rank, direction })
        })
    })
}

/// A signal that is named like a role.
struct Entry {
    /// A hash of the prefix and the port.
    key: u64,
    signal: u32,
    role: Role,
    rank: u8,
    direction: u8,
}

pub struct Names<'h> {
    pub hierarchy: &'h Hierarchy,
    /// Of every signal that marks a bus.
    pub stems: BTreeSet<Stem>,
    /// In the order of their keys.
    entries: Vec<Entry>,
}

impl<'h> Names<'h> {
    pub fn new(hierarchy: &'h Hierarchy) -> Result<Self, WaveformFault> {
        let (mut stems, mut entries, mut bytes) = (BTreeSet::new(), Vec::new(), 0);
        let mut add = |parse: &Parse, path: &str| {
            if parse.stem().is_some_and(|stem| stems.insert(stem)) {
                bytes += path.len();
                limit(stems.len(), MOST_BUSES, "buses")?;
                limit(bytes, MOST_PREFIX_BYTES, "bytes in the paths of buses")?;
            }
            Ok::<_, WaveformFault>(())
        };
        for (signal, path) in (0..).zip(hierarchy.paths()) {
            for parse in parses(&path) {
                let Parse { prefix, port, role, rank, direction } = parse;
                entries.push(Entry { key: key(prefix, port), signal, role, rank, direction });
                if !role.is(WORD) {
                    add(&parse, &path)?;
                }
            }
        }
        entries.sort_unstable_by_key(|entry| entry.key);
        for namesakes in entries.chunk_by(|one, other| one.key == other.key) {
            limit(namesakes.len(), MOST_NAMESAKES, "signals of one bus")?;
            // A design is full of lone signals such as `fifo_read`.
            let is_lone = namesakes.iter().all(|entry| entry.role.is(WORD));
            for entry in namesakes.iter().filter(|entry| entry.role.is(WORD) && !is_lone) {
                let path = hierarchy.place(entry.signal as usize).concat();
                let mut marks = parses(&path).filter(|parse| parse.role == entry.role);
                marks.try_for_each(|parse| add(&parse, &path))?;
            }
        }
        Ok(Self { hierarchy, stems, entries })
    }

    /// The signals that play these roles, under the stem or in the other half of the bus.
    pub fn find(&self, stem: &Stem, roles: impl Iterator<Item = Role>) -> Vec<(Role, Signal)> {
        let row = stem.family().row();
        let is_mark = |entry: &Entry| row.marks.contains(&entry.role);
        let own = self.under(&stem.prefix, &stem.port);
        // Where `stb_i` and `stb_o` both exist, the other ending is another bus's.
        let is_shared = own.iter().any(|entry| is_mark(entry) && entry.direction != stem.direction);
        let halves = other_halves(&stem.prefix);
        let mut halves: Vec<_> = halves.iter().map(|half| self.under(half, &stem.port)).collect();
        halves.retain(|half| !half.iter().any(is_mark));
        // Numbered ports may share a WE or a CYC, unless those belong to a bus with no number.
        let common = if stem.port.is_empty() { &[] } else { self.under(&stem.prefix, "") };
        let shares_address = row.channels[0].address.is(SHARED);
        let is_a_bus = |entry: &Entry| match shares_address {
            true => is_mark(entry),
            false => entry.role.is(ADDRESS) && row.knows(entry.role),
        };
        let common = if common.iter().any(is_a_bus) { &[] } else { common };

        let (request, answer) = DIRECTIONS[usize::from(stem.direction)];
        let pick = |entries: &[Entry], role: Role, is_strict: bool| {
            let ending = if role.is(ANSWER) { answer } else { request };
            let is_other = |entry: &Entry| DIRECTIONS[usize::from(entry.direction)].0 != ending;
            let fitting = entries.iter().filter(|e| e.role == role && !(is_strict && is_other(e)));
            let best = fitting.min_by_key(|entry| {
                let path = self.hierarchy.place(entry.signal as usize).concat();
                let has_other_case = !path.starts_with(&stem.prefix);
                let outward = if role.is(INPUT) { outwardness(&path) } else { 0 };
                (
                    outward,
                    is_other(entry),
                    entry.direction,
                    entry.rank,
                    has_other_case,
                    entry.signal,
                )
            });
            best.map(|entry| self.hierarchy.signal(entry.signal as usize))
        };
        let find = |role: Role| {
            let signal = pick(own, role, is_shared).or_else(|| match role {
                _ if role.is(SHARED) => pick(common, role, is_shared),
                _ if role.is(ANSWER) => halves.iter().find_map(|half| pick(half, role, false)),
                _ => None,
            })?;
            // `addr[0]` is no port's address if it is one bit of a vector.
            let is_bit = role.is(ADDRESS) && signal.width == 1 && !stem.port.is_empty();
            (!is_bit).then_some((role, signal))
        };
        roles.filter_map(find).collect()
    }

    fn under(&self, prefix: &str, port: &str) -> &[Entry] {
        let key = key(prefix, port);
        let rest = &self.entries[self.entries.partition_point(|entry| entry.key < key)..];
        &rest[..rest.partition_point(|entry| entry.key == key)]
    }
}

fn key(prefix: &str, port: &str) -> u64 {
    FxBuildHasher.hash_one((prefix.to_ascii_lowercase(), port))
}

fn last_letters(text: &str) -> [u8; 2] {
    text.as_bytes().last_chunk().map_or([0; 2], |last| last.map(|byte| byte.to_ascii_lowercase()))
}

fn strip_ending<'a>(text: &'a str, ending: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(rest)
}

/// Whether a word starts at this byte, as in `mem_read` and `memRead`.
fn starts_a_word(name: &str, at: usize) -> bool {
    let (before, first) = (name.as_bytes()[..at].last(), name.as_bytes()[at]);
    before.is_none_or(|before| {
        !before.is_ascii_alphabetic() || before.is_ascii_lowercase() && first.is_ascii_uppercase()
    })
}

/// 0 for a name that says that it is an input, 2 for an output, and 1 if it does not say.
fn outwardness(path: &str) -> u8 {
    let ends = |endings: [&str; 2]| {
        endings.iter().any(|it| strip_ending(split_port(path).0, it).is_some())
    };
    1 + u8::from(ends(["_o", "out"])) - u8::from(ends(["_i", "in"]))
}

/// Splits off a last `[1]`, `(1)`, `_1` or `1`.
fn split_port(path: &str) -> (&str, &str) {
    let rest = [("[", "]"), ("(", ")"), ("_", ""), ("", "")].iter().find_map(|(open, close)| {
        let inner = path.strip_suffix(close)?;
        let before = inner.trim_end_matches(|digit: char| digit.is_ascii_digit());
        before.strip_suffix(open).filter(|_| before.len() < inner.len())
    });
    path.split_at(rest.unwrap_or(path).len())
}

/// The prefix with words of its last name changed to their opposites, in a few combinations.
fn other_halves(prefix: &str) -> Vec<String> {
    const SEPARATORS: [char; 3] = ['_', '.', '/'];
    let start = scope_of(prefix.trim_end_matches('.')).len();
    let start = start.max(prefix.len().saturating_sub(HALF_BYTES));
    let Some((scope, name)) = prefix.split_at_checked(start) else { return Vec::new() };
    let name = name.to_ascii_lowercase();
    let mut names = vec![String::new()];
    for word in name.split_inclusive(SEPARATORS) {
        let (word, rest) = word.split_at(split_port(word.trim_end_matches(SEPARATORS)).0.len());
        let opposites = HALVES.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
        let opposites = opposites.filter(|(one, _)| *one == word).map(|(_, other)| other);
        // In `m0_` and `s0_` the number tells two buses apart; in `req[0].` it does not.
        let is_numbered = rest.starts_with(|digit: char| digit.is_ascii_digit());
        let choices: Vec<_> =
            [word].into_iter().chain(opposites.filter(|_| !is_numbered)).collect();
        let longer = |start: &String| {
            choices.iter().map(|choice| [start, *choice, rest].concat()).collect::<Vec<_>>()
        };
        names = names.iter().flat_map(longer).take(16).collect();
    }
    names.iter().skip(1).map(|name| [scope, name].concat()).collect()
}

/// A port's name without the `i_` or `_i` that gives its direction, in lower case.
pub fn undirected(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let name = name.strip_prefix("i_").unwrap_or(&name);
    let bare = DIRECTIONS.iter().find_map(|(ending, _)| name.strip_suffix(ending));
    bare.unwrap_or(name).to_owned()
}
