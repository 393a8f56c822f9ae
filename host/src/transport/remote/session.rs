//! Single attempts at an access through a server.
//!
//! Every request ends with a *fence*, a read of `identity`. It comes out wrong if the server makes
//! up words, or if bytes have slipped between it and the board.

use std::fmt;
use std::time::Duration;

use hsc_regmap::code::IDENTITY;
use hsc_regmap::reg::identity;

use super::socket::Socket;
use super::{Protocol, RemoteFault, Request};
use crate::transport::Base;
use crate::transport::confirm::{self, Unchecked, placed};

#[derive(Debug)]
pub(super) struct Session {
    pub protocol: Box<dyn Protocol>,
    host: String,
    port: u16,
    base: Base,
    pub timeout: Duration,
    /// Only while the monitor is identified and no reply is owed.
    socket: Option<Socket>,
    /// Whether the last reply had an odd number of words.
    was_odd: bool,
}

impl Session {
    pub fn new(protocol: Box<dyn Protocol>, host: &str, port: u16, base: Base) -> Self {
        // As long as litex_server goes on repeating a read over UDP.
        let timeout = Duration::from_secs(10);
        Self { protocol, host: host.into(), port, base, timeout, socket: None, was_odd: false }
    }

    /// The most words of a read: a request has them twice, and up to three fences.
    pub fn most_words(&self) -> usize {
        (self.protocol.most_words() - 3) / 2
    }

    /// Makes the next access connect anew.
    pub fn hang_up(&mut self) {
        self.socket = None;
    }

    fn address(&self, offset: u32) -> u64 {
        self.base.get() + u64::from(offset)
    }

    fn fence(&self) -> (u64, usize) {
        (self.address(identity::OFFSET), 1)
    }

    fn check(&self, fences: &[u32]) -> Result<(), RemoteFault> {
        let wrong = fences.iter().find(|&&word| word != IDENTITY);
        wrong.map_or(Ok(()), |&found| Err(RemoteFault::Identity { base: self.base, found }))
    }

    /// Connects and identifies the monitor, by reads alone.
    fn connect(&mut self) -> Result<Socket, RemoteFault> {
        let socket = Socket::connect(&self.host, self.port, self.timeout);
        let mut socket = socket.map_err(RemoteFault::Absent)?;
        self.protocol.begin(&mut socket, self.base)?;
        // A litex_server for 32 bits takes three reads of 64 bits for one, and so answers in its
        // own width. One read would stop it for good.
        let request = Request { write: None, reads: vec![self.fence(); 3] };
        let fences = self.protocol.ask(&mut socket, &request)?;
        self.was_odd = true;
        self.check(&fences).map(|()| socket)
    }

    /// Adds the fence, and gives the words before it.
    fn ask(&mut self, mut request: Request) -> Result<Vec<u32>, RemoteFault> {
        let mut socket = self.socket.take().map_or_else(|| self.connect(), Ok)?;
        let wanted = request.words();
        request.reads.push(self.fence());
        // Replies carry no number. Odd and even lengths take turns, so none passes for the next.
        self.was_odd = !self.was_odd;
        if request.words().is_multiple_of(2) == self.was_odd {
            request.reads.push(self.fence());
        }
        let mut words = self.protocol.ask(&mut socket, &request)?;
        self.check(&words.split_off(wanted))?;
        self.socket = Some(socket);
        Ok(words)
    }
}

impl Unchecked for Session {
    type Error = RemoteFault;

    fn read(&mut self, offset: u32, count: usize) -> Result<Vec<u32>, RemoteFault> {
        // Without a fence between them, the server would make one burst of a word's two readings,
        // and a damaged address would strike both.
        let run = (self.address(offset), count);
        let read_twice = || {
            let mut words =
                self.ask(Request { write: None, reads: vec![run, self.fence(), run] })?;
            self.check(&[words.remove(count)]).map(|()| words)
        };
        confirm::read(offset, count, read_twice)?.ok_or(RemoteFault::Damaged)
    }

    /// A word at a time, since LiteX's Ethernet core may have room for few more.
    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), RemoteFault> {
        placed(offset, words).try_for_each(|(offset, word)| {
            let write = Some((self.address(offset), word));
            self.ask(Request { write, reads: Vec::new() }).map(drop)
        })
    }

    fn damaged(&self) -> RemoteFault {
        RemoteFault::Damaged
    }
}

impl fmt::Display for Session {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (program, Self { host, port, .. }) = (self.protocol.program(), self);
        match host.contains(':') {
            true => write!(formatter, "{program} at [{host}]:{port}"),
            false => write!(formatter, "{program} at {host}:{port}"),
        }
    }
}
