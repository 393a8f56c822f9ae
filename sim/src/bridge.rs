//! A UARTBone bridge in software.

use hsc_host::{Bus, BusError};
use hsc_regmap::reg::SPAN;
use hsc_regmap::uart::{READ, READ_FIXED, WRITE, WRITE_FIXED};

/// Serves requests from a [`Bus`] as the gateware's bridge does, a word at a time.
#[derive(Debug)]
pub struct Bridge<B> {
    bus: B,
    request: Vec<u8>,
}

/// A request's command, count of words and word address.
pub type RequestHeader = (u8, u8, u32);

impl<B: Bus> Bridge<B> {
    /// A bridge that awaits a command.
    pub fn new(bus: B) -> Self {
        Self { bus, request: Vec::new() }
    }

    /// Drops an unfinished request, as a silence on the line does.
    pub fn abandon(&mut self) {
        self.request.clear();
    }

    /// Takes a byte and adds what it answers to `reply`. It gives the header that the byte ends.
    pub fn take(
        &mut self,
        byte: u8,
        reply: &mut impl Extend<u8>,
    ) -> Result<Option<RequestHeader>, BusError> {
        self.request.push(byte);
        let [command, count, a, b, c, d, ref data @ ..] = self.request[..] else { return Ok(None) };
        let first = u32::from_be_bytes([a, b, c, d]);
        let step = u32::from(matches!(command, READ | WRITE));
        let offset = |index: u32| {
            first.wrapping_add(index * step).checked_mul(4).filter(|&offset| offset < SPAN)
        };
        let header = data.is_empty().then_some((command, count, first));
        let (words, partial) = data.as_chunks();
        let done = words.len() as u32;
        if let ([.., word], []) = (words, partial)
            && let Some(offset) = offset(done - 1)
        {
            self.bus.write(offset, &[u32::from_be_bytes(*word)])?;
        }
        if matches!(command, READ | READ_FIXED) {
            for index in 0..count.into() {
                let mut word = [0];
                offset(index).map_or(Ok(()), |offset| self.bus.read(offset, &mut word))?;
                reply.extend(word[0].to_be_bytes());
            }
        }
        if !matches!(command, WRITE | WRITE_FIXED) || done == u32::from(count) {
            self.abandon();
        }
        Ok(header)
    }
}
