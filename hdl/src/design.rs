//! A block seen from outside: a list of named ports that carry plain numbers.

use std::slice::IterMut;

use rust_hdl::prelude::*;

use crate::Docs;

/// A block that can be simulated and exported.
pub trait Design: Block + Ports {}

impl<B: Block + Ports> Design for B {}

/// One port of a design, as its export names it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Port {
    /// The names of its interface, signal and field, joined by `_`.
    pub name: String,
    /// The number of bits.
    pub width: usize,
    /// Whether the design reads it.
    pub is_input: bool,
}

/// Signals that a simulator reaches by position. [`ports!`](crate::ports) implements it.
pub trait Ports {
    /// Appends the ports that stand under `name`.
    fn describe(&self, name: &str, ports: &mut Vec<Port>);

    /// Takes one value for each input and gives one for each output, in the order of `describe`.
    fn exchange(&mut self, values: &mut IterMut<u128>);

    /// The doc comments of a whole design. Only those that this crate builds keep them.
    #[doc(hidden)]
    fn docs(&self) -> Docs {
        Docs::default()
    }
}

/// A signal's type as a row of numbers: one for a vector, one a field for a bundle.
pub trait Leaves: Synth {
    /// Takes the next values. Bits beyond a leaf's width are ignored.
    fn load(values: &mut IterMut<u128>) -> Self;

    /// Overwrites the next values.
    fn store(self, values: &mut IterMut<u128>);
}

/// Lists the fields of a block that are its ports, which makes it a [`Design`].
///
/// Name every input and output, in the order that the export is to have. Each is a `Signal` of a
/// `Clock`, a `Bit` or up to 128 `Bits`, or an interface whose own fields are listed in this way.
///
/// ```
/// use rust_hdl::prelude::*;
///
/// #[derive(LogicInterface, Default)]
/// struct Stream {
///     valid: Signal<In, Bit>,
///     data: Signal<In, Bits<8>>,
/// }
/// hsc_hdl::ports!(Stream { valid, data });
/// ```
#[macro_export]
macro_rules! ports {
    ($name:ident $(<$($width:ident),+>)? { $($port:ident),* $(,)? }) => {
        #[allow(unused_variables)]
        impl $(<$(const $width: usize),+>)? $crate::Ports for $name $(<$($width),+>)? {
            fn describe(&self, name: &str, ports: &mut Vec<$crate::Port>) {
                $($crate::Ports::describe(&self.$port, &$crate::Port::join(name, stringify!($port)), ports);)*
            }

            fn exchange(&mut self, values: &mut std::slice::IterMut<u128>) {
                $($crate::Ports::exchange(&mut self.$port, values);)*
            }
        }
    };
}

impl Port {
    /// An input of a design that exists only as text.
    #[doc(hidden)]
    pub fn input(name: &str, width: usize) -> Self {
        Self { name: name.to_owned(), width, is_input: true }
    }

    /// An output of such a design.
    #[doc(hidden)]
    pub fn output(name: &str, width: usize) -> Self {
        Self { is_input: false, ..Self::input(name, width) }
    }

    /// The name of `member` inside `outer`. A trailing `_`, which only avoids a Rust keyword, goes.
    #[doc(hidden)]
    pub fn join(outer: &str, member: &str) -> String {
        let member = member.trim_end_matches('_');
        if outer.is_empty() { member.to_owned() } else { format!("{outer}_{member}") }
    }

    fn list(name: &str, kind: &TypeKind, is_input: bool, ports: &mut Vec<Port>) {
        let width = match kind {
            TypeKind::Bits(width) | TypeKind::Signed(width) => *width,
            TypeKind::Enum(variants) => clog2(variants.len()),
            TypeKind::Composite(fields) => {
                for field in fields {
                    let name = Self::join(name, &field.fieldname);
                    Self::list(&name, &field.kind.kind, is_input, ports);
                }
                return;
            }
        };
        ports.push(Port { name: name.to_owned(), width, is_input });
    }
}

impl<T: Leaves> Ports for Signal<In, T> {
    fn describe(&self, name: &str, ports: &mut Vec<Port>) {
        Port::list(name, &T::descriptor().kind, true, ports);
    }

    fn exchange(&mut self, values: &mut IterMut<u128>) {
        self.next = T::load(values);
    }
}

impl<T: Leaves> Ports for Signal<Out, T> {
    fn describe(&self, name: &str, ports: &mut Vec<Port>) {
        Port::list(name, &T::descriptor().kind, false, ports);
    }

    fn exchange(&mut self, values: &mut IterMut<u128>) {
        self.val().store(values);
    }
}

fn next<'a>(values: &mut IterMut<'a, u128>) -> &'a mut u128 {
    values.next().expect("the simulator keeps one value for each port")
}

impl Leaves for Bit {
    fn load(values: &mut IterMut<u128>) -> Self {
        *next(values) & 1 == 1
    }

    fn store(self, values: &mut IterMut<u128>) {
        *next(values) = self.into();
    }
}

impl Leaves for Clock {
    fn load(values: &mut IterMut<u128>) -> Self {
        Bit::load(values).into()
    }

    fn store(self, values: &mut IterMut<u128>) {
        self.clk.store(values);
    }
}

impl<const N: usize> Leaves for Bits<N> {
    fn load(values: &mut IterMut<u128>) -> Self {
        let value = *next(values) & (u128::MAX >> (128 - N));
        u64::try_from(value).map_or_else(|_| value.to_bits(), Bits::from)
    }

    fn store(self, values: &mut IterMut<u128>) {
        *next(values) = self.to_u128();
    }
}
