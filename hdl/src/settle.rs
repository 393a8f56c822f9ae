//! Runs only the blocks whose inputs have changed.
//!
//! RustHDL's own loop updates every block until none changes, which takes about twenty passes for
//! each clock edge of a whole monitor. This calls the same `update` functions, but each only when it
//! has something new to look at.
//!
//! All registers still see an edge before any sees its effects: a block's first update hands the
//! clock and the old values to all its children together.

use std::slice::IterMut;

use rust_hdl::prelude::*;

use crate::{Design, Docs, Port, Ports};

/// A block that needs more rounds than this has a logic loop.
const MOST_ROUNDS: usize = 200;

/// A field of a block, as the scheduler sees it. Each `bool` says whether anything changed.
///
/// Blocks derive `Settle`, and interfaces `SettlePorts`.
pub trait Settle {
    /// Lets inputs take the values that the parent has set.
    fn take_inputs(&mut self) -> bool {
        false
    }

    /// Lets outputs take the values that the block has set.
    fn give_outputs(&mut self) -> bool {
        false
    }

    /// Brings a block's outputs up to date with its inputs.
    fn settle(&mut self) -> bool {
        false
    }

    /// Notes the doc comments in it. It is here since this trait alone reaches every field by type.
    fn document(&self, _: &mut Docs) {}
}

#[inline]
pub fn until_quiet(block: &str, mut round: impl FnMut() -> bool) {
    assert!((0..MOST_ROUNDS).any(|_| !round()), "{block} has a logic loop");
}

impl<T: Synth> Settle for Signal<In, T> {
    #[inline]
    fn take_inputs(&mut self) -> bool {
        self.update_all();
        self.changed
    }
}

impl<T: Synth> Settle for Signal<Out, T> {
    #[inline]
    fn give_outputs(&mut self) -> bool {
        self.update_all();
        self.changed
    }
}

impl<T: Synth> Settle for Signal<Local, T> {
    /// Only a waveform looks at the value that this stores.
    #[inline]
    fn give_outputs(&mut self) -> bool {
        self.update_all();
        false
    }
}

impl<T: Synth> Settle for DFF<T> {
    #[inline]
    fn settle(&mut self) -> bool {
        self.clock.take_inputs();
        self.clock.pos_edge() && {
            self.d.take_inputs();
            self.update();
            self.q.give_outputs()
        }
    }
}

impl<T: Synth> Settle for Constant<T> {}

macro_rules! settle_each {
    ([$($generics:tt)*] $collection:ty, $this:ident => $items:expr) => {
        impl<$($generics)*> Settle for $collection {
            fn take_inputs(&mut $this) -> bool {
                $items.iter_mut().fold(false, |changed, item| changed | item.take_inputs())
            }

            fn give_outputs(&mut $this) -> bool {
                $items.iter_mut().fold(false, |changed, item| changed | item.give_outputs())
            }

            fn settle(&mut $this) -> bool {
                $items.iter_mut().fold(false, |changed, item| changed | item.settle())
            }

            fn document(&$this, docs: &mut $crate::Docs) {
                $items.iter().for_each(|item| item.document(docs));
            }
        }
    };
}
settle_each!([B: Settle] Vec<B>, self => self);
settle_each!([B: Settle, const N: usize] [B; N], self => self);
pub(crate) use settle_each;

/// A top whose `update_all` settles it in one call. To an exporter it is the top itself.
struct Scheduled<B>(B);

/// Boxes a top as a design that simulates quickly.
pub fn scheduled(mut top: impl Design + Settle + 'static) -> Box<dyn Design> {
    // Every block runs at least once, since no input has changed at power-up.
    until_quiet("the design", || {
        top.update_all();
        top.has_changed()
    });
    Box::new(Scheduled(top))
}

impl<B: Block> Logic for Scheduled<B> {
    fn update(&mut self) {}

    fn hdl(&self) -> Verilog {
        self.0.hdl()
    }
}

impl<B: Block + Settle> Block for Scheduled<B> {
    fn connect_all(&mut self) {
        self.0.connect_all();
    }

    fn update_all(&mut self) {
        self.0.settle();
    }

    fn has_changed(&self) -> bool {
        false
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.0.accept(name, probe);
    }
}

impl<B: Ports + Settle> Ports for Scheduled<B> {
    fn describe(&self, name: &str, ports: &mut Vec<Port>) {
        self.0.describe(name, ports);
    }

    fn exchange(&mut self, values: &mut IterMut<u128>) {
        self.0.exchange(values);
    }

    fn docs(&self) -> Docs {
        let mut docs = Docs::default();
        self.0.document(&mut docs);
        docs
    }
}
