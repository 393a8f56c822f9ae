//! The kind under which an event is counted.

use hsc_regmap::{code, transaction};
use rust_hdl::prelude::*;

use crate::constants;
use crate::event::TYPE_BITS;

constants! {
    struct Operations {
        reads: 9 = transaction::READS,
        writes: 9 = transaction::WRITES,
        locks: 9 = transaction::LOCK,
    }
}

constants! {
    struct Kinds {
        unknown: 2 = code::kind::UNKNOWN,
        read: 2 = code::kind::READ,
        write: 2 = code::kind::WRITE,
        lock: 2 = code::kind::LOCK,
    }
}

/// Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct KindOf {
    pub transaction: Signal<In, Bits<TYPE_BITS>>,
    /// Otherwise every event is of the unknown kind.
    pub split: Signal<In, Bit>,
    pub kind: Signal<Out, Bits<2>>,
    operation: Operations,
    code: Kinds,
}

impl Logic for KindOf {
    #[hdl_gen]
    fn update(&mut self) {
        self.kind.next = self.code.unknown.val();
        if self.split.val() {
            if (self.transaction.val() & self.operation.reads.val()).any() {
                self.kind.next = self.code.read.val();
            } else if (self.transaction.val() & self.operation.writes.val()).any() {
                self.kind.next = self.code.write.val();
            } else if (self.transaction.val() & self.operation.locks.val()).any() {
                self.kind.next = self.code.lock.val();
            }
        }
    }
}
