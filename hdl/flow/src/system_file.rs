//! The file that lists a system's taps.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use hsc_hdl::{NamedTap, SystemError, SystemFault};
use hsc_regmap::{AddressUnit, BuildError, Tap};
use serde::Deserialize;
use toml::Spanned;

type Span = Range<usize>;
type Given<T> = Option<Spanned<T>>;

/// The taps of a system file, for [`hsc_hdl::system`].
///
/// ```
/// let text = "[[tap]]\nname = 'cpu'\nprotocol = 'ahb'";
/// let file = hsc_flow::SystemFile::parse("soc.toml", text)?;
/// assert_eq!(file.taps()[0].name, "cpu");
/// # Ok::<(), hsc_flow::SystemFileError>(())
/// ```
pub struct SystemFile {
    source: Source,
    sections: Vec<Spanned<Section>>,
    taps: Vec<NamedTap>,
}

/// Something in a system file is wrong. The message shows the lines that it is about.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{report}")]
#[non_exhaustive]
pub struct SystemFileError {
    /// The line, counted from 1.
    pub line: usize,
    report: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Root {
    #[serde(default)]
    tap: Vec<Spanned<Section>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[tap]] section")]
struct Section {
    name: Spanned<String>,
    protocol: Spanned<String>,
    address_width: Given<u32>,
    address_unit: Given<String>,
    data_width: Given<u32>,
    id_width: Given<u32>,
    burst_width: Given<u32>,
    #[serde(default)]
    own_clock: bool,
    source: Given<u32>,
    source_bits: Given<String>,
    source_names: Given<Vec<Spanned<String>>>,
    queue_depth: Given<u32>,
}

fn value<T: Copy>(given: &Given<T>) -> Option<T> {
    given.as_ref().map(|it| *it.get_ref())
}

fn span<T>(given: &Given<T>) -> Option<Span> {
    given.as_ref().map(Spanned::span)
}

impl SystemFile {
    /// Reads TOML. Messages call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, SystemFileError> {
        let source = Source { name: name.to_owned(), text: text.to_owned() };
        let root: Root = toml::from_str(text)
            .map_err(|error| source.error(error.message(), error.span().unwrap_or(0..0), None))?;
        if root.tap.is_empty() {
            let message = "there is no [[tap]]: add one with `name` and `protocol`";
            return Err(source.error(message, 0..0, None));
        }
        let (mut taps, mut free) = (Vec::new(), 0);
        for section in &root.tap {
            let tap = section.get_ref().tap(free, &source)?;
            free = free.max(tap.sources().end().saturating_add(1).try_into().unwrap_or(u32::MAX));
            taps.push(tap);
        }
        Ok(Self { source, sections: root.tap, taps })
    }

    /// Its taps, in the order of the file.
    pub fn taps(&self) -> &[NamedTap] {
        &self.taps
    }

    /// What [`hsc_hdl::system`] found wrong with these taps, at its line, unless the monitor is at
    /// fault.
    pub fn locate(&self, error: &SystemError) -> Option<SystemFileError> {
        let section = self.sections.get(error.tap?)?;
        let other = match error.fault {
            SystemFault::Repeated { other, .. } | SystemFault::Clash { other, .. } => {
                self.sections.get(other).filter(|_| Some(other) != error.tap)
            }
            _ => None,
        };
        let at = section.get_ref().place_of(&error.fault).unwrap_or(section.span());
        Some(self.source.error(&error.to_string(), at, other.map(|it| it.get_ref().name.span())))
    }
}

impl Section {
    /// Without a `source`, it starts at `free`.
    fn tap(&self, free: u32, source: &Source) -> Result<NamedTap, SystemFileError> {
        let protocols = Tap::BUSES.iter().map(|&tap| (tap.name(), tap));
        let protocol = source.one_of("protocol", &self.protocol, protocols)?;
        let mut tap =
            NamedTap::new(self.name.get_ref(), protocol, value(&self.source).unwrap_or(free));
        let bus = &mut tap.bus;
        if let Some(unit) = &self.address_unit {
            let units = [("byte", AddressUnit::Byte), ("word", AddressUnit::Word)];
            bus.address_unit = source.one_of("address_unit", unit, units.into_iter())?;
        }
        if let Some(bits) = &self.source_bits {
            let wrong = |error| source.error(&format!("`source_bits`: {error}"), bits.span(), None);
            bus.source_bits = Some(bits.get_ref().parse().map_err(wrong)?);
        }
        bus.address_bits = value(&self.address_width).unwrap_or(bus.address_bits);
        bus.data_bits = value(&self.data_width).unwrap_or(bus.data_bits);
        bus.id_bits = value(&self.id_width).unwrap_or(bus.id_bits);
        bus.burst_bits = value(&self.burst_width);
        bus.own_clock = self.own_clock;
        tap.source_names = self.source_names().map(|name| name.get_ref().clone()).collect();
        tap.queue_depth = value(&self.queue_depth).unwrap_or(tap.queue_depth);
        Ok(tap)
    }

    fn source_names(&self) -> impl DoubleEndedIterator<Item = &Spanned<String>> {
        self.source_names.iter().flat_map(Spanned::get_ref)
    }

    fn place_of(&self, fault: &SystemFault) -> Option<Span> {
        match fault {
            SystemFault::Build(BuildError::Width { signal: "id", .. }) => span(&self.id_width),
            SystemFault::Build(BuildError::Width { .. }) => span(&self.address_width),
            SystemFault::Build(BuildError::DataWidth { .. }) => span(&self.data_width),
            SystemFault::Build(BuildError::SourceBits { .. }) => span(&self.source_bits),
            SystemFault::Build(BuildError::BurstWidth { .. }) => span(&self.burst_width),
            SystemFault::Build(BuildError::Depth { .. }) => span(&self.queue_depth),
            SystemFault::Name => Some(self.name.span()),
            SystemFault::SourceName(index) => self.source_names().nth(*index).map(Spanned::span),
            SystemFault::TooManyNames(_) => span(&self.source_names),
            SystemFault::Repeated { name, .. } => {
                let mut names = [&self.name].into_iter().chain(self.source_names());
                names.rfind(|it| it.get_ref() == name).map(Spanned::span)
            }
            SystemFault::Clash { .. } | SystemFault::TooManySources { .. } => {
                span(&self.source).or(span(&self.source_bits))
            }
            _ => None,
        }
    }
}

struct Source {
    name: String,
    text: String,
}

impl Source {
    fn one_of<T>(
        &self,
        key: &str,
        given: &Spanned<String>,
        choices: impl Iterator<Item = (&'static str, T)> + Clone,
    ) -> Result<T, SystemFileError> {
        let wanted = given.get_ref().trim();
        let found = choices.clone().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        found.map(|(_, choice)| choice).ok_or_else(|| {
            let names: Vec<_> = choices.map(|(name, _)| name).collect();
            self.error(&format!("`{key}` must be one of {}", names.join(", ")), given.span(), None)
        })
    }

    fn error(&self, message: &str, at: Span, other: Option<Span>) -> SystemFileError {
        let text = &self.text;
        let at = text.floor_char_boundary(at.start)..text.ceil_char_boundary(at.end);
        let line = 1 + text[..at.start].matches('\n').count();
        let other = other.map(|span| AnnotationKind::Context.span(span).label("this tap has it"));
        let snippet = Snippet::source(text).path(&self.name);
        let snippet = snippet.annotation(AnnotationKind::Primary.span(at)).annotations(other);
        let title = format!("{}: line {line}: {}", self.name, message.trim_end());
        let group = Level::ERROR.no_name().primary_title(title).element(snippet);
        SystemFileError { line, report: Renderer::plain().render(&[group]) }
    }
}
