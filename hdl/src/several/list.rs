//! The taps of a system, and what can be wrong with a list of them.

use std::ops::RangeInclusive;

use hsc_regmap::reg::{system_names, system_tap};
use hsc_regmap::{Build, BuildError, Tap, WatchedBus};

/// One tap of a [`system`](crate::system).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedTap {
    /// What its ports start with, and what reports call it.
    pub name: String,
    /// One of [`Tap::BUSES`].
    pub tap: Tap,
    /// Its bus. With [`source_bits`](WatchedBus::source_bits) the tap has a source for each value
    /// of those, and otherwise one.
    pub bus: WatchedBus,
    /// The number of its first source. The others follow.
    pub first_source: u32,
    /// The names of its first sources. The rest are called `NAME.0`, `NAME.1` and so on, and a
    /// tap's only source as the tap is.
    pub source_names: Vec<String>,
    /// The reads that can wait for the other taps', and as many writes: a power of two.
    pub queue_depth: u32,
}

/// A list of taps cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}")]
#[non_exhaustive]
pub struct SystemError {
    /// The position of the tap that is at fault, unless it is the monitor.
    pub tap: Option<usize>,
    /// What is wrong.
    pub fault: SystemFault,
}

/// What is wrong with a tap of a system.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SystemFault {
    /// Its bus cannot be built, or the monitor.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// It is one too many.
    #[error("a monitor has at most {} taps: give the others a second monitor", Taps::MOST)]
    TooManyTaps,
    /// It watches no memory bus.
    #[error("only a memory bus can be part of a system")]
    NoBus,
    /// Its name cannot start a port's.
    #[error(
        "this name cannot start the names of ports: use a letter, then letters, digits and single \
         inner underscores, at most {LONGEST_NAME} in all, and not `s`"
    )]
    Name,
    /// The name of one of its sources, which this numbers from 0, cannot be stored.
    #[error("a source's name must be 1 to {LONGEST_NAME} printable ASCII characters")]
    SourceName(usize),
    /// It has more names than sources.
    #[error(
        "there are more names than sources, of which this tap has {0}: drop some, or widen `source_bits`"
    )]
    TooManyNames(u64),
    /// It, or one of its sources, has the name of an earlier one.
    #[error("the name `{name}` is already taken, whatever its case: rename one")]
    #[non_exhaustive]
    Repeated {
        /// That name.
        name: String,
        /// The position of the tap that has it first.
        other: usize,
    },
    /// An earlier tap has one of its sources.
    #[error("source {number} already belongs to `{name}`: use {free} or more, or leave it out")]
    #[non_exhaustive]
    Clash {
        /// The first such source.
        number: u64,
        /// That tap's name.
        name: String,
        /// Its position.
        other: usize,
        /// The number after those of all earlier taps.
        free: u64,
    },
    /// Its sources go beyond the profile's.
    #[error(
        "this needs sources up to {needed}, and profile {profile} has 0 to {last}: use lower \
         numbers, fewer `source_bits` or a wider profile"
    )]
    #[non_exhaustive]
    TooManySources {
        /// Its last.
        needed: u64,
        /// The profile's name.
        profile: &'static str,
        /// The profile's last.
        last: u64,
    },
    /// With its names, the device has no room for all.
    #[error(
        "the names up to here are longer than the {TEXT_BYTES} bytes that a monitor holds: shorten them"
    )]
    LongNames,
}

const LONGEST_NAME: usize = 32;
const TEXT_BYTES: usize = 4 * system_names::REGISTER.words as usize;

impl NamedTap {
    /// A tap on [`WatchedBus::DEFAULT`] that is the source `first_source`, with queues of 32.
    pub fn new(name: &str, tap: Tap, first_source: u32) -> Self {
        let (name, bus) = (name.to_owned(), WatchedBus::DEFAULT);
        Self { name, tap, bus, first_source, source_names: Vec::new(), queue_depth: 32 }
    }

    /// The numbers of its sources.
    pub fn sources(&self) -> RangeInclusive<u64> {
        let more = self.bus.source_bits.map_or(0, |bits| bits.of(u64::MAX));
        self.first_source.into()..=more.saturating_add(self.first_source.into())
    }

    /// The build that its block is made from.
    pub(super) fn build(&self, system: &Build) -> Build {
        let mut build = *system;
        (build.tap, build.bus) = (self.tap, self.bus);
        build.bus.first_source = Some(self.first_source);
        build
    }

    /// Its name, then those of its sources.
    fn names(&self) -> impl Iterator<Item = String> {
        let of_source = |index| match self.source_names.get(index) {
            Some(name) => String::clone(name),
            None if self.bus.source_bits.is_none() => self.name.clone(),
            None => format!("{}.{index}", self.name),
        };
        [self.name.clone()].into_iter().chain((0..self.sources().count()).map(of_source))
    }

    /// Its part of `system_names`.
    pub(super) fn text(&self) -> impl Iterator<Item = u8> {
        self.names().flat_map(|name| name.into_bytes().into_iter().chain([0]))
    }

    fn check(&self, system: &Build, earlier: &[Self]) -> Result<(), SystemFault> {
        if earlier.len() == Taps::MOST {
            return Err(SystemFault::TooManyTaps);
        }
        if !self.tap.watches_a_bus() {
            return Err(SystemFault::NoBus);
        }
        self.build(system).check()?;
        Build::check_depth("queue", self.queue_depth, Build::DEEPEST_FIFO)?;
        self.check_sources(system, earlier)?;
        self.check_names(earlier)
    }

    fn check_sources(&self, system: &Build, earlier: &[Self]) -> Result<(), SystemFault> {
        let (first, needed) = self.sources().into_inner();
        let last = (1 << system.profile.id_bits) - 1;
        if needed > last {
            return Err(SystemFault::TooManySources { needed, profile: system.profile.name, last });
        }
        let free = earlier.iter().map(|tap| tap.sources().end() + 1).max().unwrap_or(0);
        for (other, tap) in earlier.iter().enumerate() {
            if let Some(number) = (first..=needed).find(|it| tap.sources().contains(it)) {
                return Err(SystemFault::Clash { number, name: tap.name.clone(), other, free });
            }
        }
        Ok(())
    }

    fn check_names(&self, earlier: &[Self]) -> Result<(), SystemFault> {
        let is_word = |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_alphanumeric());
        // The control ports start with `s_`.
        if !self.name.starts_with(|it: char| it.is_ascii_alphabetic())
            || !self.name.split('_').all(is_word)
            || self.name.len() > LONGEST_NAME
            || self.name.eq_ignore_ascii_case("s")
        {
            return Err(SystemFault::Name);
        }
        let is_printable = |name: &String| {
            !name.trim().is_empty()
                && name.len() <= LONGEST_NAME
                && name.bytes().all(|it| it == b' ' || it.is_ascii_graphic())
        };
        if let Some(index) = self.source_names.iter().position(|name| !is_printable(name)) {
            return Err(SystemFault::SourceName(index));
        }
        if self.source_names.len() > self.sources().count() {
            return Err(SystemFault::TooManyNames(self.sources().count() as u64));
        }
        for (index, name) in self.names().enumerate() {
            let is_it = |other: String| other.eq_ignore_ascii_case(&name);
            // A source may have its own tap's name.
            let here = self.names().take(index).skip(1).any(is_it).then_some(earlier.len());
            if let Some(other) = earlier.iter().position(|tap| tap.names().any(is_it)).or(here) {
                return Err(SystemFault::Repeated { name, other });
            }
        }
        match earlier.iter().chain([self]).flat_map(Self::text).count() > TEXT_BYTES {
            true => Err(SystemFault::LongNames),
            false => Ok(()),
        }
    }
}

/// A list of taps that can be built, and the monitor that they feed.
pub struct Taps<'a> {
    pub list: &'a [NamedTap],
    /// Its bus spans all the taps' sources and addresses.
    pub build: Build,
}

impl<'a> Taps<'a> {
    pub const MOST: usize = system_tap::REGISTER.words as usize;

    pub fn new(mut build: Build, list: &'a [NamedTap]) -> Result<Self, SystemError> {
        let of_monitor = |error| SystemError { tap: None, fault: SystemFault::Build(error) };
        (build.tap, build.bus) = (Tap::Axi, WatchedBus::DEFAULT);
        build.check().map_err(of_monitor)?;
        for (index, tap) in list.iter().enumerate() {
            let checked = tap.check(&build, &list[..index]);
            checked.map_err(|fault| SystemError { tap: Some(index), fault })?;
        }
        let last = list.iter().map(|tap| *tap.sources().end()).max();
        build.tap = Tap::System;
        build.bus.id_bits = last.ok_or(of_monitor(BuildError::NoTaps))?.max(1).ilog2() + 1;
        build.bus.address_bits =
            list.iter().fold(0, |most, tap| tap.bus.byte_address_bits().max(most));
        Ok(Self { list, build })
    }
}
