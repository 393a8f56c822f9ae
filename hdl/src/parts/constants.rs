//! Named constants, since `#[hdl_gen]` cannot see the value of a Rust `const`.

/// Declares a group of constants, each with its width and a value from the register table.
///
/// A block holds the group as a field. It reads a value as `self.group.name.val()`, and a bit
/// position as `self.group.name.val().index()`.
#[doc(hidden)]
#[macro_export]
macro_rules! constants {
    (
        $(#[$meta:meta])*
        struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $width:literal = $value:expr,)+ }
    ) => {
        $(#[$meta])*
        struct $name {
            $($(#[$field_meta])* $field: Constant<Bits<$width>>,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: Constant::new(bits(u64::from($value))),)+ }
            }
        }

        impl $crate::Settle for $name {}

        impl Logic for $name {
            fn update(&mut self) {}
        }

        impl Block for $name {
            fn connect_all(&mut self) {}

            fn update_all(&mut self) {}

            fn has_changed(&self) -> bool {
                false
            }

            fn accept(&self, name: &str, probe: &mut dyn Probe) {
                probe.visit_start_namespace(name, self);
                $(self.$field.accept(stringify!($field), probe);)+
                probe.visit_end_namespace(name, self);
            }
        }
    };
}
