//! One kind of line: its template, made from an outline, and the events of a line that fits it.

use std::ops::Range;

use fearless_simd::Simd;
use hsc_host::{Batch, ByteAddress, Event, TransactionType};

use super::number::Number;
use super::pattern::{Pattern, Place};
use super::window::{LONGEST, Window};
use crate::trace::context::Context;
use crate::trace::options::Radix;
use crate::trace::outline::Outline;

#[derive(Clone)]
pub(super) struct Template {
    pub pattern: Pattern,
    /// The whole of a line that is one access of a CPU's, if its size has one digit.
    access: Option<Access>,
    address: Address,
    /// The source and the destination.
    ids: Option<[Number; 2]>,
    thread: Option<Number>,
    time: Option<Time>,
    size: Option<Size>,
    /// The type of each event that the line makes.
    events: [Option<TransactionType>; 2],
}

/// The commonest line of the longest traces, which needs none of the other choices.
#[derive(Clone, Copy)]
struct Access {
    hex_address: Number,
    size: Number,
    transaction: TransactionType,
}

#[derive(Clone, Copy)]
enum Address {
    Hex(Number),
    Decimal(Number),
    /// A zero in front would leave its base in doubt.
    Unpadded(Number),
}

/// It has so few digits that it fits 32 bits.
#[derive(Clone, Copy)]
enum Size {
    Short(Number),
    Decimal(Number),
    Hex(Number),
}

/// Each part with the factor that brings it to the trace's unit.
#[derive(Clone, Copy)]
struct Time([(Number, u64); 2]);

impl Template {
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.events[0].is_none()
    }

    fn as_access(&self) -> Option<Access> {
        match *self {
            Self {
                address: Address::Hex(hex_address),
                size: Some(Size::Short(size @ Number { length: 1, .. })),
                events: [Some(transaction), None],
                ids: None,
                thread: None,
                time: None,
                ..
            } => Some(Access { hex_address, size, transaction }),
            _ => None,
        }
    }

    /// Adds a line's events. With `None` it has added nothing, and the parser must decide.
    #[inline(always)]
    pub fn apply(
        &self,
        simd: impl Simd,
        window: &Window,
        line: u64,
        context: &Context,
        batch: &mut Batch,
    ) -> Option<()> {
        if let Some(Access { hex_address, size, transaction }) = self.access {
            let address = ByteAddress::new(hex_address.hex(simd, window)).to_word();
            batch.push(Event::new(context.running, 0, address, transaction), line);
            batch.push_bytes(size.digit(window).into());
            return Some(());
        }
        let [Some(first), second] = self.events else { return Some(()) };
        let address = ByteAddress::new(match self.address {
            Address::Hex(number) => number.hex(simd, window),
            Address::Unpadded(number) if number.starts_with_zero(window) => return None,
            Address::Unpadded(number) | Address::Decimal(number) => number.decimal(window),
        });
        let (mut src, mut dst) = (context.running, 0);
        if let Some([source, destination]) = self.ids {
            (src, dst) = (source.id(window), destination.id(window));
        }
        if let Some(thread) = self.thread {
            src = context.known_source(thread.decimal(window))?;
        }
        if let Some(Time([(whole, unit), (fraction, step)])) = self.time {
            batch.set_time(whole.decimal(window) * unit + fraction.decimal(window) * step);
        }
        let event = Event::new(src, dst, address.to_word(), first);
        batch.push(event, line);
        if let Some(transaction) = second {
            batch.push(Event { transaction, ..event }, line);
        }
        if let Some(size) = self.size {
            let bytes = match size {
                Size::Short(number) => number.id(window).into(),
                Size::Decimal(number) => number.decimal(window) as u32,
                Size::Hex(number) => number.hex(simd, window) as u32,
            };
            batch.push_bytes(bytes);
            if second.is_some() {
                batch.push_bytes(bytes);
            }
        }
        Some(())
    }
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
        places.fix(self.literal)?;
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
        let template = Template {
            access: None,
            address,
            ids: (src.length + dst.length > 0).then_some([src, dst]),
            thread: (thread.length > 0).then_some(thread),
            time: if self.time.is_empty() { None } else { Some(self.time(&mut places)?) },
            size: if self.size.is_empty() { None } else { Some(places.size(self.size)?) },
            events: self.events,
            pattern: Pattern::new(&places.places),
        };
        Some(Template { access: template.as_access(), ..template })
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

    fn fix(&mut self, text: &[u8]) -> Option<()> {
        self.locate(text)?.for_each(|place| self.places[place] = Place::Fixed(self.line[place]));
        Some(())
    }

    fn size(&mut self, digits: &[u8]) -> Option<Size> {
        match digits {
            [b'0', b'x' | b'X', digits @ ..] if digits.len() <= 8 => {
                self.hex(digits).map(Size::Hex)
            }
            _ if digits.len() <= Number::ID_DIGITS => {
                self.decimal(digits, Number::ID_DIGITS).map(Size::Short)
            }
            _ => self.decimal(digits, u32::MAX.ilog10() as usize).map(Size::Decimal),
        }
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
