//! A whole monitor: a tap, the counters and a control port.

use hsc_regmap::{Build, BuildError};
use rust_hdl::prelude::*;

use crate::monitor::{CuePins, Monitor};
use crate::parts::Fitted;
use crate::pci_target::PciIds;
use crate::register_bus::RegisterPort;
use crate::settle::scheduled;
use crate::several::{NamedTap, Several, SystemError, Taps};
use crate::sizes::{sized, widths};
use crate::socket::Socket;
use crate::tap::{LaneOutput, TapOutput};
use crate::{Design, port, ports, tap};

/// The monitor that `build` describes. Only a PCI port uses `ids`.
pub fn monitor(build: Build, ids: PciIds) -> Result<Box<dyn Design>, BuildError> {
    build.check()?;
    Ok(sized!(widths(&build), scheduled(System::<I, A, N>::new(&build, tap::chosen(&build), ids))))
}

/// The monitor that `build` describes, but with these taps in the place of its own.
///
/// ```
/// use hsc_hdl::{NamedTap, PciIds};
/// use hsc_regmap::{Build, Profile, Tap};
///
/// let mut dma = NamedTap::new("dma", Tap::Axi, 1);
/// dma.bus.own_clock = true;
/// let taps = [NamedTap::new("cpu", Tap::Ahb, 0), dma];
/// let design = hsc_hdl::system(Build::new(Profile::SOC), &taps, PciIds::default())?;
/// # Ok::<(), hsc_hdl::SystemError>(())
/// ```
pub fn system(
    build: Build,
    taps: &[NamedTap],
    ids: PciIds,
) -> Result<Box<dyn Design>, SystemError> {
    let taps = Taps::new(build, taps)?;
    Ok(sized!(widths(&build), {
        scheduled(System::<I, A, N>::new(&taps.build, Box::new(Several::new(&taps)), ids))
    }))
}

/// A passive monitor: a tap, the counters and a control port.
#[derive(LogicBlock, Settle)]
struct System<const I: usize, const A: usize, const N: usize> {
    /// The clock of the counters and the control port, and of each bus that has none of its own.
    clk: Signal<In, Clock>,
    /// Active high. It leaves the monitor disabled and empty.
    rst: Signal<In, Bit>,
    tap: Socket<TapOutput<I, A>>,
    port: Socket<RegisterPort>,
    map: Fitted<CuePins>,
    monitor: Monitor<I, A, N>,
}
ports!(System<I, A, N> { clk, rst, tap, port, map });

impl<const I: usize, const A: usize, const N: usize> System<I, A, N> {
    fn new(build: &Build, tap: Socket<TapOutput<I, A>>, ids: PciIds) -> Self {
        Self {
            clk: Signal::default(),
            rst: Signal::default(),
            tap,
            port: port::chosen(build, ids),
            map: Fitted::when(build.monitors.has_map(), CuePins::default),
            monitor: Monitor::new(build),
        }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for System<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clk, monitor);
        self.monitor.reset.next = self.rst.val();

        Signal::<In, Clock>::link(&mut self.clk, self.tap.clock());
        Signal::<In, Bit>::link(&mut self.rst, self.tap.reset());
        TapOutput::<I, A>::join(self.tap.monitor(), &mut self.monitor.tap);
        for i in 0..self.monitor.tap.cost.count() {
            self.monitor.tap.cost[i].next = self.tap.monitor().cost[i].val();
        }
        for i in 0..self.monitor.tap.lanes.count() {
            LaneOutput::<I, A>::join(
                &mut self.tap.monitor().lanes[i],
                &mut self.monitor.tap.lanes[i],
            );
        }
        for i in 0..self.monitor.tap.books.count() {
            self.tap.monitor().books[i].next = self.monitor.tap.books[i].val();
        }
        for i in 0..self.map.count() {
            CuePins::link(&mut self.map[i], &mut self.monitor.map[i]);
        }

        Signal::<In, Clock>::link(&mut self.clk, self.port.clock());
        Signal::<In, Bit>::link(&mut self.rst, self.port.reset());
        RegisterPort::join(self.port.monitor(), &mut self.monitor.registers);
    }
}
