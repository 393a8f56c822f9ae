//! The input of memory simulators: DRAMsim3 and DRAMSim2, and Ramulator.

use hsc_host::{Batch, TimeUnit, TransactionType, text};

use crate::trace::context::Context;
use crate::trace::error::TraceFault;
use crate::trace::options::{Format, Radix};
use crate::trace::outline::Outline;
use crate::trace::parser::{LineParser, Parsed, Syntax, bare};
use crate::trace::words::{decimal, fits_as_hex, is_any, operation, words};

pub const DRAMSIM3: Syntax = Syntax {
    fits: |line, _| Dramsim3::read(line).is_some_and(|(address, ..)| text::hex(address).is_some()),
    ..Syntax::new("dramsim3", "0x1000 READ 30", |_, context| {
        context.facts.time_unit = Some(TimeUnit::Ticks);
        bare(Dramsim3)
    })
};

pub const RAMULATOR: Syntax = Syntax {
    fits: |line, _| Ramulator::read(line).is_some(),
    ..Syntax::new("ramulator", "0x1000 R` or `LD 0x1000", |_, _| bare(Ramulator))
};

pub const RAMULATOR_CPU: Syntax = Syntax {
    fits: |line, radix| RamulatorCpu::read(line, radix).is_some(),
    ..Syntax::new("ramulator-cpu", "3 4096 8192` or `3 4096 W", |_, _| bare(RamulatorCpu))
};

struct Dramsim3;

impl Dramsim3 {
    #[inline]
    fn read(line: &[u8]) -> Option<(&[u8], TransactionType, u64)> {
        let mut words = words(line);
        let row = (words.next()?, operation(words.next()?)?, decimal(words.next()?)?);
        words.next().is_none().then_some(row)
    }
}

impl LineParser for Dramsim3 {
    fn parse(&self, line: &[u8], context: &mut Context, batch: &mut Batch) -> Parsed {
        let (address, kind, cycle) =
            Self::read(line).ok_or_else(|| TraceFault::line(Format::Dramsim3, line))?;
        let address = context.address_in(Radix::Hex, address)?;
        if context.wants(kind) {
            batch.set_time(cycle);
        }
        context.push(batch, 0, address, kind);
        Ok(())
    }

    fn outline<'a>(&self, line: &'a [u8], context: &Context) -> Option<Outline<'a>> {
        let (address, kind, _) = Self::read(line)?;
        Some(Outline { time: words(line).next_back()?, ..context.hex_access(address, kind) })
    }
}

struct Ramulator;

enum Request<'a> {
    /// Ramulator 1's `0x1000 R`.
    AddressFirst(&'a [u8], TransactionType),
    /// Ramulator 2's `LD 4096`.
    AddressLast(&'a [u8], TransactionType),
    /// Ramulator 2's `R 0,1,2,100,32`.
    Coordinates,
}

impl Ramulator {
    #[inline]
    fn read(line: &[u8]) -> Option<Request<'_>> {
        let mut words = words(line);
        let (Some(first), Some(second), None) = (words.next(), words.next(), words.next()) else {
            return None;
        };
        if is_any(first, &["ld", "st"]) {
            Some(Request::AddressLast(second, operation(first)?))
        } else if is_any(first, &["r", "w"]) {
            second.contains(&b',').then_some(Request::Coordinates)
        } else {
            text::hex(first)?;
            Some(Request::AddressFirst(first, operation(second)?))
        }
    }
}

impl LineParser for Ramulator {
    fn parse(&self, line: &[u8], context: &mut Context, batch: &mut Batch) -> Parsed {
        let (address, kind) = match Self::read(line) {
            Some(Request::AddressFirst(digits, kind)) => {
                (context.address_in(Radix::Hex, digits)?, kind)
            }
            Some(Request::AddressLast(digits, kind)) => (context.address(digits)?, kind),
            Some(Request::Coordinates) => {
                return Err(TraceFault::Coordinates(text::excerpt(line.trim_ascii())));
            }
            None => return Err(TraceFault::line(Format::Ramulator, line)),
        };
        context.push(batch, 0, address, kind);
        Ok(())
    }

    fn outline<'a>(&self, line: &'a [u8], context: &Context) -> Option<Outline<'a>> {
        match Self::read(line)? {
            // Every line's digits must also fit as hex, whatever their base.
            Request::AddressFirst(digits, _) if !fits_as_hex(digits) => None,
            Request::AddressFirst(digits, kind) => Some(context.hex_access(digits, kind)),
            Request::AddressLast(digits, kind) => {
                Some(Outline { radix: context.options.radix, ..context.hex_access(digits, kind) })
            }
            Request::Coordinates => None,
        }
    }

    fn ends_in_address(&self, line: &[u8]) -> bool {
        matches!(Self::read(line), Some(Request::AddressLast(..)))
    }
}

struct RamulatorCpu;

impl RamulatorCpu {
    /// The access, and the address that is written back. A trace that no cache has filtered has
    /// `R` or `W` in the place of that.
    #[inline]
    fn read(line: &[u8], radix: Option<Radix>) -> Option<(u64, TransactionType, Option<u64>)> {
        let radix = radix.unwrap_or(Radix::Decimal);
        let mut words = words(line);
        words.next().filter(|bubbles| bubbles.iter().all(u8::is_ascii_digit))?;
        let address = radix.read(words.next()?)?;
        match (words.next(), words.next()) {
            (None | Some(b"-1"), None) => Some((address, TransactionType::READ, None)),
            (Some(last), None) => match radix.read(last) {
                None => Some((address, operation(last)?, None)),
                written => Some((address, TransactionType::READ, written)),
            },
            _ => None,
        }
    }
}

impl LineParser for RamulatorCpu {
    fn parse(&self, line: &[u8], context: &mut Context, batch: &mut Batch) -> Parsed {
        let (address, kind, written) = Self::read(line, context.options.radix)
            .ok_or_else(|| TraceFault::line(Format::RamulatorCpu, line))?;
        context.push(batch, 0, address, kind);
        if let Some(written) = written {
            context.push(batch, 0, written, TransactionType::WRITE);
        }
        Ok(())
    }

    fn ends_in_address(&self, line: &[u8]) -> bool {
        words(line).next_back().and_then(operation).is_none()
    }
}
