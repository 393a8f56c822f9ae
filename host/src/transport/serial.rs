//! A serial port of the host.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serial2::SerialPort;

use super::ByteLink;

/// A serial port in raw 8N1 with no flow control, for [`UartBone`](super::UartBone).
///
/// While it is open, no other `Serial` can open the port.
#[derive(Debug)]
pub struct Serial {
    port: SerialPort,
    baud: u32,
    _claim: Option<File>,
}

/// A serial port could not be opened.
#[derive(Debug, thiserror::Error)]
#[error("cannot open the serial port {} at {baud} baud: {cause}; {}", path.display(), advice(cause))]
pub struct SerialError {
    path: PathBuf,
    baud: u32,
    cause: io::Error,
}

fn advice(cause: &io::Error) -> &'static str {
    match cause.kind() {
        ErrorKind::NotFound => "plug the board in, and look for its name in /dev/serial/by-id",
        ErrorKind::PermissionDenied => "join the group that owns it, often `dialout`",
        ErrorKind::ResourceBusy => "it is in use: stop the program that has it",
        _ => "check that it is a serial port, that it has this rate, and that it is free",
    }
}

impl Serial {
    /// Opens a port such as `/dev/ttyUSB1`.
    pub fn open(path: impl AsRef<Path>, baud: u32) -> Result<Self, SerialError> {
        let path = path.as_ref();
        let explain = |cause| SerialError { path: path.into(), baud, cause };
        // First, since even setting the rate would disturb another client.
        let _claim = claim(path).map_err(explain)?;
        Ok(Self { port: SerialPort::open(path, baud).map_err(explain)?, baud, _claim })
    }
}

/// Takes the port's `flock`. A terminal's own exclusive mode would let root in, and on a
/// pseudo-terminal it would outlast a client that was killed.
#[cfg(unix)]
fn claim(path: &Path) -> io::Result<Option<File>> {
    use std::fs::TryLockError;
    use std::os::unix::fs::OpenOptionsExt;

    let flags = libc::O_NONBLOCK | libc::O_NOCTTY;
    let file = File::options().read(true).write(true).custom_flags(flags).open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::new(ErrorKind::ResourceBusy, "it is locked"))
        }
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Windows lets only one program open a port.
#[cfg(not(unix))]
fn claim(_: &Path) -> io::Result<Option<File>> {
    Ok(None)
}

impl ByteLink for Serial {
    fn baud(&self) -> u32 {
        self.baud
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.port.write_all(bytes)
    }

    fn read(&mut self, bytes: &mut [u8], timeout: Duration) -> io::Result<usize> {
        self.port.set_read_timeout(timeout)?;
        loop {
            match self.port.read(bytes) {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Err(error) if error.kind() == ErrorKind::TimedOut => return Ok(0),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                other => return other,
            }
        }
    }

    fn discard_input(&mut self) -> io::Result<()> {
        self.port.discard_input_buffer()
    }
}
