//! The signals that a waveform declares. Each scope's path is kept once, whatever it holds.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::error::WaveformFault;
use super::paths::{nearest, plain, split_range};

pub const MOST_SIGNALS: usize = 10_000_000;
const LONGEST_PATH: usize = 4096;
const WIDEST_SIGNAL: usize = 1 << 24;
/// The first bounds the memory for names, and the second the time for a search of all paths.
const MOST_NAME_BYTES: usize = 256 << 20;
const MOST_PATH_BYTES: usize = 2 << 30;
/// What it takes to keep a text of its own in a table, beside its bytes.
const ENTRY_BYTES: usize = 64;

/// Bits of a net, and where they go in a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub net: usize,
    /// The net's bits below the piece.
    pub skip: u32,
    pub width: u32,
    /// The signal's bits below the piece.
    pub position: u32,
    /// The net has no other bit.
    pub is_scalar: bool,
}

/// A name for some bits. Several signals may share a net.
#[derive(Clone, Debug)]
pub struct Signal {
    pub path: String,
    pub pieces: Vec<Piece>,
    pub width: u32,
    /// The index of its lowest bit: 2 for `[31:2]`.
    pub low: u32,
    /// Each of its bits is read as the opposite.
    pub is_inverted: bool,
}

impl Signal {
    /// `width` bits above the lowest `skip`, if it has them.
    pub fn part(&self, skip: u32, width: u32) -> Option<Self> {
        let end = skip.checked_add(width).filter(|&end| end <= self.width)?;
        let within = |piece: &Piece| {
            let start = piece.position.max(skip);
            let width = piece.position.saturating_add(piece.width).min(end).checked_sub(start)?;
            let (skip, position) = (piece.skip + start - piece.position, start - skip);
            (width > 0).then_some(Piece { skip, width, position, ..*piece })
        };
        let pieces: Vec<_> = self.pieces.iter().filter_map(within).collect();
        (!pieces.is_empty()).then(|| Self {
            path: self.path.clone(),
            pieces,
            width,
            low: 0,
            ..*self
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Plain,
    /// Like `addr[3]`, which may be a bit of a vector or an element of an array.
    Bit,
    /// Like `addr[15:0]`, which may be all of a vector or a part.
    Slice,
    /// Made of bits and slices. Its `net` is an index into `Hierarchy::joined`.
    Joined,
}

#[derive(Clone)]
struct Variable {
    scope: u32,
    name: Range<u32>,
    net: u32,
    width: u32,
    low: u32,
    shape: Shape,
}

#[derive(Default)]
pub struct Hierarchy {
    variables: Vec<Variable>,
    names: String,
    scopes: Vec<Rc<str>>,
    scope_numbers: FxHashMap<Rc<str>, u32>,
    joined: Vec<Vec<Piece>>,
    /// The open scopes, each followed by a dot, and the length of that text before each.
    scope: String,
    scope_starts: Vec<usize>,
    scope_number: Option<u32>,
    name_bytes: usize,
    path_bytes: usize,
    /// Why a bus may be missing: the file has signals that are not read, or says that it lacks some.
    pub omission: Option<WaveformFault>,
}

impl Hierarchy {
    pub fn enter(&mut self, name: &str) -> Result<(), WaveformFault> {
        limit(self.scope.len() + name.len(), LONGEST_PATH, "bytes in a path")?;
        self.scope_starts.push(self.scope.len());
        self.scope_number = None;
        if !name.is_empty() {
            self.scope.extend([&plain(name), "."]);
        }
        limit(self.scope_starts.len(), LONGEST_PATH, "scopes within each other")
    }

    pub fn leave(&mut self) {
        self.scope.truncate(self.scope_starts.pop().unwrap_or(0));
        self.scope_number = None;
    }

    /// Accounts for a text that is kept in a table.
    pub fn keep(&mut self, bytes: usize) -> Result<(), WaveformFault> {
        self.name_bytes += bytes + ENTRY_BYTES;
        limit(self.name_bytes, MOST_NAME_BYTES, "bytes of names")
    }

    /// Adds a variable. Its name may end in a range or an index, with or without a space.
    pub fn declare(&mut self, name: &str, net: usize, width: u32) -> Result<(), WaveformFault> {
        limit(self.scope.len() + name.len(), LONGEST_PATH, "bytes in a path")?;
        limit(self.variables.len() + 1, MOST_SIGNALS, "signals")?;
        limit(width as usize, WIDEST_SIGNAL, "bits in a signal")?;
        let name = plain(name);
        let index = |number| u32::try_from(number).ok();
        let (name, shape, low) = match split_range(&name) {
            // In `[0:31]` the leftmost bit is still the most significant.
            Some((base, left, Some(right))) => {
                (base, Shape::Slice, index(right).filter(|_| left >= right))
            }
            Some((_, bit, None)) if width == 1 => (&name[..], Shape::Bit, index(bit)),
            _ => (&name[..], Shape::Plain, None),
        };
        let (shape, low) = low.map_or((Shape::Plain, 0), |low| (shape, low));
        self.name_bytes += name.len();
        self.path_bytes += self.scope.len() + name.len();
        limit(self.name_bytes, MOST_NAME_BYTES, "bytes of names")?;
        limit(self.path_bytes, MOST_PATH_BYTES, "bytes in all paths")?;
        let (scope, start) = (self.number_scope()?, self.names.len() as u32);
        self.names.push_str(name);
        let name = start..self.names.len() as u32;
        self.variables.push(Variable { scope, name, net: net as u32, width, low, shape });
        Ok(())
    }

    fn number_scope(&mut self) -> Result<u32, WaveformFault> {
        let known = self.scope_number.or_else(|| self.scope_numbers.get(&*self.scope).copied());
        let number = *self.scope_number.insert(known.unwrap_or(self.scopes.len() as u32));
        if known.is_none() {
            self.keep(self.scope.len())?;
            let scope = Rc::from(&*self.scope);
            self.scope_numbers.insert(Rc::clone(&scope), number);
            self.scopes.push(scope);
        }
        Ok(number)
    }

    /// Joins the vectors that were dumped in bits or slices.
    pub fn finish(&mut self) {
        let mut variables = std::mem::take(&mut self.variables);
        let vector = |part: &Variable| {
            let name = &self.names[part.name.start as usize..part.name.end as usize];
            let index = name.rfind('[').filter(|_| part.shape == Shape::Bit);
            (part.scope, &name[..index.unwrap_or(name.len())])
        };
        let mut parts: Vec<_> = (0..variables.len()).collect();
        parts.retain(|&part| variables[part].shape != Shape::Plain);
        parts.sort_by_key(|&part| (vector(&variables[part]), variables[part].low));
        let same =
            |&one: &usize, &other: &usize| vector(&variables[one]) == vector(&variables[other]);
        let mut vectors: Vec<_> = parts.chunk_by(same).collect();
        vectors.retain(|parts| parts.len() > 1 || variables[parts[0]].shape == Shape::Bit);

        for parts in vectors {
            let mut sorted: Vec<_> = parts.iter().map(|&part| &variables[part]).collect();
            sorted.dedup_by_key(|part| (part.low, part.width));
            if sorted.windows(2).any(|pair| pair[1].low - pair[0].low < pair[0].width) {
                continue;
            }
            let (first, last) = (sorted[0], sorted[sorted.len() - 1]);
            let whole = Variable {
                name: first.name.start..first.name.start + vector(first).1.len() as u32,
                net: self.joined.len() as u32,
                width: (last.low - first.low).saturating_add(last.width),
                shape: Shape::Joined,
                ..*first
            };
            self.joined.push(sorted.iter().map(|part| part.piece(part.low - first.low)).collect());
            // A slice has the vector's name, so it must not be found in its place.
            for &part in parts {
                if variables[part].shape == Shape::Slice {
                    variables[part] = whole.clone();
                }
            }
            variables.push(whole);
        }
        self.variables = variables;
    }

    /// The numbers by which signals are asked for.
    pub fn numbers(&self) -> Range<usize> {
        0..self.variables.len()
    }

    /// A signal's scope and name, which make up its path.
    pub fn place(&self, number: usize) -> [&str; 2] {
        let Variable { scope, name, .. } = &self.variables[number];
        [&self.scopes[*scope as usize], &self.names[name.start as usize..name.end as usize]]
    }

    pub fn width(&self, number: usize) -> u32 {
        self.variables[number].width
    }

    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.numbers().map(|number| self.place(number).concat())
    }

    pub fn signal(&self, number: usize) -> Signal {
        let variable = &self.variables[number];
        let pieces = match variable.shape {
            Shape::Joined => self.joined[variable.net as usize].clone(),
            _ => vec![variable.piece(0)],
        };
        let low = if variable.shape == Shape::Bit { 0 } else { variable.low };
        Signal {
            path: self.place(number).concat(),
            pieces,
            width: variable.width,
            low,
            is_inverted: false,
        }
    }

    /// The signal with this path in any case, preferring the very case.
    fn get(&self, path: &str) -> Option<Signal> {
        let same = self.numbers().filter(|&number| {
            let [scope, name] = self.place(number);
            scope.len() + name.len() == path.len()
                && [scope, name].concat().eq_ignore_ascii_case(path)
        });
        Some(self.signal(same.min_by_key(|&number| self.place(number).concat() != path)?))
    }

    /// The signal that a user names, or the part of it that a range after the name selects.
    pub fn resolve(&self, written: &str) -> Result<Signal, WaveformFault> {
        let path = plain(written);
        self.get(&path).or_else(|| self.part(&path)).ok_or_else(|| WaveformFault::UnknownSignal {
            path: written.to_owned(),
            near: nearest(&path, self.paths()),
        })
    }

    fn part(&self, path: &str) -> Option<Signal> {
        let (base, left, right) = split_range(path)?;
        let whole = self.get(base)?;
        let low = u32::try_from(right.unwrap_or(left).min(left)).ok()?;
        let high = u32::try_from(right.unwrap_or(left).max(left)).ok()?;
        let (skip, width) = (low.checked_sub(whole.low)?, (high - low).checked_add(1)?);
        if width == whole.width && skip == 0 {
            return Some(whole);
        }
        Some(Signal { path: path.to_owned(), ..whole.part(skip, width)? })
    }
}

impl Variable {
    fn piece(&self, position: u32) -> Piece {
        let Self { net, width, .. } = *self;
        Piece { net: net as usize, skip: 0, width, position, is_scalar: width == 1 }
    }
}

pub fn limit(count: usize, limit: usize, what: &'static str) -> Result<(), WaveformFault> {
    if count > limit { Err(WaveformFault::Limit { what, limit }) } else { Ok(()) }
}
