//! Accesses through a bridge with no checksum.
//!
//! Everything is read twice. Every access ends with a *fence*, a read of `identity`, which comes out
//! right only if both ends still agree where a request and a reply begin.

use hsc_regmap::code::IDENTITY;
use hsc_regmap::reg;
use hsc_regmap::uart::{READ, WRITE};

use super::line::Line;
use super::{ByteLink, UartError};
use crate::transport::confirm::{self, Unchecked};

pub(super) fn fence_request(line: &Line<impl ByteLink>) -> Vec<u8> {
    line.request(READ, 1, reg::identity::OFFSET, &[])
}

pub(super) fn fence(line: &mut Line<impl ByteLink>) -> Result<(), UartError> {
    match line.ask(&fence_request(line), 1)?[0] {
        IDENTITY => Ok(()),
        other => Err(UartError::Identity(other)),
    }
}

impl<L: ByteLink> Unchecked for Line<L> {
    type Error = UartError;

    fn read(&mut self, offset: u32, count: usize) -> Result<Vec<u32>, UartError> {
        let request = self.request(READ, count, offset, &[]);
        let words = confirm::read(offset, count, || self.ask(&request, count))?;
        fence(self)?;
        words.ok_or_else(|| self.damaged())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), UartError> {
        self.send(&self.request(WRITE, words.len(), offset, words))?;
        fence(self)
    }

    fn damaged(&self) -> UartError {
        UartError::Damaged { baud: self.link.baud() }
    }
}
