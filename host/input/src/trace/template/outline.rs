//! What a parser says about a line that it has read, and the template that follows from it.

use std::ops::Range;

use hsc_host::TransactionType;

use super::number::Number;
use super::pattern::{Pattern, Place};
use super::{Address, LONGEST, Template, Time};
use crate::Radix;

/// Parts of the line itself; what is absent stays empty. A line that differs only in the digits
/// of these parts must be as valid, and mean the same but for their values.
#[derive(Default)]
pub(in crate::trace) struct Outline<'a> {
    pub address: &'a [u8],
    /// The base of an address without `0x`. With `None` it is decimal, and has no zero in front.
    pub radix: Option<Radix>,
    pub src: &'a [u8],
    pub dst: &'a [u8],
    pub thread: &'a [u8],
    pub time: &'a [u8],
    /// The decimal places that are kept of the time.
    pub places: u32,
    /// A decimal number whose value does not matter.
    pub unused: &'a [u8],
    /// Text whose hex digits do not matter, except in the parts above.
    pub loose: [&'a [u8]; 2],
    /// The type of each event. Without events, the line must do nothing.
    pub events: [Option<TransactionType>; 2],
}

/// What may stand in the place of each of a line's bytes.
struct Places<'a> {
    line: &'a [u8],
    places: Vec<Place>,
}

impl Outline<'_> {
    /// `None` if a part is not plain digits, or could overflow.
    pub(super) fn template(&self, line: &[u8]) -> Option<Template> {
        let mut places = Places { line, places: line.iter().copied().map(Place::Fixed).collect() };
        self.loose.iter().try_for_each(|text| places.loosen(text))?;
        places.decimal(self.unused, Number::DECIMAL_DIGITS)?;
        let address = match (self.address, self.radix) {
            ([b'0', b'x' | b'X', digits @ ..], _) | (digits, Some(Radix::Hex)) => {
                Address::Hex(places.hex(digits)?)
            }
            (digits @ [_, _, ..], None) => {
                Address::Unpadded(places.decimal(digits, Number::DECIMAL_DIGITS)?)
            }
            (digits, _) => Address::Decimal(places.decimal(digits, Number::DECIMAL_DIGITS)?),
        };
        let src = places.decimal(self.src, Number::ID_DIGITS)?;
        let dst = places.decimal(self.dst, Number::ID_DIGITS)?;
        let thread = places.decimal(self.thread, Number::DECIMAL_DIGITS)?;
        Some(Template {
            address,
            ids: (src.length + dst.length > 0).then_some([src, dst]),
            thread: (thread.length > 0).then_some(thread),
            time: if self.time.is_empty() { None } else { Some(self.time(&mut places)?) },
            events: self.events,
            pattern: Pattern::new(&places.places),
        })
    }

    fn time(&self, places: &mut Places) -> Option<Time> {
        let mut parts = self.time.splitn(2, |byte| matches!(byte, b'.' | b','));
        let whole = parts.next().filter(|whole| !whole.is_empty())?;
        let whole = places.decimal(whole, Number::DECIMAL_DIGITS - self.places as usize)?;
        let mut fraction = places.decimal(parts.next().unwrap_or_default(), LONGEST)?;
        fraction.length = fraction.length.min(self.places as u8);
        let step = 10u64.pow(self.places - u32::from(fraction.length));
        Some(Time([(whole, 10u64.pow(self.places)), (fraction, step)]))
    }
}

impl Places<'_> {
    fn locate(&self, part: &[u8]) -> Option<Range<usize>> {
        let Some(first) = part.first() else { return Some(0..0) };
        self.line.element_offset(first).map(|start| start..start + part.len())
    }

    fn loosen(&mut self, text: &[u8]) -> Option<()> {
        for place in self.locate(text)? {
            let is_prefix = matches!(self.line[place..], [b'0', b'x' | b'X', ..]);
            if self.line[place].is_ascii_hexdigit() && !is_prefix {
                self.places[place] = Place::Hex;
            }
        }
        Some(())
    }

    fn hex(&mut self, digits: &[u8]) -> Option<Number> {
        let fits = (1..=Number::HEX_DIGITS).contains(&digits.len());
        (fits && digits.iter().all(u8::is_ascii_hexdigit)).then(|| self.mark(digits, Place::Hex))?
    }

    fn decimal(&mut self, digits: &[u8], most: usize) -> Option<Number> {
        let fits = digits.len() <= most && digits.iter().all(u8::is_ascii_digit);
        fits.then(|| self.mark(digits, Place::Decimal))?
    }

    fn mark(&mut self, digits: &[u8], kind: Place) -> Option<Number> {
        let range = self.locate(digits)?;
        let number = Number { start: range.start as u8, length: range.len() as u8 };
        self.places[range].fill(kind);
        Some(number)
    }
}
