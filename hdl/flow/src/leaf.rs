//! A RustHDL signal taken apart into vectors, named alike in exports and waveforms.

use hsc_hdl::Port;
use rust_hdl::prelude::{TypeDescriptor, TypeKind, VCDValue, clog2};

/// A whole signal, or one field of a bundle.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// The fields that lead to it, outermost first.
    pub fields: Vec<String>,
    /// The number of bits.
    pub width: usize,
    /// An enum's variants in order, each as `Type::Variant`.
    pub variants: Vec<String>,
    /// Whether it carries a clock.
    pub is_clock: bool,
    /// Whether Rust takes it as two's complement.
    pub is_signed: bool,
}

impl Leaf {
    /// The leaves of a type, in the order of its fields.
    pub fn all(descriptor: &TypeDescriptor) -> Vec<Self> {
        let (width, variants) = match &descriptor.kind {
            TypeKind::Bits(width) | TypeKind::Signed(width) => (*width, Vec::new()),
            TypeKind::Enum(variants) => (clog2(variants.len()), variants.clone()),
            TypeKind::Composite(fields) => {
                let mut leaves = Vec::new();
                for field in fields {
                    for mut leaf in Self::all(&field.kind) {
                        leaf.fields.insert(0, field.fieldname.clone());
                        leaves.push(leaf);
                    }
                }
                return leaves;
            }
        };
        let is_clock = descriptor.name == "clock";
        let is_signed = matches!(descriptor.kind, TypeKind::Signed(_));
        vec![Self { fields: Vec::new(), width, variants, is_clock, is_signed }]
    }

    /// Its name, inside the signal that RustHDL calls `signal`.
    pub fn name(&self, signal: &str) -> String {
        self.fields.iter().fold(flat_name(signal), |name, field| Port::join(&name, field))
    }

    /// The number that a value of this leaf stands for, if 128 bits hold it.
    pub fn number(&self, value: &VCDValue) -> Option<u128> {
        let is_high = |bit| VCDValue::Single(bit) == true.into();
        match value {
            VCDValue::Single(bit) => Some(is_high(*bit).into()),
            VCDValue::Vector(bits) => bits.iter().try_fold(0_u128, |number, bit| {
                Some(number.checked_mul(2)? | u128::from(is_high(*bit)))
            }),
            VCDValue::String(name) => {
                let position = self.variants.iter().position(|path| variant(path) == name);
                position.map(|position| position as u128)
            }
            VCDValue::Composite(_) => None,
        }
    }
}

/// Visits the value of each leaf, in the order of [`Leaf::all`].
pub fn for_each_value(value: &VCDValue, visit: &mut impl FnMut(&VCDValue)) {
    match value {
        VCDValue::Composite(fields) => fields.iter().for_each(|field| for_each_value(field, visit)),
        _ => visit(value),
    }
}

/// `entries_3_key` for RustHDL's `entries$3$key`.
pub fn flat_name(path: &str) -> String {
    path.split('$').fold(String::new(), |name, part| Port::join(&name, &part.replace("r#", "")))
}

/// `SWAP_ALL` for `State::SwapAll`.
pub fn state_name(path: &str) -> String {
    let mut name = String::new();
    let mut in_word = false;
    for letter in variant(path).chars() {
        if letter.is_uppercase() && in_word {
            name.push('_');
        }
        in_word = letter.is_lowercase() || letter.is_numeric();
        name.push(letter.to_ascii_uppercase());
    }
    name
}

fn variant(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}
