//! The rule by which a mask passes a transaction type.

use hsc_regmap::transaction;
use rust_hdl::prelude::*;

use crate::constants;
use crate::event::TYPE_BITS;

constants! {
    struct Groups {
        operation: 9 = transaction::OPERATION,
        phase: 9 = transaction::PHASE,
        direction: 9 = transaction::DIRECTION,
    }
}

/// Passes a type when, in every group, the mask has the type's bit or no bit. Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct TypeMask {
    pub mask: Signal<In, Bits<TYPE_BITS>>,
    pub transaction: Signal<In, Bits<TYPE_BITS>>,
    pub passes: Signal<Out, Bit>,
    common: Signal<Local, Bits<TYPE_BITS>>,
    group: Groups,
}

impl Logic for TypeMask {
    #[hdl_gen]
    fn update(&mut self) {
        self.common.next = self.mask.val() & self.transaction.val();
        self.passes.next = (!(self.mask.val() & self.group.operation.val()).any()
            || (self.common.val() & self.group.operation.val()).any())
            && (!(self.mask.val() & self.group.phase.val()).any()
                || (self.common.val() & self.group.phase.val()).any())
            && (!(self.mask.val() & self.group.direction.val()).any()
                || (self.common.val() & self.group.direction.val()).any());
    }
}
