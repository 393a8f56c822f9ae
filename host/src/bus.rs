//! The way to a monitor's registers.

use std::error::Error;

/// A monitor's registers, behind a simulator or a real link.
///
/// Offsets count bytes from the start of the [register map](hsc_regmap::reg) and are multiples
/// of four. A write may be dropped without notice: the driver reads back what it writes.
pub trait Bus {
    /// Reads consecutive words.
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError>;

    /// Writes consecutive words.
    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError>;
}

/// The link or the simulator behind a [`Bus`] failed.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct BusError(Box<dyn Error + Send + Sync>);

impl BusError {
    /// Wraps the link's own error.
    pub fn new(cause: impl Error + Send + Sync + 'static) -> Self {
        Self(Box::new(cause))
    }
}

impl<B: Bus + ?Sized> Bus for Box<B> {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        (**self).read(offset, words)
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        (**self).write(offset, words)
    }
}

impl<B: Bus + ?Sized> Bus for &mut B {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        (**self).read(offset, words)
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        (**self).write(offset, words)
    }
}
