//! The values of the few nets that a bus is made of.

use std::ops::Range;

use super::hierarchy::{Piece, Signal};
use super::run::{Set, Slot, Slots};
use super::value::{Value, ones};
use super::wires::{self, Drive, MOST_WIRES};

/// Slots this far apart share a mark.
const MARKS: usize = u64::BITS as usize;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    None,
    WithUnknown,
    BetweenLevels,
}

/// A signal whose value is followed.
#[derive(Clone)]
pub struct Probe {
    /// Nearly every signal is one piece, which is then read with no loop.
    first: Followed,
    others: Vec<Followed>,
    /// The bits that are read as the opposite.
    inverted: u64,
    /// Its bit among the wires, if it is just that.
    pub wire: Option<u64>,
}

impl Probe {
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        // A signal of no bits has a first piece in name only.
        let first = Some(&self.first).filter(|first| first.mask != 0);
        first.into_iter().chain(&self.others).map(|piece| piece.slot)
    }
}

/// A piece: the slot that holds it, its bits there, and where they go in the signal.
#[derive(Clone, Copy, Default)]
struct Followed {
    slot: usize,
    is_wire: bool,
    mask: u64,
    position: u32,
}

impl Followed {
    #[inline(always)]
    fn read(&self, state: &State) -> Option<u64> {
        let Value { ones, unknown } =
            if self.is_wire { state.wires.without(self.slot) } else { state.slots[self.slot] };
        (unknown & self.mask == 0).then_some((ones & self.mask).unbounded_shl(self.position))
    }
}

struct State {
    wires: Value,
    /// A wire's own stays unknown.
    slots: Vec<Value>,
}

impl Default for State {
    fn default() -> Self {
        Self { wires: Value::UNKNOWN, slots: Vec::new() }
    }
}

/// Each watched piece of a net, before the present instant and after it.
#[derive(Default)]
pub struct Nets {
    slots: Slots,
    before: State,
    after: State,
    /// A bit for each wire that was set in this instant, and one for each other slot.
    driven: u64,
    marks: u64,
    /// The slots that were set in this instant, if there are too many to go through them all.
    touched: Option<Vec<usize>>,
    /// Dumping starts again at this instant.
    pub resumed: bool,
}

impl Nets {
    /// `is_sparse` for many buses, of which an instant changes few.
    pub fn new(is_sparse: bool) -> Self {
        Self { touched: is_sparse.then(Vec::new), ..Self::default() }
    }

    /// The slots that were set in this instant, if it is sparse and dumping has not just resumed.
    pub fn touched(&self) -> impl Iterator<Item = usize> {
        ones(self.driven).chain(self.touched.iter().flatten().copied())
    }

    pub fn watch(&mut self, signal: &Signal) -> Probe {
        let watch = |&Piece { net, skip, width, position, is_scalar }: &Piece| {
            let slot = self.count();
            let is_wire = is_scalar && slot < MOST_WIRES;
            self.slots.add(net, Slot { number: slot as u32, skip, is_wire });
            self.before.slots.push(Value::UNKNOWN);
            self.after.slots.push(Value::UNKNOWN);
            Followed { slot, is_wire, mask: !u64::MAX.unbounded_shl(width), position }
        };
        let inverted = if signal.is_inverted { !u64::MAX.unbounded_shl(signal.width) } else { 0 };
        let mut pieces = signal.pieces.iter().map(watch);
        let (first, others) = (pieces.next().unwrap_or_default(), Vec::from_iter(pieces));
        let is_wire = first.is_wire && first.position == 0 && others.is_empty() && inverted == 0;
        Probe { first, others, inverted, wire: is_wire.then(|| 1 << first.slot) }
    }

    /// What the file's reader has to deliver. Nothing more can be watched after this.
    pub fn take_slots(&mut self) -> Slots {
        std::mem::take(&mut self.slots)
    }

    #[inline(always)]
    pub fn set(&mut self, drive: Drive, sets: &[Set]) {
        self.after.wires = drive.apply(self.after.wires);
        self.driven |= drive.wires();
        if sets.is_empty() {
            return;
        }
        for set in sets {
            self.after.slots[set.slot] = set.value;
            self.marks |= 1 << (set.slot % MARKS);
        }
        if let Some(touched) = &mut self.touched {
            touch(touched, sets, self.after.slots.len());
        }
    }

    /// Moves on to the next instant.
    #[inline(always)]
    pub fn settle(&mut self) {
        (self.before.wires, self.driven) = (self.after.wires, 0);
        if self.marks == 0 {
            return;
        }
        let marks = std::mem::take(&mut self.marks);
        if std::mem::take(&mut self.resumed) || self.count() > MARKS && self.touched.is_none() {
            self.before.slots.copy_from_slice(&self.after.slots);
        } else if let Some(touched) = &mut self.touched {
            touched.drain(..).for_each(|slot| self.before.slots[slot] = self.after.slots[slot]);
        } else {
            ones(marks).for_each(|slot| self.before.slots[slot] = self.after.slots[slot]);
        }
    }

    /// A whole instant that nobody looks at.
    #[inline(always)]
    pub fn pass(&mut self, drive: Drive) {
        let word = drive.apply(self.after.wires);
        (self.before.wires, self.after.wires) = (word, word);
    }

    /// The values from before this instant are stale, as they are after a pause in dumping.
    pub fn forget_before(&mut self) {
        self.before.wires = Value::UNKNOWN;
        self.before.slots.fill(Value::UNKNOWN);
        (self.resumed, self.driven, self.marks) = (true, u64::MAX, u64::MAX);
    }

    /// The value just before this instant, which is what a flip-flop takes, if all of it is known.
    #[inline(always)]
    pub fn before(&self, probe: &Probe) -> Option<u64> {
        gather(&self.before, probe)
    }

    #[inline(always)]
    pub fn after(&self, probe: &Probe) -> Option<u64> {
        gather(&self.after, probe)
    }

    /// Whether a single bit goes from 0 to 1 in this instant, and whether from 1 to 0.
    #[inline(always)]
    pub fn edges(&self, probe: &Probe) -> [bool; 2] {
        let Some(wire) = probe.wire else {
            let levels = (self.before(probe), self.after(probe));
            return [levels == (Some(0), Some(1)), levels == (Some(1), Some(0))];
        };
        let [before, after] = self.wires();
        let known = wire & !(before.unknown | after.unknown);
        [after.ones & !before.ones & known != 0, before.ones & !after.ones & known != 0]
    }

    /// The wires before this instant and after it.
    #[inline(always)]
    pub fn wires(&self) -> [Value; 2] {
        [self.before.wires, self.after.wires]
    }

    /// How many pieces are watched so far.
    pub fn count(&self) -> usize {
        self.after.slots.len()
    }

    /// Whether any of these pieces changed in this instant.
    pub fn any_changed(&self, slots: Range<usize>) -> bool {
        self.change_of_wires(wires::among(slots.clone())) != Change::None
            || self.before.slots[slots.clone()] != self.after.slots[slots]
    }

    /// Visits those of these `wires` and of these other `slots` that were set in this instant, and
    /// perhaps a few more.
    #[inline(always)]
    pub fn visit_set(&self, wires: u64, slots: &Range<usize>, mut visit: impl FnMut(usize)) {
        let wires = self.driven & wires;
        if self.marks | wires == 0 {
            return;
        }
        let (marks, mut first) = (self.marks.rotate_right(slots.start as u32), slots.start);
        let mut wires = wires.rotate_right(first as u32);
        loop {
            let inside = u64::MAX.unbounded_shr(MARKS.saturating_sub(slots.end - first) as u32);
            for place in ones(marks & inside | std::mem::take(&mut wires)) {
                visit(first + place);
            }
            first += MARKS;
            if first >= slots.end {
                break;
            }
        }
    }

    /// How a piece that is no wire changed in this instant.
    #[inline(always)]
    pub fn change(&self, slot: usize) -> Change {
        let (before, after) = (self.before.slots[slot], self.after.slots[slot]);
        match before.unknown | after.unknown {
            0 if before.ones != after.ones => Change::BetweenLevels,
            _ if before == after => Change::None,
            _ => Change::WithUnknown,
        }
    }

    #[inline(always)]
    pub fn change_of_wires(&self, wires: u64) -> Change {
        let [before, after] = self.wires();
        if (before.ones ^ after.ones) & !(before.unknown | after.unknown) & wires != 0 {
            Change::BetweenLevels
        } else if (before.unknown ^ after.unknown) & wires != 0 {
            Change::WithUnknown
        } else {
            Change::None
        }
    }

    /// Whether any of these wires was set in this instant.
    #[inline(always)]
    pub fn drives(&self, wires: u64) -> bool {
        self.driven & wires != 0
    }
}

/// Kept out of the loop that a single bus runs.
#[inline(never)]
fn touch(touched: &mut Vec<usize>, sets: &[Set], slots: usize) {
    touched.extend(sets.iter().map(|set| set.slot));
    // One instant may set a net any number of times.
    if touched.len() > 2 * slots {
        touched.sort_unstable();
        touched.dedup();
    }
}

#[inline(always)]
fn gather(state: &State, probe: &Probe) -> Option<u64> {
    let first = probe.first.read(state)? ^ probe.inverted;
    if probe.others.is_empty() { Some(first) } else { gather_others(state, probe, first) }
}

#[inline(never)]
fn gather_others(state: &State, probe: &Probe, first: u64) -> Option<u64> {
    probe.others.iter().try_fold(first, |whole, piece| Some(whole ^ piece.read(state)?))
}
