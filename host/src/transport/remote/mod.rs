//! A monitor behind a server that owns the link to the board.

mod error;
mod etherbone;
mod session;
mod socket;
mod tcl;

use std::fmt::Debug;
use std::time::{Duration, Instant};

use hsc_regmap::reg::SPAN;

pub use error::{RemoteError, RemoteFault};
pub use etherbone::AddressWidth;
use etherbone::Etherbone;
use session::Session;
use socket::Socket;
use tcl::Tcl;

use super::confirm::{Unchecked, after, placed};
use super::held::Held;
use super::{Base, BaseError};
use crate::{Bus, BusError};

const ATTEMPTS: usize = 8;

/// The words of the first reads. LiteX's serial bridge gives a burst 100 ms, and these take 70 ms
/// at 9600 baud.
const FIRST_BATCH: usize = 16;
/// Batches double while their two readings add less than this to a round trip.
const BRISK: Duration = Duration::from_millis(70);

/// At most one write, and then runs of reads: byte addresses, with a word or a number of words.
struct Request {
    write: Option<(u64, u32)>,
    reads: Vec<(u64, usize)>,
}

impl Request {
    fn words(&self) -> usize {
        self.reads.iter().map(|&(_, count)| count).sum()
    }
}

/// What a kind of server speaks.
trait Protocol: Debug + Send {
    fn program(&self) -> &'static str;

    /// The most words of a reply.
    fn most_words(&self) -> usize;

    /// Starts on a new connection.
    fn begin(&mut self, socket: &mut Socket, base: Base) -> Result<(), RemoteFault>;

    /// Gives exactly the words that were asked for.
    fn ask(&mut self, socket: &mut Socket, request: &Request) -> Result<Vec<u32>, RemoteFault>;

    fn advice(&self, fault: &RemoteFault) -> &'static str;
}

/// A monitor's registers behind `litex_server` or OpenOCD.
///
/// It connects at the first access, and writes nothing on a connection before it has read the
/// monitor's identity there. Every word is read twice, since the link beyond the server may have no
/// checksum. An access that fails is repeated on a new connection, a few times at most, so a write
/// may arrive twice, which the register map allows.
#[derive(Debug)]
pub struct Remote {
    session: Session,
    held: Held,
    /// The most words of a read, and the shortest time that any has taken.
    batch: usize,
    round_trip: Duration,
}

impl Remote {
    /// Speaks Etherbone to a `litex_server`. With `--pcie`, `base` counts from the start of BAR 0.
    pub fn litex(
        host: &str,
        port: u16,
        width: AddressWidth,
        base: Base,
    ) -> Result<Self, BaseError> {
        let base = base.within(width as u32)?;
        Ok(Self::new(Session::new(Box::new(Etherbone::new(width)), host, port, base)))
    }

    /// Uses the Tcl port of OpenOCD 0.12 or later, and the named target or else its current one.
    pub fn openocd(host: &str, port: u16, target: Option<&str>, base: Base) -> Self {
        Self::new(Session::new(Box::new(Tcl { target: target.map(Into::into) }), host, port, base))
    }

    fn new(session: Session) -> Self {
        Self { session, held: Held::default(), batch: FIRST_BATCH, round_trip: Duration::MAX }
    }

    /// Sets how long a connection or a reply may take. The default is 10 s.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.session.timeout = timeout.max(Duration::from_millis(1));
        self.session.hang_up();
    }

    /// Repeats an access until it passes.
    fn persist<T>(
        &mut self,
        mut access: impl FnMut(&mut Self) -> Result<T, RemoteFault>,
    ) -> Result<T, BusError> {
        use RemoteFault::{Absent, BeyondBar, Closed, Timeout, Width};

        let mut last = None;
        for _ in 0..ATTEMPTS {
            match (access(self), &last) {
                (Ok(done), _) => return Ok(done),
                // The server has ended, which says more than that it is not there.
                (Err(Absent(_)), Some(Closed)) => break,
                // A request that is still waiting in the server could overtake its repeat.
                (Err(fault @ (Timeout(_) | Absent(_) | Width(_) | BeyondBar(_))), _) => {
                    return Err(self.explain(fault));
                }
                (Err(fault), _) => last = Some(fault),
            }
            self.batch = self.batch.div_ceil(2);
        }
        Err(self.explain(last.unwrap_or(Closed)))
    }

    fn explain(&self, fault: RemoteFault) -> BusError {
        let advice = self.session.protocol.advice(&fault);
        BusError::new(RemoteError { fault, server: self.session.to_string(), advice })
    }

    /// Beyond the monitor lie other devices, which must not be touched.
    fn require_inside(&self, offset: u32, words: usize) -> Result<(), BusError> {
        let room = SPAN.checked_sub(offset).filter(|_| offset.is_multiple_of(4));
        match room.is_some_and(|room| words <= room as usize / 4) {
            true => Ok(()),
            false => Err(self.explain(RemoteFault::Outside { offset, words })),
        }
    }

    /// Reads the first few of `count` words, and fits the next batch to the time that they took.
    fn read_some(&mut self, offset: u32, count: usize) -> Result<Vec<u32>, RemoteFault> {
        let start = Instant::now();
        let words = self.session.read(offset, count.min(self.batch))?;
        let time = start.elapsed();
        self.round_trip = self.round_trip.min(time);
        if words.len() == self.batch && time - self.round_trip < BRISK {
            self.batch = self.session.most_words().min(2 * self.batch);
        }
        placed(offset, &words).for_each(|(offset, word)| self.held.note_read(offset, word));
        Ok(words)
    }
}

impl Bus for Remote {
    fn read(&mut self, offset: u32, mut words: &mut [u32]) -> Result<(), BusError> {
        self.require_inside(offset, words.len())?;
        let mut next = offset;
        while !words.is_empty() {
            let some = self.persist(|this| this.read_some(next, words.len()))?;
            let (filled, rest) = words.split_at_mut(some.len());
            filled.copy_from_slice(&some);
            (next, words) = (after(next, some.len()), rest);
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.require_inside(offset, words.len())?;
        placed(offset, words).try_for_each(|(offset, word)| {
            self.persist(|Self { session, held, batch, .. }| {
                held.note_write(offset, word);
                held.check_before(session, (offset, word), *batch)?;
                session.write(offset, &[word])
            })
        })
    }
}
