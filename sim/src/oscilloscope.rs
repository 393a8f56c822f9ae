//! A waveform kept in memory, for tests.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::RangeBounds;
use std::rc::Rc;

use crate::bench::Bench;
use crate::waves::{Detail, DiagramError, Waves, diagram};

/// A writer whose clones share one buffer.
#[derive(Clone, Default)]
pub struct Oscilloscope(Rc<RefCell<Vec<u8>>>);

impl Oscilloscope {
    /// Watches `bench` from its next step on, which begins the diagram's clock 0.
    pub fn start(bench: &mut Bench, detail: Detail) -> Self {
        let scope = Self::default();
        bench.watch(Waves::new(Box::new(scope.clone()), detail));
        scope
    }

    /// Finishes the bench's waveform and draws it: see [`diagram`].
    pub fn diagram(
        &self,
        bench: &mut Bench,
        signals: &[&str],
        clocks: impl RangeBounds<u64>,
    ) -> Result<String, DiagramError> {
        bench.finish()?;
        diagram(&self.0.borrow(), bench.clock_name(), signals, clocks)
    }

    /// What has been written so far.
    pub fn bytes(&self) -> Vec<u8> {
        self.0.borrow().clone()
    }
}

impl Write for Oscilloscope {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
