//! Etherbone as `litex_server` speaks it over TCP: one record in a packet, and no error replies.

use std::time::Duration;

use super::socket::Socket;
use super::{Protocol, RemoteFault, Request};
use crate::transport::Base;

/// The magic number and version 1.
const START: [u8; 3] = [0x4e, 0x6f, 0x10];
const WORD_BYTES: u8 = 4;
const ALL_BYTE_LANES: u8 = 0x0f;
/// A packet's header and its record's.
const HEADER_BYTES: usize = 12;

/// Servers from before 2022.08 send no greeting.
const GREETING_WAIT: Duration = Duration::from_millis(500);
const LONGEST_GREETING: usize = 512;
/// A read beyond its BAR stops the server for every client. It does not tell the BAR's size, but
/// LitePCIe's is 1 MiB by default, so a base from here up is an address on the SoC's own bus.
const BEYOND_ANY_BAR: u64 = 1 << 28;

/// The `--addr-width` of a `litex_server`, which it does not tell before it is asked in that width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AddressWidth {
    /// The server's default.
    #[default]
    Bits32 = 32,
    /// `--addr-width 64`.
    Bits64 = 64,
}

#[derive(Debug)]
pub(super) struct Etherbone {
    address_bytes: usize,
    /// Whether a greeting may still stand before the reply.
    is_first: bool,
}

impl Etherbone {
    pub fn new(width: AddressWidth) -> Self {
        Self { address_bytes: width as usize / 8, is_first: true }
    }

    fn header(&self, writes: usize, reads: usize) -> Vec<u8> {
        let sizes = (self.address_bytes as u8) << 4 | WORD_BYTES;
        [&START[..], &[sizes, 0, 0, 0, 0], &[0, ALL_BYTE_LANES, writes as u8, reads as u8]].concat()
    }

    fn packet(&self, request: &Request) -> Vec<u8> {
        let address = |address: u64| address.to_be_bytes().into_iter().skip(8 - self.address_bytes);
        let mut packet = self.header(request.write.iter().len(), request.words());
        if let Some((place, word)) = request.write {
            packet.extend(address(place).chain(word.to_be_bytes()));
        }
        // The return address, which the server ignores.
        packet.extend(address(0));
        for &(first, count) in &request.reads {
            packet.extend((0..count as u64).flat_map(|index| address(first + 4 * index)));
        }
        packet
    }

    /// The greeting has no end mark, but it is printable, and the third byte of a packet is not.
    fn skip_greeting(socket: &mut Socket) -> Result<(), RemoteFault> {
        loop {
            let text = &socket.received;
            match text.iter().position(|byte| !(b' '..=b'~').contains(byte)) {
                Some(end) if text[..=end].ends_with(&START) => {
                    socket.received.drain(..end + 1 - START.len());
                    return Ok(());
                }
                None if text.len() <= LONGEST_GREETING => {}
                _ => return Err(socket.garbled()),
            }
            let is_foreign = !text.is_empty() && !text.starts_with(b"Comm");
            socket.receive().map_err(|fault| if is_foreign { socket.garbled() } else { fault })?;
        }
    }
}

impl Protocol for Etherbone {
    fn program(&self) -> &'static str {
        "litex_server"
    }

    fn most_words(&self) -> usize {
        u8::MAX.into()
    }

    fn begin(&mut self, socket: &mut Socket, base: Base) -> Result<(), RemoteFault> {
        self.is_first = true;
        match socket.receive_within(GREETING_WAIT) {
            Err(RemoteFault::Timeout(_)) => Ok(()),
            Ok(()) if socket.received.starts_with(b"CommPCIe") && base.get() >= BEYOND_ANY_BAR => {
                Err(RemoteFault::BeyondBar(base))
            }
            other => other,
        }
    }

    fn ask(&mut self, socket: &mut Socket, request: &Request) -> Result<Vec<u32>, RemoteFault> {
        socket.send(&self.packet(request))?;
        if std::mem::take(&mut self.is_first) {
            Self::skip_greeting(socket)?;
        }
        // The words come as a record that writes them to the return address.
        let (header, first) = (self.header(request.words(), 0), HEADER_BYTES + self.address_bytes);
        let length = first + 4 * request.words();
        loop {
            let reply = &socket.received;
            match reply.strip_prefix(&START) {
                Some(&[sizes @ (0x44 | 0x84), ..]) if sizes != header[START.len()] => {
                    return Err(RemoteFault::Width(8 * u32::from(sizes >> 4)));
                }
                _ if reply.len() > length || reply.iter().zip(&header).any(|(a, b)| a != b) => {
                    return Err(socket.garbled());
                }
                _ if reply.len() < length => socket.receive()?,
                _ => break,
            }
        }
        let reply = std::mem::take(&mut socket.received);
        Ok(reply[first..].as_chunks().0.iter().copied().map(u32::from_be_bytes).collect())
    }

    fn advice(&self, fault: &RemoteFault) -> &'static str {
        match fault {
            RemoteFault::Absent(_) => "start it, and check its --bind-ip and --bind-port",
            RemoteFault::Timeout(_) => {
                "check the board and restart the server, which hangs after a failed access and \
                 serves four clients at most; one with --addr-width 64 needs litex:HOST:PORT@64"
            }
            RemoteFault::Garbled(_) => "check that this is its port, and see its log",
            RemoteFault::Width(_) => {
                "give its --addr-width after the port, as in litex:HOST:PORT@32"
            }
            RemoteFault::BeyondBar(_) => {
                "BAR 0 starts at the `csr` region, so subtract that region's address in csr.csv"
            }
            other => other.advice(),
        }
    }
}
