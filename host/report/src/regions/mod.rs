//! Names for addresses, from a system's memory map.

mod linker;
mod litex;
mod svd;
mod table;
mod written;

use std::cmp::Reverse;
use std::io::Read;

use hsc_host::{ByteAddress, text};

use crate::document::error::{LARGEST_MAP_MIB, Placed, Span};
use crate::spans::{Grouping, Spans};
use crate::{ConfigError, ConfigFault, Range, Region, document};

const LONGEST_NAME: usize = 200;

/// The regions of an address space.
///
/// ```
/// let text = "region = [{ name = 'sram', from = 0x1000_0000, size = '8KiB' }]";
/// let map = hsc_report::MemoryMap::read("map.toml", text.as_bytes())?;
/// assert_eq!(map.name(0x1000_1000, 4096).as_deref(), Some("sram"));
/// # Ok::<(), hsc_report::ConfigError>(())
/// ```
#[derive(Clone, Debug)]
pub struct MemoryMap {
    file: String,
    pub(crate) spans: Spans,
}

/// A region as a file states it.
struct Entry {
    region: Region,
    span: Span,
    /// Whether its format lets it lie inside another, whose bytes it then takes.
    may_nest: bool,
}

impl MemoryMap {
    /// Reads LiteX's `csr.csv`, an SVD file, a linker map or TOML, told apart by their content.
    /// Messages call it `name`.
    pub fn read(name: &str, input: impl Read) -> Result<Self, ConfigError> {
        let too_large = |file| ConfigError::MapTooLarge { file };
        let text = document::read(name, input, LARGEST_MAP_MIB << 20, too_large)?;
        let readers = [svd::read, linker::read_gnu, linker::read_lld, litex::read];
        let entries = readers.iter().find_map(|read| read(&text));
        let all = (entries.unwrap_or_else(|| written::read(&text)).and_then(flatten))
            .map_err(|placed| placed.render(name, &text))?;
        let readable =
            |name: &str| text::printable(&name[..name.floor_char_boundary(LONGEST_NAME)]);
        Ok(Self {
            file: name.to_owned(),
            spans: Spans { all, grouping: Grouping::Region, readable },
        })
    }

    /// By rising address, with no overlap. One that has others inside it comes in parts.
    pub fn regions(&self) -> &[Region] {
        &self.spans.all
    }

    /// The name of the regions that these bytes overlap, if there are any.
    pub fn name(&self, address: u64, bytes: u64) -> Option<String> {
        self.spans.name(address, bytes)
    }

    /// A note, if it seems the wrong file.
    pub(crate) fn doubt(&self, ranges: &[Range]) -> Option<String> {
        let (first, last) = (self.regions().first()?.first, self.regions().last()?.last);
        (!ranges.is_empty() && !self.spans.is_touched(ranges, first..=last)).then(|| {
            format!(
                "No range touches a region of {}, which lie from {first:#x} to {last:#x}: check \
                 that it is this system's map.",
                self.file
            )
        })
    }
}

impl Entry {
    fn new(name: &str, first: u64, last: u64, span: Span) -> Result<Self, Placed> {
        let region = Region { name: name.to_owned(), first, last };
        if name.is_empty() {
            return Err(ConfigFault::Value("name", "given").at(span));
        }
        match first <= last {
            true => Ok(Self { region, span, may_nest: false }),
            false => {
                Err(ConfigFault::Reversed(ByteAddress::new(first), ByteAddress::new(last)).at(span))
            }
        }
    }

    /// There is none without bytes.
    fn sized(name: &str, first: u64, bytes: u64, span: Span) -> Result<Option<Self>, Placed> {
        let Some(more) = bytes.checked_sub(1) else { return Ok(None) };
        let last =
            first.checked_add(more).ok_or_else(|| ConfigFault::PastTheEnd.at(span.clone()))?;
        Self::new(name, first, last, span).map(Some)
    }

    fn nesting(self, may_nest: bool) -> Self {
        Self { may_nest, ..self }
    }
}

/// Gives each byte to the innermost region that has it.
fn flatten(mut entries: Vec<Entry>) -> Result<Vec<Region>, Placed> {
    entries.sort_by_key(|it| (it.region.first, Reverse(it.region.last), it.may_nest));
    let (mut parts, mut open) = (Vec::<Region>::new(), Vec::<&Entry>::new());
    // Adds what is left of a region before `end`.
    let mut add = |region: &Region, end: u128| {
        let first = parts.last().map_or(0, |it| u128::from(it.last) + 1).max(region.first.into());
        if first < end {
            parts.push(Region { first: first as u64, last: (end - 1) as u64, ..region.clone() });
        }
    };
    for entry @ Entry { region, .. } in &entries {
        while let Some(ended) = open.pop_if(|it| it.region.last < region.first) {
            add(&ended.region, u128::from(ended.region.last) + 1);
        }
        if let Some(outer) = open.last() {
            if !entry.may_nest || region.last > outer.region.last {
                return Err(overlap(outer, entry));
            }
            add(&outer.region, region.first.into());
        }
        open.push(entry);
    }
    open.iter().rev().for_each(|ended| add(&ended.region, u128::from(ended.region.last) + 1));
    if parts.is_empty() { Err(ConfigFault::NoRegion.at(0..0)) } else { Ok(parts) }
}

fn overlap(lower: &Entry, upper: &Entry) -> Placed {
    let (from, to) = (upper.region.first, upper.region.last.min(lower.region.last));
    let [first, second] =
        if lower.span.start <= upper.span.start { [lower, upper] } else { [upper, lower] };
    let [one, other] = [first, second].map(|it| text::excerpt(it.region.name.as_bytes()));
    let fault =
        ConfigFault::RegionsOverlap(one, other, ByteAddress::new(from), ByteAddress::new(to));
    fault.at(second.span.clone()).beside(first.span.clone(), "the other one")
}
