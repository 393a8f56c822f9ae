//! A simulated board's serial port.

use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hsc_host::{Bus, BusError};
use serial2::SerialPort;

use crate::Bridge;

/// As long as LiteX's bridge waits. The gateware's shorter wait would meet the scheduler's pauses.
const SILENCE: Duration = Duration::from_millis(100);

/// A pseudo-terminal, which clients open as they would a board's serial port.
#[derive(Debug)]
pub struct PseudoTerminal {
    board: SerialPort,
    /// Held open so that the line does not hang up between clients.
    _client: SerialPort,
    path: PathBuf,
}

impl PseudoTerminal {
    /// Makes a new one, in raw mode.
    pub fn open() -> io::Result<Self> {
        let (mut board, client) = SerialPort::pair()?;
        let mut settings = client.get_configuration()?;
        settings.set_raw();
        client.set_configuration(&settings)?;
        board.set_read_timeout(SILENCE)?;
        board.set_write_timeout(SILENCE)?;
        let path = std::fs::read_link(format!("/proc/self/fd/{}", client.as_raw_fd()))?;
        Ok(Self { board, _client: client, path })
    }

    /// The device that clients open.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Answers UARTBone requests from `bus` until `stop` is set.
    pub fn serve(&self, bus: impl Bus, stop: &AtomicBool) -> Result<(), BusError> {
        self.serve_through(Bridge::new(bus), stop)
    }

    /// Like [`serve`](Self::serve), with a bridge of the caller's choice.
    pub fn serve_through(
        &self,
        mut bridge: Bridge<impl Bus>,
        stop: &AtomicBool,
    ) -> Result<(), BusError> {
        let (mut bytes, mut reply) = ([0; 1024], Vec::new());
        while !stop.load(Ordering::Relaxed) {
            let received = match self.board.read(&mut bytes) {
                Err(error) if is_a_pause(&error) => 0,
                other => other.map_err(BusError::new)?,
            };
            if received == 0 {
                bridge.abandon();
            }
            reply.clear();
            for &byte in &bytes[..received] {
                bridge.take(byte, &mut reply)?;
            }
            match self.board.write_all(&reply) {
                // A reply that nobody reads is gone, as on a wire.
                Err(error) if is_a_pause(&error) => {}
                other => other.map_err(BusError::new)?,
            }
        }
        Ok(())
    }
}

fn is_a_pause(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Interrupted | ErrorKind::WouldBlock)
}
