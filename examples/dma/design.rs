//! The address side of a DMA engine, with FRL_dyn beside it.

use hsc_hdl::{FrlDynSoc, ports};
use hsc_regmap::transaction;
use rust_hdl::prelude::*;

/// Copies 300 words from byte 0x1000 to byte 0x8200: a read in one clock, its write in the next.
#[derive(LogicBlock, Default)]
struct Dma {
    clock: Signal<In, Clock>,
    start: Signal<In, Bit>,
    busy: Signal<Out, Bit>,
    write: Signal<Out, Bit>,
    /// It counts words.
    address: Signal<Out, Bits<30>>,

    running: DFF<Bit>,
    writing: DFF<Bit>,
    copied: DFF<Bits<30>>,
}

impl Logic for Dma {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, running, writing, copied);
        self.busy.next = self.running.q.val();
        self.write.next = self.writing.q.val();
        self.writing.d.next = self.running.q.val() && !self.writing.q.val();
        self.address.next = self.copied.q.val() + 0x400;
        if self.writing.q.val() {
            self.address.next = self.copied.q.val() + 0x2080;
            self.copied.d.next = self.copied.q.val() + 1;
            self.running.d.next = self.copied.q.val() != 299;
        }
        if self.start.val() {
            self.copied.d.next = 0.into();
            self.running.d.next = true;
        }
    }
}

/// `start` sets the counter up and starts the copy. Once `done`, `flush` gives the records.
#[derive(LogicBlock)]
pub struct WatchedDma {
    clock: Signal<In, Clock>,
    start: Signal<In, Bit>,
    flush: Signal<In, Bit>,
    init_word: Signal<In, Bits<32>>,
    done: Signal<Out, Bit>,
    record_valid: Signal<Out, Bit>,
    record: Signal<Out, Bits<64>>,

    dma: Dma,
    counter: FrlDynSoc,
    read: Constant<Bits<9>>,
    write: Constant<Bits<9>>,
}
ports!(WatchedDma { clock, start, flush, init_word, done, record_valid, record });

impl Default for WatchedDma {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            start: Signal::default(),
            flush: Signal::default(),
            init_word: Signal::default(),
            done: Signal::default(),
            record_valid: Signal::default(),
            record: Signal::default(),
            dma: Dma::default(),
            counter: FrlDynSoc::default(),
            read: Constant::new(transaction::READ.to_bits()),
            write: Constant::new(transaction::WRITE.to_bits()),
        }
    }
}

impl Logic for WatchedDma {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, dma);
        self.dma.start.next = self.start.val();
        self.done.next = !self.dma.busy.val() && self.counter.idle.val();

        self.counter.clk.next = self.clock.val();
        self.counter.rst.next = false;
        self.counter.init.next = self.start.val();
        self.counter.din.next = self.init_word.val();
        self.counter.aligned.next = true;
        self.counter.split.next = true;
        self.counter.swap_all.next = self.flush.val();

        // `soc` takes an event in every clock while its records are taken, so nothing waits.
        self.counter.ev_valid.next = self.dma.busy.val();
        self.counter.ev.next.src = 1.into();
        self.counter.ev.next.dst = 0.into();
        self.counter.ev.next.addr = self.dma.address.val();
        self.counter.ev.next.type_ = self.read.val();
        if self.dma.write.val() {
            self.counter.ev.next.type_ = self.write.val();
        }

        self.counter.rec_ready.next = true;
        self.record_valid.next = self.counter.rec_valid.val();
        self.record.next = self.counter.rec_data.val();
    }
}
