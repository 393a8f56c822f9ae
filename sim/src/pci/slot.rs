//! The pads between a design's split pins and the bus.

use super::{MasterDrive, TargetDrive, Wires};
use crate::bench::{Bench, Pin};

/// An output and its enable.
struct Pad {
    level: Pin,
    enable: Pin,
}

impl Pad {
    fn driven(&self, bench: &Bench) -> Option<u128> {
        bench.is_high(self.enable).then(|| bench.get(self.level))
    }

    fn asserted(&self, bench: &Bench) -> Option<bool> {
        self.driven(bench).map(|level| level == 0)
    }
}

pub(super) struct Slot {
    pub(super) reset: Pin,
    frame_n: Pin,
    irdy_n: Pin,
    idsel: Pin,
    cbe_n: Pin,
    ad_i: Pin,
    par_i: Pin,
    ad: Pad,
    par: Pad,
    devsel: Pad,
    trdy: Pad,
    stop: Pad,
    perr: Pad,
    serr: Pin,
    inta: Pin,
}

impl Slot {
    pub(super) fn find(bench: &Bench) -> Self {
        let pin = |name: &str| bench.pin(&format!("pci_{name}"));
        let pad = |level, enable| Pad { level: pin(level), enable: pin(enable) };
        Self {
            reset: bench.pin("rst"),
            frame_n: pin("frame_n"),
            irdy_n: pin("irdy_n"),
            idsel: pin("idsel"),
            cbe_n: pin("cbe_n"),
            ad_i: pin("ad_i"),
            par_i: pin("par_i"),
            ad: pad("ad_o", "ad_oe"),
            par: pad("par_o", "par_oe"),
            devsel: pad("devsel_n", "devsel_oe"),
            trdy: pad("trdy_n", "trdy_oe"),
            stop: pad("stop_n", "stop_oe"),
            perr: pad("perr_n", "perr_oe"),
            serr: pin("serr_oe"),
            inta: pin("inta_oe"),
        }
    }

    /// Sets the design's inputs. Its outputs come from registers, so they are known already, and
    /// it hears its own as it would through a pad.
    pub(super) fn drive(&self, bench: &mut Bench, master: MasterDrive) {
        let wires = self.sample(bench, master);
        bench.set(self.frame_n, !master.frame);
        bench.set(self.irdy_n, !master.irdy);
        bench.set(self.idsel, master.idsel);
        bench.set(self.cbe_n, wires.cbe_n());
        bench.set(self.ad_i, wires.ad());
        bench.set(self.par_i, wires.par());
    }

    pub(super) fn sample(&self, bench: &Bench, master: MasterDrive) -> Wires {
        let target = TargetDrive {
            devsel: self.devsel.asserted(bench),
            trdy: self.trdy.asserted(bench),
            stop: self.stop.asserted(bench),
            perr: self.perr.asserted(bench),
            serr: bench.is_high(self.serr),
            inta: bench.is_high(self.inta),
            ad: self.ad.driven(bench).map(|word| word as u32),
            par: self.par.driven(bench).map(|level| level == 1),
        };
        Wires { reset: bench.is_high(self.reset), master, target }
    }
}
