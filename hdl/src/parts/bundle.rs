//! Structs that travel on one signal.

/// Declares a struct that a signal can carry, as `LogicStruct` does, but with generic widths.
///
/// Gateware reads `self.x.val().field` and writes `self.x.next.field`. An export gives each field
/// a signal of its own, and the first field takes the lowest bits of a RAM word.
#[doc(hidden)]
#[macro_export]
macro_rules! bundle {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident $(<$($width:ident),+>)? {
            $($(#[$field_meta:meta])* $field:ident: $type:ty,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        $visibility struct $name $(<$(const $width: usize),+>)? {
            $($(#[$field_meta])* pub $field: $type,)+
        }

        // `#[hdl_gen]` calls these by name, for the fields that a block uses.
        #[allow(dead_code, missing_docs)]
        impl $(<$(const $width: usize),+>)? $name $(<$($width),+>)? {
            fn offset_of(field: &str) -> usize {
                let fields = [$((stringify!($field), <$type as Synth>::BITS)),+];
                fields.iter().take_while(|(name, _)| *name != field).map(|(_, width)| width).sum()
            }

            $crate::parts::paste! {$(
                pub fn [<get_my_width_ $field>](&self) -> usize {
                    <$type as Synth>::BITS
                }

                pub fn [<get_my_offset_ $field>](&self) -> usize {
                    Self::offset_of(stringify!($field))
                }
            )+}
        }

        impl $(<$(const $width: usize),+>)? Synth for $name $(<$($width),+>)? {
            const BITS: usize = 0 $(+ <$type as Synth>::BITS)+;

            fn descriptor() -> TypeDescriptor {
                let fields = vec![$(Box::new(TypeField {
                    fieldname: stringify!($field).into(),
                    kind: <$type as Synth>::descriptor(),
                })),+];
                TypeDescriptor { name: stringify!($name).into(), kind: TypeKind::Composite(fields) }
            }

            fn vcd(self) -> VCDValue {
                VCDValue::Composite(vec![$(Box::new(self.$field.vcd())),+])
            }

            /// Only a register's initial value is asked for this way, and that is all zeros.
            fn verilog(self) -> VerilogLiteral {
                assert_eq!(self, Self::default(), "a bundle has no literal but zero: read its fields");
                false.into()
            }
        }

        impl $(<$(const $width: usize),+>)? $crate::Leaves for $name $(<$($width),+>)? {
            fn load(values: &mut std::slice::IterMut<u128>) -> Self {
                Self { $($field: $crate::Leaves::load(values)),+ }
            }

            fn store(self, values: &mut std::slice::IterMut<u128>) {
                $($crate::Leaves::store(self.$field, values);)+
            }
        }
    };
}
