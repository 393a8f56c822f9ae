//! The two-clock FIFO alone.

use std::cell::RefCell;
use std::rc::Rc;

use hsc_hdl::parts::TwoClockFifo;
use hsc_sim::bench::{Bench, Pins};
use rust_hdl::prelude::*;

use crate::export_gates::assert_faithful;

#[derive(LogicBlock, Default)]
struct Top {
    write_clock: Signal<In, Clock>,
    push: Signal<In, Bit>,
    tail: Signal<In, Bits<16>>,
    full: Signal<Out, Bit>,
    read_clock: Signal<In, Clock>,
    pop: Signal<In, Bit>,
    head: Signal<Out, Bits<16>>,
    head_valid: Signal<Out, Bit>,
    fifo: TwoClockFifo<Bits<16>>,
}
hsc_hdl::ports!(Top { write_clock, push, tail, full, read_clock, pop, head, head_valid });

impl Logic for Top {
    #[hdl_gen]
    fn update(&mut self) {
        self.fifo.write_clock.next = self.write_clock.val();
        self.fifo.write_reset.next = false;
        self.fifo.push.next = self.push.val();
        self.fifo.tail.next = self.tail.val();
        self.full.next = self.fifo.full.val();
        self.fifo.read_clock.next = self.read_clock.val();
        self.fifo.read_reset.next = false;
        self.fifo.pop.next = self.pop.val();
        self.head.next = self.fifo.head.val();
        self.head_valid.next = self.fifo.head_valid.val();
    }
}

#[test]
fn words_leave_once_and_in_order_at_any_clock_ratio() {
    for period in [1_874, 11_000, 30_000, 31_002, 480_002] {
        let mut bench = Bench::new(
            Box::new(Top { fifo: TwoClockFifo::new(4), ..Top::default() }),
            "read_clock",
        );
        bench.record();
        let [push, tail, full, pop, head, head_valid] =
            ["push", "tail", "full", "pop", "head", "head_valid"].map(|name| bench.pin(name));
        let pushed = Rc::new(RefCell::new(Vec::new()));
        let (log, mut random) = (pushed.clone(), fastrand::Rng::with_seed(period));
        bench.add_clock("write_clock", period, move |pins: &mut Pins| {
            let (pushes, word) = (log.borrow().len() < 40 && random.bool(), random.u16(..));
            pins.set(push, pushes);
            pins.set(tail, word);
            if pushes && !pins.is_high(full) {
                log.borrow_mut().push(u128::from(word));
            }
        });

        let clocks = |write_clocks| write_clocks * period.max(30_000) / 30_000;
        (0..clocks(30)).for_each(|_| bench.tick());
        assert_eq!(pushed.borrow().len(), 5, "four words in the RAM and one at the head");
        let (mut popped, mut random) = (Vec::new(), fastrand::Rng::with_seed(1));
        for _ in 0..clocks(200) {
            bench.set(pop, random.bool());
            bench.settle();
            if bench.is_high(pop) && bench.is_high(head_valid) {
                popped.push(bench.get(head));
            }
            bench.rise();
        }
        assert_eq!((popped.len(), &popped), (40, &*pushed.borrow()), "{period} ps");
        if period == 11_000 {
            assert_faithful(&bench);
        }
    }
}
