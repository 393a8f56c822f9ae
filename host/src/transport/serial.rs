//! A serial port of the host.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serial2::SerialPort;

use super::ByteLink;

/// A serial port in raw 8N1 with no flow control, for [`UartBone`](super::UartBone).
#[derive(Debug)]
pub struct Serial {
    port: SerialPort,
    baud: u32,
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
        _ => "check that it is a serial port, that it has this rate, and that it is free",
    }
}

impl Serial {
    /// Opens a port such as `/dev/ttyUSB1`.
    pub fn open(path: impl AsRef<Path>, baud: u32) -> Result<Self, SerialError> {
        let path = path.as_ref();
        let port = SerialPort::open(path, baud);
        Ok(Self {
            port: port.map_err(|cause| SerialError { path: path.into(), baud, cause })?,
            baud,
        })
    }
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
