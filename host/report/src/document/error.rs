//! What can be wrong with a configuration or a memory map, and how that is shown.

use std::io;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use hsc_host::{ByteAddress, TableError, TypeError, text};
use hsc_regmap::reg::STAT_ENTRIES;

use crate::SizeError;

pub(crate) type Span = Range<usize>;

/// Far more than any configuration, and little enough to stop at a trace given by mistake.
pub(crate) const LARGEST_KIB: u64 = 1024;
/// A linker map lists every symbol, so a large program's has tens of megabytes.
pub(crate) const LARGEST_MAP_MIB: u64 = 256;

/// Why a configuration or a memory map cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// Reading failed.
    #[error("cannot read {file}: {cause}")]
    Io {
        /// The file's name.
        file: String,
        /// The system's error.
        cause: io::Error,
    },
    /// There is too much of it.
    #[error("{file} is larger than {LARGEST_KIB} KiB: is it a trace, and not a configuration?")]
    TooLarge {
        /// The file's name.
        file: String,
    },
    /// Likewise for a memory map.
    #[error("{file} is larger than {LARGEST_MAP_MIB} MiB: is it a trace, and not a memory map?")]
    MapTooLarge {
        /// The file's name.
        file: String,
    },
    /// Something in it is wrong.
    #[error("{report}")]
    Invalid {
        /// The line, counted from 1.
        line: usize,
        /// What is wrong there.
        fault: Box<ConfigFault>,
        /// The message, with the lines that it is about.
        report: String,
    },
}

/// What is wrong at a place in a configuration or a memory map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigFault {
    /// It is not TOML.
    #[error("this is not valid TOML: {0}")]
    Syntax(String),
    /// A key means nothing here. The second field is the advice.
    #[error("unknown key `{0}`: {1}")]
    UnknownKey(String, String),
    /// A section lacks a key.
    #[error("this [[{0}]] has no `{1}`: add it")]
    MissingKey(&'static str, &'static str),
    /// A key has the wrong sort of value. The second field is the right sort.
    #[error("`{0}` must be {1}")]
    Value(&'static str, &'static str),
    /// A string is no number of bytes.
    #[error("`{given}` is not an address: give bytes, as in 4096, \"0x1000\" or \"4KiB\"", given = (.0).0)]
    Address(SizeError),
    /// A type has no such name.
    #[error(transparent)]
    Type(TypeError),
    /// FRL_stat's tables cannot hold something.
    #[error(transparent)]
    Table(TableError),
    /// Two events, or two counters, have one name.
    #[error("there is already a [[{0}]] named `{1}`: rename one")]
    Duplicate(&'static str, String),
    /// A counter names no event. The second field is the advice.
    #[error("there is no event named `{0}`: {1}")]
    UnknownEvent(String, String),
    /// A global event does not exist.
    #[error("there is no `{0}`: use global:0 to global:{last}", last = STAT_ENTRIES - 1)]
    Global(String),
    /// A range ends before it starts.
    #[error("the bounds are reversed: `from` is {0}, which lies above `to`, {1}")]
    Reversed(ByteAddress, ByteAddress),
    /// A range starts or ends inside a word.
    #[error("`{key}` is unaligned: {given} is not the {end} byte of a 32-bit word; use {advice}")]
    Unaligned {
        /// `from` or `to`.
        key: &'static str,
        /// `first` or `last`.
        end: &'static str,
        /// The bound.
        given: ByteAddress,
        /// The nearest bounds that would do.
        advice: String,
    },
    /// A node or an address is beyond the profile's widths.
    #[error("{what} does not fit FRL_stat in profile {profile}, which ends at {last}: {advice}")]
    TooWide {
        /// The node or the address.
        what: String,
        /// The profile's name.
        profile: &'static str,
        /// The largest that fits.
        last: String,
        /// What to do.
        advice: String,
    },
    /// One access could match two events, of which the hardware would fire only one.
    #[error("events `{0}` and `{1}` overlap from {2} to {3}: give them other bytes or other types")]
    Overlap(String, String, ByteAddress, ByteAddress),
    /// An event of several pages is to start or stop a counter.
    #[error(
        "`{0}` spans {1} pages, so it cannot be a `start` or `stop`: keep it within one 4 KiB page"
    )]
    SplitTrigger(String, u64),
    /// One event both starts and stops a counter.
    #[error(
        "`start` and `stop` are the same, and `stop` wins, so this would never count: use two events"
    )]
    NeverOn,
    /// The hardware is too small. The fields are the number needed, and of what.
    #[error(
        "this needs {0} {1}, and FRL_stat has {STAT_ENTRIES}: a range takes one for each 4 KiB page \
         that it touches, so use fewer or smaller ranges"
    )]
    TooMany(u128, &'static str),
    /// Nothing would be counted.
    #[error(
        "there is no [[counter]], so nothing would be counted: add one with `name` and `count`"
    )]
    NoCounter,
    /// A memory map is in no known format. The field is what is wrong with it as TOML.
    #[error("this is no csr.csv, SVD file or linker map, and not valid TOML: {0}")]
    NotAMap(String),
    /// An SVD file is not XML.
    #[error("this is not valid XML ({0}): copy or generate the SVD file again")]
    Xml(String),
    /// An SVD element lacks a child.
    #[error("this has no <{0}>: add it")]
    MissingElement(&'static str),
    /// A memory map names nothing.
    #[error(
        "there is no region: give csr.csv, an SVD file, a linker map, or TOML with a [[region]] \
         that has `name`, `from` and `size`"
    )]
    NoRegion,
    /// Two regions have the same bytes.
    #[error(
        "regions `{0}` and `{1}` overlap from {2} to {3}: end one before the other's first byte, \
         or leave one out"
    )]
    RegionsOverlap(String, String, ByteAddress, ByteAddress),
    /// A region passes the last address.
    #[error("this region passes the end of the 64-bit address space: check its address and size")]
    PastTheEnd,
}

/// A fault, its place, and perhaps another place that explains it.
pub(crate) struct Placed {
    fault: Box<ConfigFault>,
    span: Span,
    context: Option<(Span, &'static str)>,
}

impl ConfigFault {
    pub(crate) fn at(self, span: Span) -> Placed {
        Placed { fault: Box::new(self), span, context: None }
    }
}

impl Placed {
    pub fn beside(self, span: Span, label: &'static str) -> Self {
        Self { context: Some((span, label)), ..self }
    }

    pub fn render(self, file: &str, text: &str) -> ConfigError {
        let Self { fault, span, context } = self;
        let whole =
            |span: Span| text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
        let span = whole(span);
        let line = 1 + text[..span.start].matches('\n').count();
        let context =
            context.map(|(span, label)| AnnotationKind::Context.span(whole(span)).label(label));
        let snippet = Snippet::source(text)
            .path(file)
            .annotation(AnnotationKind::Primary.span(span))
            .annotations(context);
        let title = Level::ERROR.no_name().primary_title(format!("{file}: line {line}: {fault}"));
        let report = Renderer::plain().render(&[title.element(snippet)]);
        ConfigError::Invalid { line, fault, report }
    }
}

/// Suggests the known name that is nearest to a wrong one, or else lists them.
pub(crate) fn advice(wrong: &str, known: &[&str]) -> String {
    let wrong = text::excerpt(wrong.as_bytes()).to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&wrong, &name.to_lowercase());
    match known.iter().min_by_key(|name| distance(name)) {
        None => "add an [[event]] with that name".to_owned(),
        Some(name) if distance(name) <= name.len().div_ceil(3) => format!("did you mean `{name}`?"),
        Some(_) => format!("use `{}`", known.join("`, `")),
    }
}
