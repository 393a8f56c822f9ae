//! A UARTBone bridge in software.

use hsc_host::transport::{Base, BaseError};
use hsc_host::{Bus, BusError};
use hsc_regmap::reg::SPAN;
use hsc_regmap::uart::{READ, READ_CHECKED, READ_FIXED, WRITE, WRITE_CHECKED, WRITE_FIXED};

/// Serves requests from a [`Bus`] as the gateware's bridge does, a word at a time.
#[derive(Debug)]
pub struct Bridge<B> {
    bus: B,
    has_checksum: bool,
    /// The word address of the first register.
    base: u32,
    /// The request so far, and then its reply.
    bytes: Vec<u8>,
}

/// A request's command, count of words and word address.
pub type RequestHeader = (u8, u8, u32);

impl<B: Bus> Bridge<B> {
    /// A bridge that awaits a command.
    pub fn new(bus: B) -> Self {
        Self { bus, has_checksum: true, base: 0, bytes: Vec::new() }
    }

    /// One that knows only LiteX's four commands.
    pub fn without_checksum(bus: B) -> Self {
        Self { has_checksum: false, ..Self::new(bus) }
    }

    /// Moves the registers to `base`, as on a SoC's bus.
    pub fn at(self, base: Base) -> Result<Self, BaseError> {
        Ok(Self { base: (base.within(u32::BITS + 2)?.get() / 4) as u32, ..self })
    }

    /// Drops an unfinished request, as a silence on the line does.
    pub fn abandon(&mut self) {
        self.bytes.clear();
    }

    /// Takes a byte and adds what it answers to `reply`. It gives the header that the byte ends.
    pub fn take(
        &mut self,
        byte: u8,
        reply: &mut impl Extend<u8>,
    ) -> Result<Option<RequestHeader>, BusError> {
        self.bytes.push(byte);
        let [command, count, a, b, c, d, ref data @ ..] = self.bytes[..] else { return Ok(None) };
        let first = u32::from_be_bytes([a, b, c, d]);
        let step = u32::from(!matches!(command, READ_FIXED | WRITE_FIXED));
        let start = first.wrapping_sub(self.base);
        let offset = |index: u32| {
            start.wrapping_add(index * step).checked_mul(4).filter(|&offset| offset < SPAN)
        };
        let header = data.is_empty().then_some((command, count, first));
        let is_checked = self.has_checksum && matches!(command, READ_CHECKED | WRITE_CHECKED);
        let asked = self.bytes.len();

        if matches!(command, WRITE | WRITE_FIXED) || (is_checked && command == WRITE_CHECKED) {
            let size = if is_checked { 8 } else { 4 };
            let mut words = data.chunks_exact(size);
            let done = words.len() as u32;
            if let (Some(&[a, b, c, d, ..]), []) = (words.next_back(), words.remainder())
                && let Some(offset) = offset(done - 1)
                && (!is_checked || self.checksum() == [0; 4])
            {
                self.bus.write(offset, &[u32::from_be_bytes([a, b, c, d])])?;
            }
            if done < count.into() {
                return Ok(header);
            }
        } else if matches!(command, READ | READ_FIXED) || is_checked {
            for index in 0..count.into() {
                let mut word = [0];
                offset(index).map_or(Ok(()), |offset| self.bus.read(offset, &mut word))?;
                self.bytes.extend(word[0].to_be_bytes());
            }
        }
        if is_checked {
            self.bytes.extend(self.checksum());
        }
        reply.extend(self.bytes.drain(..).skip(asked));
        Ok(header)
    }

    fn checksum(&self) -> [u8; 4] {
        (!crc32fast::hash(&self.bytes)).to_le_bytes()
    }
}
