//! The demo's program: heat spreading over a plate that four nodes share.
//!
//! Each node relaxes its own rows and reads its neighbours' edge rows. It then adds its change to
//! a sum under a spin lock, and waits at a barrier. One node has too many rows, so the others spin:
//! the histogram shows the imbalance as remote reads of the barrier's page.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use hsc_host::{ByteAddress, Event, TransactionType};
use hsc_regmap::transaction::{INCOMING, MOVE, OPERATION, OUTGOING, REQUEST, RESPONSE};

/// Each node's rows.
const ROWS: [Range<u64>; 4] = [0..2, 2..5, 5..7, 7..13];
const NODES: u32 = ROWS.len() as u32;
const HEIGHT: u64 = ROWS[ROWS.len() - 1].end;
const WIDTH: u64 = 12;
const SWEEPS: u32 = 3;
/// The temperature beyond the top and bottom edges. Beyond the sides it is zero.
const HEATER: u32 = 1 << 16;

/// A node and a byte address in its memory.
type Place = (u16, u64);

/// The plate has two copies, which the sweeps read and write in turn.
const PLATES: [u64; 2] = [0x10_0000, 0x20_0000];
const LOCK: Place = (0, 0x1000);
const CHANGE: Place = (0, 0x2000);
const BARRIER: Place = (0, 0x3000);

/// One run of the program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// Every access, in order.
    pub events: Vec<Event>,
    /// The result: how much all cells changed in all sweeps.
    pub change: u32,
}

/// Runs the program. The seed decides how the nodes interleave, and leaves the result alone.
pub fn heat(seed: u64) -> Run {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut memory = Memory::default();
    let mut running: Vec<Node> = (0..NODES as u16).map(Node::new).collect();
    while !running.is_empty() {
        // Drawn as 32 bits, so that the run is the same on every host.
        let turn = random.u32(..running.len() as u32) as usize;
        running[turn].step(&mut memory);
        running.retain(|node| node.sweep < SWEEPS);
    }
    Run { change: memory.words[&CHANGE], events: memory.events }
}

/// The accesses as node 0's link shows them. Each is answered before its node makes the next.
pub fn with_responses(accesses: &[Event]) -> Vec<Event> {
    let packet = |access: Event, phase| {
        let Event { src, dst, .. } = access;
        let direction = match if phase == REQUEST { (src, dst) } else { (dst, src) } {
            (0, _) => OUTGOING,
            (_, 0) => INCOMING,
            _ => 0,
        };
        let bits = access.transaction.bits() & OPERATION | phase | direction;
        let transaction = TransactionType::from_bits(bits).expect("one bit of each group");
        Event { transaction, ..access }
    };
    let (mut packets, mut open) = (Vec::new(), BTreeMap::new());
    for &access in accesses {
        packets.extend(open.remove(&access.src));
        packets.push(packet(access, REQUEST));
        if access.transaction.bits() & MOVE == 0 {
            open.insert(access.src, packet(access, RESPONSE));
        }
    }
    packets.extend(open.into_values());
    packets
}

/// The nodes' shared memory, which notes every access.
#[derive(Default)]
struct Memory {
    words: HashMap<Place, u32>,
    events: Vec<Event>,
}

impl Memory {
    fn access(&mut self, src: u16, place: Place, transaction: TransactionType) -> &mut u32 {
        let (dst, address) = place;
        self.events.push(Event::new(src, dst, ByteAddress::new(address).to_word(), transaction));
        self.words.entry(place).or_default()
    }

    fn read(&mut self, src: u16, place: Place) -> u32 {
        *self.access(src, place, TransactionType::READ)
    }

    fn write(&mut self, src: u16, place: Place, value: u32) {
        *self.access(src, place, TransactionType::WRITE) = value;
    }

    /// Changes a word atomically, and returns what it held.
    fn update(&mut self, src: u16, place: Place, change: impl Fn(u32) -> u32) -> u32 {
        let word = self.access(src, place, TransactionType::LOCK);
        std::mem::replace(word, change(*word))
    }
}

#[derive(Clone, Copy)]
enum Step {
    Relax { cell: u64 },
    Acquire,
    ReadSum,
    WriteSum { sum: u32 },
    Release,
    Arrive,
    Wait,
}

struct Node {
    id: u16,
    sweep: u32,
    next: Step,
    change: u32,
}

impl Node {
    fn new(id: u16) -> Self {
        Self { id, sweep: 0, next: Step::Relax { cell: 0 }, change: 0 }
    }

    fn step(&mut self, memory: &mut Memory) {
        let id = self.id;
        let rows = &ROWS[usize::from(id)];
        self.next = match self.next {
            Step::Relax { cell } if rows.start + cell / WIDTH == rows.end => Step::Acquire,
            Step::Relax { cell } => {
                self.relax(memory, rows.start + cell / WIDTH, cell % WIDTH);
                Step::Relax { cell: cell + 1 }
            }
            Step::Acquire if memory.update(id, LOCK, |_| 1) == 0 => Step::ReadSum,
            Step::Acquire => Step::Acquire,
            Step::ReadSum => Step::WriteSum { sum: memory.read(id, CHANGE) },
            Step::WriteSum { sum } => {
                memory.write(id, CHANGE, sum + std::mem::take(&mut self.change));
                Step::Release
            }
            Step::Release => {
                memory.write(id, LOCK, 0);
                Step::Arrive
            }
            Step::Arrive => {
                memory.update(id, BARRIER, |arrived| arrived + 1);
                Step::Wait
            }
            Step::Wait if memory.read(id, BARRIER) < NODES * (self.sweep + 1) => Step::Wait,
            Step::Wait => {
                self.sweep += 1;
                Step::Relax { cell: 0 }
            }
        };
    }

    /// Makes a cell the mean of its four neighbours.
    fn relax(&mut self, memory: &mut Memory, row: u64, column: u64) {
        let mut old = |row: u64, column: u64| match (row < HEIGHT, column < WIDTH) {
            (true, true) => memory.read(self.id, place_of(self.sweep, row, column)),
            (false, _) => HEATER,
            (_, false) => 0,
        };
        let vertical = old(row.wrapping_sub(1), column) + old(row + 1, column);
        let horizontal = old(row, column.wrapping_sub(1)) + old(row, column + 1);
        let mean = (vertical + horizontal) / 4;
        self.change += mean.abs_diff(old(row, column));
        memory.write(self.id, place_of(self.sweep + 1, row, column), mean);
    }
}

fn place_of(sweep: u32, row: u64, column: u64) -> Place {
    let node = ROWS.partition_point(|rows| rows.end <= row);
    let cell = (row - ROWS[node].start) * WIDTH + column;
    (node as u16, PLATES[sweep as usize % PLATES.len()] + 4 * cell)
}
