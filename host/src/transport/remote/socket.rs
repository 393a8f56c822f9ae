//! A connection to a server, on which every wait ends.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use super::RemoteFault;

/// The bytes of a server's text that a message quotes.
const MOST_QUOTED: usize = 200;

#[derive(Debug)]
pub(super) struct Socket {
    stream: TcpStream,
    /// What has come and was not taken yet.
    pub received: Vec<u8>,
    timeout: Duration,
    asked_at: Instant,
}

impl Socket {
    /// Tries each address of the host: `localhost` has two, and a server often has only one.
    pub fn connect(host: &str, port: u16, timeout: Duration) -> io::Result<Self> {
        let mut outcome = Err(io::Error::other("the host has no address"));
        for address in (host, port).to_socket_addrs()? {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, timeout));
        }
        let stream = outcome?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(timeout))?;
        Ok(Self { stream, received: Vec::new(), timeout, asked_at: Instant::now() })
    }

    pub fn send(&mut self, request: &[u8]) -> Result<(), RemoteFault> {
        self.asked_at = Instant::now();
        self.stream.write_all(request).map_err(|error| self.fault(&error))
    }

    /// Waits for more of a reply. The time counts from the request, so a trickle ends too.
    pub fn receive(&mut self) -> Result<(), RemoteFault> {
        self.receive_within(self.timeout)
    }

    pub fn receive_within(&mut self, time: Duration) -> Result<(), RemoteFault> {
        let mut bytes = [0; 4096];
        loop {
            // What has come is still taken after the time, in case this process was stopped.
            let left = time.saturating_sub(self.asked_at.elapsed()).max(Duration::from_millis(1));
            let outcome = self.stream.set_read_timeout(Some(left));
            match outcome.and_then(|()| self.stream.read(&mut bytes)) {
                Ok(0) => return Err(RemoteFault::Closed),
                Ok(count) => {
                    self.received.extend(&bytes[..count]);
                    return Ok(());
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(self.fault(&error)),
            }
        }
    }

    /// Blames what has come.
    pub fn garbled(&self) -> RemoteFault {
        RemoteFault::Garbled(quote(&self.received))
    }

    fn fault(&self, error: &io::Error) -> RemoteFault {
        match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => RemoteFault::Timeout(self.timeout),
            _ => RemoteFault::Closed,
        }
    }
}

/// The start of a server's bytes, on one line of printable ASCII.
pub(super) fn quote(bytes: &[u8]) -> String {
    let bytes = bytes.trim_ascii();
    let more = if bytes.len() > MOST_QUOTED { "..." } else { "" };
    let text = bytes[..bytes.len().min(MOST_QUOTED)].iter().map(|&byte| match byte {
        b' '..=b'~' => char::from(byte).to_string(),
        _ => byte.escape_ascii().to_string(),
    });
    text.collect::<String>() + more
}
