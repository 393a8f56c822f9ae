//! A place for any one of several blocks that share an interface: a tap, a port or a counter.

use std::slice::IterMut;

use rust_hdl::prelude::*;

use crate::design::{Port, Ports};
use crate::settle::Settle;

/// Holds the block that a build has chosen. Exports and waveforms show the block itself.
///
/// The block's pins are ports of the socket's owner, under their own names. So only a top can hold
/// a block that has pins.
pub type Socket<S> = Box<dyn Plug<S>>;

/// A block that meets the monitor through the interface `S`. [`plug!`] implements it.
///
/// Gateware reaches the block's fields through these methods, which an export knows by their names.
pub trait Plug<S>: Block + Settle + Ports {
    fn clock(&mut self) -> &mut Signal<In, Clock>;
    fn reset(&mut self) -> &mut Signal<In, Bit>;
    fn monitor(&mut self) -> &mut S;
    fn has_pins(&self) -> bool;
    fn show_pins(&self, probe: &mut dyn Probe);
}

/// Names a block's interface and lists its pins. The block has fields `clock`, `reset` and `monitor`.
macro_rules! plug {
    ($name:ident $(<$($width:ident),+>)?: $interface:ty { $($pin:ident),* }) => {
        $crate::ports!($name $(<$($width),+>)? { $($pin),* });

        impl $(<$(const $width: usize),+>)? $crate::socket::Plug<$interface>
            for $name $(<$($width),+>)?
        {
            fn clock(&mut self) -> &mut Signal<In, Clock> {
                &mut self.clock
            }

            fn reset(&mut self) -> &mut Signal<In, Bit> {
                &mut self.reset
            }

            fn monitor(&mut self) -> &mut $interface {
                &mut self.monitor
            }

            fn has_pins(&self) -> bool {
                !stringify!($($pin)*).is_empty()
            }

            fn show_pins(&self, _probe: &mut dyn Probe) {
                $(self.$pin.accept(stringify!($pin), _probe);)*
            }
        }
    };
}
pub(crate) use plug;

impl<S> Logic for Socket<S> {
    fn update(&mut self) {}
}

impl<S> Block for Socket<S> {
    fn connect_all(&mut self) {
        (**self).connect_all();
    }

    fn update_all(&mut self) {
        (**self).update_all();
    }

    fn has_changed(&self) -> bool {
        (**self).has_changed()
    }

    /// An exporter that meets one signal in a block and again in its child wires the two together.
    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.show_pins(probe);
        (**self).accept(name, probe);
    }
}

impl<S> Settle for Socket<S> {
    /// A simulator sets the pins behind the owner's back, so they may always have changed.
    fn take_inputs(&mut self) -> bool {
        self.has_pins()
    }

    fn settle(&mut self) -> bool {
        (**self).settle()
    }

    fn document(&self, docs: &mut crate::Docs) {
        (**self).document(docs);
    }
}

impl<S> Ports for Socket<S> {
    fn describe(&self, _: &str, ports: &mut Vec<Port>) {
        (**self).describe("", ports);
    }

    fn exchange(&mut self, values: &mut IterMut<u128>) {
        (**self).exchange(values);
    }
}
