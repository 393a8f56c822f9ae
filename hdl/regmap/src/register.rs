//! What describes a register, and the macro that writes the table.

use crate::Field;

/// What a host may do with a register. No read has a side effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// Writes are ignored.
    ReadOnly,
    /// Holds what was written, byte enable by byte enable.
    ReadWrite,
    /// Takes only a whole word with [`KEY`](crate::code::KEY) in its low byte.
    Keyed,
    /// Takes only whole words, and only while the monitor is disabled.
    Table,
}

/// A 32-bit register, or an array of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Register {
    /// The name, in lower case.
    pub name: &'static str,
    /// The byte offset of the first word.
    pub offset: u32,
    /// The number of consecutive words.
    pub words: u32,
    /// What a host may do with it.
    pub access: Access,
    /// What it is for.
    pub doc: &'static str,
    /// Its fields, lowest first. Other bits read as zero. With none, the word is one value.
    pub fields: &'static [Field],
}

impl Register {
    /// Which of the register's words lies at the byte offset, if any does.
    #[inline]
    pub const fn index_of(&self, offset: u32) -> Option<u32> {
        let index = offset.wrapping_sub(self.offset) / 4;
        if index < self.words { Some(index) } else { None }
    }

    /// The bits that belong to a field.
    pub const fn mask(&self) -> u32 {
        let mut mask = if self.fields.is_empty() { u32::MAX } else { 0 };
        let mut index = 0;
        while index < self.fields.len() {
            mask |= self.fields[index].mask();
            index += 1;
        }
        mask
    }
}

/// Makes a module for each register, with its offset and fields, and the list `TABLE`.
macro_rules! registers {
    ($(
        $(#[doc = $doc:literal])+
        $name:ident[$words:literal] @ $offset:literal, $access:ident {
            $($(#[doc = $field_doc:literal])+ $field:ident = $msb:literal : $lsb:literal,)*
        }
    )+) => {
        $(
            $(#[doc = $doc])+
            pub mod $name {
                /// The byte offset of the first word.
                pub const OFFSET: u32 = $offset;
                /// The register's row of the table.
                pub const REGISTER: $crate::Register = $crate::Register {
                    name: stringify!($name),
                    offset: $offset,
                    words: $words,
                    access: $crate::Access::$access,
                    doc: concat!($($doc),+).trim_ascii(),
                    fields: &[$($field),*],
                };
                $(
                    $(#[doc = $field_doc])+
                    pub const $field: $crate::Field =
                        $crate::Field::new(stringify!($field), $msb, $lsb, concat!($($field_doc),+));
                )*
            }
        )+

        pub(super) const TABLE: &[$crate::Register] = &[$($name::REGISTER),+];
    };
}
pub(crate) use registers;
