//! The kind under which each type of event counts.

use hsc_regmap::transaction;

use crate::{Kind, Settings, TransactionType, TypeMask};

const TYPES: usize = 1 << transaction::NAMES.len();

/// What the type mask and the split make of each type. A table, because branches on a mix of reads
/// and writes are unpredictable.
#[derive(Clone, Debug)]
pub struct Kinds([Option<Kind>; TYPES]);

impl Kinds {
    /// The table for these settings.
    pub fn new(settings: Settings) -> Self {
        Self::with(settings.init.types(), settings.split)
    }

    /// The table for these types, split or not.
    pub fn with(types: TypeMask, split: bool) -> Self {
        Self(std::array::from_fn(|bits| {
            let transaction = TransactionType::from_bits(bits as u16).ok()?;
            let kind = if split { transaction.kind() } else { Kind::Unknown };
            types.passes(transaction).then_some(kind)
        }))
    }

    /// The type's kind, or `None` if it is filtered.
    #[inline(always)]
    pub fn of(&self, transaction: TransactionType) -> Option<Kind> {
        self.0[usize::from(transaction.bits()) % TYPES]
    }
}
